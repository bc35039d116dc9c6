"""What each format of the store held, as a release really wrote it, must still be read and run."""

from pathlib import Path

import orjson
import pytest

from tests.running import answer, problem_document
from workers.store.attempts import Attempt
from workers.store.connection import FORMAT, RedisStore
from workers.store.deliveries import Deliveries

FIXTURES = Path(__file__).parent / "formats"


def restore(client, version):
    fixture = orjson.loads((FIXTURES / f"{version}.json").read_bytes())
    for key, stored in fixture["keys"].items():
        match stored:
            case {"hash": fields}:
                client.hset(key, mapping=fields)
            case {"zset": scores}:
                client.zadd(key, scores)
            case {"list": items}:
                client.rpush(key, *items)
            case {"string": text}:
                client.set(key, text)
    return fixture


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_store_of_each_format_is_read_and_its_jobs_run(parts, version):
    fixture, api = restore(parts.redis.client, version), parts.api()
    for path, expected in fixture["answers"].items():
        assert expected.items() <= answer(api.get(path)).items(), path

    deliveries = Deliveries(RedisStore(parts.redis.url))
    [job_id] = [id.decode() for id in deliveries.store.redis.zrange("deepen:deliveries", 0, -1)]
    assert orjson.loads(deliveries.read(job_id).json()) == api.job({"id": job_id})

    parts.worker()
    batch = answer(api.post("/v1/batches?wait=60", fixture["batch_request"], headers={"Idempotency-Key": "order-18"}))
    assert f"/v1/batches/{batch['id']}" in fixture["answers"]
    assert [job["result"]["cost"] for job in batch["jobs"]] == [2, 2]

    parts.redis.client.hset(f"deepen:job:{job_id}", "format", FORMAT + 1)
    assert "format" in problem_document(api.get(f"/v1/jobs/{job_id}"), 503)["detail"]


def test_a_job_of_a_later_format_is_left_for_a_newer_worker(store):
    restore(store.redis, FORMAT)
    [job_id] = [id.decode() for id in store.redis.lrange("rq:queue:deepen-low", 0, -1)]
    assert Attempt.at(store, job_id, lambda: True)
    store.redis.hset(f"deepen:job:{job_id}", "format", FORMAT + 1)
    assert Attempt.at(store, job_id, lambda: True) is None

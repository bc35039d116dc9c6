"""What every request goes through: its body, its parameters, and the answer to each mistake."""

import gzip
import json
import random
import socket

import orjson
import pytest

from schemas import json_text
from tests.running import TINY, answer, problem_document, serving, until

GOOD = orjson.dumps({"problem": TINY})
ZIPPED = {"Content-Encoding": "gzip"}


def depth(value):
    if isinstance(value, dict | list):
        return 1 + max(map(depth, value.values() if isinstance(value, dict) else value), default=0)
    return 0


@pytest.mark.parametrize("chunk_bytes", [7, 1 << 20])
def test_nesting_is_counted_as_a_parser_would(monkeypatch, chunk_bytes):
    monkeypatch.setattr(json_text, "CHUNK_BYTES", chunk_bytes)
    rng = random.Random(1)

    def noise():
        return "".join(rng.choices('[]{}"\\x', k=rng.randrange(4)))

    for levels in [255, 256, 257, 258] * 5:
        value = noise()
        for _ in range(levels):
            value = rng.choice([[noise(), value], {noise(): value}])
        text = json.dumps(value).encode()
        if depth(value) > 256:
            with pytest.raises(json_text.NotJson, match="256"):
                json_text.loads(text)
        else:
            assert json_text.loads(json_text.dumps(json_text.loads(text))) == value


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        (b"\xef\xbb\xbf" + GOOD, {"Content-Type": "application/x-www-form-urlencoded"}),
        (b"\xef\xbb\xbf" + GOOD + b" " * 300_000, {}),
        (gzip.compress(GOOD), ZIPPED),
        (gzip.compress(GOOD[:9]) + gzip.compress(GOOD[9:] + b" " * 900_000), ZIPPED),
        ((GOOD[:9], GOOD[9:]), {}),
    ],
    ids=["as a form", "large", "gzip", "two gzip members", "chunked"],
)
def test_bodies_that_are_read(service, body, headers):
    sent = body if isinstance(body, bytes) else iter(body)
    assert service.finish(service.submit(sent, headers=headers))["result"]["cost"] == 2


@pytest.mark.parametrize(
    ("body", "headers", "status"),
    [
        (b"", {}, 400),
        (GOOD[:-1], {}, 400),
        (GOOD.replace(b"2", b"NaN"), {}, 400),
        (GOOD.replace(b"2", b"1e999"), {}, 400),
        (GOOD.replace(b'"a"', b'"\\ud800"'), {}, 400),
        (GOOD.decode().encode("utf-16"), {}, 400),
        (b"[" * 100_000, {}, 400),
        (GOOD, ZIPPED, 400),
        (gzip.compress(GOOD, mtime=0)[:-4], ZIPPED, 400),
        (GOOD, {"Content-Encoding": "br"}, 415),
        (b"null", {}, 422),
        (b"[]", {}, 422),
    ],
    ids=lambda value: repr(value)[:24],
)
@pytest.mark.parametrize("path", ["/v1/jobs", "/v1/batches", "/v1/problems", "/v1/positions"])
def test_bodies_that_are_refused(service, path, body, headers, status):
    problem_document(service.post(path, body, headers=headers), status)


@pytest.mark.parametrize(
    "query",
    ["/x?wait=61", "/x?wait=-1", "/x?wait=nan", "/x?wait=", "?limit=0", "?limit=1001", "?cursor=x", "?status=done"],
)
def test_a_bad_parameter_is_named(service, query):
    [error] = problem_document(service.get(f"/v1/jobs{query}"), 422)["errors"]
    assert f"{error['parameter']}=" in query


def test_what_is_not_there(service):
    for kind in "jobs", "batches", "problems", "models":
        for id in "nothing", "%00", "%ff%0a", "*":
            problem_document(service.get(f"/v1/{kind}/{id}"), 404)
    for path in "/v1/nothing", "/playground/..%2fapp.py", "/docs/..%2f..%2fapp.py":
        problem_document(service.get(path), 404)
    problem_document(service.get("/v1/jobs/" + "x" * 5000), 414)
    reply = service.delete("/v1/jobs")
    assert problem_document(reply, 405) and "POST" in reply.headers["Allow"]


def test_a_body_end_by_force_makes_no_job(service):
    with socket.create_connection(("127.0.0.1", service.port)) as connection:
        connection.sendall(b"POST /v1/jobs HTTP/1.1\r\nHost: localhost\r\nContent-Length: 999\r\n\r\n" + GOOD)
        connection.shutdown(socket.SHUT_WR)
        assert connection.recv(100).startswith(b"HTTP/1.1 400")


def test_the_log_is_json_and_follows_a_job_by_its_ids(service):
    reply = service.post("/v1/jobs?wait=60", GOOD, headers={"X-Request-Id": "trace-17"})
    assert reply.headers["X-Request-Id"] == "trace-17"
    assert service.get("/v1/jobs", headers={"X-Request-Id": 'a" b'}).headers["X-Request-Id"].isalnum()

    def parts_that_logged():
        entries = [orjson.loads(line) for line in service.process.log.split("\n")[:-1] if "trace-17" in line]
        return {entry["part"] for entry in entries if entry["job_id"] == reply.json()["id"]}

    until(lambda: parts_that_logged() == {"api", "worker"})


def test_the_operators_limits(tmp_path):
    limits = {"DEEPEN_MAX_BODY_MB": "1", "DEEPEN_MAX_QUEUED": "2", "DEEPEN_MAX_TIME_MS": "50", "DEEPEN_JOB_TTL_S": "1"}
    with serving(tmp_path, workers=0, **limits) as service:
        problem_document(service.get("/readyz"), 503)
        full = GOOD.ljust(1 << 20)
        problem_document(service.post("/v1/jobs", full * 20), 413)
        problem_document(service.post("/v1/jobs", iter([full, b" "])), 413)
        problem_document(service.post("/v1/jobs", gzip.compress(full + b" "), headers=ZIPPED), 413)
        refusal = problem_document(service.post("/v1/jobs", {"problem": TINY, "budget": {"time_ms": 51}}), 422)
        assert refusal["errors"][0]["pointer"] == "/budget/time_ms"

        first, second = service.submit(full), service.submit(GOOD)
        assert first["budget"]["time_ms"] == 50
        for body in GOOD, full:
            reply = service.post("/v1/jobs", body)
            assert problem_document(reply, 429) and reply.headers["Retry-After"]
        answer(service.post(f"/v1/jobs/{first['id']}/stop"), 200, 404)  # It may expire before it is read back.
        until(lambda: service.get(f"/v1/jobs/{first['id']}").status_code == 404)
        assert service.job(second)["status"] == "queued" and service.submit(GOOD)

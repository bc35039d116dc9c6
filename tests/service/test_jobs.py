"""Jobs, batches and stored things, through HTTP, Redis and a worker."""

import contextlib
import http.client
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import orjson
import pytest

from tests import support
from tests.running import TINY, Caller, answer, busy, problem_document, until

NOT_URGENT = {"budget": {"nodes": 100}}


@pytest.fixture
def blocker(service):
    """A job that keeps the only worker busy."""
    job = service.running(service.submit(busy(600_000)))
    yield job
    service.delete(f"/v1/jobs/{job['id']}")


def chain(length):
    return {"type": "graph", "edges": [[step, step + 1, 2] for step in range(length)]}


def test_a_job_is_accepted_and_then_finished(service):
    metadata = {"trip": 'Zürich "✓"\n\0', "stops": [1, None, 2**63]}
    reply = service.post("/v1/jobs", {"problem": TINY, "metadata": metadata, "seed": -(2**63) + 1})
    accepted = answer(reply, 202)
    assert reply.headers["Location"] == f"/v1/jobs/{accepted['id']}"
    assert (accepted["status"], accepted["attempts"], accepted["result"]) == ("queued", 0, None)

    job = service.finish(accepted)
    assert (job["status"], job["attempts"], job["metadata"], job["seed"]) == ("succeeded", 1, metadata, -(2**63) + 1)
    assert job["result"] == support.result(TINY) and job["algorithm"] != "auto"
    times = [datetime.fromisoformat(job[f"{event}_at"]) for event in ("created", "started", "finished", "expires")]
    assert times == sorted(times) and (times[3] - times[2]).total_seconds() == 86_400
    assert job["stats"]["queue_ms"] == pytest.approx((times[1] - times[0]).total_seconds() * 1000, abs=1)


def test_a_worker_gives_the_result_that_the_engine_gives(service):
    problem = {"type": "game", "game": "connect_four", "moves": ["4", "5"]}
    job = service.run({"problem": problem, "algorithm": "mcts", "params": {"top": 7}, "budget": {"nodes": 3000}})
    assert job["result"] == support.result(problem, "mcts", {"top": 7}, seed=job["seed"], nodes=3000)


def test_a_wait_ends_with_the_job_or_with_its_time(service, blocker):
    job = answer(service.post("/v1/jobs", {"problem": TINY}, headers={"Prefer": "respond-async, wait=0.1"}), 202)
    assert service.job(job, wait=0.1)["status"] == "queued"
    threading.Timer(0.2, Caller(service.port).delete, [f"/v1/jobs/{blocker['id']}"]).start()
    problem_document(service.get(f"/v1/jobs/{blocker['id']}?wait=60"), 404)
    assert service.job(job, wait=60)["status"] == "succeeded"
    assert service.post("/v1/jobs", {"problem": TINY}, headers={"Prefer": "wait=999"}).status_code == 200


def test_stopping_keeps_the_best_so_far_and_cancels_what_waits(service, blocker):
    waiting = service.submit({"problem": TINY})
    assert answer(service.post(f"/v1/jobs/{waiting['id']}/stop"))["status"] == "cancelled"
    assert until(lambda: service.job(blocker)["result"])["move"]
    job = service.finish(answer(service.post(f"/v1/jobs/{blocker['id']}/stop")))
    assert (job["status"], job["stats"]["stop_reason"], job["warnings"]) == ("succeeded", "stopped", [])
    assert answer(service.post(f"/v1/jobs/{job['id']}/stop")) == job
    assert service.run({"problem": TINY})["stats"]["stop_reason"] == "completed"
    assert service.job(waiting)["attempts"] == 0


def test_higher_priorities_start_first(service, blocker):
    jobs = {name: service.submit(busy(5, priority=name) | NOT_URGENT) for name in ("low", "normal", "high")}
    service.delete(f"/v1/jobs/{blocker['id']}")
    assert sorted(jobs, key=lambda name: service.finish(jobs[name])["started_at"]) == ["high", "normal", "low"]


def test_events_report_progress_and_then_the_finished_job(service, blocker):
    events = []
    with service.get(f"/v1/jobs/{blocker['id']}/events", stream=True) as reply:
        assert reply.headers["Content-Type"] == "text/event-stream"
        for block in reply.iter_lines(chunk_size=None, delimiter=b"\n\n"):
            if block:
                name, data = (line.split(b": ", 1)[1] for line in block.split(b"\n"))
                events.append((name.decode(), orjson.loads(data)))
                if len({job["stats"]["nodes"] for _, job in events if job["stats"]}) == 2:
                    Caller(service.port).post(f"/v1/jobs/{blocker['id']}/stop")
    assert {name for name, _ in events[:-1]} == {"progress"} and events[-1] == ("done", service.job(blocker))


@pytest.mark.parametrize(("path", "body"), [("/v1/jobs", {"problem": TINY}), ("/v1/batches", {"jobs": [busy(1)]})])
def test_concurrent_repeats_of_an_idempotency_key_make_one_thing(service, path, body):
    headers = {"Idempotency-Key": f"order for {path}"}
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda _: Caller(service.port).post(path, body, headers=headers), range(8)))
    assert len({answer(reply, 202)["id"] for reply in replies}) == 1
    assert answer(service.post(f"{path}?wait=60", body, headers=headers))["id"] == replies[0].json()["id"]
    refusal = problem_document(service.post(path, busy(2), headers=headers), 422)
    assert refusal["errors"][0]["parameter"] == "Idempotency-Key"


def test_a_batch_keeps_its_order_and_is_listed_page_by_page(service):
    requests = [{"problem": chain(2_000) | {"start": 0, "goal": goal}} for goal in range(25)]  # Some go as uploads.
    batch = answer(service.post("/v1/batches?wait=60", {"jobs": requests}))
    assert batch["done"] and [job["result"]["cost"] for job in batch["jobs"]] == list(range(0, 50, 2))
    assert answer(service.get(f"/v1/batches/{batch['id']}")) == batch

    listed, query = [], {"status": "succeeded", "limit": 10}
    while query.get("cursor", True):
        page = answer(service.get("/v1/jobs", params=query))
        listed, query["cursor"] = listed + page["jobs"], page["next"]
    assert listed[:25] == batch["jobs"][::-1] and len({job["id"] for job in listed}) == len(listed)


def test_a_batch_is_stopped_and_deleted_whole(service):
    headers, body = {"Idempotency-Key": "a mistake"}, {"jobs": [busy(600_000)] * 50}
    batch = answer(service.post("/v1/batches", body, headers=headers), 202)
    path = f"/v1/batches/{batch['id']}"
    service.running(batch["jobs"][0])
    answer(service.post(f"{path}/stop"))
    stopped = answer(service.get(f"{path}?wait=60"))
    assert stopped["done"] and [job["status"] for job in stopped["jobs"]] == ["succeeded", *["cancelled"] * 49]
    assert service.delete(path).status_code == 204
    for reply in service.get(path), service.post(f"{path}/stop"), service.get(f"/v1/jobs/{batch['jobs'][7]['id']}"):
        problem_document(reply, 404)
    again = answer(service.post("/v1/batches", body, headers=headers), 202)
    assert again["id"] != batch["id"] and service.delete(f"/v1/batches/{again['id']}").status_code == 204


def test_a_batch_of_large_results_is_streamed_whole(service):
    name = "n" * 2_000_000
    ref = answer(service.post("/v1/problems", {"type": "graph", "edges": [[0, name], [name, 1]]}), 201)["id"]
    reply = service.post("/v1/batches?wait=60", {"jobs": [{"problem": {"ref": ref, "start": 0, "goal": 1}}] * 9})
    assert "Content-Length" not in reply.headers
    assert [job["result"]["path"] for job in answer(reply)["jobs"]] == [[0, name, 1]] * 9
    assert service.delete(reply.headers["Location"]).ok and service.delete(f"/v1/problems/{ref}").ok


def test_a_problem_that_is_deleted_while_it_is_read_comes_whole_or_not_at_all(service):
    problem = {"type": "graph", "edges": [["n" * 5_000_000, "b"]]}
    with ThreadPoolExecutor() as pool:
        for _ in range(5):
            path = service.post("/v1/problems", problem).headers["Location"]
            reads = [pool.submit(Caller(service.port).get, path) for _ in range(3)]
            service.delete(path)
            assert all(read.result().status_code == 404 or answer(read.result()) == problem for read in reads)


def test_a_connection_outlives_a_refused_body(service):
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", service.port)) as connection:
        connection.auto_open = False
        connection.connect()
        for path, status in ("/v1/jobs", 415), ("/v1/nothing", 404), ("/v1/agents", 415):
            connection.request("POST", path, bytes(3_000_000), {"Content-Encoding": "br"})
            with connection.getresponse() as reply:
                assert reply.read() and reply.status == status


def test_a_long_poll_ends_when_its_caller_hangs_up(service, blocker):
    with socket.create_connection(("127.0.0.1", service.port)) as caller:
        head = f"GET /v1/jobs/{blocker['id']}?wait=60 HTTP/1.1\r\nHost: localhost\r\nX-Request-Id: hung-up\r\n\r\n"
        caller.sendall(head.encode())
    until(lambda: "hung-up" in service.process.log, seconds=50)


def test_one_bad_job_refuses_its_whole_batch(service):
    def newest():
        return [job["id"] for job in answer(service.get("/v1/jobs?limit=1"))["jobs"]]

    before = newest()
    refusal = problem_document(service.post("/v1/batches", {"jobs": [{"problem": TINY}, *[7] * 30]}), 422)
    assert [error["pointer"] for error in refusal["errors"]] == [f"/jobs/{index}" for index in range(1, 21)]
    assert newest() == before
    for jobs in [], [{"problem": TINY}] * 1001, None:
        assert problem_document(service.post("/v1/batches", {"jobs": jobs}), 422)["errors"][0]["pointer"] == "/jobs"


def test_a_job_outlives_its_stored_problem(service, blocker):
    problem = chain(100_000)
    ref = answer(service.post("/v1/problems", problem), 201)["id"]
    assert answer(service.post("/v1/problems", dict(reversed(problem.items()))), 201)["id"] == ref
    assert answer(service.get(f"/v1/problems/{ref}")) == problem
    assert ref in [entry["id"] for entry in answer(service.get("/v1/problems"))["problems"]]

    request = {"problem": {"ref": ref, "start": 5, "goal": 9}}
    job = service.submit(request)
    assert service.delete(f"/v1/problems/{ref}").status_code == 204
    problem_document(service.get(f"/v1/problems/{ref}"), 404)
    assert problem_document(service.post("/v1/jobs", request), 422)["errors"][0]["pointer"] == "/problem/ref"
    service.delete(f"/v1/jobs/{blocker['id']}")
    assert service.finish(job)["result"]["cost"] == 8


def test_the_order_of_keys_inside_a_stored_problem_is_kept(service):
    ref = answer(service.post("/v1/problems", {"type": "game", "tree": {"z": 1, "a": 2}}), 201)["id"]
    assert answer(service.post("/v1/positions", {"problem": {"ref": ref}}))["moves"] == ["z", "a"]


def test_a_model_is_kept_downloaded_and_uploaded_again(service, blocker):
    game = {"type": "game", "game": "tic_tac_toe"}
    learning = service.submit({"problem": game, "algorithm": "self_play", "budget": {"nodes": 2}})
    service.delete(f"/v1/jobs/{blocker['id']}")
    model_id = service.finish(learning)["result"]["model"]
    model = answer(service.get(f"/v1/models/{model_id}"))
    assert model in answer(service.get("/v1/models"))["models"]
    file = service.get(f"/v1/models/{model_id}/file").content
    assert len(file) == model["bytes"]

    guided = {"problem": game, "algorithm": "puct", "params": {"model": model_id}, "budget": {"nodes": 30}, "seed": 1}
    pause = service.running(service.submit(busy(600_000)))
    accepted = service.submit(guided)
    assert service.delete(f"/v1/models/{model_id}").status_code == 204
    service.delete(f"/v1/jobs/{pause['id']}")
    assert problem_document(service.post("/v1/jobs", guided), 422)["errors"][0]["pointer"] == "/params/model"
    for damaged in file[:-40], b"", b"no model":
        problem_document(service.post("/v1/models", damaged), 422)
    assert answer(service.post("/v1/models", file), 201)["id"] == model_id
    assert service.run(guided)["result"] == service.finish(accepted)["result"]


def test_a_fault_in_a_callers_objective_fails_the_job_with_its_place(service):
    problem = {
        "type": "optimize",
        "variables": {"x": {"min": 0, "max": 4}},
        "minimize": "COSTS[x]",
        "constants": {"COSTS": [5, 6, 7, 8]},
    }
    job = service.run({"problem": problem, "algorithm": "generate_and_test"})
    assert (job["status"], job["attempts"], job["result"]) == ("failed", 1, None)
    assert (job["error"]["errors"][0]["pointer"], job["error"]["solution"]) == ("/problem/minimize", {"x": 4})

"""Urgent jobs and deadlines, through HTTP and a real worker."""

from datetime import datetime

import redis

from tests import support
from tests.running import TINY, Caller, answer, busy, problem_document, serving, until

MOVE = busy(30, priority="high")


def test_a_paused_job_loses_nothing(service):
    problem = {"type": "game", "game": "othello"}
    long = service.submit({"problem": problem, "algorithm": "mcts", "budget": {"nodes": 150_000}, "seed": 1})
    while not (long := service.job(long))["finished_at"]:
        assert service.run(MOVE)["result"]["move"]
    assert long["attempts"] == 1 and long["stats"]["paused_ms"] >= 30
    assert long["result"] == support.result(problem, "mcts", seed=1, nodes=150_000)


def test_pauses_do_not_count_as_search_time_and_leave_a_quarter(service):
    batch = answer(service.post("/v1/batches", {"jobs": [MOVE] * 1000}), 202)
    long = service.run(busy(400))  # It starts once it has been passed over a few times.
    assert not answer(service.get(f"/v1/batches/{batch['id']}"))["done"]
    assert service.delete(f"/v1/batches/{batch['id']}").status_code == 204
    stats = long["stats"]
    assert stats["stop_reason"] == "time" and stats["search_ms"] >= 400
    # The last pause may be still unpaid, and a loaded machine makes it long.
    assert stats["paused_ms"] < 3 * (stats["search_ms"] + stats["load_ms"]) + 2500
    taken = datetime.fromisoformat(long["finished_at"]) - datetime.fromisoformat(long["started_at"])
    assert taken.total_seconds() * 1000 >= 399 + stats["paused_ms"]


def test_either_job_can_be_stopped_during_a_pause(service):
    long = service.running(service.submit(busy(600_000)))
    urgent = service.submit(busy(2000, priority="high"))
    until(lambda: service.process.paused())
    assert service.job(long)["status"] == "running"
    for job in service.running(urgent), long:
        job = service.finish(answer(service.post(f"/v1/jobs/{job['id']}/stop")))
        assert (job["status"], job["attempts"], job["warnings"]) == ("succeeded", 1, [])
    assert not service.process.paused()


def test_a_deadline_is_the_default_time_and_cancels_what_cannot_start(service):
    job = service.run({"problem": TINY, "budget": {"deadline_ms": 90_000}})
    assert (job["budget"]["time_ms"], job["result"]["cost"]) == (90_000, 2)
    long = service.running(service.submit(busy(600_000)))
    job = service.run({"problem": TINY, "budget": {"deadline_ms": 2001}})  # Not urgent, so it has to wait.
    assert (job["status"], job["stats"]["stop_reason"]) == ("cancelled", "deadline")
    assert service.job(long)["status"] == "running" and service.delete(f"/v1/jobs/{long['id']}").ok


def test_a_move_on_a_clock_does_not_wait_out_a_long_job(service):
    long = service.running(service.submit(busy(600_000)))
    move = service.run({"problem": {"type": "game", "game": "go"}, "budget": {"clock_ms": 20_000}})
    assert move["budget"]["time_ms"] > 2000 and move["result"]["move"]  # It was not urgent when it came.
    assert service.job(long)["status"] == "running" and service.delete(f"/v1/jobs/{long['id']}").ok


def test_a_search_gets_what_its_deadline_leaves():
    job = support.solve({"type": "game", "game": "go"}, time_ms=600_000, deadline_ms=50)
    assert job["stats"]["stop_reason"] == "time" and job["result"]["move"]


def test_sessions_find_their_worker_and_each_key_has_its_own_and_its_own_quota(tmp_path):
    def reused(caller, plies):
        problem = {"type": "game", "game": "chess", "moves": ["e4", "e5", "Nf3"][:plies]}
        until(lambda: store.info("clients")["blocked_clients"] == 2)  # Both workers are idle.
        job = caller.run({"problem": problem, "budget": {"depth": 5}, "session": "table 1"})
        return job["stats"]["reused"]

    with serving(tmp_path, 2, DEEPEN_API_KEYS="shop:first,app:second", DEEPEN_MAX_STORED_MB="1") as service:
        shop, app = Caller(service.port, "first"), Caller(service.port, "second")
        with redis.Redis(unix_socket_path=str(tmp_path / "data" / "redis.sock")) as store:
            assert [reused(shop, 0), reused(app, 1)] == [0, 0]
            assert all(reused(shop, plies) > 0 for plies in (1, 2, 3))

        large = [{"type": "graph", "edges": [[name * 600_000, "b"]]} for name in "xy"]
        answer(shop.post("/v1/problems", large[0]), 201)
        assert "1 MB" in problem_document(shop.post("/v1/problems", large[1]), 413)["detail"]
        answer(app.post("/v1/problems", large[1]), 201)

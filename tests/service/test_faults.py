"""No accepted job is lost. These tests kill and freeze real processes."""

import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.running import (
    DEEPEN,
    PATIENCE_S,
    TINY,
    Caller,
    Process,
    answer,
    busy,
    free_port,
    living,
    problem_document,
    serving,
    until,
)


def metrics(api):
    families = text_string_to_metric_families(api.get("/metrics").text)
    return {(sample.name, *sample.labels.values()): sample.value for family in families for sample in family.samples}


def test_the_jobs_of_a_killed_and_of_a_frozen_worker_are_taken_over(parts):
    killed, frozen, api = parts.worker(), parts.worker(), parts.api()
    jobs = [api.running(api.submit(busy(600_000))) for _ in range(2)]
    moves = [api.submit(busy(2000, priority="high")) for _ in range(2)]
    until(lambda: killed.paused() and frozen.paused())
    orphans, sleepers = killed.family("workers.search"), frozen.family()
    killed.popen.kill()
    for process in sleepers:
        process.suspend()
    until(lambda: all(api.job(job)["status"] == "queued" for job in jobs + moves if not api.job(job)["finished_at"]))
    assert not living(orphans) and api.get("/readyz").status_code == 503

    for move in moves:
        api.post(f"/v1/jobs/{move['id']}/stop")
    relief, finished = parts.worker(), []
    for _ in jobs:
        [job] = until(lambda: answer(api.get("/v1/jobs?status=running"))["jobs"])
        finished.append(api.finish(answer(api.post(f"/v1/jobs/{job['id']}/stop"))))
    assert [(job["status"], job["attempts"]) for job in finished] == [("succeeded", 2)] * 2

    relief.kill()
    for process in sleepers:
        process.resume()
    assert api.run({"problem": TINY})["status"] == "succeeded"
    assert [api.job(job) for job in finished] == finished


def test_a_job_that_keeps_crashing_its_search_fails_and_harms_no_other(service):
    job, bystander = service.submit(busy(600_000)), service.submit({"problem": TINY})
    for attempt in 1, 2, 3:
        until(lambda attempt=attempt: service.job(job)["attempts"] == attempt)
        for search in service.process.family("workers.search"):
            search.kill()
    job = service.finish(job)
    assert (job["status"], job["attempts"]) == ("failed", 3) and "search process died" in job["error"]["detail"]
    assert service.finish(bystander)["attempts"] == 1


def test_everything_recovers_when_redis_is_killed_or_full(parts):
    worker, api, other_api = parts.worker(), parts.api(), parts.api()
    running, waiting = api.running(api.submit(busy(600_000))), other_api.submit({"problem": TINY})
    with ThreadPoolExecutor() as pool:
        poll = pool.submit(Caller(api.port).post, "/v1/jobs?wait=2", {"problem": TINY})
        until(lambda: metrics(api)["deepen_queue_depth", "normal"] == 2)
        parts.redis.process.kill()
        reply = api.post("/v1/jobs", {"problem": TINY})
        assert problem_document(reply, 503) and reply.headers["Retry-After"]
        assert (api.get("/healthz").status_code, api.get("/readyz").status_code) == (200, 503)
        polled = answer(poll.result(), 202)

    parts.redis.start()
    parts.redis.client.config_set("maxmemory", 1)
    assert "full" in problem_document(api.post("/v1/jobs", {"problem": TINY}), 503)["detail"]
    answer(api.post(f"/v1/jobs/{running['id']}/stop"))
    for job in running, waiting, polled:
        assert [(job := api.finish(job))["status"], job["attempts"]] == ["succeeded", 1]
    parts.redis.client.config_set("maxmemory", 0)
    assert other_api.run({"problem": TINY})["status"] == "succeeded" and worker.popen.poll() is None

    for counted in metrics(api), metrics(other_api):
        assert counted["deepen_jobs_total", "succeeded"] == counted["deepen_job_seconds_bucket", "+Inf"] == 4
        assert (counted["deepen_workers",], counted["deepen_queue_depth", "normal"]) == (1, 0)
    until(lambda: metrics(other_api).get(("deepen_http_responses_total", "503")) == 2)  # The first API sent them.


def test_a_paused_job_and_the_one_that_paused_it_outlive_redis(parts):
    worker, api = parts.worker(), parts.api()
    long = api.running(api.submit(busy(600_000)))
    move = api.submit(busy(500, priority="high"))
    until(worker.paused)
    parts.redis.process.kill()
    parts.redis.start()
    until(lambda: api.get("/readyz").ok)
    assert api.finish(move)["attempts"] == 1 and api.run(busy(5, priority="high"))["result"]["move"]
    long = api.finish(answer(api.post(f"/v1/jobs/{long['id']}/stop")))
    assert (long["status"], long["attempts"]) == ("succeeded", 1) and long["stats"]["paused_ms"] >= 500


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_worker_hands_both_its_jobs_back_when_its_whole_group_is_signalled(parts, number):
    worker, api = parts.worker("--heartbeat-file", "heartbeat"), parts.api()
    job = api.running(api.submit(busy(600_000)))
    until((parts.folder / "heartbeat").exists)
    family, move = worker.family(), api.running(api.submit(busy(2000, priority="high")))
    for process in reversed(family):
        process.send_signal(number)
    assert worker.popen.wait(PATIENCE_S) == 0 and not living(family)
    counted = metrics(api)
    handed_back = [job for job in (job, move) if api.job(job)["status"] == "queued"]
    assert job in handed_back and api.job(move)["status"] != "running"
    until(lambda: metrics(api)["deepen_workers",] == 0)
    assert (counted["deepen_requeues_total", "handed_back"], counted["deepen_requeues_total", "lost"]) == (
        len(handed_back),
        0,
    )


def test_a_validator_that_hangs_or_dies_is_replaced(tmp_path):
    with serving(tmp_path, workers=0, DEEPEN_MAX_CHECK_S="2") as service:
        until(lambda: service.post("/v1/jobs", {"problem": TINY}).ok and service.post("/v1/batches", {}) is not None)
        validators = service.process.family("service.validation.validator")
        for validator in validators:
            validator.suspend()
        assert "more than 2 s" in problem_document(service.post("/v1/jobs", {"problem": TINY}), 422)["detail"]
        assert len(living(validators)) == len(validators) - 1
        for validator in living(validators):
            validator.kill()
        # On a slow machine a new validator's first check may itself run out of time.
        until(lambda: service.post("/v1/jobs", {"problem": TINY}).ok)
        until(lambda: service.post("/v1/batches", {"jobs": [{"problem": TINY}]}).ok)


def test_serve_restarts_its_parts_and_keeps_its_jobs(tmp_path):
    folder = tmp_path / (" a long name" * 10)  # Too long to hold a Unix socket.
    for name in "service", "workers", "schemas", "engine":
        (folder / name).mkdir(parents=True)
        (folder / name / "__init__.py").write_text("raise SystemExit('A package of the working folder was imported.')")

    with serving(folder) as service:
        done = service.run({"problem": TINY})
        rival = Process(folder, *DEEPEN, "serve", "--port", free_port(), "--data-dir", folder / "data")
        assert rival.popen.wait(PATIENCE_S) == 1 and "Another `deepen serve`" in rival.log
        old = service.process.family()[1:]
        for part in service.process.family()[0].children():
            part.kill()
        until(lambda: not living(old))
        service.wait_for("/readyz")
        assert service.job(done) == done

        running, waiting = service.running(service.submit(busy(600_000))), service.submit({"problem": TINY})
        assert service.process.stop() == [] and service.process.popen.returncode == 0

    with serving(folder) as service:
        assert service.job(done) == done and service.running(running)["attempts"] == 2
        service.post(f"/v1/jobs/{running['id']}/stop")
        assert service.finish(waiting)["status"] == "succeeded"

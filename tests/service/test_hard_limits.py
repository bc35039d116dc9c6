"""The limits that the worker holds a search to, whatever it does. misbehaving_search.py stands in for it."""

import threading
from pathlib import Path

import orjson
import pytest

from workers import monitor, runner
from workers.limits import LoadLimits
from workers.search_child import SearchChild
from workers.store.attempts import Attempt
from workers.store.jobs import Jobs, SubmissionTerms, new_id


@pytest.fixture
def run(store, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent))
    monkeypatch.setattr(runner, "SearchChild", lambda url: SearchChild(url, "misbehaving_search"))
    monkeypatch.setattr(monitor, "STOP_GRACE_S", 0.3)

    def run(*steps, time_ms=600_000, load_s=600, deadline_ms=None, meanwhile=None, claimed=True):
        jobs, job_id = Jobs(store, "shop"), new_id()
        settled = orjson.dumps({"budget": {"time_ms": time_ms, "memory_mb": 1, "deadline_ms": deadline_ms}}).decode()
        admission = {"settled": settled, "metadata": "null", "priority": "low", "blobs": [], "request": " ".join(steps)}
        jobs.submit(job_id, admission, SubmissionTerms(1, 60, "test"))
        attempt = Attempt.at(store, job_id, lambda: True)
        if meanwhile:
            assert not claimed or attempt.claim()
            meanwhile(jobs, job_id)
        subject = runner.Runner(store, LoadLimits(load_s, memory_mb=200), threading.Event(), lambda: None)
        try:
            subject.get_ready()
            subject.run(attempt)
        finally:
            subject.close()
        return (job := jobs.get(job_id)) and orjson.loads(job.json())

    return run


def test_a_search_that_ignores_its_memory_budget_ends_with_its_best_so_far(run):
    job = run("search", "report", "swell")
    assert (job["status"], job["stats"]["stop_reason"], job["attempts"]) == ("succeeded", "memory", 1)
    assert job["result"]["cost"] == 7 and "by force" in job["warnings"][0]


def test_what_a_search_sent_before_it_was_killed_still_counts(run, monkeypatch):
    monkeypatch.setattr(monitor.Monitor, "_listen", lambda *_: None)  # A worker that has fallen behind.
    assert run("search", "report", "swell")["result"] == {"outcome": "feasible", "cost": 7}
    job = run("search", "finish", "swell")
    assert (job["result"]["cost"], job["stats"]["stop_reason"], job["warnings"]) == (3, "completed", [])


def test_a_search_that_ignores_its_time_budget_claims_nothing(run, monkeypatch):
    monkeypatch.setattr(monitor, "OVERTIME_S", 0.1)
    job = run("search", time_ms=1)
    assert (job["status"], job["stats"]["stop_reason"], job["result"]) == ("succeeded", "time", {"outcome": "unknown"})


def test_a_job_can_be_stopped_or_deleted_even_while_it_loads(run):
    assert run(meanwhile=Jobs.stop)["stats"]["stop_reason"] == "stopped"
    assert run(meanwhile=Jobs.delete) is None


@pytest.mark.parametrize("step", ["report", "finish"])
def test_a_search_that_began_before_its_claim_reports_nothing_if_the_claim_fails(run, step):
    job = run("search", step, meanwhile=Jobs.stop, claimed=False)
    assert (job["status"], job["attempts"], job["result"]) == ("cancelled", 0, None)


def test_a_problem_that_takes_too_much_to_load_fails(run):
    for job, limit in (run("swell"), "200 MB"), (run(load_s=1), "1 s"):
        assert job["status"] == "failed" and limit in job["error"]["errors"][0]["detail"]


def test_a_job_that_is_still_loading_at_its_deadline_is_cancelled(run, monkeypatch):
    monkeypatch.setattr(monitor, "ABANDON_GRACE_S", 0)
    job = run(deadline_ms=100)
    assert (job["status"], job["stats"]["stop_reason"], job["result"]) == ("cancelled", "deadline", None)

"""Whose job runs next, and on which worker: the store alone, against a real Redis."""

import math
import random
from collections import deque
from concurrent.futures import ThreadPoolExecutor

from engine.limits import Limits
from service.validation.scheduling import scheduling
from tests.running import until
from tests.service.test_store import FINAL, QUEUE, TERMS, admission, shown, submit
from workers.reconciler import Reconciler
from workers.store.attempts import Attempt
from workers.store.connection import QUEUES
from workers.store.demand import UrgentDemand
from workers.store.jobs import Jobs, SubmissionTerms


def take(store, worker="worker"):
    return Attempt.take(store, QUEUES, lambda: True, worker)


def test_owners_take_turns_as_in_a_plain_round_robin(store):
    rng, turns, waiting = random.Random(1), deque(), {owner: deque() for owner in "abc"}
    for _ in range(400):
        if turns and rng.random() < 0.45:
            owner = turns.popleft()
            attempt = take(store)
            assert attempt.job.id == waiting[owner].popleft() and attempt.succeed(FINAL)
            turns += [owner] * bool(waiting[owner])
        else:
            owner = rng.choices("abc", (4, 1, 1))[0]
            turns += [owner] * (not waiting[owner])
            waiting[owner].append(submit(Jobs(store, owner)))


def test_one_owners_jobs_go_to_several_workers_at_once(store):
    ids = [submit(Jobs(store, "shop")) for _ in range(3)]
    assert [take(store).job.id for _ in ids] == ids and take(store) is None


def test_no_job_is_stranded_by_stops_deletes_and_workers_that_die(store):
    rng, jobs, reconciler, ids = random.Random(2), Jobs(store, "shop"), Reconciler(store), []
    for _ in range(300):
        match rng.randrange(7) if ids else 6:
            case 0:
                rng.choice([jobs.stop, jobs.delete])(rng.choice(ids))
            case 1:
                store.redis.lpop(f"rq:queue:deepen-{rng.choice(['urgent', 'normal'])}")
            case 2 if attempt := take(store):
                rng.choice([attempt.hand_back, lambda: None])()
            case 3:
                reconciler.sweep()
            case _:
                ids.append(submit(jobs, SubmissionTerms(1000, 600, "test"), urgent=rng.random() < 0.5))
    for _ in range(4):
        while attempt := take(store):
            assert attempt.succeed(FINAL)
        reconciler.sweep()
    assert jobs.count_queued() == 0
    assert not [key for kind in ("backlog", "heads", "waiting", "queued") for key in store.redis.keys(f"*:{kind}:*")]


def test_urgent_jobs_go_first_and_the_soonest_due_of_those_behind(store):
    jobs = Jobs(store, "shop")
    high, first = submit(jobs, priority="high"), submit(jobs, urgent=True, priority="low")
    late, soon = (submit(jobs, urgent=True, due_ms=due_ms) for due_ms in (900_000, 600_000))
    attempt = take(store)
    assert attempt.demand.waiting == 2 and 500e6 < attempt.demand.due_in_us <= 600e6
    assert [attempt.job.id, *(take(store).job.id for _ in range(3))] == [first, soon, late, high]


def test_what_is_urgent():
    def is_urgent(priority, **limits):
        return scheduling(priority, Limits(**limits), "shop", None).get("urgent", False)

    assert is_urgent("high", time_ms=2000) and is_urgent("low", time_ms=60_000, deadline_ms=2000)
    assert is_urgent("normal", time_ms=5, deadline_ms=60_000)
    assert is_urgent("normal", time_ms=800, clock_ms=5000) and not is_urgent("high", time_ms=8000, clock_ms=60_000)
    assert not (is_urgent("high", time_ms=2001) or is_urgent("normal", time_ms=5))


def test_the_wait_comes_off_a_deadline_and_a_clock_but_not_off_plain_time():
    assert Limits(time_ms=100).after_waiting(5000) == Limits(time_ms=100)
    assert Limits(time_ms=1000, deadline_ms=1000).after_waiting(300).time_ms == 645
    assert Limits(time_ms=400, clock_ms=4000).after_waiting(1000) == Limits(time_ms=300, clock_ms=3000)
    assert Limits(time_ms=400, clock_ms=4000).after_waiting(9000) == Limits(time_ms=1, clock_ms=1)


def test_time_is_shared_with_the_timed_jobs_that_wait():
    assert UrgentDemand(waiting=6, due_in_us=400_000, workers=2).share_ms(0) == 100
    assert UrgentDemand(waiting=6, due_in_us=None, workers=2).share_ms(0) == math.inf


def test_a_late_job_is_cancelled_by_whoever_sees_it_first(store):
    jobs = Jobs(store, "shop")
    for notice in lambda: (take(store), take(store)), Reconciler(store).sweep, lambda: store.run("poll", "another"):
        late, overdue = submit(jobs, due_ms=0, deadline_ms=0), submit(jobs, due_ms=0)
        notice()
        job = shown(jobs, late)
        assert (job["status"], job["stats"]["stop_reason"], job["attempts"]) == ("cancelled", "deadline", 0)
        assert shown(jobs, overdue)["status"] == "queued" and jobs.delete(overdue)  # A clock cancels nothing.


def test_a_move_that_is_nearly_due_becomes_urgent_if_it_still_waits(store):
    jobs = Jobs(store, "shop")
    begun = submit(jobs, due_ms=1000)
    attempt = Attempt.at(store, store.redis.lpop(QUEUE).decode(), lambda: True)
    head, plain, distant = submit(jobs, due_ms=1500), submit(jobs), submit(jobs, due_ms=600_000)
    behind = submit(jobs, due_ms=1900)
    store.run("poll", begun)
    assert attempt.succeed(FINAL) and store.redis.zcard("deepen:due:urgent") == 2
    taken = [(attempt.job.id, attempt.queue) for attempt in iter(lambda: take(store), None)]
    assert taken == [(head, "urgent"), (behind, "urgent"), (plain, "normal"), (distant, "normal")]


def test_the_write_of_a_result_takes_the_next_job_unless_the_worker_is_stopping(store):
    jobs, stopping = Jobs(store, "shop"), False
    ids = [submit(jobs) for _ in range(4)]
    attempt = Attempt.take(store, QUEUES, lambda: stopping, "worker")
    for is_claimed, following in (False, ids[1]), (True, ids[2]):
        attempt.next_queues = QUEUES
        assert (not is_claimed or attempt.claim()) and attempt.succeed(FINAL)
        assert shown(jobs, attempt.job.id)["status"] == "succeeded" and attempt.successor.job.id == following
        attempt = attempt.successor
    attempt.next_queues, stopping = QUEUES, True
    assert attempt.succeed(FINAL) and attempt.successor is None and take(store).job.id == ids[3]


def test_a_session_goes_to_its_worker_only_if_that_is_idle(store):
    jobs = Jobs(store, "shop")
    submit(jobs, session="table")
    assert take(store, "home").succeed(FINAL)

    def wait_as(worker, waiting):
        popped = pool.submit(store.redis.blpop, [f"rq:queue:deepen-{worker}", "rq:queue:deepen-normal"], 4)
        until(lambda: store.redis.info("clients")["blocked_clients"] == waiting)
        return popped

    with ThreadPoolExecutor() as pool:
        other, home = wait_as("other", 1), wait_as("home", 2)  # Redis would serve the first.
        first, second = jobs.submit_batch("b", [admission(session="table")] * 2, TERMS)
        assert [home.result()[1].decode(), other.result()[1].decode()] == [first.id, second.id]
    assert not store.redis.exists("rq:queue:deepen-home")

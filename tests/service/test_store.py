"""The job store against a real Redis, with no API or worker in the way."""

import math

import orjson
import pytest
import redis

from tests.running import until
from workers.libraries import JobLibrary
from workers.queue_order import QueueOrder
from workers.reconciler import Reconciler
from workers.store import blobs
from workers.store.attempts import Attempt, Ownership, Report, lost_too_often
from workers.store.connection import QUEUES
from workers.store.deliveries import Deliveries
from workers.store.indexes import Index, QuotaExceeded, stored_bytes
from workers.store.jobs import (
    AlreadySubmitted,
    DependencyDeleted,
    Idempotency,
    Jobs,
    KeyReused,
    QueueFull,
    SubmissionTerms,
    new_id,
)

TERMS = SubmissionTerms(max_queued=100, ttl_s=600, request_id="test")
BEST = Report(b'{"outcome":"feasible","cost":5}', b'{"stop_reason":null,"nodes":9}', b"[]")
FINAL = Report(b'{"outcome":"optimal","cost":3}', b'{"stop_reason":"completed"}', b"[]")
QUEUE = "rq:queue:deepen-normal"


def admission(**fields):
    return {"settled": '{"seed":1}', "metadata": "null", "priority": "normal", "blobs": [], "request": "{}", **fields}


@pytest.fixture
def jobs(store):
    return Jobs(store, "shop")


def submit(jobs, terms=TERMS, **fields):
    return jobs.submit(new_id(), admission(**fields), terms).id


def take(store):
    attempt = Attempt.at(store, store.redis.lpop(QUEUE).decode(), lambda: True)
    assert attempt.claim()
    return attempt


def shown(jobs, job_id):
    return orjson.loads(jobs.get(job_id).json())


def lapse_leases(store):
    store.run("sweep", 2**52, lost_too_often("it was a test"), "")


def test_what_submit_returns_is_what_is_stored(jobs):
    for record in jobs.submit(new_id(), admission(), TERMS), *jobs.submit_batch("b", [admission()] * 3, TERMS):
        assert record.json() == jobs.get(record.id).json()


def test_an_attempt_that_lost_its_lease_can_change_nothing(store, jobs):
    job_id = submit(jobs)
    frozen = take(store)
    lapse_leases(store)
    current = take(store)
    before = shown(jobs, job_id)

    frozen.report(BEST)
    JobLibrary(store, "shop", job_id, frozen.number, []).save_checkpoint(b"stale")
    assert not any([frozen.succeed(FINAL), frozen.fail(b"{}"), frozen.hand_back(), frozen.lose("late")])
    assert (frozen.ownership(), current.ownership()) == (Ownership.LOST, Ownership.HELD)
    assert shown(jobs, job_id) == before and (before["status"], before["attempts"]) == ("running", 2)
    assert JobLibrary(store, "shop", job_id, current.number, []).load_checkpoint() is None
    assert current.succeed(FINAL) and not current.succeed(BEST)
    assert shown(jobs, job_id)["result"]["cost"] == 3


def test_the_third_loss_fails_a_job_and_handing_back_is_no_loss(store, jobs):
    job_id = submit(jobs)
    for _ in range(5):
        take(store).hand_back()
    for status in "queued", "queued", "failed":
        take(store).report(BEST)
        lapse_leases(store)
        assert (shown(jobs, job_id)["status"], shown(jobs, job_id)["result"]) == (status, None)
    job = shown(jobs, job_id)
    assert job["attempts"] == 8 and "it was a test" in job["error"]["detail"]


def test_a_job_that_was_popped_but_never_claimed_goes_back_to_the_front(store):
    ids = [submit(Jobs(store, f"shop {number}")) for number in range(5)]
    for _ in range(2):
        store.redis.lpop(QUEUE)
    reconciler = Reconciler(store)
    for queued in ids[2:], ids, ids, ids:  # At first their workers may be about to claim them.
        reconciler.sweep()
        assert [id.decode() for id in store.redis.lrange(QUEUE, 0, -1)] == queued


def test_a_short_job_is_claimed_and_ended_in_one_write(store, jobs):
    job_id = submit(jobs)
    first, second = (Attempt.at(store, job_id, lambda: True) for _ in range(2))
    assert first.succeed(FINAL) and not second.succeed(BEST)
    job = shown(jobs, job_id)
    assert (job["status"], job["attempts"], job["result"]["cost"]) == ("succeeded", 1, 3) and job["started_at"]
    assert jobs.count_queued() == 0 and not store.redis.exists("deepen:leases")


def test_a_crash_before_the_claim_counts_as_a_loss(store, jobs):
    job_id = submit(jobs)
    for status in "queued", "queued", "failed":
        assert Attempt.at(store, store.redis.lpop(QUEUE).decode(), lambda: True).lose("it crashed")
        assert shown(jobs, job_id)["status"] == status


def test_the_store_gets_over_a_lost_script_and_a_closed_connection(store, jobs, redis_server):
    job_id = submit(jobs)
    redis_server.client.script_flush()
    redis_server.client.client_kill_filter(_type="normal")
    assert jobs.delete(job_id)


def test_a_job_is_claimed_once_but_its_claim_may_be_repeated(store, jobs):
    job_id = submit(jobs)
    first, second = (Attempt.at(store, job_id, lambda: True) for _ in range(2))
    assert first.claim() and first.claim() and not second.claim()
    assert Attempt.at(store, job_id, lambda: True) is None
    first.hand_back()
    assert not second.claim() and shown(jobs, job_id)["attempts"] == 1


def test_leases_that_ran_out_while_redis_was_away_may_still_be_renewed(store, jobs, monkeypatch):
    job_id = submit(jobs)
    take(store)
    store.redis.zadd("deepen:leases", {job_id: 1})
    reconciler = Reconciler(store)
    monkeypatch.setattr("workers.reconciler.GRACE_S", math.inf)
    for _ in range(3):
        reconciler.sweep()
    assert shown(jobs, job_id)["status"] == "running"
    monkeypatch.setattr("workers.reconciler.GRACE_S", 0.1)
    until(lambda: reconciler.sweep() or shown(jobs, job_id)["status"] == "queued")


def test_a_stopped_job_whose_worker_dies_keeps_its_best_so_far(store, jobs):
    job_id = submit(jobs)
    take(store).report(BEST)
    jobs.stop(job_id)
    lapse_leases(store)
    job = shown(jobs, job_id)
    assert (job["status"], job["result"]["cost"], job["stats"]["stop_reason"]) == ("succeeded", 5, "stopped")


def test_the_queue_limit_is_each_owners_own_and_a_batch_is_all_or_none(store, jobs):
    tight = SubmissionTerms(3, 600, "test")
    submit(jobs, tight)
    with pytest.raises(QueueFull):
        jobs.submit_batch("b", [admission()] * 3, tight)
    assert jobs.count_queued() == 1 and jobs.get_batch("b") is None
    assert len(Jobs(store, "app").submit_batch("b", [admission()] * 3, tight)) == 3


def test_an_idempotency_key_lasts_as_long_as_its_job(store, jobs):
    terms = SubmissionTerms(100, 600, "test", Idempotency("order", "digest"))
    first = submit(jobs, terms)
    with pytest.raises(AlreadySubmitted) as repeat:
        submit(jobs, terms)
    assert repeat.value.id == first
    with pytest.raises(KeyReused):
        submit(jobs, SubmissionTerms(100, 600, "test", Idempotency("order", "another")))
    submit(Jobs(store, "app"), terms)
    jobs.delete(first)
    assert submit(jobs, terms) != first


def test_a_blob_lives_while_an_index_or_a_job_holds_it(store, jobs):
    content = bytes(range(256)) * 10_000
    indexes = [Index(store, "problems", owner) for owner in ("shop", "app")]
    for index in indexes * 2:
        index.add("ref", content, {}, most_mb=10)
    submit(jobs, blobs=["ref"])
    assert all(index.remove("ref") for index in indexes) and blobs.read(store, "ref") == content
    take(store).succeed(FINAL)
    assert blobs.read(store, "ref") is None
    with pytest.raises(DependencyDeleted):
        submit(jobs, blobs=["ref"])


def test_a_checkpoint_outlives_its_attempt(store, jobs):
    job_id = submit(jobs)
    first = take(store)
    for state in b"early", b"late":
        JobLibrary(store, "shop", job_id, first.number, []).save_checkpoint(state)
    lapse_leases(store)
    assert JobLibrary(store, "shop", job_id, take(store).number, []).load_checkpoint() == b"late"


def test_jobs_leave_nothing_behind_however_they_end(store, jobs):
    def terms(key):
        return SubmissionTerms(100, 1, "test", Idempotency(key, "digest"))

    job_id = submit(jobs, terms("large"), upload=blobs.upload(store, b"{}"), webhook="https://receiver.invalid/")
    attempt = take(store)
    JobLibrary(store, "shop", job_id, attempt.number, []).save_checkpoint(b"state")
    attempt.succeed(FINAL)
    Deliveries(store).end(job_id, "delivered")
    failed, deleted_running, cancelled, deleted = jobs.submit_batch("b", [admission()] * 4, terms("batch"))
    take(store).fail(b"{}")
    take(store)
    jobs.stop(cancelled.id)
    assert jobs.delete(deleted.id) and not jobs.get_batch("b").done
    assert jobs.delete(deleted_running.id)

    until(lambda: Reconciler(store).sweep() or store.redis.keys() == [b"deepen:metrics"])
    assert jobs.get(failed.id) is None


def test_a_full_redis_takes_no_job_but_lets_accepted_ones_finish(store, jobs):
    job_id = submit(jobs)
    store.redis.config_set("maxmemory", 1)
    try:
        with pytest.raises(redis.OutOfMemoryError):
            submit(jobs)
        store.run("heartbeat", "worker")
        assert take(store).succeed(FINAL) and shown(jobs, job_id)["status"] == "succeeded"
        assert jobs.delete(job_id) and jobs.page(None, 10, None) == ([], None)
    finally:
        store.redis.config_set("maxmemory", 0)


def test_every_priority_gets_a_turn_and_higher_ones_get_more():
    turns, served = QueueOrder(), []
    for _ in range(200):
        served.append(turns.order()[0])
        turns.record_turn(served[-1], dict.fromkeys(QUEUES, 1))
    counts = [served.count(queue) for queue in QUEUES]
    assert served[:4] == ["urgent"] * 4 and counts == sorted(counts, reverse=True) and counts[-1] >= 8


def test_the_quota_counts_an_owners_problems_and_models_also_from_format_1(store):
    problems, models = Index(store, "problems", "shop"), Index(store, "models", "shop")
    problems.add("a", bytes(600_000), {}, most_mb=1)
    problems.add("a", bytes(600_000), {}, most_mb=1)
    store.redis.delete("deepen:stored")
    with pytest.raises(QuotaExceeded):
        models.add("b", bytes(600_000), {}, most_mb=1)
    Index(store, "models", "app").add("b", bytes(600_000), {}, most_mb=1)
    models.add("c", b"tiny", {}, most_mb=1)
    assert stored_bytes(store, "shop") == 601_024 and problems.remove("a")
    models.add("b", bytes(600_000), {}, most_mb=1)
    assert stored_bytes(store, "shop") == 601_024 and not store.redis.keys("deepen:upload:*")


def test_a_page_ends_before_it_is_too_large_but_is_never_empty(store, jobs, monkeypatch):
    monkeypatch.setattr("workers.store.jobs.PAGE_BYTES", 10_000)
    ids = []
    for size in 30_000, 4_000, 4_000, 4_000, 20_000:
        ids.insert(0, submit(jobs))
        take(store).succeed(FINAL._replace(result=b'"%b"' % (b"x" * size)))
    pages, cursor = [], None
    while not pages or cursor:
        page, cursor = jobs.page(None, 1000, cursor)
        pages.append([job.id for job in page])
        assert len(page) == 1 or sum(len(job.json()) for job in page) < 10_000
    assert pages == [ids[:1], ids[1:3], ids[3:4], ids[4:]]

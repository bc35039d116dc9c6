"""/v1/batches"""

import contextlib
import itertools
from collections.abc import Iterable, Iterator

import flask
import redis

from service.api import waiting
from service.api.replies import link, no_content, reply
from service.api.routes.jobs import STOP_WAIT_S, callers_jobs
from service.api.state import state
from service.api.submitting import admitted
from service.errors import not_found
from service.openapi.operations import IDEMPOTENCY_KEY, WAIT, Answer, Routes
from workers.store.jobs import AlreadySubmitted, Jobs, new_id
from workers.store.records import BatchRecord, JobRecord

blueprint = Routes("batches", "Many jobs in one request.")


@blueprint.operation(
    "POST /v1/batches",
    Answer(200, "The batch, which finished within `wait`.", "Batch", location=True),
    Answer(202, "The batch, accepted.", "Batch", location=True),
    body="BatchRequest",
    parameters=[*WAIT, IDEMPOTENCY_KEY],
    errors=[404, 429],
)
def submit_batch() -> flask.Response:
    """Submit several jobs

    All are accepted, or none.
    """
    jobs, seconds, batch_id = callers_jobs(), waiting.wait_wanted(), new_id()
    try:
        with admitted(jobs, "batch") as (admissions, terms):
            members = jobs.submit_batch(batch_id, admissions, terms)
        flask.g.batch_id = batch_id
        if seconds:
            with contextlib.suppress(redis.RedisError):  # They are accepted, even if Redis has gone since.
                return _reply_to_submission(jobs, batch_id, seconds)
    except AlreadySubmitted as earlier:
        return _reply_to_submission(jobs, earlier.id, seconds)
    batch = BatchRecord(batch_id, False, [job.id for job in members])
    return reply(b"".join(_json(batch, [members])), 202, location=f"/v1/batches/{batch_id}")


@blueprint.operation("GET /v1/batches/<id>", Answer(200, "The batch.", "Batch"), parameters=WAIT)
def get_batch(id: str) -> flask.Response:
    """Fetch a batch

    Jobs that have been deleted or have expired are left out.
    """
    jobs = callers_jobs()
    return _reply_with(jobs, _read(jobs, id, waiting.wait_wanted()))


@blueprint.operation("POST /v1/batches/<id>/stop", Answer(200, "The batch.", "Batch"))
def stop_batch(id: str) -> flask.Response:
    """Stop every job of a batch

    Running ones end `succeeded` with their best so far, and queued ones end `cancelled`.
    """
    jobs = callers_jobs()
    jobs.stop_batch(id)
    return _reply_with(jobs, _read(jobs, id, STOP_WAIT_S))


@blueprint.operation("DELETE /v1/batches/<id>", Answer(204, "It is gone, with its jobs."))
def delete_batch(id: str) -> flask.Response:
    """Stop a batch, and forget it and its jobs"""
    if not callers_jobs().delete_batch(id):
        raise not_found("batch", id)
    flask.g.batch_id = id
    return no_content()


def _read(jobs: Jobs, batch_id: str, seconds: float) -> BatchRecord:
    with state().subscription.watch(batch_id) as changed:
        batch = jobs.get_batch(batch_id)
        batch = batch and waiting.until_done(batch, lambda: jobs.get_batch(batch_id), changed, seconds)
    if batch is None:
        raise not_found("batch", batch_id)
    flask.g.batch_id = batch_id
    return batch


def _reply_to_submission(jobs: Jobs, batch_id: str, seconds: float) -> flask.Response:
    batch = _read(jobs, batch_id, seconds)
    response = _reply_with(jobs, batch)
    response.status_code = 200 if batch.done and seconds else 202
    response.headers["Location"] = link(f"/v1/batches/{batch_id}")
    return response


def _reply_with(jobs: Jobs, batch: BatchRecord) -> flask.Response:
    """A batch has no pages, so one with large results is streamed, a page's worth in memory at a time."""
    groups = list(jobs.in_groups(batch.job_ids))
    pieces = _json(batch, map(jobs.get_many, groups))
    return reply(b"".join(pieces)) if len(groups) == 1 else flask.Response(pieces, content_type="application/json")


def _json(batch: BatchRecord, groups: Iterable[list[JobRecord]]) -> Iterator[bytes]:
    yield b'{"id":"%b","done":%b,"jobs":[' % (batch.id.encode(), b"true" if batch.done else b"false")
    for index, job in enumerate(itertools.chain.from_iterable(groups)):
        yield (b"," if index else b"") + job.json()
    yield b"]}"

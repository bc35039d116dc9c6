"""/v1/batches"""

import contextlib

import flask
import redis

from service.api import waiting
from service.api.replies import reply
from service.api.routes.jobs import callers_jobs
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
        batch = BatchRecord(batch_id, False, [job.id for job in members])
        flask.g.batch_id = batch_id
        if seconds:
            with contextlib.suppress(redis.RedisError):  # They are accepted, even if Redis has gone since.
                batch, members = _read(jobs, batch_id, seconds)
    except AlreadySubmitted as earlier:
        batch, members = _read(jobs, earlier.id, seconds)
    return reply(_json(batch, members), 200 if batch.done and seconds else 202, location=f"/v1/batches/{batch.id}")


@blueprint.operation("GET /v1/batches/<id>", Answer(200, "The batch.", "Batch"), parameters=WAIT)
def get_batch(id: str) -> flask.Response:
    """Fetch a batch

    Jobs that have been deleted or have expired are left out.
    """
    return reply(_json(*_read(callers_jobs(), id, waiting.wait_wanted())))


def _read(jobs: Jobs, batch_id: str, seconds: float) -> tuple[BatchRecord, list[JobRecord]]:
    with state().subscription.watch(batch_id) as changed:
        batch = jobs.get_batch(batch_id)
        batch = batch and waiting.until_done(batch, lambda: jobs.get_batch(batch_id), changed, seconds)
    if batch is None:
        raise not_found("batch", batch_id)
    flask.g.batch_id = batch_id
    return batch, jobs.get_many(batch.job_ids)


def _json(batch: BatchRecord, members: list[JobRecord]) -> bytes:
    listed = b",".join(job.json() for job in members)
    return b'{"id":"%b","done":%b,"jobs":[%b]}' % (batch.id.encode(), b"true" if batch.done else b"false", listed)

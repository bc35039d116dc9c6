"""/v1/jobs"""

import contextlib
import re
import threading
import time
from collections.abc import Iterator

import flask
import redis

from engine.errors import Invalid
from schemas import values
from service.api import waiting
from service.api.access import owner
from service.api.replies import no_content, reply
from service.api.state import state
from service.api.submitting import admitted
from service.errors import Refusal, bad_parameter, not_found
from service.openapi.operations import IDEMPOTENCY_KEY, WAIT, Answer, Routes, query
from workers.store.jobs import AlreadySubmitted, Jobs, new_id
from workers.store.records import STATUSES, JobRecord

DEFAULT_PAGE, LARGEST_PAGE = 100, 1_000
STOP_WAIT_S = 2
PROGRESS_EVERY_S = 0.25
KEEP_ALIVE_EVERY_S = 2

EVENT = {
    "type": "object",
    "properties": {
        "event": {"enum": ["progress", "done"]},
        "data": {"type": "string", "contentMediaType": "application/json", "description": "The job."},
    },
}

blueprint = Routes("jobs", "Submit a search, follow it, and fetch its result.")


def callers_jobs() -> Jobs:
    return Jobs(state().store, owner())


@blueprint.operation(
    "POST /v1/jobs",
    Answer(200, "The job, which finished within `wait`.", "Job", location=True),
    Answer(202, "The job, accepted.", "Job", location=True),
    body="JobRequest",
    parameters=[*WAIT, IDEMPOTENCY_KEY],
    errors=[404, 429],
)
def submit_job() -> flask.Response:
    """Submit a job

    The request is checked whole before it is accepted, and an accepted job is never lost.
    """
    jobs, seconds, job_id = callers_jobs(), waiting.wait_wanted(), new_id()
    try:
        with state().subscription.watch(job_id) as changed:
            with admitted(jobs, "job") as (admission, terms):
                job = jobs.submit(job_id, admission, terms)
            job = _await(jobs, job, changed, seconds)
    except AlreadySubmitted as earlier:
        job = _read(jobs, earlier.id, seconds)
    return reply(job.json(), 200 if job.done and seconds else 202, location=f"/v1/jobs/{job.id}")


@blueprint.operation(
    "GET /v1/jobs",
    Answer(200, "A page of jobs, newest first.", "JobPage"),
    parameters=[
        query("status", "Only jobs in this state.", {"type": "string", "enum": list(STATUSES)}),
        query(
            "limit",
            "The most to list.",
            {"type": "integer", "minimum": 1, "maximum": LARGEST_PAGE, "default": DEFAULT_PAGE},
        ),
        query("cursor", "The `next` of the page before.", {"type": "string"}),
    ],
)
def list_jobs() -> flask.Response:
    """List your jobs

    A page takes at most 16 MB, unless one job alone takes more, so it may hold fewer than `limit`.
    """
    status, limit, cursor = (flask.request.args.get(name) or None for name in ("status", "limit", "cursor"))
    try:
        status = status and values.choice(status, STATUSES)
    except Invalid as error:
        raise bad_parameter("status", str(error)) from None
    if limit and not (re.fullmatch(r"[0-9]{1,9}", limit) and 1 <= int(limit) <= LARGEST_PAGE):
        raise bad_parameter("limit", f"Expected a whole number from 1 to {LARGEST_PAGE:,}.")
    if cursor and not re.fullmatch(r"[0-9]{1,18}", cursor):
        raise bad_parameter("cursor", "Expected the `next` of an earlier page.")
    page, following = callers_jobs().page(status, int(limit or DEFAULT_PAGE), int(cursor) if cursor else None)
    listed = b",".join(job.json() for job in page)
    return reply(b'{"jobs":[%b],"next":%b}' % (listed, b'"%d"' % following if following else b"null"))


@blueprint.operation("GET /v1/jobs/<id>", Answer(200, "The job.", "Job"), parameters=WAIT)
def get_job(id: str) -> flask.Response:
    """Fetch a job

    While it runs, `result` is its best answer so far.
    """
    return reply(_read(callers_jobs(), id, waiting.wait_wanted()).json())


@blueprint.operation("POST /v1/jobs/<id>/stop", Answer(200, "The job.", "Job"))
def stop_job(id: str) -> flask.Response:
    """Stop a job

    A running one ends `succeeded` with its best so far, a queued one ends `cancelled`, and a finished one is unchanged.
    """
    jobs = callers_jobs()
    jobs.stop(id)
    return reply(_read(jobs, id, STOP_WAIT_S).json())


@blueprint.operation("DELETE /v1/jobs/<id>", Answer(204, "It is gone."))
def delete_job(id: str) -> flask.Response:
    """Stop a job and forget it"""
    if not callers_jobs().delete(id):
        raise not_found("job", id)
    flask.g.job_id = id
    return no_content()


@blueprint.operation(
    "GET /v1/jobs/<id>/events",
    Answer(200, "`progress` events, then `done`. The schema is that of one event.", EVENT, "text/event-stream"),
)
def follow_job(id: str) -> flask.Response:
    """Follow a job as server-sent events"""
    jobs, shared = callers_jobs(), state()
    with contextlib.ExitStack() as stack:
        changed = stack.enter_context(shared.subscription.watch(id))
        job = _read(jobs, id)
        if not stack.enter_context(waiting.wait_slot()):
            raise Refusal(503, "Too many callers are waiting. Poll the job, or try again shortly.")
        response = flask.Response(_events(jobs, job, changed, shared.stopping), content_type="text/event-stream")
        response.headers["X-Accel-Buffering"] = "no"
        response.call_on_close(stack.pop_all().close)
    return response


def _events(jobs: Jobs, job: JobRecord, changed: threading.Event, stopping: threading.Event) -> Iterator[bytes]:
    """Ends without `done` if the job is deleted or this process is stopping."""
    comment_at = 0.0
    while not job.done:
        if job.status == "running":
            yield b"event: progress\ndata: %b\n\n" % job.json()
        elif time.monotonic() > comment_at:  # Only a write shows that the caller has left.
            comment_at = time.monotonic() + KEEP_ALIVE_EVERY_S
            yield b": queued\n\n"
        changed.wait(PROGRESS_EVERY_S)
        changed.clear()
        if stopping.is_set():
            return
        with contextlib.suppress(redis.RedisError):
            if (latest := jobs.get(job.id)) is None:
                return
            job = latest
    yield b"event: done\ndata: %b\n\n" % job.json()


def _read(jobs: Jobs, job_id: str, seconds: float = 0) -> JobRecord:
    with state().subscription.watch(job_id) as changed:
        if (job := jobs.get(job_id)) is None:
            raise not_found("job", job_id)
        return _await(jobs, job, changed, seconds)


def _await(jobs: Jobs, job: JobRecord, changed: threading.Event, seconds: float) -> JobRecord:
    flask.g.job_id = job.id
    if (latest := waiting.until_done(job, lambda: jobs.get(job.id), changed, seconds)) is None:
        raise not_found("job", job.id)
    return latest

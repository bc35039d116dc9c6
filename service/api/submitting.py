"""What the submission of a job and of a batch have in common."""

import contextlib
from collections.abc import Iterator
from typing import Any, Literal

import flask
import orjson

from engine.errors import Invalid
from service.api.bodies import read_body
from service.api.state import state
from service.errors import Refusal, bad_parameter
from workers.store.jobs import DependencyDeleted, Idempotency, Jobs, KeyReused, QueueFull, SubmissionTerms

LONGEST_KEY = 255


@contextlib.contextmanager
def admitted(jobs: Jobs, kind: Literal["job", "batch"]) -> Iterator[tuple[Any, SubmissionTerms]]:
    """Check the body, and give its admissions to the block that submits them. Either may raise `AlreadySubmitted`."""
    settings = state().settings
    key = flask.request.headers.get("Idempotency-Key")
    if key is not None and not 0 < len(key) <= LONGEST_KEY:
        raise bad_parameter("Idempotency-Key", f"Expected from 1 to {LONGEST_KEY} characters.")
    try:
        with read_body(settings.max_body_mb) as body:
            idempotency = Idempotency(key, f"{kind}:{body.digest}") if key else None
            if idempotency:
                jobs.check_new(idempotency)
            if not body.is_small and jobs.count_queued() >= settings.max_queued:
                raise QueueFull
            admissions = orjson.loads(state().check(kind, body))
        yield admissions, SubmissionTerms(settings.max_queued, settings.job_ttl_s, flask.g.request_id, idempotency)
    except QueueFull:
        raise Refusal(429, f"At most {settings.max_queued:,} of your jobs may wait at once. Let some finish.") from None
    except KeyReused:
        raise bad_parameter("Idempotency-Key", "This key came before with another body. Use a new one.") from None
    except DependencyDeleted as error:
        place = ("jobs", error.index) if kind == "batch" else ()
        raise Invalid("A stored problem or model that this job names has just been deleted.", *place) from None

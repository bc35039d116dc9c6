"""What the submission of a job and of a batch have in common."""

import contextlib
from collections.abc import Iterator
from typing import Any, Literal

import flask
import orjson

from engine.errors import Invalid
from service.backend import backend
from service.bodies import read_body
from service.errors import Refusal, bad_parameter
from workers.jobs import Idempotency, Jobs, KeyReused, QueueFull, Terms, Withdrawn

LONGEST_KEY = 255


@contextlib.contextmanager
def admitted(jobs: Jobs, kind: Literal["job", "batch"]) -> Iterator[tuple[Any, Terms]]:
    """Check the body, and give its admissions to the block that submits them. Either may raise `Repeated`."""
    settings = backend().settings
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
            admissions = orjson.loads(backend().check(kind, body))
        yield admissions, Terms(settings.max_queued, settings.job_ttl_s, flask.g.request_id, idempotency)
    except QueueFull:
        raise Refusal(429, f"At most {settings.max_queued:,} of your jobs may wait at once. Let some finish.") from None
    except KeyReused:
        raise bad_parameter("Idempotency-Key", "This key came before with another body. Use a new one.") from None
    except Withdrawn as error:
        place = ("jobs", error.index) if kind == "batch" else ()
        raise Invalid("A stored problem or model that this job names has just been deleted.", *place) from None

"""The problem document for each kind of failure."""

import logging
from typing import Any

import redis
from redis.exceptions import NoPermissionError

from engine.errors import Invalid, quote
from schemas import problem_details
from schemas.json_text import NotJson
from schemas.refusals import details_of
from workers.store.connection import NewerFormat
from workers.store.indexes import QuotaExceeded

log = logging.getLogger(__name__)


class Refusal(Exception):
    """Raise it from a route to answer with an error. For a mistake in the body, raise `Invalid` instead."""

    def __init__(self, status: int, detail: str, **members: Any) -> None:
        super().__init__(detail)
        self.document = problem_details.document(status, detail, **members)

    @classmethod
    def of(cls, document: dict[str, Any]) -> "Refusal":
        refusal = cls(document["status"], document["detail"])
        refusal.document = document
        return refusal


def not_found(kind: str, id: str) -> Refusal:
    return Refusal(404, f"There is no {kind} {quote(id)}. It may have been deleted, or have expired.")


def bad_parameter(name: str, detail: str) -> Refusal:
    """For a query parameter or a header, which no pointer into the body can name."""
    return Refusal(422, f"{name}: {detail}", errors=[{"pointer": "", "parameter": name, "detail": detail}])


def document_for(error: Exception, request_id: str) -> dict[str, Any]:
    match error:
        case Refusal():
            return error.document
        case Invalid():
            return details_of(error)
        case QuotaExceeded():
            return problem_details.document(413, str(error))
        case NotJson():
            return problem_details.document(400, str(error))
        case redis.OutOfMemoryError():
            return problem_details.document(503, "Redis is full. Try again later, or delete what you no longer need.")
        case NoPermissionError() | redis.AuthenticationError():
            log.error("Redis refused deepen's user", extra={"cause": str(error), "request_id": request_id})
            return problem_details.document(503, "Redis refuses this service's user. The service's log says why.")
        case redis.RedisError():
            log.warning("Redis did not answer", extra={"cause": str(error), "request_id": request_id})
            return problem_details.document(503, "Redis cannot be reached. Try again shortly.")
        case NewerFormat():
            return problem_details.document(503, str(error))
    log.error("A request failed", exc_info=error, extra={"request_id": request_id})
    return problem_details.document(500, "This is a defect in deepen. The log has the cause, under the X-Request-Id.")

"""Error documents, as RFC 9457 has them. The type is `about:blank`: the status says what kind of error it is."""

from http import HTTPStatus
from typing import Any

RFC_9110_TITLES = {413: "Content Too Large", 422: "Unprocessable Content"}  # Python has these only from 3.13.


def document(status: int, detail: str, **members: Any) -> dict[str, Any]:
    title = RFC_9110_TITLES.get(status) or HTTPStatus(status).phrase
    return {"type": "about:blank", "title": title, "status": status, "detail": detail, **members}


def at(detail: str, pointer: str) -> dict[str, Any]:
    """Return the document for one mistake in a request's content."""
    return document(422, detail, errors=[{"pointer": pointer, "detail": detail}])

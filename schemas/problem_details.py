"""Error documents, as RFC 9457 has them. The type is `about:blank`: the status says what kind of error it is."""

from http import HTTPStatus
from typing import Any


def document(status: int, detail: str, **members: Any) -> dict[str, Any]:
    return {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status, "detail": detail, **members}


def at(detail: str, pointer: str) -> dict[str, Any]:
    """Return the document for one mistake in a request's content."""
    return document(422, detail, errors=[{"pointer": pointer, "detail": detail}])

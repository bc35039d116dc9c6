"""Makes HTTP responses of answers and of errors."""

from typing import Any
from urllib.parse import quote

import flask
from werkzeug.exceptions import HTTPException, MethodNotAllowed, NotFound

from schemas.json_text import dumps
from service.errors import Refusal, document_for

RETRY_AFTER_S = 1


def reply(answer: Any, status: int = 200, location: str | None = None) -> flask.Response:
    """`answer` is a JSON value, or bytes that already are JSON."""
    text = answer if isinstance(answer, bytes) else dumps(answer)
    headers = {"Location": link(location)} if location else None
    return flask.Response(text + b"\n", status, headers, content_type="application/json")


def link(path: str) -> str:
    """Return the path as the caller must write it, behind a proxy's prefix."""
    return quote(flask.request.script_root, safe="/:@+=") + path


def no_content() -> flask.Response:
    response = flask.Response(status=204)
    del response.headers["Content-Type"]
    return response


def reply_to_error(error: Exception) -> flask.Response:
    headers = {}
    match error:
        case NotFound():
            error = Refusal(404, f"There is no such route. {link('/docs')} lists them.")
        case MethodNotAllowed():
            headers["Allow"] = ", ".join(sorted(error.valid_methods or ()))
            error = Refusal(405, f"This route takes {headers['Allow']}.")
        case HTTPException():
            error = Refusal(error.code or 500, error.description or error.name)
    document = document_for(error, flask.g.request_id)
    if document["status"] in (429, 503):
        headers["Retry-After"] = str(RETRY_AFTER_S)
    elif document["status"] == 401:
        headers["WWW-Authenticate"] = "Bearer"
    return flask.Response(dumps(document) + b"\n", document["status"], headers, content_type="application/problem+json")

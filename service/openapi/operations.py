"""Declares a route and its entry in the OpenAPI document at once."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import flask
import flask_smorest

from schemas.base import JsonSchema
from service.settings import LONGEST_WAIT_S

View = TypeVar("View", bound=Callable[..., flask.Response])

ERRORS = {
    400: ("NotJson", "The body is not JSON, or is nested more than 256 deep."),
    401: ("NoKey", "There is no valid key."),
    403: ("Foreign", "The service has no keys, and the `Origin` or the `Host` is not its own."),
    404: ("NotFound", "There is no such thing, or it is another key's."),
    409: ("Conflict", "The request does not follow from the one before."),
    413: ("TooLarge", "The body is too large, or your storage quota is used up."),
    415: ("UnknownEncoding", "The `Content-Encoding` is not gzip."),
    422: ("Refused", "Something is wrong with the content. `errors` says where and why."),
    429: ("QueueFull", "Too many of your jobs are waiting."),
    503: ("Unavailable", "Redis is unreachable or full, or the service is not ready."),
}


def ref(name: str) -> JsonSchema:
    return {"$ref": f"#/components/schemas/{name}"}


def query(name: str, description: str, schema: JsonSchema) -> dict[str, Any]:
    return {"name": name, "in": "query", "description": description, "schema": schema}


def header(name: str, description: str, schema: JsonSchema) -> dict[str, Any]:
    return query(name, description, schema) | {"in": "header"}


WAIT = (
    query("wait", "Seconds to wait for it to finish.", {"type": "number", "minimum": 0, "maximum": LONGEST_WAIT_S}),
    header("Prefer", "`wait=5` is another way to say `?wait=5`.", {"type": "string"}),
)
IDEMPOTENCY_KEY = header(
    "Idempotency-Key",
    "Sending the same key and body again returns what the first request made, for as long as that is kept.",
    {"type": "string", "minLength": 1, "maxLength": 255},
)


@dataclass(frozen=True)
class Answer:
    """One way for a route to succeed. A `schema` is JSON Schema, or the name of one in components.py."""

    status: int
    description: str
    schema: str | JsonSchema | None = None
    content_type: str = "application/json"
    location: bool = False

    def document(self) -> dict[str, Any]:
        document: dict[str, Any] = {"description": self.description}
        if self.location:
            document["headers"] = {"Location": {"description": "Where to fetch it.", "schema": {"type": "string"}}}
        return document | ({"content": _content(self.schema, self.content_type)} if self.schema else {})


class Routes(flask_smorest.Blueprint):  # type: ignore[misc]
    def __init__(self, name: str, description: str) -> None:
        super().__init__(name, __name__, description=description)

    def operation(
        self,
        route: str,
        *answers: Answer,
        body: str | JsonSchema | None = None,
        body_type: str = "application/json",
        parameters: Sequence[dict[str, Any]] = (),
        errors: Collection[int] = (),
    ) -> Callable[[View], View]:
        """Add a route such as "GET /v1/jobs/<id>". The function's name and docstring name and describe it.

        `errors` need list only those that do not follow from its path, its body and its parameters.
        """
        method, path = route.split()
        needs_key = path.startswith("/v1")
        statuses = {403, *errors}
        statuses |= {401, 503} if needs_key else set()
        statuses |= {404} if "<" in path else set()
        statuses |= {400, 413, 415, 422} if body else set()
        statuses |= {422} if parameters else set()
        responses = {answer.status: answer.document() for answer in answers}
        responses |= {status: {"$ref": f"#/components/responses/{ERRORS[status][0]}"} for status in sorted(statuses)}
        document: dict[str, Any] = {"security": [{"key": []}, {}] if needs_key else []}
        if parameters:
            document["parameters"] = list(parameters)
        if body:
            document["requestBody"] = {"required": True, "content": _content(body, body_type)}

        def add(view: View) -> View:
            documented = self.doc(operationId=view.__name__, **document, responses=responses)(view)
            self.add_url_rule(path, view_func=documented, methods=[method])
            return view

        return add


def _content(schema: str | JsonSchema, content_type: str) -> dict[str, Any]:
    return {content_type: {"schema": ref(schema) if isinstance(schema, str) else schema}}

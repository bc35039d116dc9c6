"""The apispec plugin that supplies what the routes refer to: schemas, errors, examples, keys and the webhook."""

from typing import Any

from apispec import APISpec, BasePlugin

from schemas import problem_details
from schemas.json_text import dumps
from service.catalogue import list_examples
from service.openapi.answers import answer_schemas
from service.openapi.operations import ERRORS, header, ref
from service.openapi.portable import portable
from service.openapi.requests import request_schemas

LONGEST_EXAMPLE_BYTES = 1_200  # Longer ones would bury the document. /v1/examples has them all.
CONNECT_FOUR = {"type": "game", "game": "connect_four", "moves": ["4", "4", "3"]}
ROADS = {"type": "graph", "edges": [["Bern", "Zurich", 1.5], ["Zurich", "Chur", 2], ["Bern", "Chur", 4]]}
BODY_EXAMPLES = {
    "submit_batch": {"jobs": [{"problem": CONNECT_FOUR}, {"problem": ROADS | {"start": "Bern", "goal": "Chur"}}]},
    "store_problem": ROADS,
    "create_agent": {"algorithm": "lrta_star"},
    "step_agent": {"step": 0, "state": "a", "actions": ["N", "E"], "estimate": 7},
    "describe_position": {"problem": CONNECT_FOUR},
}

WEBHOOK = {
    "operationId": "job_finished",
    "summary": "A finished job is sent to its webhook",
    "description": "Signed as Standard Webhooks has it, and tried again until the answer is a 2xx.",
    "parameters": [
        header(name, description, {"type": "string"}) | {"required": True}
        for name, description in {
            "webhook-id": "The job's id, the same on every try.",
            "webhook-timestamp": "Seconds since 1970.",
            "webhook-signature": "`v1,` and an HMAC-SHA256 in base64.",
        }.items()
    ],
    "requestBody": {"required": True, "content": {"application/json": {"schema": ref("Job")}}},
    "responses": {"2XX": {"description": "It has been received."}},
}


class ComponentsPlugin(BasePlugin):
    def init_spec(self, spec: APISpec) -> None:
        # Not through `components.schema`, which would read JSON Schema's `true` and `false` as names.
        schemas = request_schemas() | answer_schemas()
        spec.components.schemas.update({name: portable(schema) for name, schema in schemas.items()})
        for status, (name, description) in ERRORS.items():
            spec.components.response(name, _error(status, description))
        key = {"type": "http", "scheme": "bearer", "description": "Needed if the service has `DEEPEN_API_KEYS`."}
        spec.components.security_scheme("key", key)
        spec.options["webhooks"] = {"job_finished": {"post": WEBHOOK}}

    def operation_helper(self, path: str | None = None, operations: Any = None, **kwargs: Any) -> None:
        for operation in operations.values():
            if (name := operation["operationId"]) == "submit_job":
                operation["requestBody"]["content"]["application/json"]["examples"] = _job_examples()
            elif name in BODY_EXAMPLES:
                operation["requestBody"]["content"]["application/json"]["example"] = BODY_EXAMPLES[name]


def _job_examples() -> dict[str, Any]:
    return {
        example["name"]: {"summary": example["summary"], "value": example["request"]}
        for example in list_examples()["examples"]
        if len(dumps(example["request"])) <= LONGEST_EXAMPLE_BYTES
    }


def _error(status: int, description: str) -> dict[str, Any]:
    example = problem_details.document(status, description)
    if status == 422:
        example = problem_details.at("Must be at least 1, not 0.", "/budget/time_ms")
    content = {"application/problem+json": {"schema": ref("Error"), "example": example}}
    retry = {"Retry-After": {"description": "Seconds to wait before trying again.", "schema": {"type": "integer"}}}
    return {"description": description, "content": content} | ({"headers": retry} if status in (429, 503) else {})

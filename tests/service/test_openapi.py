"""The OpenAPI document is valid, current, true, and keeps what has been released."""

import copy
import re

import jsonschema
import pytest
import yaml
from openapi_spec_validator import validate

from engine.errors import Invalid
from schemas.jobs import read_job
from schemas.library import MemoryLibrary
from schemas.problems import SCHEMAS
from service import openapi
from service.catalogue import list_examples
from tests.running import TINY, busy
from tools.openapi import DOCUMENT, described_app, promises, read_released

EXAMPLES = list_examples()["examples"]


@pytest.fixture(scope="module")
def document():
    return openapi.document(described_app())


def validator(document, schema):
    return jsonschema.Draft202012Validator(schema | {"components": document["components"]})


def check(document, schema, value):
    validator(document, schema).validate(value)


def is_valid(document, schema, value):
    return validator(document, schema).is_valid(value)


def check_reply(document, route, reply):
    method, path = route.split()
    described = document["paths"][path][method.lower()]["responses"][str(reply.status_code)]
    if "$ref" in described:
        described = document["components"]["responses"][described["$ref"].split("/")[-1]]
    check(document, described["content"][reply.headers["Content-Type"]]["schema"], reply.json())
    return reply.json()


def test_the_document_is_valid(document):
    validate(document)


def test_the_committed_document_is_the_one_that_is_served(service):
    is_current = yaml.safe_load(service.get("/openapi.yaml").text) == yaml.safe_load(DOCUMENT.read_text("utf-8"))
    assert is_current, "Run `make openapi`."


def test_nothing_released_has_been_removed(document):
    present = promises(document)
    removed = {name: items - present.get(name, set()) for name, items in read_released().items()}
    assert len(removed) > 50 and not {name: items for name, items in removed.items() if items}


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example["name"])
def test_an_example_and_its_job_are_as_described(document, service, example):
    check(document, {"$ref": "#/components/schemas/JobRequest"}, example["request"])
    job = service.run(example["request"])
    assert job["status"] == "succeeded", job["error"]
    check(document, {"$ref": "#/components/schemas/Job"}, job)
    # `Result` is any of the types' results, so it would pass almost anything.
    fields = SCHEMAS[example["request"]["problem"]["type"]].result_fields
    check(document, {"properties": {"outcome": {}, **fields}, "additionalProperties": False}, job["result"])


def optional_fields(document, schema, value):
    """Yield each object within `value`, with the fields that its schema has, once for each that it leaves out."""
    schema = schema.get("then", schema)
    if "$ref" in schema:
        yield from optional_fields(document, document["components"]["schemas"][schema["$ref"].split("/")[-1]], value)
    for option in *schema.get("oneOf", ()), *schema.get("anyOf", ()):
        if is_valid(document, option, value):
            yield from optional_fields(document, option, value)
            break
    if isinstance(value, list) and value:
        yield from optional_fields(document, schema.get("items", {}), value[0])
    if isinstance(value, dict):
        fields, others = schema.get("properties", {}), schema.get("additionalProperties")
        yield from ((value, tuple(fields), name) for name in fields if name not in value)
        for name, inner in value.items():
            yield from optional_fields(document, fields.get(name, others if isinstance(others, dict) else {}), inner)


@pytest.mark.parametrize("kind", SCHEMAS)
def test_null_stands_for_a_field_left_out_wherever_the_document_says_so(document, kind):
    """Each field is tried once, in the first example of this type that leaves it out."""
    schema, tried, nulls = {"$ref": "#/components/schemas/JobRequest"}, set(), 0
    for example in (example for example in EXAMPLES if example["request"]["problem"]["type"] == kind):
        request = {"budget": {}} | copy.deepcopy(example["request"]) | {"seed": 1}
        plain = read_job(request, MemoryLibrary()).settled()
        for part, fields, name in list(optional_fields(document, schema, request)):
            if (fields, name) in tried or (part is request["problem"] and SCHEMAS[kind].fields[name].nullable):
                continue  # The null of a nullable field has a meaning.
            tried.add((fields, name))
            part[name] = None
            if is_valid(document, schema, request):
                assert read_job(request, MemoryLibrary()).settled() == plain, (example["name"], name)
                nulls += 1
            else:
                with pytest.raises(Invalid):
                    read_job(request, MemoryLibrary())
                    pytest.fail(f"The document should allow a null {name} in {example['name']}.")
            del part[name]
    assert nulls >= 5


def test_a_null_parameter_does_not_sway_auto():
    plain, nulled = (read_job({"problem": TINY, "params": sent}, MemoryLibrary()) for sent in ({}, {"width": None}))
    assert nulled.task.algorithm is plain.task.algorithm


def test_every_problem_type_has_an_example():
    assert {example["request"]["problem"]["type"] for example in EXAMPLES} == set(SCHEMAS)


def test_the_other_routes_answer_as_described(document, service):
    for path, operations in document["paths"].items():
        for body in operations.get("post", {}).get("requestBody", {}).get("content", {}).values():
            if "example" in body:
                check(document, body["schema"], body["example"])
                reply = service.post(path, body["example"])
                assert reply.ok or ("{id}" in path and reply.status_code == 404)
                check_reply(document, f"POST {path}", reply)
        if "get" in operations and path != "/metrics":
            check_reply(document, f"GET {path}", service.get(path))
    check_reply(document, "POST /v1/jobs", service.post("/v1/jobs", {"problem": TINY}))
    check_reply(document, "POST /v1/jobs", service.post("/v1/jobs", busy(0)))


def test_the_viewer_loads_only_its_own_files(service):
    page = service.get("/docs")
    assert "default-src 'self'" in page.headers["Content-Security-Policy"]
    addresses = re.findall(r'(?:src|href)="(?!data:)([^"]+)"', page.text)
    assert len(addresses) == 3 and all(service.get(f"/{address}").ok for address in addresses)
    assert service.get("/docs", headers={"If-None-Match": page.headers["ETag"]}).status_code == 304

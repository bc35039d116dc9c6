"""The document keeps to what client generators handle. `make check-openapi` runs the generators themselves."""

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from schemas.jobs import read_job
from schemas.library import MemoryLibrary
from service import openapi
from service.openapi.portable import portable
from tests.running import TINY
from tools.openapi import described_app

INTEGER, TEXT = {"type": "integer", "minimum": 0}, {"type": "string"}
SHAPES = [
    INTEGER,
    {"type": ["number", "null"], "maximum": 1},
    {"enum": ["a", None]},
    {"const": "b"},
    {"type": ["boolean", "array"]},
    {"type": "array", "prefixItems": [TEXT, INTEGER], "maxItems": 2},
    {"type": "array", "items": {"type": "array", "items": INTEGER}, "minItems": 1},
    {"type": "object", "properties": {"a": TEXT}, "required": ["a"], "additionalProperties": False},
    {"type": "object", "properties": {"b": INTEGER}, "additionalProperties": False},
    {"type": "object", "additionalProperties": {"type": ["boolean", "integer"]}},
]
LEAVES = [None, True, -1, 0.5, 2, "a", "b", "c"]
VALUES = [*LEAVES, [], {}, ["a", 2], [[2]], *({key: leaf} for key in "abc" for leaf in LEAVES)]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.sampled_from(SHAPES), min_size=1, max_size=4))
def test_a_rewritten_union_accepts_all_that_it_did(shapes):
    before, after = map(jsonschema.Draft202012Validator, ({"anyOf": shapes}, portable({"anyOf": shapes})))
    assert [value for value in VALUES if before.is_valid(value) and not after.is_valid(value)] == []


def test_a_rewritten_union_still_refuses_other_types():
    validator = jsonschema.Draft202012Validator(portable({"anyOf": [SHAPES[5], SHAPES[6], SHAPES[7]]}))
    assert not any(map(validator.is_valid, [5, [True], [[-1]], {}, {"a": 1}]))


def parts(schema):
    yield schema
    inner = [*schema.get("properties", {}).values(), *schema.get("anyOf", ())]
    for part in *inner, schema.get("items"), schema.get("additionalProperties"):
        if isinstance(part, dict):
            yield from parts(part)


def test_the_document_has_nothing_that_breaks_a_generated_client():
    for name, schema in openapi.document(described_app())["components"]["schemas"].items():
        for part in parts(schema):
            kinds = [option["type"] for option in part.get("anyOf", ()) if "type" in option]
            assert len(kinds) == len(set(kinds)), name
            assert not part.keys() & {"default", "prefixItems"}, name
            assert "items" in part or "array" not in part.get("type", ""), name


@pytest.mark.parametrize(
    ("problem", "algorithm"), [(TINY, "a_star"), ({"type": "game", "game": "go", "options": {"rows": None}}, "mcts")]
)
def test_null_is_left_out_even_in_a_field_of_another_algorithm_or_game(problem, algorithm):
    request = {"problem": problem, "algorithm": algorithm, "params": {"tenure": None}}
    assert "tenure" not in read_job(request, MemoryLibrary()).params

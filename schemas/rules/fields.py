"""Fields that hold expressions, statements and constants. The language itself checks what is in them."""

from typing import Any

from schemas import base, values
from schemas.base import JsonSchema

EXPRESSION: JsonSchema = {"type": ["string", "number", "boolean", "array"], "items": {"type": "string"}}
BLOCK: JsonSchema = {"type": ["string", "array"], "items": {"type": "string"}}


def expression(description: str, **options: Any) -> base.Field:
    return base.Field(description, EXPRESSION, **options)


def block(description: str, **options: Any) -> base.Field:
    return base.Field(description, BLOCK, **options)


def constants() -> base.Field:
    shape = {"type": "object", "additionalProperties": {"type": ["number", "boolean", "array", "string"]}}
    return base.Field("Numbers, arrays, or expressions over earlier constants.", shape, values.mapping, default=dict)


def names() -> base.Field:
    shape = {"type": "object", "additionalProperties": base.array_of({"type": "string"})}
    description = 'Lists of names, as {"HAND": ["rock", "paper"]}. Each name is its place in its list, from 0.'
    return base.Field(description, shape, values.mapping, default=dict)


def functions() -> base.Field:
    return block("A block of `def`s.", default="")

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
    shape = {"type": "object", "additionalProperties": {"type": ["number", "boolean", "array"]}}
    return base.Field("Names for numbers and rectangular arrays.", shape, values.mapping, default=dict)


def functions() -> base.Field:
    return block("A block of `def`s that take and return numbers.", default="")

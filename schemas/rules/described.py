"""What the `rules` of games and of puzzles have in common."""

import hashlib
from collections.abc import Callable
from typing import Any, ClassVar

from engine.errors import Invalid
from schemas import base, values
from schemas.rules import fields

MOST_ITEMS = 4_096
LONGEST_REASON = 500

CELLS: base.JsonSchema = {"type": ["integer", "boolean", "array", "string"]}
FILLED: base.JsonSchema = {
    "type": "object",
    "properties": {
        "shape": base.or_null(base.array_of({"type": ["integer", "string"]})),
        "fill": {"type": ["integer", "boolean", "string", "array", "null"]},
        "of": {"type": ["string", "null"]},
    },
    "additionalProperties": False,
}


def list_of(description: str, item: base.Schema, **options: Any) -> base.Field:
    def read_all(value: Any) -> list[Any]:
        if len(values.sequence(value)) > MOST_ITEMS:
            raise Invalid(f"There may be {MOST_ITEMS:,} of these, not {len(value):,}. Use parameters or a function.")
        return values.each(value, item.check)

    return base.Field(description, base.array_of(item.json_schema()), read_all, **options)


def short_text(description: str, longest: int, **options: Any) -> base.Field:
    return base.Field(description, {"type": "string", "maxLength": longest}, text_up_to(longest), **options)


def text_up_to(longest: int) -> Callable[[Any], str]:
    def read(value: Any) -> str:
        if len(text := values.text(value)) > longest:
            raise Invalid(f"This may have {longest:,} characters, not {len(text):,}.")
        return text

    return read


class RequirementSchema(base.Schema):
    class Meta(base.Schema.Meta):  # A keyword cannot name an attribute.
        include: ClassVar = {"else": short_text("What the refusal of a move then says.", LONGEST_REASON, required=True)}

    when = fields.expression("What must hold.", required=True)


class ActionSchema(base.Schema):
    name = base.text("A move is written `name(1,2)`, or `name` if there are no parameters.", required=True)
    params = base.Field(
        "Each parameter's values: integers, a list of `names`, or a `range(…)`. The last changes fastest.",
        {"type": "object", "additionalProperties": {"type": ["string", "array"]}},
        values.mapping,
        default=dict,
    )
    when = fields.expression("When the move is legal.", default=True)
    do = fields.block("The statements that make the move.", default="")
    requires = list_of("More conditions, tested after `when`, each with a reason.", RequirementSchema())
    after = fields.expression("The move is legal only if this holds once its `do` has run.")
    notation = base.text('How its moves are written, with expressions in braces: "{piece} to {square}".')


class RulesSchema(base.Schema):
    names = fields.names()
    constants = fields.constants()
    functions = fields.functions()
    state = base.Field(
        'Names and their opening values: an integer, an array, or {"shape": [6, "COLUMNS"], "fill": 0}.',
        {"type": "object", "additionalProperties": {"anyOf": [CELLS, FILLED]}},
        values.mapping,
        default=dict,
    )


class PositionSchema(base.Schema):
    state = base.Field(
        "Names that are left out keep their opening values.",
        {"type": "object", "additionalProperties": CELLS},
        values.mapping,
        default=dict,
    )


def content_hash(rules: dict[str, Any]) -> str:
    """Below the top, the order of keys counts: it is that of the cells, and of an action's parameters."""
    return hashlib.sha256(repr(sorted(rules.items())).encode()).hexdigest()[:32]

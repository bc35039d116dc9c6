"""A caller's own variables and constraints."""

import math
from collections.abc import Sequence
from typing import Any

from engine.constraints.domains.described.problem import DeclaredVariable, DescribedConstraints
from engine.constraints.model.builder import LARGEST_VALUE
from engine.errors import Invalid, Place, quote, within
from engine.rules import tree
from engine.rules.checker.scope import Scope
from engine.rules.decimals import DECIMALS
from schemas import base, values
from schemas.base import array_of
from schemas.constraints.family import OBJECTIVE_FIELDS, ConstraintSchema, solution_fields
from schemas.rules import fields as rules

MOST_CELLS = 100_000
MOST_DIMENSIONS = 8
NUMBER = {"type": ["integer", "string"]}


class ConstraintVariableSchema(base.Schema):
    min = base.Field("Its least value: an integer, or an expression over constants.", NUMBER)
    max = base.Field("Its greatest value.", NUMBER)
    values = base.Field(
        "In place of `min` and `max`: integers, the name of a constant list of them, or a `range(…)`.",
        {"anyOf": [array_of({"type": "integer"}), {"type": "string"}]},
    )
    size = base.Field("Makes it an array: a length, or one for each dimension.", {"anyOf": [NUMBER, array_of(NUMBER)]})


VARIABLE = ConstraintVariableSchema()


class ConstraintsSchema(ConstraintSchema):
    """Integer variables, constraints on them in the rules language, and perhaps an objective."""

    kind = "constraints"
    slow_to_build = True
    interface = "ConstraintModel"
    result_fields = (
        solution_fields({"type": "object", "additionalProperties": {"type": ["integer", "array"]}})
        | OBJECTIVE_FIELDS
        | {
            "objectives": array_of({"type": "number"}) | {"description": "Of each of the `solutions`."},
            "conflict": {
                "type": ["array", "null"],
                "items": {"type": "integer"},
                "description": "When infeasible: indexes of constraints that cannot hold together, none to spare.",
            },
        }
    )

    variables = base.Field(
        "The values that each name may take.",
        {"type": "object", "additionalProperties": VARIABLE.json_schema(), "minProperties": 1},
        values.mapping,
        required=True,
    )
    constants = rules.constants()
    constraints = base.Field(
        "Expressions that must be true.", array_of(rules.EXPRESSION), values.sequence, default=list
    )
    minimize = rules.expression("An objective to make least.")
    maximize = rules.expression("An objective to make greatest.")

    def build(self, fields: dict[str, Any]) -> DescribedConstraints:
        scope = Scope(all_different=True, arithmetic=DECIMALS)
        scope.add_constants(fields["constants"], ("constants",))
        variables = _read_variables(scope, fields["variables"])
        constraints = [scope.expression(text, ("constraints", at)) for at, text in enumerate(fields["constraints"])]
        if "minimize" not in fields and "maximize" not in fields:
            return DescribedConstraints(variables, constraints, None, maximises=False)
        sense = base.one_of(fields, "minimize", "maximize")
        return DescribedConstraints(
            variables, constraints, scope.expression(fields[sense], (sense,)), maximises=sense == "maximize"
        )


def _read_variables(scope: Scope, sent: dict[str, Any]) -> list[DeclaredVariable]:
    if not sent:
        raise Invalid('There must be at least one variable, such as {"x": {"min": 0, "max": 9}}.', "variables")
    variables, cells = [], 0
    for name, document in sent.items():
        place = ("variables", name)
        with within(*place):
            fields = VARIABLE.check(document)
        shape = _read_shape(scope, fields["size"], (*place, "size")) if "size" in fields else ()
        cells += math.prod(shape)
        if cells > MOST_CELLS:
            raise Invalid(f"There may be {MOST_CELLS:,} variables in all, counting each cell of an array.", *place)
        allowed = _read_values(scope, fields, place)
        variables.append(
            DeclaredVariable(scope.declare(tree.Variable(name, tree.Kind.INTEGER, shape=shape), place), allowed)
        )
    return variables


def _read_shape(scope: Scope, sent: Any, place: Place) -> tuple[int, ...]:
    if isinstance(sent, list) and not 1 <= len(sent) <= MOST_DIMENSIONS:
        raise Invalid(f"An array has 1 to {MOST_DIMENSIONS} dimensions, not {len(sent)}.", *place)
    if isinstance(sent, list):
        return tuple(_read_integer(scope, side, (*place, at), 1, MOST_CELLS) for at, side in enumerate(sent))
    return (_read_integer(scope, sent, place, 1, MOST_CELLS),)


def _read_integer(scope: Scope, sent: Any, place: Place, least: int = -LARGEST_VALUE, most: int = LARGEST_VALUE) -> int:
    number = scope.constant_integer(sent, place) if isinstance(sent, str) else sent
    with within(*place):
        return values.integer(number, least, most)


def _read_values(scope: Scope, fields: dict[str, Any], place: Place) -> Sequence[int]:
    if "values" not in fields:
        for name in ("min", "max"):
            if name not in fields:
                raise Invalid("A variable needs min and max, or else values.", *place, name)
        low = _read_integer(scope, fields["min"], (*place, "min"))
        return range(low, _read_integer(scope, fields["max"], (*place, "max"), least=low) + 1)
    if "min" in fields or "max" in fields:
        raise Invalid("Send either min and max or values, not both.", *place, "values")

    sent = fields["values"]
    listed = scope.constant_integers(sent, (*place, "values")) if isinstance(sent, str) else sent
    with within(*place, "values"):
        if isinstance(listed, range):
            if listed[MOST_CELLS:]:
                raise Invalid(f"A range may list {MOST_CELLS:,} values. Use min and max for more.")
            listed = list(listed)
        allowed = sorted(set(values.each(listed, lambda item: values.integer(item, -LARGEST_VALUE, LARGEST_VALUE))))
        if not allowed:
            raise Invalid(f"A variable needs at least one value, not {quote(listed)}.")
    return range(allowed[0], allowed[-1] + 1) if allowed[-1] - allowed[0] < len(allowed) else allowed

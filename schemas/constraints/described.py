"""A caller's own variables and constraints."""

import math
from collections.abc import Sequence
from typing import Any

from engine.constraints.domains.described.globals import declare_globals
from engine.constraints.domains.described.problem import DeclaredConstraint, DeclaredVariable, DescribedConstraints
from engine.constraints.model.builder import LARGEST_VALUE
from engine.errors import Invalid, Place, quote, within
from engine.rules import tree
from engine.rules.checker.scope import Scope
from engine.rules.decimals import DECIMALS
from schemas import base, values
from schemas.base import array_of
from schemas.constraints.family import OBJECTIVE_FIELDS, ConstraintSchema, solution_fields
from schemas.rules import fields as rules
from schemas.rules import variables as declarations
from schemas.rules.variables import INTEGER, read_integer, read_shape

MOST_CELLS = 100_000
LONGEST_NAME = 200
LARGEST_WEIGHT = 10**12
CASES = {
    "type": ["array", "null"],
    "items": {
        "type": "object",
        "properties": {
            "constraint": {"type": "integer"},
            "name": {"type": "string"},
            "where": {"type": "object", "additionalProperties": {"type": "number"}},
        },
    },
}
BROKEN = {
    "type": "object",
    "properties": {"name": {"type": ["string", "integer"]}, "count": {"type": "integer"}, "cost": {"type": "number"}},
}


class ConstraintVariableSchema(base.Schema):
    min = base.Field("Its least value: an integer, or an expression over constants.", INTEGER)
    max = base.Field("Its greatest value.", INTEGER)
    values = base.Field(
        "In place of `min` and `max`: integers, the name of a constant list of them, or a `range(…)`.",
        {"anyOf": [array_of({"type": "integer"}), {"type": "string"}]},
    )
    size = declarations.size()
    of = declarations.of()


class NamedConstraintSchema(base.Schema):
    that = rules.expression("What must be true.", required=True)
    name = base.text("What results call it.")
    weight = base.Field(
        "Makes it soft: what each case of its outer `all(…)` costs if it fails. May be an expression over constants.",
        {"type": ["number", "string"]},
    )


VARIABLE, CONSTRAINT = ConstraintVariableSchema(), NamedConstraintSchema()


class ConstraintsSchema(ConstraintSchema):
    """Integer variables, constraints on them in the rules language, and perhaps an objective."""

    kind = "constraints"
    slow_to_build = True
    replaceable = ("constants",)
    interface = "ConstraintModel"
    result_fields = (
        solution_fields({"type": "object", "additionalProperties": {"type": ["integer", "string", "array"]}})
        | OBJECTIVE_FIELDS
        | {
            "objectives": array_of({"type": "number"}) | {"description": "Of each of the `solutions`."},
            "conflict": {
                "type": ["array", "null"],
                "items": {"type": "integer"},
                "description": "When infeasible: indexes of constraints that cannot hold together, none to spare.",
            },
            "conflict_cases": CASES | {"description": "The cases of those constraints that take part, up to 1,000."},
            "broken": {
                "type": ["array", "null"],
                "items": BROKEN,
                "description": "The soft constraints that `solution` breaks. One without a name has its index.",
            },
            "broken_cases": CASES | {"description": "The cases of those constraints that fail, up to 1,000."},
        }
    )

    variables = base.Field(
        "The values that each name may take.",
        {"type": "object", "additionalProperties": VARIABLE.json_schema(), "minProperties": 1},
        values.mapping,
        required=True,
    )
    names = rules.names()
    constants = rules.constants()
    constraints = base.Field(
        "Expressions that must be true. An object gives one a name, or makes it soft.",
        array_of({"anyOf": [rules.EXPRESSION, CONSTRAINT.json_schema()]}),
        values.sequence,
        default=list,
    )
    minimize = rules.expression("An objective to make least.")
    maximize = rules.expression("An objective to make greatest.")

    def build(self, fields: dict[str, Any]) -> DescribedConstraints:
        scope = Scope(all_different=True, arithmetic=DECIMALS)
        declare_globals(scope)
        scope.add_names(fields["names"], ("names",))
        scope.add_constants(fields["constants"], ("constants",))
        variables = _read_variables(scope, fields["variables"])
        constraints = [
            _read_constraint(scope, sent, ("constraints", at)) for at, sent in enumerate(fields["constraints"])
        ]
        sense = base.one_of(fields, "minimize", "maximize") if fields.keys() & {"minimize", "maximize"} else None
        objective = scope.expression(fields[sense], (sense,)) if sense else None
        return DescribedConstraints(variables, constraints, objective, sense == "maximize", scope.symbols.loop_names)


def _read_constraint(scope: Scope, sent: Any, place: Place) -> DeclaredConstraint:
    if not isinstance(sent, dict):
        return DeclaredConstraint(scope.expression(sent, place))
    with within(*place):
        fields = CONSTRAINT.check(sent)
    if len(fields.get("name", "")) > LONGEST_NAME:
        raise Invalid(f"A name may have {LONGEST_NAME} characters.", *place, "name")
    weight = scope.constant(fields["weight"], (*place, "weight")) if "weight" in fields else None
    if weight is not None and not 0 <= weight <= LARGEST_WEIGHT:
        raise Invalid(f"A weight is from 0 to {LARGEST_WEIGHT:,}, not {quote(weight)}.", *place, "weight")
    return DeclaredConstraint(scope.expression(fields["that"], (*place, "that")), fields.get("name"), weight)


def _read_variables(scope: Scope, sent: dict[str, Any]) -> list[DeclaredVariable]:
    if not sent:
        raise Invalid('There must be at least one variable, such as {"x": {"min": 0, "max": 9}}.', "variables")
    variables, cells = [], 0
    for name, document in sent.items():
        place = ("variables", name)
        with within(*place):
            fields = VARIABLE.check(document)
        shape = read_shape(scope, fields["size"], (*place, "size"), MOST_CELLS) if "size" in fields else ()
        cells += math.prod(shape)
        if cells > MOST_CELLS:
            raise Invalid(f"There may be {MOST_CELLS:,} variables in all, counting each cell of an array.", *place)
        names = scope.name_list(fields["of"], (*place, "of")) if "of" in fields else None
        for other in sorted(fields.keys() & {"min", "max", "values"}) if names else ():
            raise Invalid(f"Send either of or {other}, not both.", *place, other)
        allowed = range(len(names.members)) if names else _read_values(scope, fields, place)
        variables.append(
            DeclaredVariable(scope.declare(tree.Variable(name, tree.Kind.INTEGER, shape=shape), place), allowed, names)
        )
    return variables


def _read_values(scope: Scope, fields: dict[str, Any], place: Place) -> Sequence[int]:
    if "values" not in fields:
        for name in ("min", "max"):
            if name not in fields:
                raise Invalid("A variable needs min and max, or else values.", *place, name)
        low = read_integer(scope, fields["min"], (*place, "min"), -LARGEST_VALUE, LARGEST_VALUE)
        return range(low, read_integer(scope, fields["max"], (*place, "max"), low, LARGEST_VALUE) + 1)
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

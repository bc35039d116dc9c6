"""An objective of the caller's own, written in the rules language."""

import hashlib
from typing import Any

from engine.errors import Invalid, Place, quote, within
from engine.optimisation.domains.described.model import DecisionVariable, ObjectiveModel
from engine.optimisation.domains.described.problem import ObjectiveProblem
from engine.prepared import PREPARED
from engine.rules.checker.scope import Scope
from engine.rules.decimals import DECIMALS
from engine.rules.scaling import Scaler
from engine.rules.tree import Kind, Variable
from schemas import base, values
from schemas.optimisation import fields as shared
from schemas.problem_schema import ProblemSchema
from schemas.rules import fields as rules

MOST_CELLS = 16_384
MOST_CONDITIONS = 1_000
LARGEST_INTEGER = 10**15  # Cells are doubles, which hold every integer up to here and their differences.
LONG_TEXT = 2_000  # Only text this long can be too much to compile, so only it is compiled before the job is accepted.

CONSTANT = {"type": ["number", "string"]}


class DecisionVariableSchema(base.Schema):
    kind = base.choice("What its values are.", ("integer", "real", "boolean", "permutation"), default="integer")
    min = base.Field("The lowest value of an integer or a real. May be an expression over constants.", CONSTANT)
    max = base.Field("The highest value.", CONSTANT)
    size = base.Field("Makes it an array. A permutation is of 0 … size - 1.", CONSTANT)


VARIABLE = DecisionVariableSchema()


class ObjectiveSchema(ProblemSchema):
    """Minimise or maximise an expression of your own, over integers, reals, booleans and permutations."""

    kind = "optimize"
    interface = "Landscape"
    result_fields = shared.result_fields(
        {"type": "object", "additionalProperties": {"type": ["number", "array"], "items": shared.NUMBER}},
        "The value of each variable.",
    )

    variables = base.Field(
        "What to choose, by name.",
        {"type": "object", "additionalProperties": VARIABLE.json_schema(), "minProperties": 1},
        values.mapping,
        required=True,
    )
    constants = rules.constants()
    functions = rules.functions()
    minimize = rules.expression("The objective, if lower is better.")
    maximize = rules.expression("The objective, if higher is better.")
    subject_to = base.Field(
        "Conditions that a solution must satisfy.", base.array_of(rules.EXPRESSION), values.sequence, default=list
    )

    def build(self, fields: dict[str, Any]) -> ObjectiveModel:
        digest = hashlib.sha256(repr(fields).encode(errors="replace")).digest()
        return PREPARED.get(("objective", digest), lambda: _read_model(fields))

    def pose(self, built: ObjectiveModel, query: dict[str, Any]) -> ObjectiveProblem:
        return ObjectiveProblem(built)


def _read_model(fields: dict[str, Any]) -> ObjectiveModel:
    sense = base.one_of(fields, "minimize", "maximize")
    if not fields["variables"]:
        raise Invalid('Name at least one variable, as in {"x": {"min": 0, "max": 9}}.', "variables")
    if len(fields["subject_to"]) > MOST_CONDITIONS:
        raise Invalid(f"There may be {MOST_CONDITIONS:,} conditions. State many at once with all(…).", "subject_to")

    scope, scaler = Scope(arithmetic=DECIMALS), Scaler()
    scope.add_constants(fields["constants"], ("constants",))
    decisions, cells = [], 0
    for name, document in fields["variables"].items():
        decisions.append(_read_decision(scope, name, document, ("variables", name)))
        if (cells := cells + decisions[-1].variable.size) > MOST_CELLS:
            raise Invalid(f"The variables may have {MOST_CELLS:,} cells in all, and here pass that.", "variables", name)
    scope.add_functions(fields["functions"], ("functions",))
    objective = scaler.expression(scope.expression(fields[sense], (sense,)))
    conditions = [scope.expression(text, ("subject_to", index)) for index, text in enumerate(fields["subject_to"])]

    model = ObjectiveModel(
        tuple(decisions), objective, sense == "maximize", tuple(map(scaler.nearest, conditions)), scope.nbytes
    )
    if len(repr([fields["functions"], fields[sense], fields["subject_to"]])) > LONG_TEXT:
        ObjectiveProblem(model).prepare()
    return model


def _read_decision(scope: Scope, name: str, document: Any, place: Place) -> DecisionVariable:
    with within(*place):
        fields = VARIABLE.check(document)
    kind = fields["kind"]
    size = scope.constant_integer(fields["size"], (*place, "size")) if "size" in fields else None
    if size is not None and size < 1:
        raise Invalid(f"Must be at least 1, not {size:,}.", *place, "size")

    if kind in ("integer", "real"):
        lowest, highest = (_read_bound(scope, fields, bound, place) for bound in ("min", "max"))
        if lowest > highest:
            raise Invalid(f"Must be at least min, {quote(lowest)}, not {quote(highest)}.", *place, "max")
    else:
        for bound in sorted(fields.keys() & {"min", "max"}):
            raise Invalid(f"A {kind} has no {bound}: its values are given by its kind.", *place, bound)
        if kind == "permutation" and size is None:
            raise Invalid("A permutation needs a size.", *place, "size")
        lowest, highest = 0, size - 1 if size and kind == "permutation" else 1

    variable = Variable(name, Kind.REAL if kind == "real" else Kind.INTEGER, shape=() if size is None else (size,))
    return DecisionVariable(scope.declare(variable, place), kind, lowest, highest)


def _read_bound(scope: Scope, fields: dict[str, Any], bound: str, place: Place) -> float:
    if bound not in fields:
        raise Invalid(f"Every {fields['kind']} variable needs a min and a max.", *place, bound)
    value = scope.constant(fields[bound], (*place, bound))
    with within(*place, bound):
        if fields["kind"] == "real":
            return values.number(value)
        if value != int(value):
            raise Invalid(
                f'An integer variable cannot have the bound {quote(value)}. Add "kind": "real" for fractions.'
            )
        return values.integer(value, -LARGEST_INTEGER, LARGEST_INTEGER)

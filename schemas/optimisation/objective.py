"""An objective of the caller's own, written in the rules language."""

import hashlib
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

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
from schemas.rules import variables

MOST_CELLS = 16_384
MOST_CONDITIONS = 1_000
LARGEST_INTEGER = 10**15  # Cells are doubles, which hold every integer up to here and their differences.
LONG_TEXT = 2_000  # Only text this long can be too much to compile, so only it is compiled before the job is accepted.

BOUND = {"type": ["number", "string", "array"]}


class DecisionVariableSchema(base.Schema):
    kind = base.choice("What its values are.", ("integer", "real", "boolean", "permutation"), default="integer")
    min = base.Field(
        "The lowest value: a number, an array with one for each cell, or an expression over constants. "
        "A real may have none.",
        BOUND,
    )
    max = base.Field("The highest value.", BOUND)
    size = variables.size()
    of = variables.of()


VARIABLE = DecisionVariableSchema()


class ObjectiveSchema(ProblemSchema):
    """Minimise or maximise an expression of your own, over integers, reals, booleans and permutations."""

    kind = "optimize"
    interface = "Landscape"
    replaceable = ("constants",)
    result_fields = shared.result_fields(
        {"type": "object", "additionalProperties": {"type": ["number", "string", "array"]}},
        "The value of each variable.",
    )

    variables = base.Field(
        "What to choose, by name.",
        {"type": "object", "additionalProperties": VARIABLE.json_schema(), "minProperties": 1},
        values.mapping,
        required=True,
    )
    names = rules.names()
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
    scope.add_names(fields["names"], ("names",))
    scope.add_constants(fields["constants"], ("constants",))
    decisions, cells = [], 0
    for name, document in fields["variables"].items():
        decisions.append(_read_decision(scope, name, document, MOST_CELLS - cells))
        cells += decisions[-1].variable.size
    scope.add_functions(fields["functions"], ("functions",))
    objective = scaler.expression(scope.expression(fields[sense], (sense,)))
    conditions = [scope.expression(text, ("subject_to", index)) for index, text in enumerate(fields["subject_to"])]

    model = ObjectiveModel(
        tuple(decisions), objective, sense == "maximize", tuple(map(scaler.nearest, conditions)), scope.nbytes
    )
    if len(repr([fields["functions"], fields[sense], fields["subject_to"]])) > LONG_TEXT:
        ObjectiveProblem(model).prepare()
    return model


def _read_decision(scope: Scope, name: str, document: Any, cells_left: int) -> DecisionVariable:
    place = ("variables", name)
    with within(*place):
        fields = VARIABLE.check(document)
    kind = fields["kind"]
    shape = (
        variables.read_shape(scope, fields["size"], (*place, "size"), values.LARGEST_INTEGER)
        if "size" in fields
        else ()
    )
    if math.prod(shape) > cells_left:
        raise Invalid(f"The variables may have {MOST_CELLS:,} cells in all, and here pass that.", *place)
    if kind == "permutation" and len(shape) != 1:
        raise Invalid("A permutation needs a size, of one dimension.", *place, "size")
    names = scope.name_list(fields["of"], (*place, "of")) if "of" in fields else None
    if names and (kind not in ("integer", "permutation") or (kind == "permutation" and shape != (len(names.members),))):
        raise Invalid("Only an integer, or a permutation as long as the list, can be `of` some names.", *place, "of")

    if kind in ("integer", "real") and not names:
        lowest, highest = (_read_bounds(scope, fields, bound, shape, place) for bound in ("min", "max"))
        for cell in np.flatnonzero(lowest > highest)[:1].tolist():
            low, high = (quote(side[cell].item() if kind == "real" else int(side[cell])) for side in (lowest, highest))
            where = np.array(np.unravel_index(cell, shape)).tolist() if isinstance(fields["max"], list) else []
            raise Invalid(f"Must be at least min, {low}, not {high}.", *place, "max", *where)
    else:
        for bound in sorted(fields.keys() & {"min", "max"}):
            what = f"variable that is `of` some names has no {bound}" if names else f"{kind} has no {bound}"
            raise Invalid(f"A {what}: its values are given by its {'list' if names else 'kind'}.", *place, bound)
        count = len(names.members) if names else shape[0] if kind == "permutation" else 2
        lowest, highest = np.zeros(math.prod(shape)), np.full(math.prod(shape), count - 1.0)

    variable = Variable(name, Kind.REAL if kind == "real" else Kind.INTEGER, shape=shape)
    return DecisionVariable(scope.declare(variable, place), kind, lowest, highest, names)


def _read_bounds(
    scope: Scope, fields: dict[str, Any], bound: str, shape: tuple[int, ...], place: Place
) -> NDArray[np.float64]:
    """Return one for each cell. A number, in place of the array or of any of its rows, serves all the cells there."""
    is_real, sent = fields["kind"] == "real", fields.get(bound)

    def read(value: Any, shape: tuple[int, ...]) -> list[float]:
        if isinstance(value, list) and shape:
            return [cell for row in values.each(value, lambda row: read(row, shape[1:]), shape[0]) for cell in row]
        if isinstance(value, list):
            raise Invalid("Expected a number: the variable's `size` has no further dimension.")
        if value is None and not is_real:
            raise Invalid("Every integer variable needs a min and a max.")
        if value is None:
            return [math.inf if bound == "max" else -math.inf] * math.prod(shape)
        if not is_real and not values.number(value, exact=False).is_integer():
            raise Invalid(
                f'An integer variable cannot have the bound {quote(value)}. Add "kind": "real" for fractions.'
            )
        number = values.number(value) if is_real else values.integer(value, -LARGEST_INTEGER, LARGEST_INTEGER)
        return [number] * math.prod(shape)

    if isinstance(sent, str):
        sent = scope.constant_data(sent, (*place, bound))
    with within(*place, bound):
        return np.array(read(sent, shape), np.float64)

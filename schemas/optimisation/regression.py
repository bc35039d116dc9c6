"""Data to fit a formula to."""

import copy
from typing import Any

from engine.errors import Invalid, within
from engine.optimisation.domains.formulas.problem import RegressionProblem
from engine.rules.syntax import check_name
from schemas import base, values
from schemas.optimisation.fields import NUMBER
from schemas.problem_schema import ProblemSchema

USUAL_FUNCTIONS = ("+", "-", "*", "/", "**", "sqrt", "exp", "log", "sin", "cos")
FUNCTIONS = (*USUAL_FUNCTIONS, "tanh", "abs")
MOST_INPUTS, MOST_ROWS = 100, 200_000
COLUMN = base.array_of(NUMBER)
FIT = {
    "solution": {"type": ["string", "null"], "description": "An expression in the rules language."},
    "objective": {"type": ["number", "null"], "description": "Its mean squared error."},
}


class RegressionSchema(ProblemSchema):
    """Find a short formula that gives the outputs from the inputs."""

    kind = "symbolic_regression"
    result_fields = FIT | {
        "front": base.array_of({"type": "object", "properties": FIT | {"size": {"type": "integer"}}})
        | {"description": "The best formula of each size that improves on the smaller ones. The last is `solution`."}
    }

    inputs = base.Field(
        "A column of numbers for each name.",
        {"type": "object", "additionalProperties": COLUMN, "minProperties": 1},
        values.mapping,
        required=True,
    )
    outputs = base.Field("The column to explain.", COLUMN, values.numbers, required=True)
    functions = base.Field(
        "The operators and functions that the formula may use. Default: all but `tanh` and `abs`.",
        base.array_of({"type": "string", "enum": list(FUNCTIONS)}),
        lambda sent: values.each(sent, lambda name: values.choice(name, FUNCTIONS)),
    )

    def build(self, fields: dict[str, Any]) -> RegressionProblem:
        rows, inputs = len(fields["outputs"]), {}
        if not 2 <= rows <= MOST_ROWS:
            raise Invalid(f"Send from 2 to {MOST_ROWS:,} rows, not {rows:,}.", "outputs")
        if not 1 <= len(fields["inputs"]) <= MOST_INPUTS:
            raise Invalid(f"Send from 1 to {MOST_INPUTS} columns, not {len(fields['inputs']):,}.", "inputs")
        if fields.get("functions") == []:
            raise Invalid(f"Allow at least one of {', '.join(FUNCTIONS)}.", "functions")
        for name, column in fields["inputs"].items():
            with within("inputs", name):
                check_name(name)
                if len(values.sequence(column)) != rows:
                    raise Invalid(f"Must be as long as outputs, which has {rows:,} rows, but has {len(column):,}.")
                inputs[name] = values.numbers(column)
        return RegressionProblem(inputs, fields["outputs"], fields.get("functions", USUAL_FUNCTIONS))

    def pose(self, built: RegressionProblem, query: dict[str, Any]) -> RegressionProblem:
        return copy.copy(built)

"""What the constraint problem types share."""

import copy
from typing import Any

from engine.problem import Problem
from schemas.base import JsonSchema, array_of
from schemas.problem_schema import ProblemSchema

OBJECTIVE_FIELDS: dict[str, JsonSchema] = {
    "objective": {"type": ["number", "null"], "description": "Of `solution`, if the problem has an objective."},
    "bound": {"type": "number", "description": "No solution has a better objective than this."},
}


def solution_fields(solution: JsonSchema) -> dict[str, JsonSchema]:
    return {
        "solution": {"anyOf": [solution, {"type": "null"}]},
        "solutions": array_of(solution) | {"description": "With `params.solutions`: distinct ones, the best first."},
        "complete": {"type": "boolean", "description": "With `params.solutions`: there are no others."},
    }


class ConstraintSchema(ProblemSchema):
    """These types take no query, so `build` makes the whole problem."""

    def pose(self, built: Problem, query: dict[str, Any]) -> Problem:
        return copy.copy(built)

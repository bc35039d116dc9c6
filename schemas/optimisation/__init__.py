"""The problem types of the optimisation family."""

from schemas.problem_schema import ProblemSchema

SCHEMAS: tuple[ProblemSchema, ...] = ()

"""The problem types of the games family."""

from schemas.problem_schema import ProblemSchema

SCHEMAS: tuple[ProblemSchema, ...] = ()

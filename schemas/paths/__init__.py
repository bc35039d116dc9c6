"""The problem types of the paths family."""

from schemas.problem_schema import ProblemSchema

SCHEMAS: tuple[ProblemSchema, ...] = ()

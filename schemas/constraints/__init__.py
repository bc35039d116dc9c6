"""The problem types of the constraints family."""

from schemas.problem_schema import ProblemSchema

SCHEMAS: tuple[ProblemSchema, ...] = ()

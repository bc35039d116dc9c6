"""The problem types of the paths family."""

from schemas.paths.graph import GraphSchema
from schemas.paths.puzzle import PuzzleSchema
from schemas.problem_schema import ProblemSchema

SCHEMAS: tuple[ProblemSchema, ...] = (GraphSchema(), PuzzleSchema())

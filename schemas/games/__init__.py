"""The problem types of the games family."""

from schemas.games.game import GameSchema
from schemas.problem_schema import ProblemSchema

SCHEMAS: tuple[ProblemSchema, ...] = (GameSchema(),)

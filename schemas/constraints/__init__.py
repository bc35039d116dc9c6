"""The problem types of the constraints family."""

from schemas.constraints.coloring import ColoringSchema
from schemas.constraints.described import ConstraintsSchema
from schemas.constraints.puzzles import CryptarithmSchema, SudokuSchema
from schemas.problem_schema import ProblemSchema

SCHEMAS: tuple[ProblemSchema, ...] = (CryptarithmSchema(), SudokuSchema(), ColoringSchema(), ConstraintsSchema())

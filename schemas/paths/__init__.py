"""The problem types of the paths family."""

from schemas.paths.graph.schema import GraphSchema
from schemas.paths.grid import GridSchema
from schemas.paths.motion import MotionSchema
from schemas.paths.puzzle import PuzzleSchema
from schemas.paths.sliding_puzzle import SlidingPuzzleSchema
from schemas.problem_schema import ProblemSchema

SCHEMAS: tuple[ProblemSchema, ...] = (
    GraphSchema(),
    GridSchema(),
    SlidingPuzzleSchema(),
    MotionSchema(),
    PuzzleSchema(),
)

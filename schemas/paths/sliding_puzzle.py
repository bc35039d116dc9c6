"""The `sliding_puzzle` problem type."""

from typing import Any

from engine.errors import Invalid
from engine.paths.domains.sliding_puzzle.problem import HEURISTICS, LONGEST_SIDE, Rows, SlidingBoard, SlidingProblem
from schemas import base, values
from schemas.base import array_of
from schemas.paths.results import path_result_fields
from schemas.problem_schema import ProblemSchema

ROWS = array_of(array_of({"type": "integer", "minimum": 0}))


def _read_tiles(value: Any) -> Rows:
    height = len(values.sequence(value))
    width = len(values.each(value[:1], values.sequence)[0]) if value else 0
    if not (0 < height <= LONGEST_SIDE and 0 < width <= LONGEST_SIDE):
        raise Invalid(f"A puzzle has 1 to {LONGEST_SIDE} rows of 1 to {LONGEST_SIDE} tiles, not {height} of {width}.")
    last = height * width - 1
    seen: set[int] = set()

    def read_tile(sent: Any) -> int:
        tile = values.integer(sent, 0, last)
        if tile in seen:
            raise Invalid(f"Tile {tile} appears twice. Each of 0 (the blank) to {last} must appear once.")
        seen.add(tile)
        return tile

    return values.each(value, lambda row: values.each(row, read_tile, width))


class SlidingPuzzleSchema(ProblemSchema):
    """The fewest moves that solve a sliding-tile puzzle, on any rectangle up to five by five."""

    kind = "sliding_puzzle"
    interface = "Space"
    query_fields = ("goal",)
    result_fields = path_result_fields(ROWS, names_moves=True)

    tiles = base.Field("Rows of tiles, with 0 for the blank.", ROWS, _read_tiles, required=True)
    goal = base.Field("The rows to reach. By default they count up and end with the blank.", ROWS, _read_tiles)
    heuristic = base.choice("How to estimate the moves left.", HEURISTICS, default="pattern_database")

    def build(self, fields: dict[str, Any]) -> dict[str, Any]:
        return fields

    def pose(self, built: dict[str, Any], query: dict[str, Any]) -> SlidingProblem:
        tiles = built["tiles"]
        height, width = len(tiles), len(tiles[0])
        counting = [[(row * width + column + 1) % (height * width) for column in range(width)] for row in range(height)]
        goal = query.get("goal", counting)
        if (len(goal), len(goal[0])) != (height, width):
            raise Invalid(
                f"The goal has {len(goal)} rows of {len(goal[0])}, but the tiles {height} of {width}.", "goal"
            )
        return SlidingProblem(SlidingBoard(goal), tiles, built["heuristic"])

"""The `grid` problem type."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.errors import Invalid, quote, within
from engine.paths.domains.grid.grid import MOST_CELLS, Cell, Grid, GridIndex
from engine.paths.domains.grid.problem import GridProblem
from engine.paths.problem import EXACT_BELOW, LONG_COST
from schemas import base, values
from schemas.base import array_of
from schemas.paths.graph.numbers import integer_total
from schemas.paths.results import path_result_fields
from schemas.problem_schema import IndexedSchema

MOST_GOALS, MOST_BLOCKED = 10_000, 1_000_000
OCCUPANCY_HINT = 'Send rows of 0 and 1 as lists, in "occupancy".'
OPEN, WALLS = ".GS", "#@TOW"
CELL = array_of({"type": "integer", "minimum": 0}, 2)


def _check_size(width: int, height: int) -> None:
    if not 0 < width * height <= MOST_CELLS:
        raise Invalid(f"A grid has from 1 to {MOST_CELLS:,} cells, not {width:,} by {height:,}.")


def _read_rows(value: Any) -> NDArray[np.bool_]:
    if any(isinstance(row, list) for row in values.sequence(value)[:1]):
        raise Invalid(f"Expected a string, not a list. {OCCUPANCY_HINT}", 0)
    rows = values.each(value, values.text)
    width = len(rows[0]) if rows else 0
    for y, row in enumerate(rows):
        if len(row) != width:
            raise Invalid(f"This row has {len(row)} cells, but the first has {width}. All must be alike.", y)
    _check_size(width, len(rows))
    cells = np.frombuffer("".join(rows).encode("ascii", "replace"), np.uint8).reshape(len(rows), width)
    is_open, known = np.zeros((2, 128), bool)
    is_open[list(OPEN.encode())] = known[list((OPEN + WALLS).encode())] = True
    if not known[cells].all():
        y, x = divmod(int(known[cells].argmin()), width)
        kinds = f"one of {' '.join(OPEN)} (open) or {' '.join(WALLS)} (a wall)"
        hint = f" {OCCUPANCY_HINT}" if rows[y][x] in "01" else ""
        raise Invalid(f"The cell at x = {x} is {quote(rows[y][x])}. A cell is {kinds}.{hint}", y)
    return is_open[cells]


def _read_occupancy(value: Any) -> NDArray[np.bool_]:
    def check_row(row: Any) -> None:
        cells = values.sequence(row, len(value[0]) if isinstance(value[0], list) else None)
        if not set(map(type, cells)) <= {int, bool, float} or not set(cells) <= {0, 1}:
            x = next(x for x, cell in enumerate(cells) if cell not in (0, 1))
            hint = 'For terrain, send "costs".'
            raise Invalid(f"A cell is 0 or false (open), or 1 or true (a wall), not {quote(cells[x])}. {hint}", x)

    values.each(value, check_row)
    _check_size(len(value[0]) if value else 0, len(value))
    return ~np.array(value, bool)


def _read_costs(value: Any) -> tuple[NDArray[np.float64], bool]:
    """Also says whether those that were written as integers may add up to 2^53."""

    def with_zeros(row: Any) -> Any:
        return [0 if cost is None else cost for cost in row] if isinstance(row, list) and None in row else row

    costs = values.table([with_zeros(row) for row in values.sequence(value)], minimum=0)
    _check_size(costs.shape[1], costs.shape[0])
    return costs, bool(costs.sum() >= EXACT_BELOW / 2 and sum(map(integer_total, value)) >= EXACT_BELOW / 2)


def _read_movingai(value: Any) -> NDArray[np.bool_]:
    every_line = values.text(value).removeprefix("\ufeff").splitlines()
    lines = [(number, line.strip()) for number, line in enumerate(every_line, start=1) if line.strip()]
    header: dict[str, str] = {}
    for number, line in lines[:4]:
        keyword, *rest = line.lower().split()
        if keyword not in ("type", "height", "width", "map") or keyword in header or len(rest) != (keyword != "map"):
            raise Invalid(f"Line {number}: expected 'type octile', 'height H', 'width W' or 'map', not {quote(line)}.")
        header[keyword] = "".join(rest)
        if keyword == "map":
            break
    if not {"height", "width", "map"} <= header.keys():
        raise Invalid("A Moving AI map opens with the lines 'type octile', 'height H', 'width W' and 'map'.")

    body = lines[len(header) :]
    try:
        is_open = _read_rows([line for _, line in body])
    except Invalid as error:
        place = error.findings[0][0]
        raise Invalid(f"Line {body[int(place[0])][0]}: {error}" if place else str(error)) from None
    for name, actual in zip(("height", "width"), is_open.shape, strict=True):
        if header[name].lstrip("0") != str(actual):
            raise Invalid(f"The header gives a {name} of {quote(header[name])}, but the map's is {actual}.")
    return is_open


def _read_cell(value: Any) -> Cell:
    x, y = values.each(value, values.integer, 2)
    return x, y


def _read_cells(value: Any, fewest: int, most: int) -> list[Cell]:
    if not fewest <= len(values.sequence(value)) <= most:
        raise Invalid(f"List from {fewest} to {most:,} cells, not {len(value):,}.")
    return values.each(value, _read_cell)


class GridSchema(IndexedSchema):
    """The cheapest way across a map of square cells, with walls or terrain costs."""

    kind = "grid"
    interface = "Space"
    index_type, whole_type = GridIndex, Grid
    query_fields = ("start", "goal", "goals", "blocked")
    result_fields = path_result_fields(CELL)

    rows = base.Field(
        "A string for each row: `.`, `G` and `S` are open; `#`, `@`, `T`, `O` and `W` are walls.",
        array_of({"type": "string"}),
        _read_rows,
    )
    occupancy = base.Field(
        "Rows of 0 and 1, or of booleans; 1 is a wall.",
        array_of(array_of({"type": ["integer", "boolean"]})),
        _read_occupancy,
    )
    costs = base.Field(
        "Rows of the cost of entering each cell; 0 or null is a wall.",
        array_of(array_of({"type": ["number", "null"], "minimum": 0})),
        _read_costs,
    )
    movingai = base.Field("The text of a Moving AI `.map` file.", {"type": "string"}, _read_movingai)
    diagonal = base.boolean("Allow diagonal steps, at √2 times the cost, between two open cells.", default=True)
    start = base.Field("[x, y] from the top left.", CELL, _read_cell, required=True)
    goal = base.Field("[x, y] from the top left.", CELL, _read_cell)
    goals = base.Field(
        "Several goals, of which the cheapest to reach wins.",
        array_of(CELL),
        lambda value: _read_cells(value, 1, MOST_GOALS),
    )
    blocked = base.Field(
        "Cells that are walls for this query alone.", array_of(CELL), lambda value: _read_cells(value, 0, MOST_BLOCKED)
    )

    def build(self, fields: dict[str, Any]) -> Grid:
        form = base.one_of(fields, "rows", "occupancy", "costs", "movingai")
        diagonal = fields["diagonal"]
        if form != "costs":
            return Grid(GridIndex(fields[form], diagonal), None)
        costs, large_integers = fields[form]
        long_integers = bool(not diagonal and costs.sum() >= LONG_COST and (costs == costs.round()).all())
        return Grid(GridIndex(costs > 0, diagonal, True, long_integers, large_integers), costs)

    def pose_by_index(self, index: GridIndex, load: Callable[[], Grid], query: dict[str, Any]) -> GridProblem:
        if "goal" not in query and "goals" not in query:
            raise Invalid("A grid needs a goal, or goals.", "goal")
        _check_cells(index, query)
        return GridProblem(index, load, query["start"], query.get("goals") or [query["goal"]], query.get("blocked", []))

    def merge_queries(self, stored: dict[str, Any], sent: dict[str, Any]) -> dict[str, Any]:
        replaced = ("goal", "goals") if "goal" in sent or "goals" in sent else ()
        return {name: value for name, value in stored.items() if name not in replaced} | sent

    def check_stored_query(self, built: Grid, query: dict[str, Any]) -> None:
        _check_cells(built.index, query)


def _check_cells(index: GridIndex, query: dict[str, Any]) -> None:
    height, width = index.is_open.shape

    def check_on_grid(cell: Cell) -> None:
        if not (0 <= cell[0] < width and 0 <= cell[1] < height):
            ranges = f"x runs from 0 to {width - 1} and y from 0 to {height - 1}"
            raise Invalid(f"{list(cell)} is off the grid: {ranges}.")

    if "goal" in query:
        base.one_of(query, "goal", "goals")
    for name, sent in query.items():
        with within(name):
            if isinstance(sent, list):
                values.each(sent, check_on_grid)
            else:
                check_on_grid(sent)
    if (start := query.get("start")) and not index.is_open[start[::-1]]:
        hint = "" if not index.has_costs else ' In "costs" 0 is a wall; in "occupancy" it is open.'
        raise Invalid(f"{list(start)} is a wall. A cell is [x, y]: the column first, then the row.{hint}", "start")
    if start and start in query.get("blocked", ()):
        raise Invalid(f"{list(start)} is the start, which cannot be blocked.", "blocked", query["blocked"].index(start))

"""The `grid` problem type."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.errors import Invalid, quote, within
from engine.paths.domains.grid import MOST_CELLS, Cell, Grid, GridProblem
from schemas import base, values
from schemas.base import array_of
from schemas.paths.results import path_result_fields
from schemas.problem_schema import ProblemSchema

OPEN, WALLS = ".GS", "#@TOW"
CELL = array_of({"type": "integer", "minimum": 0}, 2)


def _check_size(width: int, height: int) -> None:
    if not 0 < width * height <= MOST_CELLS:
        raise Invalid(f"A grid has from 1 to {MOST_CELLS:,} cells, not {width:,} by {height:,}.")


def _read_rows(value: Any) -> NDArray[np.bool_]:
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
        raise Invalid(f"The cell at x = {x} is {quote(rows[y][x])}. A cell is {kinds}.", y)
    return is_open[cells]


def _read_costs(value: Any) -> NDArray[np.float64]:
    def with_zeros(row: Any) -> Any:
        return [0 if cost is None else cost for cost in row] if isinstance(row, list) and None in row else row

    costs = values.table([with_zeros(row) for row in values.sequence(value)], minimum=0)
    _check_size(costs.shape[1], costs.shape[0])
    return costs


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


class GridSchema(ProblemSchema):
    """The cheapest way across a map of square cells, with walls or terrain costs."""

    kind = "grid"
    query_fields = ("start", "goal")
    result_fields = path_result_fields(CELL)

    rows = base.Field(
        "A string for each row: `.`, `G` and `S` are open; `#`, `@`, `T`, `O` and `W` are walls.",
        array_of({"type": "string"}),
        _read_rows,
    )
    costs = base.Field(
        "Rows of the cost of entering each cell; 0 or null is a wall.",
        array_of(array_of({"type": ["number", "null"], "minimum": 0})),
        _read_costs,
    )
    movingai = base.Field("The text of a Moving AI `.map` file.", {"type": "string"}, _read_movingai)
    diagonal = base.boolean("Allow diagonal steps, at √2 times the cost, between two open cells.", default=True)
    start = base.Field("[x, y] from the top left.", CELL, _read_cell, required=True)
    goal = base.Field("[x, y] from the top left.", CELL, _read_cell, required=True)

    def build(self, fields: dict[str, Any]) -> Grid:
        form = base.one_of(fields, "rows", "costs", "movingai")
        cells = fields[form]
        return Grid(cells > 0, cells if form == "costs" else None, fields["diagonal"])

    def pose(self, built: Grid, query: dict[str, Any]) -> GridProblem:
        self.check_stored_query(built, query)
        return GridProblem(built, query["start"], query["goal"])

    def check_stored_query(self, built: Grid, query: dict[str, Any]) -> None:
        for name, (x, y) in query.items():
            with within(name):
                if not (0 <= x < built.width and 0 <= y < built.height):
                    ranges = f"x runs from 0 to {built.width - 1} and y from 0 to {built.height - 1}"
                    raise Invalid(f"[{x}, {y}] is off the grid: {ranges}.")
                if name == "start" and not built.is_open[y, x]:
                    raise Invalid(f"[{x}, {y}] is a wall. A cell is [x, y]: the column first, then the row.")

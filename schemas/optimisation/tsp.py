"""The travelling salesman problem."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.errors import Invalid, within
from engine.optimisation.domains.tsp.legs import Legs
from engine.optimisation.domains.tsp.problem import TourInstance, TourProblem
from schemas import base, values
from schemas.optimisation import fields as shared
from schemas.optimisation.tsplib import read_tsplib
from schemas.problem_schema import ProblemSchema


def _read_legs(value: Any) -> Legs:
    """The diagonal may hold anything."""
    rows = [[*row[:city], 0, *row[city + 1 :]] for city, row in enumerate(shared.square_rows(value))]
    matrix = values.table(rows, len(rows), 0, gaps=True, exact=False)
    return Legs(matrix, lambda: {cell for row in rows for cell in row if cell is not None})


class TourSchema(ProblemSchema):
    """Find the shortest tour that visits every city once."""

    kind = "tsp"
    interface = "Landscape"
    query_fields = ("start", "end")
    result_fields = shared.result_fields(shared.INDEXES, "City indexes from 0, each once, beginning with `start`.")

    points = base.Field("The [x, y] of each city.", shared.POINTS, shared.read_points)
    metric = base.choice(
        "For `points`. `euclidean`, the default, is unrounded; `haversine` is in metres from [longitude, latitude].",
        ("euclidean", "haversine"),
    )
    matrix = base.Field(
        "The distance from each row's city to each column's. It may be asymmetric. Null is a missing leg.",
        shared.MATRIX_WITH_GAPS,
        _read_legs,
    )
    tsplib = base.text("The text of a TSPLIB .tsp or .atsp file, whose own rounding rules apply.")
    start = base.integer("The first city, counting from 0. Default 0.", 0)
    closed = base.boolean("Whether the tour returns to its start.", default=True)
    end = base.integer("The last city of an open tour. Default: whichever is best.", 0)

    def build(self, fields: dict[str, Any]) -> TourInstance:
        source = base.one_of(fields, "points", "matrix", "tsplib")
        if source != "points" and "metric" in fields:
            raise Invalid(f"A metric goes with points; {source} has its own distances.", "metric")
        metric, data, closed = fields.get("metric", "euclidean"), fields[source], fields["closed"]
        with within(source):
            if source == "tsplib":
                return read_tsplib(data, closed)
            if source == "matrix":
                return TourInstance("matrix", data.lengths, closed, data)
            if metric == "haversine":
                _check_degrees(data)
        return TourInstance(metric, data, closed)

    def pose(self, built: TourInstance, query: dict[str, Any]) -> TourProblem:
        count, start = len(built.data), query.get("start", 0)
        for name, city in query.items():
            if city >= count:
                raise Invalid(f"There is no city {city:,}: they are numbered from 0 to {count - 1:,}.", name)
        if "end" in query and built.closed:
            raise Invalid('Only an open tour has an end: send "closed": false with it.', "end")
        if query.get("end") != start:
            return TourProblem(built, **{"start": start, **query})
        if count > 1:
            raise Invalid('An open tour cannot end at its start. To return there, send "closed": true.', "end")
        return TourProblem(built, start)


def _check_degrees(points: NDArray[np.float64]) -> None:
    for axis, (name, limit) in enumerate([("longitude", 360), ("latitude", 90)]):
        if len(beyond := np.flatnonzero(np.abs(points[:, axis]) > limit)):
            city = int(beyond[0])
            detail = f"A {name} is from -{limit} to {limit}, not {points[city, axis]:g}."
            raise Invalid(f"{detail} Points are [longitude, latitude].", city, axis)

"""The travelling salesman problem."""

from collections.abc import Callable
from typing import Any

from engine.errors import Invalid, within
from engine.optimisation.domains.tsp.legs import Legs
from engine.optimisation.domains.tsp.on_roads import RoadTourInstance, RoadTourProblem
from engine.optimisation.domains.tsp.problem import TourInstance, TourProblem
from engine.problem import Problem
from schemas import base, values
from schemas.optimisation import fields as shared
from schemas.optimisation.map_places import MOST_MAP_PLACES, MapPlaces, graph_field
from schemas.optimisation.tsplib import read_tsplib
from schemas.paths.graph.nodes import NODE
from schemas.paths.graph.query import PLACE, list_of
from schemas.paths.results import snapped_field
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
    result_fields = shared.result_fields(shared.INDEXES, "City indexes from 0, each once, beginning with `start`.") | {
        "snapped": snapped_field(NODE)
    }

    points = base.Field("The [x, y] of each city.", shared.POINTS, shared.read_points)
    metric = shared.metric_field()
    matrix = base.Field(
        "The distance from each row's city to each column's. It may be asymmetric. Null is a missing leg.",
        shared.MATRIX_WITH_GAPS,
        _read_legs,
    )
    tsplib = base.text("The text of a TSPLIB .tsp or .atsp file, whose own rounding rules apply.")
    graph = graph_field()
    stops = base.Field(
        "With `graph`: the cities, each a node or {x, y}.",
        base.array_of(PLACE),
        list_of(lambda place: place, "stop", 1, MOST_MAP_PLACES),
    )
    start = base.integer("The first city, counting from 0. Default 0.", 0)
    closed = base.boolean("Whether the tour returns to its start.", default=True)
    end = base.integer("The last city of an open tour. Default: whichever is best.", 0)

    def build(self, fields: dict[str, Any]) -> TourInstance:
        source = base.one_of(fields, "points", "matrix", "tsplib", "graph")
        if source != "points" and "metric" in fields:
            raise Invalid(f"A metric goes with points; {source} has its own distances.", "metric")
        if ("stops" in fields) != (source == "graph"):
            raise Invalid("A tour on a graph has stops, and no other kind does.", "stops")
        if source == "graph":
            places = MapPlaces(fields["graph"], fields["stops"], [("stops", at) for at in range(len(fields["stops"]))])
            return RoadTourInstance(places, len(fields["stops"]), fields["closed"])
        metric, data, closed = fields.get("metric", "euclidean"), fields[source], fields["closed"]
        with within(source):
            if source == "tsplib":
                return read_tsplib(data, closed)
            if source == "matrix":
                return TourInstance("matrix", data.lengths, closed, data)
            if metric == "haversine":
                shared.check_degrees(data)
        return TourInstance(metric, data, closed)

    def pose(self, built: TourInstance, query: dict[str, Any]) -> TourProblem:
        count, start = len(built.data), query.get("start", 0)
        for name, city in query.items():
            if city >= count:
                raise Invalid(f"There is no city {city:,}: they are numbered from 0 to {count - 1:,}.", name)
        if "end" in query and built.closed:
            raise Invalid('Only an open tour has an end: send "closed": false with it.', "end")
        problem_type = RoadTourProblem if isinstance(built, RoadTourInstance) else TourProblem
        if query.get("end") != start:
            return problem_type(built, **{"start": start, **query})
        if count > 1:
            raise Invalid('An open tour cannot end at its start. To return there, send "closed": true.', "end")
        return problem_type(built, start)

    def link(self, problem: Any, read_problem: Callable[[Any], Problem]) -> None:
        if isinstance(problem.instance, RoadTourInstance):
            problem.roads = problem.instance.map_places.locate(read_problem)

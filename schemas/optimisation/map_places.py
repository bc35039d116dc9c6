"""Places on a graph, for a tour or a fleet."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from engine.errors import Invalid, Place, quote
from engine.paths.domains.graph.problem import GraphProblem
from engine.paths.roads.places import GraphPlaces
from engine.problem import Problem
from schemas import base, values
from schemas.paths.graph.query import PLACE_FIELDS

MOST_MAP_PLACES = 6_000  # Their table of costs takes 8 bytes for each pair, several times over.


def _read_graph(value: Any) -> dict[str, Any]:
    graph = values.without_nulls(value)
    for name in (*PLACE_FIELDS, "within"):
        if name in graph:
            raise Invalid(f"The graph is only the map here, so it takes no {name}.", name)
    if graph.get("type", "graph") != "graph":
        raise Invalid(f"Expected a problem of type graph, not {quote(graph['type'])}.", "type")
    return graph


def graph_field() -> base.Field:
    description = 'The map: {"ref": ID} of a stored graph, or a whole one. It may have `closed` and `weights`.'
    return base.Field(description, {"type": "object"}, _read_graph)


@dataclass
class MapPlaces:
    """The places as they were sent, and the `origins` at which they were."""

    graph: dict[str, Any]
    places: list[Any] = field(default_factory=list)
    origins: list[Place] = field(default_factory=list)

    def add(self, place: Any, *origin: str | int) -> int:
        if len(self.places) == MOST_MAP_PLACES:
            raise Invalid(f"On a graph there may be {MOST_MAP_PLACES:,} places, and this is one more.")
        self.places.append(place)
        self.origins.append(origin)
        return len(self.places) - 1

    def locate(self, read_problem: Callable[[Any], Problem]) -> GraphPlaces:
        """Check them against the graph, as the sources of a table."""
        try:
            query = read_problem(self.graph | {"type": "graph", "sources": self.places})
        except Invalid as error:
            error.findings = [(self._origin_of(at), detail) for at, detail in error.findings]
            raise
        assert isinstance(query, GraphProblem)
        return GraphPlaces(query)

    def _origin_of(self, at: Place) -> Place:
        if at[:1] == ("sources",) and len(at) > 1 and isinstance(at[1], int):
            return (*self.origins[at[1]], *at[2:])
        return ("graph", *at)

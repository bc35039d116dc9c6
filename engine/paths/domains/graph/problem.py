"""One query on a graph."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.paths.algorithms.distances import distances
from engine.paths.algorithms.precision import check_exact
from engine.paths.domains.graph.graph import ROUNDING, EdgeChanges, Graph, GraphIndex
from engine.paths.domains.graph.names import NodeNames, quote_id
from engine.paths.domains.graph.query import GraphQuery, Waypoint
from engine.paths.domains.graph.space import GraphSpace, Heuristic, StraightLineHeuristic, TableHeuristic
from engine.paths.problem import PathProblem
from engine.paths.space import Space
from engine.result import Outcome, Result

MOST_GOALS_ESTIMATED = 64  # Beyond this, measuring the way to each goal costs more than it saves.
MOST_ENDS_NAMED = 3


class GraphProblem(PathProblem):
    """Checking it and choosing its algorithm take only the `index`. `names` are the graph's, as this query has them.

    `whole` is the graph that other queries share, and `graph` is that with this one's `changes`.
    """

    kind = "graph"
    informed = False
    landmark_heuristic: Callable[[list[int]], Heuristic] | None = None  # For some goals, once landmarks are prepared.
    router: Any = None  # Set when a contraction hierarchy is prepared.

    def __init__(self, index: GraphIndex, load: Callable[[], Graph], query: GraphQuery, names: NodeNames) -> None:
        self.index, self.load, self.query, self.names = index, load, query, names
        self.integer_costs = index.long_integers
        self.warn(*index.warnings)

    @cached_property
    def whole(self) -> Graph:
        return self.load()

    @cached_property
    def changes(self) -> EdgeChanges:
        changes = self.whole.changes(self.query.changes)
        if len(closed := changes.reopened(self.whole.edges)):
            name = quote_id(self.whole.edge_names(closed[:1])[0])
            self.warn(f"The edge {name} stays closed: `weights` does not open an edge that the graph itself closes.")
        return changes

    @cached_property
    def graph(self) -> Graph:
        return self.whole.changed(self.changes) if self.query.changes else self.whole

    # Its nodes

    def find_nodes(self) -> None:
        """Set `snapped`, `start`, `goals`, and the goals of each of a route's `stages`.

        Only a place that is given by x and y needs the whole graph.
        """
        if "snapped" in vars(self):
            return
        self.snapped = {point: self.whole.spatial_index.nearest(*point) for point in self.query.points()}
        (self.start,) = self.nodes_at([self.query.sources[0] if self.query.start is None else self.query.start])
        self.goals = sorted(set(self.nodes_at(self.query.goals)))
        self.stages = [*([node] for node in self.nodes_at(self.query.via)), self.goals]

    def nodes_at(self, waypoints: Sequence[Waypoint]) -> list[int]:
        return [place if isinstance(place, int) else self.snapped[place][0] for place in waypoints]

    # Results

    def check_searchable(self) -> None:
        if self.index.large_integers and self.query.goals:
            self.find_nodes()
            check_exact(GraphSpace(self.graph, [self.start], []), self.goals)

    def explain_no_path(self) -> list[str]:
        ends = [("start", self.start), *(("via node", node) for node in self.nodes_at(self.query.via))]
        ends += [("goal", goal) for goal in self.goals]
        lone = [(role, node) for role, node in ends if not self.whole.has_edge[node]]
        return [f"The {role} {quote_id(self.names.name(node))} has no edge." for role, node in lone[:MOST_ENDS_NAMED]]

    def unanswered(self) -> Result:
        if self.query.goals:
            return super().unanswered()
        return Result(Outcome.UNKNOWN, {"costs" if self.query.sources else "reached": None})

    def concluded(self, result: Result, *, final: bool) -> Result:
        if not self.snapped:
            return result
        found = map(self.snapped.__getitem__, self.query.points())
        snapped = [{"node": self.names.name(node), "distance": distance} for node, distance in found]
        return replace(result, answer=result.answer | {"snapped": snapped})

    # Spaces

    def open_space(self, informed: bool) -> Space:
        self.informed = informed
        self.find_nodes()
        return self.space_between(self.start, self.goals)

    def space_between(self, start: int, goals: list[int]) -> Space:
        def space_with(heuristic: Heuristic | None) -> GraphSpace:
            return GraphSpace(graph, [start], goals, heuristic, names=self.names)

        graph = self.graph
        if self.landmark_heuristic:
            return space_with(self.landmark_heuristic(goals))
        if self.informed and graph.table is not None and goals == self.goals:
            space = space_with(TableHeuristic(graph.table))
            space.consistent = self.table_is_consistent()
            space.admissible = space.consistent or self._table_is_admissible
            return space
        if self.informed and graph.straight_line and len(goals) <= MOST_GOALS_ESTIMATED:
            return space_with(StraightLineHeuristic(self.whole.points, np.array(goals, np.int32), graph.scale))
        return space_with(None)

    def table_is_consistent(self) -> bool:
        consistent_goals = self.index.consistent_goals
        if consistent_goals is None or min(self.query.changes.values(), default=np.inf) < np.inf:
            return False
        self.find_nodes()
        return bool(consistent_goals[self.goals].all())

    @cached_property
    def _table_is_admissible(self) -> bool:
        """Compare the table with the true costs, as far from the goals as its largest entry."""
        assert self.graph.table is not None
        table: NDArray[np.float64] = self.graph.table
        costs = distances(GraphSpace(self.graph, self.goals, [], backwards=True), float(table.max()))
        too_high = np.flatnonzero(table > costs * (1 if self.integer_costs else 1 + ROUNDING))
        if len(too_high):
            node = int(too_high[0])
            self.overestimate_warning = (
                f"The heuristic overestimates: it gives {table[node]:g} for {quote_id(self.names.name(node))}, "
                f"which is {costs[node]:g} from the goal. So the path is not proven to be the cheapest."
            )
        return not len(too_high)

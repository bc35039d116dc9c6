"""One query on a graph."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engine.paths.algorithms.distances import distances
from engine.paths.algorithms.precision import check_exact
from engine.paths.domains.graph.graph import ROUNDING, Graph, GraphIndex
from engine.paths.domains.graph.names import NodeNames, quote_id
from engine.paths.domains.graph.space import GraphSpace, Heuristic, StraightLineHeuristic, TableHeuristic
from engine.paths.problem import PathProblem
from engine.paths.space import Space

MOST_GOALS_ESTIMATED = 64  # Beyond this, measuring the way to each goal costs more than it saves.
MOST_ENDS_NAMED = 3


class GraphProblem(PathProblem):
    """Checking it and choosing its algorithm take only the `index`. `names` are the graph's, as this query has them."""

    kind = "graph"

    def __init__(
        self, index: GraphIndex, load: Callable[[], Graph], start: int, goals: Sequence[int], names: NodeNames
    ) -> None:
        self.index, self.load, self.start, self.goals, self.names = index, load, start, sorted(set(goals)), names
        self.integer_costs = index.long_integers
        self.warn(*index.warnings)

    @cached_property
    def graph(self) -> Graph:
        return self.load()

    def check_searchable(self) -> None:
        if self.index.large_integers:
            check_exact(GraphSpace(self.graph, [self.start], []), self.goals)

    def explain_no_path(self) -> list[str]:
        ends = [("start", self.start), *(("goal", goal) for goal in self.goals)]
        lone = [(role, node) for role, node in ends if not self.graph.has_edge[node]]
        return [f"The {role} {quote_id(self.names.name(node))} has no edge." for role, node in lone[:MOST_ENDS_NAMED]]

    def space_with(self, heuristic: Heuristic | None) -> GraphSpace:
        return GraphSpace(self.graph, [self.start], self.goals, heuristic, names=self.names)

    def open_space(self, informed: bool) -> Space:
        graph = self.graph
        if informed and graph.table is not None:
            space = self.space_with(TableHeuristic(graph.table))
            space.consistent = self.table_is_consistent()
            space.admissible = space.consistent or self._table_is_admissible(graph.table)
            return space
        if informed and graph.points is not None and len(self.goals) <= MOST_GOALS_ESTIMATED:
            heuristic = StraightLineHeuristic(graph.points, np.array(self.goals, np.int32), graph.scale)
            return self.space_with(heuristic)
        return self.space_with(None)

    def table_is_consistent(self) -> bool:
        consistent_goals = self.index.consistent_goals
        return consistent_goals is not None and bool(consistent_goals[self.goals].all())

    def _table_is_admissible(self, table: NDArray[np.float64]) -> bool:
        """Compare the table with the true costs, as far from the goals as its largest entry."""
        costs = distances(GraphSpace(self.graph, self.goals, [], backwards=True), float(table.max()))
        too_high = np.flatnonzero(table > costs * (1 if self.integer_costs else 1 + ROUNDING))
        if len(too_high):
            node = int(too_high[0])
            self.overestimate_warning = (
                f"The heuristic overestimates: it gives {table[node]:g} for {quote_id(self.names.name(node))}, "
                f"which is {costs[node]:g} from the goal. So the path is not proven to be the cheapest."
            )
        return not len(too_high)

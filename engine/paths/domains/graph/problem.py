"""A graph that lasts from one query to the next, and one query on it."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.paths.algorithms.distances import distances
from engine.paths.algorithms.precision import check_exact
from engine.paths.domains.graph.names import NodeNames, quote_id
from engine.paths.domains.graph.space import Arcs, GraphSpace, Heuristic, StraightLineHeuristic, TableHeuristic
from engine.paths.problem import PathProblem
from engine.paths.space import Space

MOST_GOALS_ESTIMATED = 64  # Beyond this, measuring the way to each goal costs more than it saves.
MOST_ENDS_NAMED = 3
ROUNDING = 1e-13  # The share by which an estimate may seem too high only because costs were added in another order.
LONG = 1e12  # From this cost on, that share is no longer far below 1.


class Graph:
    """Each edge costs `forward` from its source to its target, and `backward` the other way; infinity is closed.

    Without `backward`, an edge runs forward only if the graph is `directed`, and else both ways at the one cost.
    `table` is a heuristic by node. `points` are for a straight-line one: see `StraightLineHeuristic`.
    """

    integer_keys: NDArray[np.bool_] | None = None  # The nodes whose ids are text only because they were JSON's keys.
    large_integers = False  # Weights were sent as integers that may add up to more than a double holds exactly.
    warnings: Sequence[str] = ()

    def __init__(
        self,
        names: NodeNames,
        sources: NDArray[np.int32],
        targets: NDArray[np.int32],
        forward: NDArray[np.float64],
        backward: NDArray[np.float64] | None,
        directed: bool,
        table: NDArray[np.float64] | None = None,
        points: NDArray[np.float64] | None = None,
    ) -> None:
        self.has_edge = np.zeros(len(names), bool)
        self.has_edge[sources] = self.has_edge[targets] = True
        weights = forward
        if backward is not None:
            ends, weights = np.column_stack([sources, targets]), np.column_stack([forward, backward]).ravel()
            sources, targets, directed = ends.ravel(), ends[:, ::-1].ravel(), True
        if not (is_open := weights < np.inf).all():
            sources, targets, weights = sources[is_open], targets[is_open], weights[is_open]

        self.names, self.directed, self.table, self.points = names, directed, table, points
        self.arcs = Arcs(len(names), sources, targets, weights, not directed)
        self.uniform = bool((weights == weights[:1]).all())
        self.long_integers = bool(weights.sum() >= LONG and (weights == weights.round()).all())
        self.tolerance = 1 if self.long_integers else 1 + ROUNDING
        self.landmarks: Any = None  # Built by the first search that wants them.
        self.consistent_table = False
        if table is not None:
            self.consistent_table = all(
                (table[tails] <= (table[heads] + weights) * self.tolerance).all()
                for tails, heads in [(sources, targets), (targets, sources)][: 1 if directed else 2]
            )

    @cached_property
    def reversed_arcs(self) -> Arcs:
        return self.arcs.reverse() if self.directed else self.arcs

    @cached_property
    def scale(self) -> float:
        assert self.points is not None
        largest = StraightLineHeuristic(self.points, np.empty(0, np.int32), 1.0).largest_scale(self.arcs)
        return largest * (1 - ROUNDING) if self.long_integers else largest

    @property
    def nbytes(self) -> int:
        turned = self.arcs if self.directed else None  # As large as the reversed arcs will be.
        parts: list[Any] = [self.names, self.has_edge, self.arcs, turned, self.table, self.points, self.landmarks]
        return sum(part.nbytes for part in parts if part is not None)


class GraphProblem(PathProblem):
    kind = "graph"

    def __init__(self, graph: Graph, start: int, goals: Sequence[int], names: NodeNames) -> None:
        """`names` are the graph's, as this query spells them."""
        self.graph, self.start, self.goals, self.names = graph, start, sorted(set(goals)), names
        self.integer_costs = graph.long_integers

    def check_searchable(self) -> None:
        if self.graph.large_integers:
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
        table = self.graph.table
        return table is not None and self.graph.consistent_table and not table[self.goals].any()

    def _table_is_admissible(self, table: NDArray[np.float64]) -> bool:
        """Compare the table with the true costs, as far from the goals as its largest entry."""
        costs = distances(GraphSpace(self.graph, self.goals, [], backwards=True), float(table.max()))
        too_high = np.flatnonzero(table > costs * self.graph.tolerance)
        if len(too_high):
            node = int(too_high[0])
            self.overestimate_warning = (
                f"The heuristic overestimates: it gives {table[node]:g} for {quote_id(self.names.name(node))}, "
                f"which is {costs[node]:g} from the goal. So the path is not proven to be the cheapest."
            )
        return not len(too_high)

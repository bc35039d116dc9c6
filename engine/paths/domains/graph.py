"""A graph that lasts from one query to the next, and one query on it."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.errors import quote
from engine.paths.algorithms.distances import distances
from engine.paths.domains.graph_space import Arcs, GraphSpace, StraightLine, Table
from engine.paths.domains.numbering import Numbering
from engine.paths.problem import PathProblem
from engine.paths.space import Space

NodeId = str | int

MOST_GOALS_AIMED_AT = 64  # Beyond this, measuring the way to each goal costs more than it saves.
FEWEST_NODES_FOR_LANDMARKS = 2_000
ROUNDING = 1 + 1e-13


class Names:
    """The caller's ids for the nodes 0, 1, …. Integers alone are kept as a sorted array, at a tenth of the memory."""

    def __init__(self, ids: NDArray[np.int64] | Numbering) -> None:
        self.numbers = ids if isinstance(ids, Numbering) else None
        self.ids: Any = ids.ids if isinstance(ids, Numbering) else ids
        self.nbytes = len(ids) * (110 if isinstance(ids, Numbering) else 8)

    def __len__(self) -> int:
        return len(self.ids)

    def find(self, name: NodeId) -> int | None:
        if self.numbers is not None:
            return self.numbers.get(name)
        if isinstance(name, str):
            return None
        node = int(self.ids.searchsorted(name))
        return node if node < len(self.ids) and self.ids[node] == name else None

    def name(self, node: int) -> NodeId:
        name = self.ids[node]
        return name if isinstance(name, str) else int(name)

    def all(self) -> Iterable[NodeId]:
        return map(self.name, range(len(self)))


class Graph:
    """`table` is a heuristic by node. `points` are for a straight-line one: see `StraightLine`."""

    def __init__(
        self,
        names: Names,
        sources: NDArray[np.int32],
        targets: NDArray[np.int32],
        weights: NDArray[np.float64],
        directed: bool,
        table: NDArray[np.float64] | None = None,
        points: NDArray[np.float64] | None = None,
    ) -> None:
        self.names, self.directed, self.table, self.points = names, directed, table, points
        self.arcs = Arcs(len(names), sources, targets, weights, not directed)
        self.uniform = bool((weights == weights[:1]).all())
        self.landmarks: Any = None  # Built by the first search that wants them.
        self.consistent_table = False
        if table is not None:
            self.consistent_table = all(
                (table[tails] <= (table[heads] + weights) * ROUNDING).all()
                for tails, heads in [(sources, targets), (targets, sources)][: 1 if directed else 2]
            )

    @cached_property
    def reversed_arcs(self) -> Arcs:
        return self.arcs.reverse() if self.directed else self.arcs

    @cached_property
    def scale(self) -> float:
        assert self.points is not None
        return StraightLine(self.points, np.empty(0, np.int32), 1.0).largest_scale(self.arcs)

    @property
    def nbytes(self) -> int:
        turned = self.arcs if self.directed else None  # As large as the reversed arcs will be.
        parts: list[Any] = [self.names, self.arcs, turned, self.table, self.points, self.landmarks]
        return sum(part.nbytes for part in parts if part is not None)


class GraphProblem(PathProblem):
    kind = "graph"

    def __init__(self, graph: Graph, start: int, goals: Sequence[int]) -> None:
        self.graph, self.start, self.goals = graph, start, sorted(set(goals))

    def best_algorithm(self) -> str:
        if self.stored and len(self.graph.names) >= FEWEST_NODES_FOR_LANDMARKS:
            return "landmarks"
        return "a_star" if self.graph.points is not None or self._table_is_consistent() else "uniform_cost"

    def open_space(self, informed: bool) -> Space:
        graph = self.graph
        if informed and graph.table is not None:
            space = GraphSpace(graph, [self.start], self.goals, Table(graph.table))
            space.consistent = self._table_is_consistent()
            space.admissible = space.consistent or self._table_is_admissible(graph.table)
            return space
        if informed and graph.points is not None and len(self.goals) <= MOST_GOALS_AIMED_AT:
            heuristic = StraightLine(graph.points, np.array(self.goals, np.int32), graph.scale)
            return GraphSpace(graph, [self.start], self.goals, heuristic)
        return GraphSpace(graph, [self.start], self.goals)

    def _table_is_consistent(self) -> bool:
        table = self.graph.table
        return table is not None and self.graph.consistent_table and not table[self.goals].any()

    def _table_is_admissible(self, table: NDArray[np.float64]) -> bool:
        """Compare the table with the true costs, as far from the goals as its largest entry."""
        costs = distances(GraphSpace(self.graph, self.goals, [], backwards=True), float(table.max()))
        too_high = np.flatnonzero(table > costs * ROUNDING)
        if len(too_high):
            node = int(too_high[0])
            self.overestimate_warning = (
                f"The heuristic overestimates: it gives {table[node]:g} for {quote(self.graph.names.name(node))}, "
                f"which is {costs[node]:g} from the goal. So the path is not proven to be the cheapest."
            )
        return not len(too_high)

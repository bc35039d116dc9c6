"""A graph that lasts from one query to the next."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from engine.paths.domains.graph.geometry import SpatialIndex, on_unit_sphere
from engine.paths.domains.graph.names import NodeNames
from engine.paths.domains.graph.space import Arcs, StraightLineHeuristic
from engine.paths.problem import LONG_COST
from engine.prepared import Parts

ROUNDING = 1e-13  # The share by which an estimate may seem too high only because costs were added in another order.
OTHER_PARTS = ("table", "straight_line", "coordinates", "edge_groups")  # Of a `Graph`, beside its index and edges.


@dataclass(frozen=True)
class EdgeTable:
    """The edges in the order sent. Each costs `forward` from its source to its target, and `backward` the other way.

    Infinity is closed. Without `backward`, an edge runs forward only if `directed`, and else both ways at the one cost.
    """

    sources: NDArray[np.int32]
    targets: NDArray[np.int32]
    forward: NDArray[np.float64]
    backward: NDArray[np.float64] | None
    directed: bool

    @property
    def symmetric(self) -> bool:
        return self.backward is None and not self.directed

    def arcs(self, size: int) -> Arcs:
        return Arcs(size, self.sources, self.targets, self.forward, self.forward if self.symmetric else self.backward)

    def open_weights(self) -> NDArray[np.float64]:
        weights = self.forward if self.backward is None else np.concatenate([self.forward, self.backward])
        return weights if weights.max(initial=0) < np.inf else weights[weights < np.inf]

    def has_long_integers(self) -> bool:
        weights = self.open_weights()
        return bool(weights.sum() >= LONG_COST and (weights == weights.round()).all())

    def is_consistent(self, table: NDArray[np.float64]) -> bool:
        """Say whether a heuristic never falls along an arc by more than the arc's weight."""
        tolerance = 1 if self.has_long_integers() else 1 + ROUNDING
        ways = [(self.sources, self.targets, self.forward)]
        if (backward := self.forward if self.symmetric else self.backward) is not None:
            ways.append((self.targets, self.sources, backward))
        return all((table[tails] <= (table[heads] + weights) * tolerance).all() for tails, heads, weights in ways)


@dataclass(frozen=True)
class EdgeChanges:
    """One query's weights for some edges, which are in order. Each holds for the directions that are open."""

    edges: NDArray[np.int32]
    weights: NDArray[np.float64]

    def applied_to(self, table: EdgeTable) -> EdgeTable:
        def changed(weights: NDArray[np.float64]) -> NDArray[np.float64]:
            weights = weights.copy()
            weights[self.edges] = np.where(weights[self.edges] < np.inf, self.weights, np.inf)
            return weights

        backward = None if table.backward is None else changed(table.backward)
        return replace(table, forward=changed(table.forward), backward=backward)

    def least_ratio(self, table: EdgeTable) -> float:
        """Return the lowest ratio of a new weight to its old one, or 1 if none is lower."""
        old = self._old_weights(table)
        fallen = (self.weights < old) & (old < np.inf)
        return float((np.broadcast_to(self.weights, old.shape)[fallen] / old[fallen] * (1 - ROUNDING)).min(initial=1))

    def reopened(self, table: EdgeTable) -> NDArray[np.int32]:
        """Return the edges that are given a weight though they are closed both ways."""
        reopened: NDArray[np.int32] = self.edges[(self.weights < np.inf) & (self._old_weights(table) == np.inf).all(0)]
        return reopened

    def _old_weights(self, table: EdgeTable) -> NDArray[np.float64]:
        return np.array([weights[self.edges] for weights in (table.forward, table.backward) if weights is not None])


@dataclass(frozen=True)
class GraphIndex:
    """What it takes to check a query and choose its algorithm. It is far smaller than the graph."""

    names: NodeNames
    integer_keys: NDArray[np.bool_] | None  # The nodes whose ids are text only because they were JSON's keys.
    consistent_goals: NDArray[np.bool_] | None  # The nodes for which the table of estimates is a consistent heuristic.
    has_straight_line: bool
    long_integers: bool  # All weights are integers, and a path may be long enough for tolerances to reach 1.
    large_integers: bool  # Weights were sent as integers that may add up to more than a double holds exactly.
    warnings: list[str]
    in_degrees: bool  # Coordinates are longitudes and latitudes.
    why_no_places: str | None  # Why the nodes have no coordinates to find a place by.
    edge_count: int
    edge_ids: NodeNames | None  # Without them, an edge is named by its place in the order sent.
    why_no_edge_names: str | None

    @cached_property
    def nbytes(self) -> int:
        return sum(getattr(part, "nbytes", 0) for part in vars(self).values())

    def parts(self) -> Parts:
        parts = {field.name: getattr(self, field.name) for field in fields(self)}
        return parts | {"names": self.names.ids, "edge_ids": None if self.edge_ids is None else self.edge_ids.ids}

    @classmethod
    def from_parts(cls, parts: Parts) -> Self:
        edge_ids = None if (ids := parts.pop("edge_ids")) is None else NodeNames.of(ids)
        return cls(NodeNames.of(parts.pop("names")), edge_ids=edge_ids, **parts)


class Graph:
    """`table` is a heuristic by node, and `straight_line` names one by `coordinates`.

    Edges in one of the `edge_groups` change together: those with one id, whose number that is, or the two listings of
    an edge in an undirected adjacency.
    """

    def __init__(
        self,
        index: GraphIndex,
        edges: EdgeTable,
        table: NDArray[np.float64] | None,
        straight_line: str | None,
        coordinates: NDArray[np.float64] | None,
        edge_groups: NDArray[np.int32] | None,
    ) -> None:
        self.index, self.names, self.edges, self.edge_groups = index, index.names, edges, edge_groups
        self.table, self.straight_line, self.coordinates = table, straight_line, coordinates
        self.directed = not edges.symmetric
        self._nbytes = self._measured = 0

    @cached_property
    def arcs(self) -> Arcs:
        return self.edges.arcs(len(self.names))

    @cached_property
    def reversed_arcs(self) -> Arcs:
        return self.arcs.reverse() if self.directed else self.arcs

    @cached_property
    def uniform(self) -> bool:
        weights = self.edges.open_weights()
        return bool((weights == weights[:1]).all())

    @cached_property
    def has_edge(self) -> NDArray[np.bool_]:
        has_edge = np.zeros(len(self.names), bool)
        has_edge[self.edges.sources] = has_edge[self.edges.targets] = True
        return has_edge

    @cached_property
    def points(self) -> NDArray[np.float64]:
        """The coordinates as `StraightLineHeuristic` takes them."""
        assert self.coordinates is not None
        return on_unit_sphere(self.coordinates) if self.straight_line == "haversine" else self.coordinates

    @cached_property
    def spatial_index(self) -> SpatialIndex:
        assert self.coordinates is not None
        return SpatialIndex(self.coordinates, np.flatnonzero(self.has_edge), self.index.in_degrees)

    @cached_property
    def scale(self) -> float:
        largest = StraightLineHeuristic(self.points, np.empty(0, np.int32), 1.0).largest_scale(self.arcs)
        return largest * (1 - ROUNDING) if self.index.long_integers else largest

    # Edges by name

    @cached_property
    def arc_edges(self) -> NDArray[np.int32]:
        """The edge that each of the `arcs` comes from."""
        every = np.arange(len(self.edges.sources), dtype=np.int32)
        numbered = EdgeChanges(every, every.astype(np.float64)).applied_to(self.edges)
        return np.asarray(numbered.arcs(len(self.names)).weight).astype(np.int32)

    def edge_names(self, edges: NDArray[np.int32]) -> list[Any]:
        if self.index.edge_ids is None or self.edge_groups is None:
            return list(edges.tolist())
        return self.index.edge_ids.names(self.edge_groups[edges])

    def changes(self, by_name: Mapping[int, float]) -> EdgeChanges:
        """`by_name` is a query's `changes`."""
        numbers, weights = np.array(list(by_name), np.int32), np.array(list(by_name.values()), np.float64)
        if self.edge_groups is not None and by_name:
            groups = self.edge_groups[numbers] if self.index.edge_ids is None else numbers
            by_group = np.full(len(self.edge_groups), -1.0)
            np.maximum.at(by_group, groups, weights)
            numbers = np.flatnonzero((by_group >= 0)[self.edge_groups]).astype(np.int32)
            weights = by_group[self.edge_groups[numbers]]
        order = numbers.argsort()
        return EdgeChanges(numbers[order], weights[order])

    def changed(self, changes: EdgeChanges) -> "Graph":
        edges = changes.applied_to(self.edges)
        return Graph(self.index, edges, self.table, self.straight_line, self.coordinates, self.edge_groups)

    # As a prepared thing

    @property
    def nbytes(self) -> int:
        if self._measured != len(vars(self)):  # A cached property has been filled since.
            parts = {id(part): part for part in [*vars(self).values(), *vars(self.edges).values()]}
            self._nbytes = sum(getattr(part, "nbytes", 0) for part in parts.values() if part is not self.names)
            self._measured = len(vars(self))
        return self._nbytes

    def parts(self) -> Parts:
        return vars(self.edges) | {name: getattr(self, name) for name in OTHER_PARTS}

    @classmethod
    def from_parts(cls, index: GraphIndex, parts: Parts) -> Self:
        edges = EdgeTable(*(parts[field.name] for field in fields(EdgeTable)))
        return cls(index, edges, *(parts[name] for name in OTHER_PARTS))

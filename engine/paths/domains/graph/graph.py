"""A graph that lasts from one query to the next."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from engine.paths.domains.graph.names import NodeNames
from engine.paths.domains.graph.space import Arcs, StraightLineHeuristic
from engine.paths.problem import LONG_COST
from engine.prepared import Parts

ROUNDING = 1e-13  # The share by which an estimate may seem too high only because costs were added in another order.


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
class GraphIndex:
    """What it takes to check a query and choose its algorithm. It is far smaller than the graph."""

    names: NodeNames
    integer_keys: NDArray[np.bool_] | None  # The nodes whose ids are text only because they were JSON's keys.
    consistent_goals: NDArray[np.bool_] | None  # The nodes for which the table of estimates is a consistent heuristic.
    has_straight_line: bool
    long_integers: bool  # All weights are integers, and a path may be long enough for tolerances to reach 1.
    large_integers: bool  # Weights were sent as integers that may add up to more than a double holds exactly.
    warnings: list[str]

    @cached_property
    def nbytes(self) -> int:
        return sum(getattr(part, "nbytes", 0) for part in vars(self).values())

    def parts(self) -> Parts:
        return {field.name: getattr(self, field.name) for field in fields(self)} | {"names": self.names.ids}

    @classmethod
    def from_parts(cls, parts: Parts) -> Self:
        return cls(NodeNames.of(parts.pop("names")), **parts)


class Graph:
    """`table` is a heuristic by node. `points` are for a straight-line one: see `StraightLineHeuristic`."""

    def __init__(
        self,
        index: GraphIndex,
        edges: EdgeTable,
        table: NDArray[np.float64] | None = None,
        points: NDArray[np.float64] | None = None,
    ) -> None:
        self.index, self.names, self.edges, self.table, self.points = index, index.names, edges, table, points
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
    def scale(self) -> float:
        assert self.points is not None
        largest = StraightLineHeuristic(self.points, np.empty(0, np.int32), 1.0).largest_scale(self.arcs)
        return largest * (1 - ROUNDING) if self.index.long_integers else largest

    @property
    def nbytes(self) -> int:
        if self._measured != len(vars(self)):  # A cached property has been filled since.
            parts = {id(part): part for part in [*vars(self).values(), *vars(self.edges).values()]}
            self._nbytes = sum(getattr(part, "nbytes", 0) for part in parts.values() if part is not self.names)
            self._measured = len(vars(self))
        return self._nbytes

    def parts(self) -> Parts:
        return vars(self.edges) | {"table": self.table, "points": self.points}

    @classmethod
    def from_parts(cls, index: GraphIndex, parts: Parts) -> Self:
        edges = EdgeTable(*(parts[field.name] for field in fields(EdgeTable)))
        return cls(index, edges, parts["table"], parts["points"])

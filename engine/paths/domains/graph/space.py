"""A graph as a Space: its arcs, and the estimates that callers can ask for."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import cython
import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from math import asin

    from engine.native import INFINITY, prefetch, sqrt
    from engine.paths.space import Space, Step
else:
    from cython.cimports.engine.native import INFINITY, prefetch, sqrt
    from cython.cimports.engine.paths.space import Space, Step
    from cython.cimports.libc.math import asin


@cython.final
@cython.cclass
class Arcs:
    """The arcs out of node `n`, in the order of their edges, are those from `first[n]` up to `first[n + 1]`."""

    def __init__(
        self,
        size: int,
        sources: cython.int[::1],
        targets: cython.int[::1],
        forward: cython.double[::1],
        backward: NDArray[np.float64] | None,
    ) -> None:
        """Each edge makes an arc in each direction in which it has a finite weight."""
        two_way: cython.bint = backward is not None
        back: cython.double[::1] = forward
        if two_way:
            back = backward
        degrees = np.zeros(size + 1, np.int32)
        free: cython.int[::1] = degrees
        edge: cython.Py_ssize_t
        for edge in range(len(sources)):
            free[sources[edge] + 1] += forward[edge] < INFINITY
            free[targets[edge] + 1] += two_way and back[edge] < INFINITY
        first = degrees.cumsum(dtype=np.int32)
        self.first, free = first, first.copy()
        self.target = np.empty(first[size], np.int32)
        self.weight = np.empty(first[size])
        for edge in range(len(sources)):
            tail, head = sources[edge], targets[edge]
            if forward[edge] < INFINITY:
                self.target[free[tail]], self.weight[free[tail]] = head, forward[edge]
                free[tail] += 1
            if two_way and back[edge] < INFINITY:
                self.target[free[head]], self.weight[free[head]] = tail, back[edge]
                free[head] += 1

    @property
    def nbytes(self) -> int:
        return int(4 * len(self.first) + 12 * len(self.target))

    def tails(self) -> NDArray[np.int32]:
        return np.repeat(np.arange(len(self.first) - 1, dtype=np.int32), np.diff(self.first))

    def reverse(self) -> Arcs:
        return Arcs(len(self.first) - 1, self.target, self.tails(), self.weight, None)


@cython.cclass
class Heuristic:
    """Estimates the cost from a node to one query's goals. This one always says 0.

    One that reads `row_bytes` for each node from `row_data` sets those fields, and has them prefetched.
    """

    if TYPE_CHECKING:
        row_data: Any
        row_bytes: int

    def estimate(self, node: cython.int) -> cython.double:
        return 0


@cython.final
@cython.cclass
class TableHeuristic(Heuristic):
    values: cython.double[::1]

    def __init__(self, values: NDArray[np.float64]) -> None:
        self.values = values

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def estimate(self, node: cython.int) -> cython.double:
        return self.values[node]


@cython.final
@cython.cclass
class StraightLineHeuristic(Heuristic):
    """`scale` times the distance to the nearest goal. Points have two coordinates, or three on the unit sphere."""

    points: cython.double[:, ::1]
    goals: cython.int[::1]
    scale: cython.double

    def __init__(self, points: NDArray[np.float64], goals: NDArray[np.int32], scale: float) -> None:
        self.points, self.goals, self.scale = points, goals, scale
        self.row_data, self.row_bytes = cython.cast(cython.p_char, cython.address(self.points[0, 0])), points.strides[0]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def estimate(self, node: cython.int) -> cython.double:
        nearest: cython.double = INFINITY
        i: cython.Py_ssize_t
        for i in range(self.goals.shape[0]):
            nearest = min(nearest, self.distance(node, self.goals[i]))
        return self.scale * nearest

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def distance(self, a: cython.int, b: cython.int) -> cython.double:
        dx, dy = self.points[a, 0] - self.points[b, 0], self.points[a, 1] - self.points[b, 1]
        if self.points.shape[1] == 2:
            return sqrt(dx * dx + dy * dy)
        dz = self.points[a, 2] - self.points[b, 2]
        return 2 * asin(min(1.0, sqrt(dx * dx + dy * dy + dz * dz) / 2))

    def largest_scale(self, arcs: Arcs) -> float:
        """Return the largest scale at which no arc is cheaper than the distance that it covers."""
        scale: cython.double = INFINITY
        node: cython.int
        arc: cython.int
        for node in range(len(arcs.first) - 1):
            for arc in range(arcs.first[node], arcs.first[node + 1]):
                distance = self.distance(node, arcs.target[arc])
                if distance > 0:
                    scale = min(scale, arcs.weight[arc] / distance)
        return float(min(scale, 1e150) if scale < INFINITY else 0)


@cython.final
@cython.cclass
class GraphSpace(Space):
    """A state is a node's number, and a move is an arc's. `starts` and `goals` are sorted, without repeats."""

    graph: Any
    names: Any
    arcs: Arcs
    heuristic: Heuristic
    goals: cython.int[::1]
    number_ids: cython.longlong[::1]
    ids_are_consecutive: cython.bint  # Then a label needs no look-up, which would miss the cache.
    other_ids: list[Any] | None

    def __init__(
        self,
        graph: Any,
        starts: Sequence[int],
        goals: Sequence[int],
        heuristic: Heuristic | None = None,
        backwards: bool = False,
        names: Any = None,
    ) -> None:
        super().__init__(size=len(graph.names), start_count=len(starts), uniform=graph.uniform, consistent=True)
        self.graph, self.names = graph, graph.names if names is None else names
        self.arcs = graph.reversed_arcs if backwards else graph.arcs
        self.heuristic = heuristic or Heuristic()
        self.goals = np.array(goals, np.int32)
        if isinstance(graph.names.ids, list):
            self.other_ids = graph.names.ids
        else:
            self.number_ids = graph.names.ids
            self.ids_are_consecutive = self.number_ids[self.size - 1] == self.number_ids[0] + self.size - 1
        for i, start in enumerate(starts):
            self.start[i] = start

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def advance(self, state: cython.p_ulonglong, step: cython.pointer[Step]) -> cython.bint:
        arc: cython.int = step.move + 1
        end: cython.int = self.arcs.first[state[0] + 1]
        if arc <= self.arcs.first[state[0]]:
            # On a large graph the time goes in waiting for memory, so ask for all the neighbours at once.
            for arc in range(self.arcs.first[state[0]], end):
                prefetch(cython.address(self.arcs.first[self.arcs.target[arc]]))
                prefetch(self.heuristic.row_data + self.heuristic.row_bytes * self.arcs.target[arc])
            arc = self.arcs.first[state[0]]
        if arc >= end:
            return False
        step.move = arc
        step.cost = self.arcs.weight[arc]
        step.state[0] = self.arcs.target[arc]
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def is_goal(self, state: cython.p_ulonglong) -> cython.bint:
        node: cython.int = state[0]
        low: cython.Py_ssize_t = 0
        high: cython.Py_ssize_t = self.goals.shape[0]
        while low < high:
            middle = (low + high) // 2
            if self.goals[middle] == node:
                return True
            if self.goals[middle] < node:
                low = middle + 1
            else:
                high = middle
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def estimate(self, state: cython.p_ulonglong) -> cython.double:
        arc = self.arcs.first[state[0]]  # A node that is estimated is likely to be expanded soon.
        prefetch(cython.address(self.arcs.target[arc]))
        prefetch(cython.address(self.arcs.weight[arc]))
        return self.heuristic.estimate(state[0])

    @cython.cfunc
    def label(self, state: cython.p_ulonglong) -> Any:
        if self.other_ids is None:
            node: cython.int = state[0]
            return self.number_ids[0] + node if self.ids_are_consecutive else self.number_ids[node]
        return self.other_ids[state[0]] if self.names.verbatim else self.names.name(state[0])

    def reverse(self) -> Space:
        return GraphSpace(self.graph, list(self.goals), [self.start[0]], backwards=True, names=self.names)

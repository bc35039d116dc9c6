"""Estimates from the triangle inequality. Goldberg and Harrelson (2005), "A* Search Meets Graph Theory"."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import cython
import numpy as np
from numpy.typing import NDArray

from engine.paths.algorithms.distances import distances
from engine.paths.domains.graph import Graph, GraphProblem
from engine.paths.domains.graph_space import GraphSpace

if TYPE_CHECKING:
    from engine.native import INFINITY
    from engine.paths.domains.graph_space import Heuristic
else:
    from cython.cimports.engine.native import INFINITY
    from cython.cimports.engine.paths.domains.graph_space import Heuristic

COLUMNS = cython.declare(cython.const[cython.int], 16)  # One node's row fills a cache line.
DISTANCE_BITS = 29
UNREACHABLE = cython.declare(cython.const[cython.int], 1 << 30)
SEEDS_TRIED = 8


class Landmarks:
    """Each node's distances to the landmarks and, in a directed graph, from them: whole numbers of `unit`."""

    def __init__(self, graph: Graph) -> None:
        size = len(graph.names)
        cells = np.zeros((size + 1) * COLUMNS, np.int32)
        skipped = -cells.ctypes.data % (4 * COLUMNS) // 4
        self.rows = cells[skipped : skipped + size * COLUMNS].reshape(size, COLUMNS)
        self.nbytes = cells.nbytes
        self.unit = 0.0
        self.exact = True

        # Each landmark is as far as can be from the earlier ones. The root spreads them round the rim, where they help.
        from_seed = _costs_from_a_well_connected_node(graph)
        remoteness = np.where(np.isfinite(from_seed), 0.0, -np.inf)
        landmark = int((remoteness + _finite(from_seed)).argmax())
        for column in range(0, COLUMNS, 2 if graph.directed else 1):
            if graph.directed:
                self._store(column, _costs(graph, landmark, backwards=True))
            outward = _costs(graph, landmark)
            self._store(column + graph.directed, outward)
            remoteness += np.sqrt(np.sqrt(_finite(outward)))
            remoteness[landmark] = -np.inf
            landmark = int(remoteness.argmax())

    def _store(self, column: int, costs: NDArray[np.float64]) -> None:
        """Round costs down to the unit. That is a power of two, which grows when a column needs it to."""
        finite = _finite(costs)
        unit = math.ldexp(1, max(math.frexp(finite.max() or 1e-300)[1] - DISTANCE_BITS, -1000))
        if unit > self.unit:
            shift = min(31, math.frexp(unit)[1] - math.frexp(self.unit)[1]) if column else 0
            for earlier in self.rows.T[:column]:
                reached = earlier != UNREACHABLE
                self.exact &= not (earlier[reached] & (2**shift - 1)).any()
                earlier[reached] >>= shift
            self.unit = unit
        units = np.floor(finite / self.unit)
        self.exact &= bool((units * self.unit == finite).all())
        self.rows[:, column] = np.where(np.isfinite(costs), units, UNREACHABLE)


def _finite(costs: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.where(np.isfinite(costs), costs, 0.0)


def _costs(graph: Graph, node: int, backwards: bool = False) -> NDArray[np.float64]:
    return distances(GraphSpace(graph, [node], [], backwards=backwards))


def _costs_from_a_well_connected_node(graph: Graph) -> NDArray[np.float64]:
    """Landmarks on a small island would tell nothing about the mainland."""
    size = len(graph.names)
    best, most = np.empty(0), 0
    for attempt in range(SEEDS_TRIED):
        costs = _costs(graph, size * attempt // SEEDS_TRIED)
        reached = int(np.isfinite(costs).sum())
        if reached > most:
            best, most = costs, reached
        if 2 * most > size:
            break
    return best


@cython.final
@cython.cclass
class Triangles(Heuristic):
    """The way to a landmark is no longer than the way to the goal and on from there; and likewise from a landmark.

    So the cost left is at least a node's entry less the goal's in a column of distances to a landmark, and the goal's
    less the node's in a column of distances from one. With several goals, each column uses the one that proves least.
    """

    rows: cython.int[:, ::1]
    above: cython.int[16]
    below: cython.int[16]
    unit: cython.double
    slack: cython.int

    def __init__(self, landmarks: Landmarks, goals: list[int], directed: bool) -> None:
        self.rows, self.unit = landmarks.rows, landmarks.unit
        self.row_data, self.row_bytes = cython.cast(cython.p_char, cython.address(self.rows[0, 0])), 4 * COLUMNS
        self.slack = 0 if landmarks.exact else 1  # For the rounding down.
        of_goals = landmarks.rows[goals]
        highest, lowest = of_goals.max(axis=0).tolist(), of_goals.min(axis=0).tolist()
        for column in range(COLUMNS):
            self.above[column] = UNREACHABLE if directed and column % 2 else highest[column]
            self.below[column] = 0 if directed and not column % 2 else lowest[column]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def estimate(self, node: cython.int) -> cython.double:
        row = cython.address(self.rows[node, 0])
        gap: cython.int = 0
        column: cython.int
        for column in range(COLUMNS):
            gap = max(gap, max(row[column] - self.above[column], self.below[column] - row[column]))
        if gap > UNREACHABLE // 2:
            return INFINITY
        return max(gap - self.slack, 0) * self.unit


def prepare(problem: GraphProblem, **_: Any) -> None:
    graph = problem.graph
    graph.landmarks = graph.landmarks or Landmarks(graph)
    heuristic = Triangles(graph.landmarks, problem.goals, graph.directed)
    problem.space = GraphSpace(graph, [problem.start], problem.goals, heuristic)

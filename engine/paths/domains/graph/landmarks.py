"""ALT: estimates from landmarks and the triangle inequality.

Goldberg and Harrelson (2005), "A* Search Meets Graph Theory".
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import cython
import numpy as np
from numpy.typing import NDArray

from engine.paths.algorithms.distances import distances
from engine.paths.domains.graph.problem import GraphProblem
from engine.paths.domains.graph.space import GraphSpace
from engine.paths.space import Space
from engine.prepared import Codec, Parts

if TYPE_CHECKING:
    from engine.native import INFINITY
    from engine.paths.domains.graph.space import Heuristic
else:
    from cython.cimports.engine.native import INFINITY
    from cython.cimports.engine.paths.domains.graph.space import Heuristic

COLUMNS = cython.declare(cython.const[cython.int], 16)  # One node's row fills a cache line.
DISTANCE_BITS = 29
UNREACHABLE = cython.declare(cython.const[cython.int], 1 << 30)
SEEDS_TRIED = 8

SpaceFrom = Callable[[int, bool], Space]  # Starts at a node, has no goal, and with true runs backwards.


class Landmarks:
    """Each node's distances to the landmarks and, in a directed graph, from them: whole numbers of `unit`.

    They are `exact` if none had to be rounded down.
    """

    def __init__(self, size: int, directed: bool, unit: float = 0, exact: bool = True) -> None:
        cells = np.zeros((size + 1) * COLUMNS, np.int32)
        skipped = -cells.ctypes.data % (4 * COLUMNS) // 4  # Each row is one cache line.
        self.rows = cells[skipped : skipped + size * COLUMNS].reshape(size, COLUMNS)
        self.nbytes = cells.nbytes
        self.directed, self.unit, self.exact = directed, unit, exact

    def parts(self) -> Parts:
        return {"rows": self.rows, "directed": self.directed, "unit": self.unit, "exact": self.exact}

    @classmethod
    def from_parts(cls, parts: Parts) -> Landmarks:
        landmarks = cls(len(parts["rows"]), parts["directed"], parts["unit"], parts["exact"])
        landmarks.rows[:] = parts["rows"]
        return landmarks

    @classmethod
    def select(cls, space_from: SpaceFrom, seeds: Sequence[int], directed: bool) -> Landmarks:
        """Place landmarks among the nodes that one of the `seeds` can reach."""
        from_seed = _costs_from_a_well_connected_seed(space_from, seeds)
        landmarks = cls(len(from_seed), directed)
        # Farthest-first selection. Summing fourth roots of the distances spreads the landmarks round the periphery.
        distance_score = np.where(np.isfinite(from_seed), 0.0, -np.inf)
        landmark = int((distance_score + _finite(from_seed)).argmax())
        for column in range(0, COLUMNS, 2 if directed else 1):
            if directed:
                landmarks._store(column, distances(space_from(landmark, True)))
            outward = distances(space_from(landmark, False))
            landmarks._store(column + directed, outward)
            distance_score += np.sqrt(np.sqrt(_finite(outward)))
            distance_score[landmark] = -np.inf
            landmark = int(distance_score.argmax())
        return landmarks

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


CODEC = Codec(Landmarks.parts, Landmarks.from_parts)


def _finite(costs: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.where(np.isfinite(costs), costs, 0.0)


def _costs_from_a_well_connected_seed(space_from: SpaceFrom, seeds: Sequence[int]) -> NDArray[np.float64]:
    """Landmarks in a small component would tell nothing about the largest."""
    best, most = np.empty(0), 0
    for seed in seeds:
        costs = distances(space_from(seed, False))
        reached = int(np.isfinite(costs).sum())
        if reached > most:
            best, most = costs, reached
        if 2 * most > len(costs):
            break
    return best


@cython.final
@cython.cclass
class LandmarkHeuristic(Heuristic):
    """The way to a landmark is no longer than the way to the goal and on from there; and likewise from a landmark.

    So the cost left is at least a node's entry less the goal's in a column of distances to a landmark, and the goal's
    less the node's in a column of distances from one. With several goals, each column uses the one that proves least.
    """

    rows: cython.int[:, ::1]
    above: cython.int[16]
    below: cython.int[16]
    unit: cython.double
    slack: cython.int

    def __init__(self, landmarks: Landmarks, goals: list[int], scale: float = 1) -> None:
        directed = landmarks.directed
        self.rows, self.unit = landmarks.rows, landmarks.unit * scale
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


def prepare(problem: GraphProblem) -> None:
    """The whole graph's landmarks hold under a query's changes, once scaled by the most that any weight has fallen."""
    graph = problem.whole

    def select() -> Landmarks:
        seeds = [len(graph.names) * attempt // SEEDS_TRIED for attempt in range(SEEDS_TRIED)]
        return Landmarks.select(lambda node, back: GraphSpace(graph, [node], [], backwards=back), seeds, graph.directed)

    landmarks = problem.prepared("landmarks", select, CODEC)
    scale = problem.changes.least_ratio(graph.edges) if problem.query.changes else 1
    problem.landmark_heuristic = lambda goals: LandmarkHeuristic(landmarks, goals, scale)
    problem.space = problem.open_space(informed=True)

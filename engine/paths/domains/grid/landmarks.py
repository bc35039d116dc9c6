"""Landmarks on a grid without costs.

A grid has a great many equal paths, and a search explores them all unless its estimates break the ties the same way
everywhere. Rounded distances would not. So the landmarks measure in whole numbers, which they keep exactly.
"""

import numpy as np

from engine.paths.domains.graph.landmarks import CODEC, LandmarkHeuristic, Landmarks
from engine.paths.domains.grid.grid import Cell
from engine.paths.domains.grid.problem import GridProblem
from engine.paths.domains.grid.space import GridSpace

MOST_CELLS_WITH_LANDMARKS = 1 << 20  # They take 64 bytes a cell.
STRAIGHT, DIAGONAL = 33_461, 47_321  # Their ratio falls short of the root of 2 by a share of 2.3e-10.
# Breaks ties towards the goal. Exact landmarks mean that no cheapest path is longer than 32,100, and two paths of such
# lengths that differ at all differ by more than this share.
TIE_BREAK = 1 + 4e-10


def landmark_heuristic(problem: GridProblem, goals: list[Cell]) -> LandmarkHeuristic:
    """Blocked cells only lengthen paths, so the whole grid's landmarks still hold. But a detour may be very long."""
    grid = problem.whole

    def select() -> Landmarks:
        seed = int(np.bincount(grid.regions[grid.is_open]).argmax())  # A region has the number of its first cell.
        return Landmarks.select(
            lambda cell, _: GridSpace(grid, divmod(cell, grid.width)[::-1], [], STRAIGHT, DIAGONAL), [seed], False
        )

    landmarks = problem.prepared("landmarks", select, CODEC)
    tie_break = TIE_BREAK if landmarks.unit <= 1 and not problem.blocked else 1
    return LandmarkHeuristic(landmarks, [y * grid.width + x for x, y in goals], tie_break / STRAIGHT)

"""Drives a landscape and its operators from Python, one step at a time. The conformance suite uses it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython
import numpy as np

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.native import INFINITY
    from engine.optimisation.landscape import Landscape, Move
    from engine.optimisation.operators import Attributes, Crossover, Descent, Gradient, Perturbation, TabuAttributes
    from engine.rng import Random
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.native import INFINITY
    from cython.cimports.engine.optimisation.landscape import Landscape, Move
    from cython.cimports.engine.optimisation.operators import (
        Attributes,
        Crossover,
        Descent,
        Gradient,
        Perturbation,
        TabuAttributes,
    )
    from cython.cimports.engine.rng import Random


@cython.final
@cython.cclass
class LandscapeProbe:
    landscape = cython.declare(Landscape, visibility="readonly")
    move: Move

    def __init__(self, problem: Any, budget: Budget, rng: Random) -> None:
        self.landscape = problem.landscape(budget, rng)

    def save(self) -> bytes:
        saved = bytearray(self.landscape.solution_bytes)
        self.landscape.save(cython.cast(cython.p_char, saved))
        return bytes(saved)

    def load(self, saved: bytes) -> None:
        self.landscape.load(cython.cast(cython.p_char, saved))

    def start(self, *, at_random: bool) -> None:
        if at_random:
            self.landscape.randomise()
        else:
            self.landscape.construct()

    def neighbour(self, index: int) -> float | None:
        """Return the delta of a move that applies, and hold the move for `apply` and `attributes`."""
        return float(self.move.delta) if self.landscape.neighbour(index, cython.address(self.move)) else None

    def apply(self) -> None:
        self.landscape.apply(cython.address(self.move))

    def attributes(self, operator: TabuAttributes) -> tuple[set[int], set[int]]:
        changes = cython.declare(Attributes)
        operator.describe(cython.address(self.move), cython.address(changes))
        return set(changes.added), set(changes.dropped)

    def cross(self, operator: Crossover, other: bytes) -> None:
        operator.cross(cython.cast(cython.p_char, other))

    def descend(self, operator: Descent) -> None:
        operator.descend(True, INFINITY)

    def kick(self, operator: Perturbation) -> None:
        operator.checkpoint()
        operator.kick()

    def rollback(self, operator: Perturbation) -> None:
        operator.rollback()

    def gradient(self, operator: Gradient) -> list[float]:
        slopes = np.empty(self.landscape.size)
        cells: cython.double[::1] = slopes
        operator.compute(cython.address(cells[0]))
        return list(slopes)

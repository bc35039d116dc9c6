"""Variable ordering for backtracking: as given, smallest domain first, or dom/wdeg."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.constraints.propagation.propagator import Propagator
    from engine.constraints.propagation.store import dequeue
    from engine.native import INFINITY
    from engine.rng import Random

    Scored: Any
else:
    from cython.cimports.engine.constraints.propagation.propagator import Propagator
    from cython.cimports.engine.constraints.propagation.store import dequeue
    from cython.cimports.engine.native import INFINITY
    from cython.cimports.engine.rng import Random

EFFORT_PER_BAND = cython.declare(cython.const[cython.int], 32)
NO_VARIABLE = cython.declare(cython.const[cython.int], -1)


@cython.final
@cython.cclass
class VariableOrder:
    """Finds the open variable with the lowest score, without looking at them all for each decision.

    Only the bands of variables that the store has marked `stale_bands` are read again. The best of each band enters a
    tournament tree at `tournament[bands + band]`, and node m is the better of 2m and 2m + 1.

    Ties go to the first variable, or once `randomised` to any. With `fixed_is_done`, a variable that has one value left
    needs no decision.
    """

    def __init__(
        self, propagator: Propagator, rng: Random, ordering: str, fixed_is_done: bool, randomised: bool
    ) -> None:
        self.propagator = propagator
        self.store = propagator.store
        self.rng = rng
        self.in_given_order = ordering == "given"
        self.weighted = ordering == "weighted"
        self.fixed_is_done = fixed_is_done
        self.randomised = randomised
        self.highest_used = -1  # The greatest value of any fixed variable. Backtracking restores it.
        self.bands = self.store.stale_bands.capacity
        size: cython.size_t = 2 * self.bands * cython.sizeof(Scored)
        self.tournament = cython.cast(cython.pointer[Scored], propagator.evaluator.allocate(size))

    def next_variable(self) -> cython.int:
        """Return -1 if every variable is done."""
        while self.store.stale_bands.count:
            band = dequeue(cython.address(self.store.stale_bands))
            place: cython.int = self.bands + band
            self.tournament[place] = self.best_in(band)
            while place > 1:
                place >>= 1
                self.tournament[place] = self.better(self.tournament[2 * place], self.tournament[2 * place + 1])
        return self.tournament[1].variable if self.bands else NO_VARIABLE

    def best_in(self, band: cython.int) -> Scored:
        best: Scored = Scored(score=INFINITY, variable=NO_VARIABLE)
        ties: cython.int = 0
        first: cython.int = band << self.store.band_shift
        stop: cython.int = min((band + 1) << self.store.band_shift, self.store.model.variable_count)
        self.store.effort += EFFORT_PER_BAND * (stop - first) >> self.store.band_shift
        variable: cython.int
        for variable in range(first, stop):
            domain = cython.address(self.store.domains[variable])
            if domain.size == 1:
                self.highest_used = max(self.highest_used, domain.low)
                if self.fixed_is_done or self.propagator.assigned[variable]:
                    continue
            score: cython.double = variable if self.in_given_order else domain.size
            if self.weighted:
                score /= self.propagator.weighted_degree[variable]
            if score < best.score:
                best.score, best.variable, ties = score, variable, 1
            elif score == best.score and self.randomised:
                ties += 1
                best.variable = variable if self.rng.below(ties) == 0 else best.variable
        return best

    def better(self, a: Scored, b: Scored) -> Scored:
        if a.score != b.score:
            return a if a.score < b.score else b
        if self.randomised:
            return a if self.rng.below(2) else b
        return a if a.variable < b.variable else b

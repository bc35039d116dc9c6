"""The order in which backtracking takes up the variables."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.constraints.propagator import Propagator
    from engine.constraints.store import BAND, dequeue
    from engine.native import INFINITY
    from engine.rng import Random

    Entrant: Any
else:
    from cython.cimports.engine.constraints.propagator import Propagator
    from cython.cimports.engine.constraints.store import BAND, dequeue
    from cython.cimports.engine.native import INFINITY
    from cython.cimports.engine.rng import Random

NOBODY = cython.declare(cython.const[cython.int], -1)


@cython.final
@cython.cclass
class Agenda:
    """Finds the open variable with the lowest score, without looking at them all for each decision.

    Only the bands of variables that the store has marked `unranked` are read again. The best of each band enters a
    knockout tournament at `entrants[bands + band]`, and entrant m is the better of 2m and 2m + 1.

    Ties go to the first variable, or once `varied` to any. With `fixed_is_done`, a variable that has one value left
    needs no decision.
    """

    def __init__(self, propagator: Propagator, rng: Random, ordering: str, fixed_is_done: bool, varied: bool) -> None:
        self.propagator = propagator
        self.store = propagator.store
        self.rng = rng
        self.in_given_order = ordering == "given"
        self.weighted = ordering == "weighted"
        self.fixed_is_done = fixed_is_done
        self.varied = varied
        self.highest_used = -1  # The greatest value of any fixed variable. Whoever backs up puts it back.
        self.bands = self.store.unranked.capacity
        size: cython.size_t = 2 * self.bands * cython.sizeof(Entrant)
        self.entrants = cython.cast(cython.pointer[Entrant], propagator.evaluator.allocate(size))

    def next_variable(self) -> cython.int:
        """Return -1 if every variable is done."""
        while self.store.unranked.count:
            band = dequeue(cython.address(self.store.unranked))
            place: cython.int = self.bands + band
            self.entrants[place] = self.best_in(band)
            while place > 1:
                place >>= 1
                self.entrants[place] = self.better(self.entrants[2 * place], self.entrants[2 * place + 1])
        return self.entrants[1].variable if self.bands else NOBODY

    def best_in(self, band: cython.int) -> Entrant:
        best: Entrant = Entrant(score=INFINITY, variable=NOBODY)
        ties: cython.int = 0
        first: cython.int = band * BAND
        stop: cython.int = min(first + BAND, self.store.model.variable_count)
        self.store.effort += (stop - first) // 2
        variable: cython.int
        for variable in range(first, stop):
            domain = cython.address(self.store.domains[variable])
            if domain.size == 1:
                self.highest_used = max(self.highest_used, domain.low)
                if self.fixed_is_done or self.propagator.assigned[variable]:
                    continue
            score: cython.double = variable if self.in_given_order else domain.size
            if self.weighted:
                score /= self.propagator.blame[variable]
            if score < best.score:
                best.score, best.variable, ties = score, variable, 1
            elif score == best.score and self.varied:
                ties += 1
                best.variable = variable if self.rng.below(ties) == 0 else best.variable
        return best

    def better(self, a: Entrant, b: Entrant) -> Entrant:
        if a.score != b.score:
            return a if a.score < b.score else b
        if self.varied:
            return a if self.rng.below(2) else b
        return a if a.variable < b.variable else b

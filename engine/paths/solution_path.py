"""A path, written out as a result shows it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.budget import OUT_OF_MEMORY, OUT_OF_TIME, Budget
    from engine.paths.space import NO_MOVE, Space
else:
    from cython.cimports.engine.budget import OUT_OF_MEMORY, OUT_OF_TIME, Budget
    from cython.cimports.engine.paths.space import NO_MOVE, Space

# A path that takes no more than this is always reported, even if the search has spent its budget on finding it.
FREE_BYTES = cython.declare(cython.const[cython.longlong], 1 << 20)
# Freeing Python objects takes up to this share of the time that it took to make them.
FREEING_SHARE = cython.declare(cython.const[cython.double], 0.2)


@cython.final
@cython.cclass
class SolutionPath:
    """Writing out millions of states takes time and memory too. A path that the budget cuts short is not `whole`."""

    def __init__(self, space: Space, budget: Budget) -> None:
        self.space = space
        self.budget = budget
        self.path: list[Any] = []
        self.moves: list[str] = []
        self.cost = 0.0
        self.whole = True
        self.began_ms = budget.elapsed_ms()

    def add(self, state: cython.p_ulonglong, move: cython.int, cost: cython.double) -> cython.int:
        """Go on to `state` by `move`, which is `NO_MOVE` for the start. Return whether the route is still whole."""
        size: cython.longlong = len(self.path) * self.space.label_bytes
        if size > FREE_BYTES and len(self.path) % 64 == 0:
            if size > self.budget.bytes_left():
                self.budget.end(OUT_OF_MEMORY)
            self.whole = has_time_to_free(self.budget, self.began_ms)
        if self.whole:
            self.path.append(self.space.label(state))
            self.cost += cost
            if self.space.names_moves and move != NO_MOVE:
                self.moves.append(self.space.move_name(move))
        return self.whole


def has_time_to_free(budget: Budget, began_ms: cython.double) -> cython.bint:
    """Like `budget.alive`, for work that has been making Python objects since `began_ms` and must free them in time."""
    now = budget.elapsed_ms()
    if now + FREEING_SHARE * (now - began_ms) >= budget.max_ms:
        budget.end(OUT_OF_TIME)
    return budget.alive()

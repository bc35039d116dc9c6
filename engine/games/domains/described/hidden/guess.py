"""Worlds from the rules' own `guess`, which needs no history."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython
import numpy as np
from numpy.typing import NDArray

from engine.errors import Fault
from engine.games.domains.described.hidden import observations, randomness

if TYPE_CHECKING:
    from engine.games.domains.described.game import GameFrame
    from engine.games.domains.described.hidden.observer import Observer
    from engine.games.domains.described.hidden.replay import Replay
    from engine.memory import Block
    from engine.native import memcpy
    from engine.rng import Random
    from engine.rules.machine import HALTED
else:
    from cython.cimports.engine.games.domains.described.game import GameFrame
    from cython.cimports.engine.games.domains.described.hidden.observer import Observer
    from cython.cimports.engine.games.domains.described.hidden.replay import Replay
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import memcpy
    from cython.cimports.engine.rng import Random
    from cython.cimports.engine.rules.machine import HALTED

UNSEEN = cython.declare(cython.longlong, observations.UNSEEN)
SEED_LIMIT = cython.declare(cython.int, randomness.SEED_LIMIT)
MOST_ATTEMPTS = cython.declare(cython.const[cython.int], 10_000)


@cython.final
@cython.cclass
class Guesser:
    def __init__(self, observer: Observer, seed_offset: int) -> None:
        self.observer, self.entry, self.seed_offset = observer, observer.machine.entry("guess"), seed_offset
        self.frame = Block()
        self.frame.require(seed_offset + 8)

    def fill(self, view: cython.p_longlong, viewer: cython.int, rng: Random) -> cython.bint:
        """Set the game's cells to a view, with the rest guessed. Return false if the guess halted."""
        frame = cython.cast(cython.pointer[GameFrame], self.frame.data)
        frame[0] = self.observer.game.frame[0]
        frame.player = viewer
        cells = cython.cast(cython.p_int, frame + 1)
        cell: cython.int
        for cell in range(self.observer.cell_count):
            cells[cell] = 0 if view[cell] == UNSEEN else view[cell]
        seed = cython.cast(cython.p_int, cython.cast(cython.p_char, frame) + self.seed_offset)
        seed[0], seed[1] = 1 + rng.below(SEED_LIMIT), 1 + rng.below(SEED_LIMIT)
        if self.observer.run(self.entry, frame, cython.NULL, viewer) == HALTED:
            return False
        memcpy(self.observer.game.cells(), cells, 4 * self.observer.cell_count)
        return True

    def completed(self, view: NDArray[np.int64], viewer: int) -> bytes:
        """Return the cells of one guess at a view. The game is of no more use."""
        cells: cython.longlong[::1] = view
        self.fill(cython.address(cells[0]), viewer, Random(0))
        self.observer.game.raise_fault()
        guessed: bytes = self.observer.game.cells_and_player()[0]
        return guessed

    def enter(self, seen: Replay, rng: Random) -> cython.bint:
        """Put the game in a guessed world, or return false. One with other legal moves for the mover is drawn again."""
        view = seen.views + seen.length * self.observer.cell_count
        for _ in range(MOST_ATTEMPTS):
            if not self.fill(view, seen.viewer, rng):
                return False
            if not seen.same_view(seen.length):
                if not seen.budget.ended():
                    with cython.gil:
                        seen.game.report(_contradiction(seen))
                return False
            seen.game.rehash()
            seen.game.resolve_root()
            if seen.same_turn(seen.length):
                return True
            if not seen.budget.alive():
                return False
        with cython.gil:
            detail = f"In {MOST_ATTEMPTS:,} guesses, the mover never had the legal moves that they really have."
            seen.game.report(Fault(detail, "guess"))
        return False


def _contradiction(seen: Replay) -> Fault:
    real, guessed = seen.observations.present_view, seen.observer.view_of(seen.viewer)
    cell = int(np.flatnonzero(real != guessed)[0])

    def describe(value: Any) -> str:
        return "is unseen" if value == UNSEEN else f"is seen to be {value}"

    name = observations.cell_name(seen.game.rules.state, cell)
    return Fault(
        f"This contradicts what player {seen.viewer} sees: {name} {describe(real[cell])}, "
        f"and after the guess it {describe(guessed[cell])}.",
        "guess",
    )

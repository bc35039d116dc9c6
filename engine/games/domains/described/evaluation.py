"""A described game's own `evaluate`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.games.domains.described.game import DescribedGame
    from engine.games.evaluation import Evaluation
    from engine.games.game import MAX_PLAYERS
    from engine.native import memset

    Entry: Any
else:
    from cython.cimports.engine.games.domains.described.game import DescribedGame
    from cython.cimports.engine.games.evaluation import Evaluation
    from cython.cimports.engine.games.game import MAX_PLAYERS
    from cython.cimports.engine.native import memset
    from cython.cimports.engine.rules.machine import Entry


@cython.final
@cython.cclass
class DescribedEvaluation(Evaluation):
    described: DescribedGame
    entry: Entry
    scores: cython.double[MAX_PLAYERS]

    def __init__(self, game: DescribedGame) -> None:
        super().__init__(game)
        self.described, self.entry = game, game.machine.entry("evaluate")

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def evaluate(self) -> cython.double:
        self.expected_payoffs(self.scores)
        return (self.scores[0] - self.scores[1]) / 2 if self.described.zero_sum else self.scores[0]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def expected_payoffs(self, out: cython.p_double) -> cython.void:
        memset(out, 0, self.described.players * cython.sizeof(cython.double))
        self.described.run(self.entry, out, 0)

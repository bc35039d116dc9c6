"""Move ordering for a described game, from its `playout_weight` and from the moves that capture."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.games.domains.described.game import DescribedGame
    from engine.games.hints import FOR_QUIESCENCE, NOISY, SearchHints
    from engine.native import log

    Entry: Any
else:
    from cython.cimports.engine.games.domains.described.game import DescribedGame
    from cython.cimports.engine.games.hints import FOR_QUIESCENCE, NOISY, SearchHints
    from cython.cimports.engine.native import log
    from cython.cimports.engine.rules.machine import Entry

RANKS_PER_E_FOLD = cython.declare(cython.const[cython.double], 400)  # A search's own history shifts a rank by 1,000.
LIGHTEST = cython.declare(cython.const[cython.double], 1e-100)
RANKS_PER_PAYOFF = cython.declare(cython.const[cython.double], 100_000)


@cython.final
@cython.cclass
class DescribedHints(SearchHints):
    """A capture is a move that leaves fewer cells of the board occupied, and that `evaluate` says gains for the mover.

    Captures come first, the largest gain first, and they alone are searched in quiescence. As each empties a cell,
    that search is finite.
    """

    described: DescribedGame
    evaluate: Entry
    has_weights: cython.bint
    board_start: cython.int
    board_end: cython.int

    def __init__(self, game: DescribedGame) -> None:
        super().__init__(game)
        self.described, self.evaluate = game, game.machine.entry("evaluate")
        self.has_weights = game.rules.has_playout_weights
        self.board_start, self.board_end = game.rules.capture_cells

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def ranked_moves(self, purpose: cython.int, out: cython.p_int, ranks: cython.p_int) -> cython.int:
        finds_captures: cython.bint = self.board_end > 0
        if purpose == FOR_QUIESCENCE and not finds_captures:
            return 0
        count = self.described.moves(out)
        mover = self.described.frame.player
        before: cython.double = self.score(mover) if finds_captures else 0
        kept: cython.int = 0
        index: cython.int
        for index in range(count):
            move = out[index]
            gain: cython.double = self.gain(move, mover, before) if finds_captures else 0
            out[kept] = move
            if gain > 0:
                ranks[kept] = NOISY + cython.cast(cython.int, RANKS_PER_PAYOFF * gain / self.described.largest_payoff)
            else:
                ranks[kept] = self.rank_by_weight(move) if self.has_weights and purpose != FOR_QUIESCENCE else 0
            kept += gain > 0 or purpose != FOR_QUIESCENCE
        return kept

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def rank_by_weight(self, move: cython.int) -> cython.int:
        weight: cython.double = 1
        if move != self.described.pass_move:
            self.described.run(self.described.weigh, cython.address(weight), move)
        return cython.cast(cython.int, RANKS_PER_E_FOLD * log(max(weight, LIGHTEST)))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def gain(self, move: cython.int, mover: cython.int, before: cython.double) -> cython.double:
        """Return what a capture gains, or 0. The log of writes tells which moves are captures."""
        write = self.described.frame.log
        if not self.described.try_move(move):
            self.described.take_back()
            return 0
        cells = self.described.cells()
        emptied: cython.int = 0
        while write < self.described.frame.log:
            if self.board_start <= write.cell < self.board_end:
                emptied += (cells[write.cell] == 0) - (write.old == 0)
            write += 1
        gain: cython.double = self.score(mover) - before if emptied > 0 and not self.described.has_ended() else 0
        self.described.take_back()
        return gain

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def score(self, player: cython.int) -> cython.double:
        scores = cython.declare(cython.double[8])
        scores[player] = 0
        self.described.run(self.evaluate, scores, 0)
        return scores[player]

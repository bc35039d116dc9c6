"""Playouts of chess."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.games.domains.chess.evaluation.evaluator import ChessEvaluation
from engine.games.domains.chess.hints import ChessHints

if TYPE_CHECKING:
    from engine.games.domains.chess.board import has_insufficient_material, make_move
    from engine.games.domains.chess.game import Chess
    from engine.games.domains.chess.moves import find_moves, nth_move
    from engine.games.evaluation import Evaluation
    from engine.games.game import OVER
    from engine.games.hints import FOR_QUIESCENCE, TO_SEARCH, SearchHints
    from engine.games.playout import Playout
    from engine.rng import Random

    Moves: Any
else:
    from cython.cimports.engine.games.domains.chess.board import has_insufficient_material, make_move
    from cython.cimports.engine.games.domains.chess.game import Chess
    from cython.cimports.engine.games.domains.chess.moves import Moves, find_moves, nth_move
    from cython.cimports.engine.games.evaluation import Evaluation
    from cython.cimports.engine.games.game import OVER
    from cython.cimports.engine.games.hints import FOR_QUIESCENCE, TO_SEARCH, SearchHints
    from cython.cimports.engine.games.playout import Playout
    from cython.cimports.engine.rng import Random

HEAVY_PLIES = cython.declare(cython.const[cython.int], 12)


@cython.final
@cython.cclass
class ChessPlayout(Playout):
    chess: Chess
    hints: SearchHints
    evaluation: Evaluation

    def __init__(self, game: Chess, heavy: bool) -> None:
        super().__init__(game, heavy)
        self.chess = game
        self.hints, self.evaluation = ChessHints(game), ChessEvaluation(game)

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def run(self, rng: Random) -> cython.void:
        self.payoffs[0] = self.heavy_playout(rng) if self.heavy else self.random_playout(rng)
        self.payoffs[1] = -self.payoffs[0]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def random_playout(self, rng: Random) -> cython.double:
        """Return White's payoff. It plays on one board, and keeps only the keys since the last irreversible move."""
        board = self.chess.now.board
        moves = cython.declare(Moves)
        keys = cython.declare(cython.ulonglong[154])
        known: cython.int = min(self.chess.now.reversible, self.chess.clock_limit)
        index: cython.int
        for index in range(known):
            keys[index] = self.chess.now[index - known].board.key
        while True:
            find_moves(cython.address(board), False, cython.address(moves))
            if not moves.count:
                return 2 * board.side - 1 if board.checkers else 0
            repeats: cython.int = 0
            for index in range(known - 4, -1, -2):
                repeats += keys[index] == board.key
            if (
                repeats >= self.chess.repeat_limit
                or board.clock >= self.chess.clock_limit
                or has_insufficient_material(cython.address(board))
            ):
                return 0
            keys[known] = board.key
            make_move(cython.address(board), nth_move(cython.address(moves), rng.below(moves.count)))
            known = known + 1 if board.clock else 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def heavy_playout(self, rng: Random) -> cython.double:
        """Return White's payoff. Random chess is nearly always drawn, so play only checks and captures, then guess."""
        moves = cython.declare(cython.int[416])
        ranks = cython.declare(cython.int[416])
        start = self.chess.now
        while self.game.player() != OVER and self.chess.now - start < HEAVY_PLIES:
            count = self.hints.ranked_moves(TO_SEARCH if self.hints.in_check() else FOR_QUIESCENCE, moves, ranks)
            if not count:
                break
            best = rng.below(count)
            index: cython.int
            for index in range(count):
                best = index if ranks[index] > ranks[best] else best
            self.game.play(moves[best])
        payoff = (
            self.game.payoff(0)
            if self.game.player() == OVER
            else self.evaluation.expected_payoff(self.evaluation.evaluate())
        )
        self.chess.now = start
        return payoff

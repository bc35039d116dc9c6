"""Alpha-beta through chance nodes, pruned by the limits of the payoffs: Star1 (Ballard, 1983).

Averages make sense only of payoffs, so those are its scores. A static score stays strictly inside the limits, and so
does any average of unequal scores; a score at a limit is therefore certain.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.games.state import GameState

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.games.alphabeta.move_picker import AS_GIVEN
    from engine.games.alphabeta.search_thread import SearchThread
    from engine.games.alphabeta.transpositions import EXACT, LOWER_BOUND, UPPER_BOUND, TranspositionTable
    from engine.games.game import CHANCE, OVER
    from engine.games.hints import TO_SEARCH
    from engine.native import INFINITY, nextafter

    Entry: Any
    Frame: Any
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.games.alphabeta.move_picker import AS_GIVEN, Frame
    from cython.cimports.engine.games.alphabeta.search_thread import SearchThread
    from cython.cimports.engine.games.alphabeta.transpositions import (
        EXACT,
        LOWER_BOUND,
        UPPER_BOUND,
        Entry,
        TranspositionTable,
    )
    from cython.cimports.engine.games.game import CHANCE, OVER
    from cython.cimports.engine.games.hints import TO_SEARCH
    from cython.cimports.engine.native import INFINITY, nextafter

ROUNDING = cython.declare(cython.const[cython.double], 1e-12)  # Of the payoffs' limit: more than a sum can be out by.
DEPTH_FOR_SHARING = cython.declare(cython.const[cython.int], 1)


@cython.final
@cython.cclass
class Star1Search(SearchThread):
    """`depth` counts the players' moves. Chance moves after the last of them too."""

    limit: cython.double
    max_static_score: cython.double

    def __init__(self, state: GameState, budget: Budget, table: TranspositionTable) -> None:
        super().__init__(state, budget, table, learns=True)
        self.limit = self.game.largest_payoff
        self.max_static_score = nextafter(self.limit, 0)

    def score_move(
        self, move: cython.int, depth: cython.int, alpha: cython.double, beta: cython.double
    ) -> float | None:
        """Return a root move's score, or a bound on it outside the window. Return None if halted."""
        with cython.nogil:
            score = self.after(move, self.game.player(), depth - 1, alpha, beta, 1)
        return None if self.halted or self.budget.ended() else score

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def after(
        self,
        move: cython.int,
        viewer: cython.int,
        depth: cython.int,
        alpha: cython.double,
        beta: cython.double,
        ply: cython.int,
    ) -> cython.double:
        """Score for `viewer` a move that leads to `ply`."""
        if not self.visit():
            return 0
        self.game.play(move)
        player = self.game.player()
        if player == OVER:
            score = self.game.payoff(viewer)
        elif ply >= self.deepest or (depth == 0 and player != CHANCE):
            self.static_evaluations += 1
            score = self.evaluation.expected_payoff(self.evaluation.evaluate())
            score = max(-self.max_static_score, min(score, self.max_static_score))
            score = -score if viewer else score
        elif player == CHANCE:
            score = self.chance_node(viewer, depth, alpha, beta, ply)
        elif player == viewer:
            score = self.decision_node(player, depth, alpha, beta, ply)
        else:
            score = -self.decision_node(player, depth, -beta, -alpha, ply)
        self.game.undo()
        return score

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def decision_node(
        self, mover: cython.int, depth: cython.int, alpha: cython.double, beta: cython.double, ply: cython.int
    ) -> cython.double:
        """Return the score of the mover's best move.

        The table keeps twice the depth, plus one if the score is exact and so holds at any greater depth too.
        """
        key = self.game.key()
        entry = cython.declare(Entry)
        self.table.probe(key, cython.address(entry))
        holds: cython.bint = entry.depth // 2 <= depth if entry.depth & 1 else entry.depth // 2 == depth
        needed: cython.int = LOWER_BOUND if entry.score >= beta else UPPER_BOUND if entry.score <= alpha else EXACT
        if holds and entry.bound & needed == needed:
            self.static_evaluations += not entry.depth & 1
            return entry.score

        frame = cython.declare(Frame)
        if not self.list_moves(cython.address(frame), TO_SEARCH, mover, ply, entry.best):
            return 0
        if depth >= DEPTH_FOR_SHARING and self.picker.claims != cython.NULL:
            frame.shared_key = key
        evaluations_before = self.static_evaluations
        best: cython.double = -INFINITY
        while best < min(beta, self.limit) and not self.halted and self.picker.next(cython.address(frame)):
            score = self.after(frame.move, mover, depth - 1, max(alpha, best), beta, ply + 1)
            if score > best:
                best, entry.best = score, frame.place
        if best >= beta:
            self.picker.update_histories(cython.address(frame), depth)
        self.picker.close(cython.address(frame))

        if not self.halted:
            entry.bound = LOWER_BOUND if best >= beta else EXACT if best > alpha else UPPER_BOUND
            entry.score, entry.depth = best, 2 * depth + (self.static_evaluations == evaluations_before)
            self.table.store(key, cython.address(entry))
        return best

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def chance_node(
        self, viewer: cython.int, depth: cython.int, alpha: cython.double, beta: cython.double, ply: cython.int
    ) -> cython.double:
        """Return the mean score of chance's moves, stopping when no luck in the rest could bring it into the window."""
        frame = cython.declare(Frame)
        if not self.list_moves(cython.address(frame), AS_GIVEN, viewer, ply, -1):
            return 0
        total: cython.double = 0
        unseen: cython.double = 1
        lowest: cython.double = INFINITY
        highest: cython.double = -INFINITY
        place: cython.int
        for place in range(frame.count):
            move = self.picker.moves[frame.first + place]
            share = self.game.probability(move)
            unseen -= share
            swing = (unseen + ROUNDING) * self.limit
            child_alpha, child_beta = (alpha - total - swing) / share, (beta - total + swing) / share
            self.picker.line[ply + 1] = move
            score = self.after(move, viewer, depth, child_alpha, child_beta, ply + 1)
            if self.halted or score <= child_alpha or score >= child_beta:
                self.picker.close(cython.address(frame))
                return alpha if score <= child_alpha else beta
            total += share * score
            lowest, highest = min(lowest, score), max(highest, score)
        self.picker.close(cython.address(frame))
        return lowest if lowest == highest else max(-self.max_static_score, min(total, self.max_static_score))

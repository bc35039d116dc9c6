"""Quiescence search: beyond the horizon, play on only while moves are noisy or forced (Shannon, 1950)."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.games.state import GameState

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.games.alphabeta.search_thread import SearchThread, static_score, terminal_score
    from engine.games.alphabeta.transpositions import LOWER_BOUND, NO_BOUND, UPPER_BOUND, TranspositionTable
    from engine.games.game import OVER
    from engine.games.hints import FOR_QUIESCENCE, HOPELESS, NOISY, TO_SEARCH
    from engine.native import INFINITY, fabs

    Entry: Any
    Frame: Any
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.games.alphabeta.move_picker import Frame
    from cython.cimports.engine.games.alphabeta.search_thread import static_score, terminal_score
    from cython.cimports.engine.games.alphabeta.transpositions import (
        LOWER_BOUND,
        NO_BOUND,
        UPPER_BOUND,
        Entry,
        TranspositionTable,
    )
    from cython.cimports.engine.games.game import OVER
    from cython.cimports.engine.games.hints import FOR_QUIESCENCE, HOPELESS, NOISY, TO_SEARCH
    from cython.cimports.engine.native import INFINITY, fabs

MAX_SEARCH_PLY = cython.declare(cython.const[cython.int], 256)
QUIESCENCE_PLIES = cython.declare(cython.const[cython.int], 12)
DELTA_MARGIN = cython.declare(cython.const[cython.double], 1.5)  # What a capture may gain beside material, in margins.
QUIET_EVASIONS = cython.declare(cython.const[cython.int], 2)


@cython.cclass
class QuiescenceSearch(SearchThread):
    def __init__(
        self, state: GameState, budget: Budget, table: TranspositionTable, quiescence: bool, selective: bool
    ) -> None:
        super().__init__(state, budget, table, learns=True)
        self.deepest = min(self.deepest, MAX_SEARCH_PLY)
        self.quiescence = quiescence
        self.margin = self.evaluation.margin if selective else 0
        self.uses_table = False  # Not before a noisy move is met: a game that has none would probe in vain.

    def quiescent_score(
        self, viewer: cython.int, depth: cython.int, alpha: cython.double, beta: cython.double, ply: cython.int
    ) -> cython.double:
        """Score the present position for `viewer`, whoever is to move. `depth` counts down from 0."""
        if not self.visit():
            return 0
        key: cython.ulonglong = 0
        if self.uses_table:
            key = self.game.key()
            self.table.prefetch(key)
        mover = self.game.player()
        if mover == OVER:
            return terminal_score(self.evaluation, viewer, ply)
        if self.game.draw_distance(ply) == 0:
            return 0
        if mover != viewer:
            alpha, beta = -beta, -alpha
        lower: cython.double = 0
        upper: cython.double = 0
        self.score_bounds(beta, ply, cython.address(lower), cython.address(upper))
        if lower >= beta or lower == upper:
            score = lower
        elif upper <= alpha:
            score = upper
        else:
            score = max(lower, min(search_noisy_moves(self, key, depth, alpha, beta, mover, ply), upper))
        return score if mover == viewer else -score

    def static_evaluation(self, mover: cython.int) -> cython.double:
        self.static_evaluations += 1
        return static_score(self.evaluation, mover)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def search_noisy_moves(
    thread: QuiescenceSearch,
    key: cython.ulonglong,
    depth: cython.int,
    alpha: cython.double,
    beta: cython.double,
    mover: cython.int,
    ply: cython.int,
) -> cython.double:
    """The mover may stand pat on the static evaluation, unless in check."""
    if not thread.quiescence or depth <= -QUIESCENCE_PLIES or ply >= thread.deepest:
        return thread.static_evaluation(mover)
    entry = cython.declare(Entry)
    entry.bound = NO_BOUND
    if key:
        thread.probe(key, ply, cython.address(entry))
        if entry.bound & (LOWER_BOUND if entry.score >= beta else UPPER_BOUND if entry.score <= alpha else NO_BOUND):
            thread.static_evaluations += 1  # The entry may rest on one.
            return entry.score
    in_check: cython.bint = thread.hints.in_check()
    stand_pat: cython.double = -INFINITY if in_check else thread.static_evaluation(mover)
    frame = cython.declare(Frame)
    purpose: cython.int = TO_SEARCH if in_check else FOR_QUIESCENCE
    if stand_pat >= beta or not thread.list_moves(cython.address(frame), purpose, mover, ply, -1):
        return stand_pat

    best = stand_pat
    hope: cython.double = stand_pat + DELTA_MARGIN * thread.margin
    prunes_by_delta: cython.bint = thread.margin and not in_check and hope < alpha and fabs(alpha) < thread.decisive
    while best < beta and not thread.halted and thread.picker.next(cython.address(frame)):
        if best > -thread.decisive and (
            frame.rank <= HOPELESS or (thread.margin and frame.rank < NOISY and frame.tried > QUIET_EVASIONS)
        ):
            break
        if prunes_by_delta and not thread.hints.may_gain(frame.move, (alpha - hope) / thread.margin):
            best = max(best, alpha)
            continue
        thread.uses_table |= thread.margin > 0 and not in_check
        thread.game.play(frame.move)
        best = max(best, thread.quiescent_score(mover, depth - 1, max(alpha, best), beta, ply + 1))
        thread.game.undo()
    thread.picker.close(cython.address(frame))

    if key and frame.tried and not entry.bound and not thread.halted and not alpha < best < beta:
        entry.score, entry.bound = best, LOWER_BOUND if best >= beta else UPPER_BOUND
        thread.store(key, ply, cython.address(entry))
    return best

"""Search to a given depth: principal-variation search (Marsland and Campbell, 1982), with quiescence.

Where the game has a `margin`, unlikely moves are searched less deeply or not at all. That never happens while every
move tried so far loses, and no static score is decisive; so a decisive score is a proof, though a faster win may exist.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.games.state import GameState

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.games.alphabeta.search_thread import SearchThread, static_score, terminal_score
    from engine.games.alphabeta.transpositions import EXACT, LOWER_BOUND, UPPER_BOUND, TranspositionTable
    from engine.games.game import OVER
    from engine.games.hints import FOR_QUIESCENCE, HOPELESS, NOISY, TO_SEARCH
    from engine.native import INFINITY, fabs, highest_bit, nextafter

    Entry: Any
    Frame: Any
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.games.alphabeta.move_picker import Frame
    from cython.cimports.engine.games.alphabeta.search_thread import SearchThread, static_score, terminal_score
    from cython.cimports.engine.games.alphabeta.transpositions import (
        EXACT,
        LOWER_BOUND,
        UPPER_BOUND,
        Entry,
        TranspositionTable,
    )
    from cython.cimports.engine.games.game import OVER
    from cython.cimports.engine.games.hints import FOR_QUIESCENCE, HOPELESS, NOISY, TO_SEARCH
    from cython.cimports.engine.native import INFINITY, fabs, highest_bit, nextafter

MAX_SEARCH_PLY = cython.declare(cython.const[cython.int], 256)
QUIESCENCE_PLIES = cython.declare(cython.const[cython.int], 12)
DEPTH_FOR_SHARING = cython.declare(cython.const[cython.int], 3)
SHALLOW = cython.declare(cython.const[cython.int], 5)  # The greatest depth at which the evaluation alone may prune.
NULL_MOVE = cython.declare(cython.const[cython.int], -1)


@cython.final
@cython.cclass
class PrincipalVariationSearch(SearchThread):
    """A window with no score inside it asks only "better or not?"; any other lies on the principal variation."""

    quiescence: cython.bint

    def __init__(
        self, state: GameState, budget: Budget, table: TranspositionTable, quiescence: bool, selective: bool
    ) -> None:
        super().__init__(state, budget, table, learns=True)
        self.deepest = min(self.deepest, MAX_SEARCH_PLY)
        self.quiescence = quiescence
        self.margin = self.evaluation.margin if selective else 0

    def score_move(
        self, move: cython.int, depth: cython.int, alpha: cython.double, beta: cython.double
    ) -> float | None:
        """Return a root move's score, or a bound on it outside the window. Return None if halted."""
        self.picker.line[1] = move
        is_pv: cython.bint = nextafter(alpha, INFINITY) < beta
        mover = self.game.player()
        with cython.nogil:
            self.game.play(move)
            score = self.score_for(mover, depth - 1, alpha, beta, 1, is_pv)
            self.game.undo()
        return None if self.halted or self.budget.ended() else score

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def score_for(
        self,
        viewer: cython.int,
        depth: cython.int,
        alpha: cython.double,
        beta: cython.double,
        ply: cython.int,
        is_pv: cython.bint,
    ) -> cython.double:
        """Score the present position for `viewer`, whoever is to move."""
        if not self.visit():
            return 0
        mover = self.game.player()
        if mover == OVER:
            return terminal_score(self.evaluation, viewer, ply)
        if self.game.draw_distance(ply) == 0:
            return 0  # A cycle within the searched line can be repeated until the rules draw the game.
        if mover == viewer:
            return self.search(depth, alpha, beta, mover, ply, is_pv)
        return -self.search(depth, -beta, -alpha, mover, ply, is_pv)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def search(
        self,
        depth: cython.int,
        alpha: cython.double,
        beta: cython.double,
        mover: cython.int,
        ply: cython.int,
        is_pv: cython.bint,
    ) -> cython.double:
        """Return the mover's score, or a bound on it outside the window."""
        key = self.game.key()
        if depth > 0:
            self.table.prefetch(key)
        lower: cython.double = 0
        upper: cython.double = 0
        self.score_bounds(beta, ply, cython.address(lower), cython.address(upper))
        if lower >= beta or lower == upper:
            return lower
        if upper <= alpha:
            return upper
        in_check: cython.bint = self.hints.in_check()
        if depth <= 0 or ply >= self.deepest:
            return max(lower, min(self.quiescence_search(depth, alpha, beta, mover, ply, in_check), upper))

        entry = cython.declare(Entry)
        self.probe(key, ply, cython.address(entry))
        if not is_pv and entry.depth >= depth and entry.bound & (LOWER_BOUND if entry.score >= beta else UPPER_BOUND):
            return entry.score

        static_eval: cython.double = INFINITY  # The evaluation, where it may be used to prune.
        if self.margin and not is_pv and not in_check and fabs(beta) < self.decisive:
            static_eval = self.static_evaluation(mover)
            if self.fails_high_early(static_eval, depth, alpha, beta, mover, ply):
                return min(beta, upper)

        frame = cython.declare(Frame)
        if not self.list_moves(cython.address(frame), TO_SEARCH, mover, ply, entry.best):
            return 0
        if depth >= DEPTH_FOR_SHARING and self.picker.claims != cython.NULL:
            frame.shared_key = key
        plies = depth
        if in_check and self.quiescence and (self.margin or frame.count == 1):
            plies += 1  # Check extension.
        elif self.margin and depth >= 4 and not entry.bound:
            plies -= 1  # Internal iterative reduction: no earlier iteration came this way.
        best = self.try_moves(cython.address(frame), plies, alpha, beta, is_pv, static_eval, cython.address(entry.best))
        self.picker.close(cython.address(frame))
        best = max(lower, min(best, upper))

        if not self.halted:
            entry.bound = LOWER_BOUND if best >= beta else EXACT if best > alpha else UPPER_BOUND
            entry.score, entry.depth = best, depth
            self.store(key, ply, cython.address(entry))
        return best

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def try_moves(
        self,
        frame: cython.pointer[Frame],
        depth: cython.int,
        alpha: cython.double,
        beta: cython.double,
        is_pv: cython.bint,
        static_eval: cython.double,
        best_place: cython.p_int,
    ) -> cython.double:
        """Search the first move in full, and of each other one ask first only whether it is better."""
        best: cython.double = -INFINITY
        mover, ply = frame.mover, frame.ply + 1
        while alpha < beta and not self.halted and self.picker.next(frame):
            safe: cython.bint = best > -self.decisive
            if safe and frame.rank <= HOPELESS:
                if frame.shared_key:
                    continue  # Moves that were put off are still to come.
                break
            self.game.play(frame.move)
            quiet: cython.bint = self.margin and safe and frame.rank < NOISY and not self.hints.in_check()
            if quiet and self.is_futile(static_eval, depth, alpha, frame.tried):
                self.game.undo()
                continue

            score: cython.double = INFINITY
            if frame.tried > 1:
                just_above = nextafter(alpha, INFINITY) if is_pv else beta
                cut: cython.int = reduction(depth, frame.tried, frame.rank, is_pv) if quiet else 0
                if cut:
                    score = self.score_for(mover, depth - 1 - cut, alpha, just_above, ply, False)
                if score > alpha:
                    score = self.score_for(mover, depth - 1, alpha, just_above, ply, False)
            if frame.tried == 1 or alpha < score < beta:
                score = self.score_for(mover, depth - 1, alpha, beta, ply, is_pv)
            self.game.undo()

            best = max(best, score)
            if score > alpha:
                alpha = score
                best_place[0] = frame.place
        if best >= beta and not self.halted:
            self.picker.update_histories(frame, depth)
        return best

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def quiescence_search(
        self,
        depth: cython.int,
        alpha: cython.double,
        beta: cython.double,
        mover: cython.int,
        ply: cython.int,
        in_check: cython.bint,
    ) -> cython.double:
        """Beyond the horizon, play on only while moves are noisy or forced (Shannon, 1950)."""
        if not self.quiescence or depth <= -QUIESCENCE_PLIES or ply >= self.deepest:
            return self.static_evaluation(mover)
        best: cython.double = -INFINITY if in_check else self.static_evaluation(mover)
        frame = cython.declare(Frame)
        purpose: cython.int = TO_SEARCH if in_check else FOR_QUIESCENCE
        if best >= beta or not self.list_moves(cython.address(frame), purpose, mover, ply, -1):
            return best
        while best < beta and not self.halted and self.picker.next(cython.address(frame)):
            if frame.rank <= HOPELESS and best > -self.decisive:
                break
            self.game.play(frame.move)
            best = max(best, self.score_for(mover, depth - 1, max(alpha, best), beta, ply + 1, False))
            self.game.undo()
        self.picker.close(cython.address(frame))
        return best

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def fails_high_early(
        self,
        static_eval: cython.double,
        depth: cython.int,
        alpha: cython.double,
        beta: cython.double,
        mover: cython.int,
        ply: cython.int,
    ) -> cython.bint:
        """Reverse futility pruning, then null-move pruning (Donninger, 1993)."""
        if depth <= SHALLOW and static_eval - self.margin * depth >= beta:
            return True
        if depth < 2 or static_eval < beta or self.picker.line[ply] == NULL_MOVE or not self.hints.play_null_move():
            return False
        self.picker.line[ply + 1] = NULL_MOVE
        reduced: cython.int = max(0, depth - 4 - depth // 4)
        score = self.score_for(mover, reduced, alpha, beta, ply + 1, False)
        self.game.undo()
        if score >= beta and reduced >= 2:  # A verification search, in case of zugzwang.
            previous, self.picker.line[ply] = self.picker.line[ply], NULL_MOVE
            score = self.search(reduced, alpha, beta, mover, ply, False)
            self.picker.line[ply] = previous
        return score >= beta

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def is_futile(
        self, static_eval: cython.double, depth: cython.int, alpha: cython.double, tried: cython.int
    ) -> cython.bint:
        """Futility and late-move pruning of a quiet move near the horizon."""
        if depth > SHALLOW or static_eval == INFINITY:
            return False
        return static_eval + self.margin * (depth + 1) <= alpha or tried > 4 + depth * depth

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def static_evaluation(self, mover: cython.int) -> cython.double:
        self.static_evaluations += 1
        return static_score(self.evaluation, mover)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def reduction(depth: cython.int, tried: cython.int, rank: cython.int, is_pv: cython.bint) -> cython.int:
    """Late-move reduction: return how many plies less a quiet move is searched at first."""
    if depth < 3 or tried < 3:
        return 0
    plies: cython.int = (3 + highest_bit(depth * depth) * highest_bit(tried * tried) // 4) // 4
    return max(0, min(plies - is_pv + (rank < -100) - (rank > 300), depth - 2))

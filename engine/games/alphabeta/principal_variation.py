"""Search to a given depth: principal-variation search (Marsland and Campbell, 1982), with quiescence.

Where the game has a `margin`, unlikely moves are searched less deeply or not at all. That never happens while every
move tried so far loses, and no guess is decisive; so a decisive score is a proof, though a faster win may exist.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.games.state import GameState

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.games.alphabeta.search_thread import Walker, final_result, guessed_result
    from engine.games.alphabeta.transpositions import AT_LEAST, AT_MOST, EXACT, Table
    from engine.games.game import OVER
    from engine.games.hints import FOR_QUIESCENCE, HOPELESS, NOISY, TO_SEARCH
    from engine.native import INFINITY, fabs, highest_bit, nextafter

    Entry: Any
    Frame: Any
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.games.alphabeta.move_picker import Frame
    from cython.cimports.engine.games.alphabeta.search_thread import Walker, final_result, guessed_result
    from cython.cimports.engine.games.alphabeta.transpositions import AT_LEAST, AT_MOST, EXACT, Entry, Table
    from cython.cimports.engine.games.game import OVER
    from cython.cimports.engine.games.hints import FOR_QUIESCENCE, HOPELESS, NOISY, TO_SEARCH
    from cython.cimports.engine.native import INFINITY, fabs, highest_bit, nextafter

DEEPEST_LOOK = cython.declare(cython.const[cython.int], 256)
QUIESCENCE_PLIES = cython.declare(cython.const[cython.int], 12)
DEPTH_FOR_SHARING = cython.declare(cython.const[cython.int], 3)
SHALLOW = cython.declare(cython.const[cython.int], 5)  # The greatest depth at which the evaluation alone may prune.
SKIPPED_TURN = cython.declare(cython.const[cython.int], -1)


@cython.final
@cython.cclass
class Lookahead(Walker):
    """A window with no score inside it asks only "better or not?"; any other lies on the principal variation."""

    quiescence: cython.bint

    def __init__(self, state: GameState, budget: Budget, table: Table, quiescence: bool, selective: bool) -> None:
        super().__init__(state, budget, table, learns=True)
        self.deepest = min(self.deepest, DEEPEST_LOOK)
        self.quiescence = quiescence
        self.margin = self.evaluation.margin if selective else 0

    def score_move(
        self, move: cython.int, depth: cython.int, alpha: cython.double, beta: cython.double
    ) -> float | None:
        """Return a root move's score, or a bound on it outside the window. Return None if halted."""
        self.stack.line[1] = move
        principal: cython.bint = nextafter(alpha, INFINITY) < beta
        mover = self.game.player()
        with cython.nogil:
            self.game.play(move)
            score = self.score_for(mover, depth - 1, alpha, beta, 1, principal)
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
        principal: cython.bint,
    ) -> cython.double:
        """Score the present position for `viewer`, whoever is to move."""
        if not self.visit():
            return 0
        mover = self.game.player()
        if mover == OVER:
            return final_result(self.evaluation, viewer, ply)
        if self.game.draw_distance(ply) == 0:
            return 0  # A cycle within the searched line can be repeated until the rules draw the game.
        if mover == viewer:
            return self.search(depth, alpha, beta, mover, ply, principal)
        return -self.search(depth, -beta, -alpha, mover, ply, principal)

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
        principal: cython.bint,
    ) -> cython.double:
        """Return the mover's score, or a bound on it outside the window."""
        key = self.game.key()
        if depth > 0:
            self.table.fetch(key)
        lower: cython.double = 0
        upper: cython.double = 0
        self.limits(beta, ply, cython.address(lower), cython.address(upper))
        if lower >= beta or lower == upper:
            return lower
        if upper <= alpha:
            return upper
        threatened: cython.bint = self.hints.in_check()
        if depth <= 0 or ply >= self.deepest:
            return max(lower, min(self.quieten(depth, alpha, beta, mover, ply, threatened), upper))

        known = cython.declare(Entry)
        self.recall(key, ply, cython.address(known))
        if not principal and known.depth >= depth and known.bound & (AT_LEAST if known.score >= beta else AT_MOST):
            return known.score

        standing: cython.double = INFINITY  # The evaluation, where it may be used to prune.
        if self.margin and not principal and not threatened and fabs(beta) < self.decisive:
            standing = self.guess(mover)
            if self.is_far_ahead(standing, depth, alpha, beta, mover, ply):
                return min(beta, upper)

        frame = cython.declare(Frame)
        if not self.list_moves(cython.address(frame), TO_SEARCH, mover, ply, known.best):
            return 0
        if depth >= DEPTH_FOR_SHARING and self.stack.claims != cython.NULL:
            frame.shared_key = key
        plies = depth
        if threatened and self.quiescence and (self.margin or frame.count == 1):
            plies += 1  # A threat must not push its consequences over the horizon.
        elif self.margin and depth >= 4 and not known.bound:
            plies -= 1  # No earlier iteration came this way.
        best = self.try_moves(
            cython.address(frame), plies, alpha, beta, principal, standing, cython.address(known.best)
        )
        self.stack.close(cython.address(frame))
        best = max(lower, min(best, upper))

        if not self.halted:
            known.bound = AT_LEAST if best >= beta else EXACT if best > alpha else AT_MOST
            known.score, known.depth = best, depth
            self.remember(key, ply, cython.address(known))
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
        principal: cython.bint,
        standing: cython.double,
        best_place: cython.p_int,
    ) -> cython.double:
        """Search the first move in full, and of each other one ask first only whether it is better."""
        best: cython.double = -INFINITY
        mover, ply = frame.mover, frame.ply + 1
        while alpha < beta and not self.halted and self.stack.next(frame):
            safe: cython.bint = best > -self.decisive
            if safe and frame.rank <= HOPELESS:
                if frame.shared_key:
                    continue  # Moves that were put off are still to come.
                break
            self.game.play(frame.move)
            quiet: cython.bint = self.margin and safe and frame.rank < NOISY and not self.hints.in_check()
            if quiet and self.is_futile(standing, depth, alpha, frame.tried):
                self.game.undo()
                continue

            score: cython.double = INFINITY
            if frame.tried > 1:
                just_above = nextafter(alpha, INFINITY) if principal else beta
                cut: cython.int = reduction(depth, frame.tried, frame.rank, principal) if quiet else 0
                if cut:
                    score = self.score_for(mover, depth - 1 - cut, alpha, just_above, ply, False)
                if score > alpha:
                    score = self.score_for(mover, depth - 1, alpha, just_above, ply, False)
            if frame.tried == 1 or alpha < score < beta:
                score = self.score_for(mover, depth - 1, alpha, beta, ply, principal)
            self.game.undo()

            best = max(best, score)
            if score > alpha:
                alpha = score
                best_place[0] = frame.place
        if best >= beta and not self.halted:
            self.stack.reward(frame, depth)
        return best

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def quieten(
        self,
        depth: cython.int,
        alpha: cython.double,
        beta: cython.double,
        mover: cython.int,
        ply: cython.int,
        threatened: cython.bint,
    ) -> cython.double:
        """Beyond the horizon, play on only while moves are noisy or forced (Shannon, 1950)."""
        if not self.quiescence or depth <= -QUIESCENCE_PLIES or ply >= self.deepest:
            return self.guess(mover)
        best: cython.double = -INFINITY if threatened else self.guess(mover)
        frame = cython.declare(Frame)
        purpose: cython.int = TO_SEARCH if threatened else FOR_QUIESCENCE
        if best >= beta or not self.list_moves(cython.address(frame), purpose, mover, ply, -1):
            return best
        while best < beta and not self.halted and self.stack.next(cython.address(frame)):
            if frame.rank <= HOPELESS and best > -self.decisive:
                break
            self.game.play(frame.move)
            best = max(best, self.score_for(mover, depth - 1, max(alpha, best), beta, ply + 1, False))
            self.game.undo()
        self.stack.close(cython.address(frame))
        return best

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def is_far_ahead(
        self,
        standing: cython.double,
        depth: cython.int,
        alpha: cython.double,
        beta: cython.double,
        mover: cython.int,
        ply: cython.int,
    ) -> cython.bint:
        """Say whether the mover reaches `beta` by a wide margin, or even after skipping a turn (Donninger, 1993)."""
        if depth <= SHALLOW and standing - self.margin * depth >= beta:
            return True
        if depth < 2 or standing < beta or self.stack.line[ply] == SKIPPED_TURN or not self.hints.play_null_move():
            return False
        self.stack.line[ply + 1] = SKIPPED_TURN
        reduced: cython.int = max(0, depth - 4 - depth // 4)
        score = self.score_for(mover, reduced, alpha, beta, ply + 1, False)
        self.game.undo()
        if score >= beta and reduced >= 2:  # A real move must do as well, in case moving is a burden here.
            previous, self.stack.line[ply] = self.stack.line[ply], SKIPPED_TURN
            score = self.search(reduced, alpha, beta, mover, ply, False)
            self.stack.line[ply] = previous
        return score >= beta

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def is_futile(
        self, standing: cython.double, depth: cython.int, alpha: cython.double, tried: cython.int
    ) -> cython.bint:
        """Say whether a quiet move near the horizon is too little, or too late in the list, to raise `alpha`."""
        if depth > SHALLOW or standing == INFINITY:
            return False
        return standing + self.margin * (depth + 1) <= alpha or tried > 4 + depth * depth

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def guess(self, mover: cython.int) -> cython.double:
        self.guesses += 1
        return guessed_result(self.evaluation, mover)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def reduction(depth: cython.int, tried: cython.int, rank: cython.int, principal: cython.bint) -> cython.int:
    """Return how many plies less a late, quiet move is searched at first."""
    if depth < 3 or tried < 3:
        return 0
    plies: cython.int = (3 + highest_bit(depth * depth) * highest_bit(tried * tried) // 4) // 4
    return max(0, min(plies - principal + (rank < -100) - (rank > 300), depth - 2))

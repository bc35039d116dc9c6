"""Exact search to the end of the game, by null-window tests: MTD(f) (Plaat, Schaeffer, Pijls and de Bruin, 1996)."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.games.state import GameState

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.games.alphabeta.search_thread import SearchThread, terminal_score
    from engine.games.alphabeta.transpositions import EXACT, LOWER_BOUND, NO_BOUND, UPPER_BOUND, TranspositionTable
    from engine.games.evaluation import DECISIVE, WIN
    from engine.games.game import OVER
    from engine.games.hints import TO_SOLVE
    from engine.native import INFINITY, fabs, floor, highest_bit, nextafter

    Entry: Any
    Frame: Any
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.games.alphabeta.search_thread import SearchThread, terminal_score
    from cython.cimports.engine.games.alphabeta.transpositions import (
        EXACT,
        LOWER_BOUND,
        NO_BOUND,
        UPPER_BOUND,
        Entry,
        TranspositionTable,
    )
    from cython.cimports.engine.games.evaluation import DECISIVE, WIN
    from cython.cimports.engine.games.game import OVER
    from cython.cimports.engine.games.hints import TO_SOLVE
    from cython.cimports.engine.native import INFINITY, fabs, floor, highest_bit, nextafter

UNKNOWN = cython.declare(cython.double, float("nan"))  # It compares false with everything, negated or not.

# How many plies must remain for each aid to repay its cost.
PLIES_FOR_TABLE = cython.declare(cython.const[cython.int], 6)
PLIES_FOR_ETC = cython.declare(cython.const[cython.int], 12)
PLIES_FOR_SHARING = cython.declare(cython.const[cython.int], 12)

PLAIN_TESTS = cython.declare(cython.const[cython.int], 6)


@cython.final
@cython.cclass
class Solver(SearchThread):
    """Proves scores, and never consults the evaluation.

    `solve` and `test` work on the game's present position, whatever it has become since the last call: the table is
    kept. They are meaningless once the solver has `halted`, as it does when the budget ends or a line is `too_deep`.
    """

    def __init__(self, state: GameState, budget: Budget, table: TranspositionTable | None = None) -> None:
        # A game that knows what solving it costs also knows, better than history, which moves to try first.
        cost = state.hints.solving_cost()
        super().__init__(
            state,
            budget,
            table or TranspositionTable(budget, budget.max_bytes // 2),
            learns=cost is None or cost == INFINITY,
        )
        self.too_deep = False
        self.path_draws = 0

    def limit_depth(self, plies: int) -> None:
        self.deepest = min(self.deepest, plies)

    def solve(self, guess: cython.double) -> cython.double:
        """Return the mover's exact score in an unfinished game. A good guess saves time."""
        lower: cython.double = -INFINITY
        upper: cython.double = INFINITY
        latest = guess
        tests: cython.int = 0
        while lower < upper and not self.halted:
            target = next_target(lower, upper, guess, latest, tests, self.game.won_on_points)
            latest = self.test(target)
            if latest >= target:
                lower = latest
            else:
                upper = latest
            tests += 1
        return latest

    def test(self, target: cython.double) -> cython.double:
        """Return a lower bound on the mover's score that reaches `target`, or else an upper bound that does not."""
        return self.search(nextafter(target, -INFINITY), target, self.game.player(), 0, False)

    def test_move(self, move: cython.int, target: cython.double, ply: cython.int = 0) -> float | None:
        """`test` one of the mover's moves, `ply` plies below the root. Return None if halted."""
        with cython.nogil:
            score = self.after(move, nextafter(target, -INFINITY), target, self.game.player(), ply + 1, False)
        return None if self.halted or self.budget.ended() else score

    def search(
        self, alpha: cython.double, beta: cython.double, mover: cython.int, ply: cython.int, probe_only: cython.bint
    ) -> cython.double:
        """Fail-soft alpha-beta, with no score between `alpha` and `beta`. `probe_only` tries no moves."""
        plies_left = self.hints.plies_left()
        if fabs(beta) >= self.decisive:  # A win or a loss that comes later than this cannot matter.
            plies_left = min(plies_left, cython.cast(cython.int, WIN - fabs(beta)) - ply + PLIES_FOR_TABLE)
        key: cython.ulonglong = 0
        if plies_left >= PLIES_FOR_TABLE:
            key = self.game.key()
            self.table.prefetch(key)

        lower: cython.double = 0
        upper: cython.double = 0
        self.score_bounds(beta, ply, cython.address(lower), cython.address(upper))
        if lower >= beta:
            return lower
        if upper <= alpha:
            return upper

        entry = cython.declare(Entry)
        entry.score, entry.bound, entry.depth, entry.best = 0, NO_BOUND, 0, -1
        if plies_left >= PLIES_FOR_TABLE:
            self.probe(key, ply, cython.address(entry))
            if entry.bound & (LOWER_BOUND if entry.score >= beta else UPPER_BOUND):
                return entry.score
        if probe_only:
            return UNKNOWN
        if ply >= self.deepest:
            self.halted = self.too_deep = True
        frame = cython.declare(Frame)
        if self.halted or not self.list_moves(cython.address(frame), TO_SOLVE, mover, ply, entry.best):
            return 0
        if plies_left >= PLIES_FOR_SHARING and self.picker.claims != cython.NULL:
            frame.shared_key = key

        nodes_before, path_draws_before = self.budget.nodes, self.path_draws
        best: cython.double = -INFINITY
        if plies_left >= PLIES_FOR_ETC and frame.count > 1:
            best = self.transposition_cutoff(cython.address(frame), alpha, beta)
        while best < beta and not self.halted and self.picker.next(cython.address(frame)):
            best = max(best, self.after(frame.move, alpha, beta, mover, ply + 1, False))
        effort: cython.int = highest_bit(self.budget.nodes - nodes_before + 1)
        if best >= beta and frame.tried:
            self.picker.update_histories(cython.address(frame), effort)
        self.picker.close(cython.address(frame))
        best = max(lower, min(best, upper))

        # A draw by repetition or by a count of moves belongs to the path, so what rests on it is not remembered.
        if plies_left >= PLIES_FOR_TABLE and not self.halted and self.path_draws == path_draws_before:
            entry.bound = EXACT if entry.bound and entry.score == best else LOWER_BOUND if best >= beta else UPPER_BOUND
            entry.best = frame.place if best >= beta else entry.best
            entry.score, entry.depth = best, max(entry.depth, effort)
            self.store(key, ply, cython.address(entry))
        return best

    def after(
        self,
        move: cython.int,
        alpha: cython.double,
        beta: cython.double,
        mover: cython.int,
        ply: cython.int,
        probe_only: cython.bint,
    ) -> cython.double:
        """Score a move for its mover. It leads to `ply`."""
        if not self.visit():
            return 0
        self.game.play(move)
        player = self.game.player()
        if player == OVER:
            score = terminal_score(self.evaluation, mover, ply)
            self.path_draws += score == 0 and self.game.draw_distance(0) == 0
        elif player == mover:
            score = self.search(alpha, beta, player, ply, probe_only)
        else:
            score = -self.search(-beta, -alpha, player, ply, probe_only)
        self.game.undo()
        return score

    def transposition_cutoff(
        self, frame: cython.pointer[Frame], alpha: cython.double, beta: cython.double
    ) -> cython.double:
        """Look for a move that the rules or the table already show to be good enough: enhanced transposition cutoff."""
        place: cython.int
        for place in range(frame.count):  # Waiting for memory is most of the cost, so the waits are made to overlap.
            self.game.play(self.picker.moves[frame.first + place])
            self.table.prefetch(self.game.key())
            self.game.undo()
        for place in range(frame.count):
            score = self.after(self.picker.moves[frame.first + place], alpha, beta, frame.mover, frame.ply + 1, True)
            if score >= beta:
                frame.place = place
                return score
        return -INFINITY

    def moves_worth_solving(self) -> list[int]:
        """List the moves that the solver would try here, in its order."""
        entry = cython.declare(Entry)
        frame = cython.declare(Frame)
        self.table.probe(self.game.key(), cython.address(entry))
        moves = []
        if self.list_moves(cython.address(frame), TO_SOLVE, self.game.player(), 0, entry.best):
            while frame.tried < 256 and self.picker.next(cython.address(frame)):
                moves.append(frame.move)
            self.picker.close(cython.address(frame))
        return moves


@cython.ccall
@cython.nogil
@cython.exceptval(check=False)
def next_target(
    lower: cython.double,
    upper: cython.double,
    guess: cython.double,
    latest: cython.double,
    tests: cython.int,
    on_points: cython.bint,
) -> cython.double:
    """Choose a score to test, above `lower` and up to `upper`.

    That is the nearest to the `latest` bound, as in MTD(f). When many `tests` have crept away from the first `guess`,
    it strides twice as far, or halves the gap. Once the winner is known it asks for a much shorter win, which is cheap.
    """
    if not on_points and (lower >= DECISIVE or upper <= -DECISIVE):
        step: cython.double = floor((min(upper, WIN) - max(lower, -WIN)) / 4)
        return lower + 1 + step if lower > 0 else upper - step
    if on_points and tests >= PLAIN_TESTS:
        stride = 2 * latest - guess
        latest = stride if lower < stride < upper else lower / 2 + upper / 2 if upper - lower < INFINITY else latest
    return min(upper, latest if latest > lower else nextafter(lower, INFINITY))

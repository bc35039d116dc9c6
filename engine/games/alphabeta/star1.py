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
    """`depth` counts the players' moves. Chance moves after the last of them too, unless the evaluation knows the odds.

    If the evaluation has a margin, a move filter searches only the first few moves: more, the more depth is left.
    """

    limit: cython.double
    max_static_score: cython.double
    stops_at_chance: cython.bint

    def __init__(self, state: GameState, budget: Budget, table: TranspositionTable) -> None:
        super().__init__(state, budget, table, learns=True)
        self.limit = self.game.largest_payoff
        self.max_static_score = nextafter(self.limit, 0)
        self.stops_at_chance = self.evaluation.values_chance_nodes()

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
        elif ply >= self.deepest or (depth == 0 and (player != CHANCE or self.stops_at_chance)):
            self.static_evaluations += 1
            score = self.evaluation.expected_payoff(self.evaluation.evaluate())
            score = max(-self.max_static_score, min(score, self.max_static_score))
            score = -score if viewer else score
        elif player == CHANCE and self.stops_at_chance:
            score = self.cached_chance_node(viewer, depth, alpha, beta, ply)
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
        """Return the score of the mover's best move."""
        key = self.game.key()
        entry = cython.declare(Entry)
        if self.is_known(key, depth, alpha, beta, cython.address(entry)):
            return entry.score

        # Where every move is one evaluation, ordering them would cost as much as searching them.
        as_given: cython.bint = self.stops_at_chance and depth == 1
        frame = cython.declare(Frame)
        if not self.list_moves(cython.address(frame), AS_GIVEN if as_given else TO_SEARCH, mover, ply, entry.best):
            return 0
        is_filtered: cython.bint = self.evaluation.margin > 0 and depth > 1 and frame.count > depth * (depth - 1)
        if depth >= DEPTH_FOR_SHARING and self.picker.claims != cython.NULL and not (as_given or is_filtered):
            frame.shared_key = key
        width: cython.int = depth * (depth - 1) if is_filtered else frame.count
        evaluations_before = self.static_evaluations
        self.static_evaluations += is_filtered
        best: cython.double = -self.max_static_score if is_filtered else -INFINITY
        place: cython.int
        for place in range(width):
            if as_given:
                frame.place, frame.move = place, self.picker.moves[frame.first + place]
            else:
                self.picker.next(cython.address(frame))
            score = self.after(frame.move, mover, depth - 1, max(alpha, best), beta, ply + 1)
            if score > best:
                best, entry.best = score, frame.place
            if best >= min(beta, self.limit) or self.halted:
                break
        if best >= beta and not as_given:
            self.picker.update_histories(cython.address(frame), depth)
        self.picker.close(cython.address(frame))
        self.record(key, depth, alpha, beta, best, self.static_evaluations == evaluations_before, cython.address(entry))
        return best

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def is_known(
        self,
        key: cython.ulonglong,
        depth: cython.int,
        alpha: cython.double,
        beta: cython.double,
        entry: cython.pointer[Entry],
    ) -> cython.bint:
        """Read the table, and say whether its score settles this window.

        The table keeps twice the depth, plus one if the score is exact and so holds at any greater depth too.
        """
        self.table.probe(key, entry)
        holds: cython.bint = entry.depth // 2 <= depth if entry.depth & 1 else entry.depth // 2 == depth
        needed: cython.int = LOWER_BOUND if entry.score >= beta else UPPER_BOUND if entry.score <= alpha else EXACT
        if not (holds and entry.bound & needed == needed):
            return False
        self.static_evaluations += not entry.depth & 1
        return True

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def record(
        self,
        key: cython.ulonglong,
        depth: cython.int,
        alpha: cython.double,
        beta: cython.double,
        score: cython.double,
        is_exact: cython.bint,
        entry: cython.pointer[Entry],
    ) -> cython.void:
        if not self.halted:
            entry.bound = LOWER_BOUND if score >= beta else EXACT if score > alpha else UPPER_BOUND
            entry.score, entry.depth = score, 2 * depth + is_exact
            self.table.store(key, entry)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def cached_chance_node(
        self, viewer: cython.int, depth: cython.int, alpha: cython.double, beta: cython.double, ply: cython.int
    ) -> cython.double:
        """Dice that are thrown one by one reach each position in many orders. The table has player 0's score."""
        key = self.game.key()
        entry = cython.declare(Entry)
        low: cython.double = -beta if viewer else alpha
        high: cython.double = -alpha if viewer else beta
        if not self.is_known(key, depth, low, high, cython.address(entry)):
            evaluations_before = self.static_evaluations
            entry.score = self.chance_node(0, depth, low, high, ply)
            is_exact: cython.bint = self.static_evaluations == evaluations_before
            self.record(key, depth, low, high, entry.score, is_exact, cython.address(entry))
        return -entry.score if viewer else entry.score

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

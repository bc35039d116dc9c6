"""Search to a given depth: principal-variation search (Marsland and Campbell, 1982).

Where the evaluation has a `margin`, unlikely moves are searched less deeply or not at all. Every threshold is a
multiple of that margin, so the same search serves any game. Nothing is pruned while every move tried so far loses,
and no static score is decisive; so a decisive score is a proof, though a faster win may exist.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.games.state import GameState

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.games.alphabeta.quiescence import QuiescenceSearch
    from engine.games.alphabeta.search_thread import static_score, terminal_score
    from engine.games.alphabeta.transpositions import EXACT, LOWER_BOUND, UPPER_BOUND, TranspositionTable
    from engine.games.game import OVER
    from engine.games.hints import HOPELESS, NOISY, TO_SEARCH
    from engine.native import INFINITY, fabs, log, nextafter

    Entry: Any
    Frame: Any
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.games.alphabeta.move_picker import Frame
    from cython.cimports.engine.games.alphabeta.quiescence import QuiescenceSearch
    from cython.cimports.engine.games.alphabeta.search_thread import static_score, terminal_score
    from cython.cimports.engine.games.alphabeta.transpositions import (
        EXACT,
        LOWER_BOUND,
        UPPER_BOUND,
        Entry,
        TranspositionTable,
    )
    from cython.cimports.engine.games.game import OVER
    from cython.cimports.engine.games.hints import HOPELESS, NOISY, TO_SEARCH
    from cython.cimports.engine.native import INFINITY, fabs, log, nextafter

# What a node is expected to be (Knuth and Moore, 1975): on the principal variation, failing high, or failing low.
# Negating the kind gives that of the opponent's node below its first move.
PV_NODE = cython.declare(cython.const[cython.int], 0)
CUT_NODE = cython.declare(cython.const[cython.int], 1)
ALL_NODE = cython.declare(cython.const[cython.int], -1)

NULL_MOVE = cython.declare(cython.const[cython.int], -1)
UNKNOWN = cython.declare(cython.double, float("nan"))  # It compares false with everything, negated or not.

# The depths at which each method applies.
MOST_FOR_FUTILITY = cython.declare(cython.const[cython.int], 7)
LEAST_FOR_SHARING = cython.declare(cython.const[cython.int], 3)
LEAST_FOR_PROBCUT = cython.declare(cython.const[cython.int], 3)
LEAST_FOR_RANKING_BY_SCORE = cython.declare(cython.const[cython.int], 3)
LEAST_FOR_INTERNAL_REDUCTION = cython.declare(cython.const[cython.int], 4)
LEAST_FOR_VERIFICATION = cython.declare(cython.const[cython.int], 3)  # Of the null move's own search.
LEAST_FOR_SINGULAR = cython.declare(cython.const[cython.int], 7)

# Thresholds, in margins.
REVERSE_FUTILITY_PER_PLY = cython.declare(cython.const[cython.double], 0.7)
FUTILITY_BASE = cython.declare(cython.const[cython.double], 1.4)
FUTILITY_PER_PLY = cython.declare(cython.const[cython.double], 1.15)
# That an exchange may cost, and still be tried.
LOSS_PER_SQUARED_PLY = cython.declare(cython.const[cython.double], 0.4)
SINGULAR_PER_PLY = cython.declare(cython.const[cython.double], 0.025)

RANK_PER_PLY = cython.declare(cython.const[cython.double], 400)  # So much rank saves a move one ply of reduction.
ROOT_REDUCTION_RELIEF = 1.3  # In plies: overlooking a move costs most at the root.
LOGARITHMS = cython.declare(cython.double[64], [0.0] + [log(number) for number in range(1, 64)])

SearchNode: Any = cython.struct(
    mover=cython.int,
    ply=cython.int,
    kind=cython.int,
    static_eval=cython.double,  # `UNKNOWN` in check, and where nothing is pruned.
    improving=cython.bint,  # The static evaluation is higher than two plies ago.
    extension=cython.int,  # Of the hash move.
    best=cython.int,  # The best move's place in the game's list.
)


@cython.final
@cython.cclass
class PrincipalVariationSearch(QuiescenceSearch):
    """A window with no score inside it asks only "better or not?"; any other lies on the principal variation."""

    deviation: cython.double  # Above 0, ProbCut is used.
    root_depth: cython.int
    static_evals: cython.double[260]  # Player 0's, at each ply of the present line.

    def __init__(
        self, state: GameState, budget: Budget, table: TranspositionTable, quiescence: bool, selective: bool
    ) -> None:
        super().__init__(state, budget, table, quiescence, selective)
        self.deviation = self.evaluation.probcut_deviation() if self.margin else 0
        self.static_evals[0] = UNKNOWN
        self.picker.evaluation = self.evaluation

    def score_move(
        self, move: cython.int, depth: cython.int, alpha: cython.double, beta: cython.double
    ) -> float | None:
        """Return a root move's score, or a bound on it outside the window. Return None if halted."""
        self.picker.line[1], self.root_depth = move, depth
        kind: cython.int = PV_NODE if nextafter(alpha, INFINITY) < beta else ALL_NODE
        mover = self.game.player()
        with cython.nogil:
            self.game.play(move)
            score = self.score_for(mover, depth - 1, alpha, beta, 1, kind)
            self.game.undo()
        return None if self.halted or self.budget.ended() else score

    def root_reduction(self, depth: cython.int, tried: cython.int) -> int:
        plies = int(base_reduction(depth, tried) - ROOT_REDUCTION_RELIEF)
        return max(0, min(plies, depth - 2)) if self.margin else 0

    def search_position(self, depth: cython.int) -> tuple[int, float]:
        """Return the best move and its score, with none of a root's bookkeeping: for self-play by the million moves."""
        plies: cython.int
        for plies in range(1, depth + 1):
            self.root_depth = plies
            score = self.search(plies, -INFINITY, INFINITY, self.game.player(), 0, PV_NODE)
        move = self.expected_move()
        return self.root_moves()[0] if move is None else move, score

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
        kind: cython.int,
    ) -> cython.double:
        """Score the present position for `viewer`, whoever is to move. `kind` is from the viewer's side too."""
        if depth <= 0 or ply >= self.deepest:
            return self.quiescent_score(viewer, 0, alpha, beta, ply)
        if not self.visit():
            return 0
        self.table.prefetch(self.game.key())
        mover = self.game.player()
        if mover == OVER:
            return terminal_score(self.evaluation, viewer, ply)
        if self.game.draw_distance(ply) == 0:
            return 0  # A cycle within the searched line can be repeated until the rules draw the game.
        if mover == viewer:
            return self.search(depth, alpha, beta, mover, ply, kind)
        return -self.search(depth, -beta, -alpha, mover, ply, -kind)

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
        kind: cython.int,
    ) -> cython.double:
        """Return the mover's score, or a bound on it outside the window."""
        # 1. The rules' own bounds, mate distance among them.
        lower: cython.double = 0
        upper: cython.double = 0
        self.score_bounds(beta, ply, cython.address(lower), cython.address(upper))
        if lower >= beta or lower == upper:
            return lower
        if upper <= alpha:
            return upper

        # 2. The transposition table.
        key = self.game.key()
        entry = cython.declare(Entry)
        self.probe(key, ply, cython.address(entry))
        if kind and entry.depth >= depth and entry.bound & (LOWER_BOUND if entry.score >= beta else UPPER_BOUND):
            return entry.score

        # 3. The static evaluation, and cutoffs that need no move.
        in_check: cython.bint = self.hints.in_check()
        node = cython.declare(SearchNode)
        node.mover, node.ply, node.kind, node.best, node.extension = mover, ply, kind, entry.best, 0
        node.static_eval = static_score(self.evaluation, mover) if self.margin and not in_check else UNKNOWN
        sign: cython.double = -1 if mover else 1
        self.static_evals[ply] = sign * node.static_eval
        node.improving = not in_check and not (ply >= 2 and node.static_eval <= sign * self.static_evals[ply - 2])
        if kind and self.margin and not in_check and fabs(beta) < self.decisive:
            score = self.early_cutoff(cython.address(node), cython.address(entry), depth, alpha, beta)
            if score >= beta or score <= alpha:
                self.static_evaluations += 1
                return max(lower, min(score, upper))

        # 4. Extensions and reductions of the whole node.
        plies: cython.int = depth
        if self.margin and depth >= LEAST_FOR_INTERNAL_REDUCTION and entry.best < 0:
            plies -= kind != ALL_NODE or entry.depth == 0  # No earlier iteration found a move here.
        elif self.may_be_singular(cython.address(entry), depth, ply):
            score = self.test_singularity(cython.address(node), depth, entry.score)
            if score >= beta:
                return min(score, upper)  # Multi-cut: two moves fail high.
            node.extension -= not node.extension and entry.score >= beta

        # 5. The moves.
        frame = cython.declare(Frame)
        if not self.list_moves(cython.address(frame), TO_SEARCH, mover, ply, entry.best):
            return 0
        if depth >= LEAST_FOR_SHARING and self.picker.claims != cython.NULL:
            frame.shared_key = key
        if self.deviation and depth >= LEAST_FOR_RANKING_BY_SCORE and not in_check:
            frame.ranks_by_evaluation, frame.baseline = True, node.static_eval / self.margin
        if in_check and self.quiescence and (self.margin or frame.count == 1):
            plies, node.extension = depth + 1, 0  # Check extension.
        best = self.try_moves(cython.address(frame), cython.address(node), plies, alpha, beta)
        self.picker.close(cython.address(frame))
        best = max(lower, min(best, upper))

        if not self.halted and (kind == PV_NODE or entry.depth < depth + 4):
            entry.bound = LOWER_BOUND if best >= beta else EXACT if best > alpha else UPPER_BOUND
            entry.score, entry.depth, entry.best = best, depth, node.best
            self.store(key, ply, cython.address(entry))
        return best

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def try_moves(
        self,
        frame: cython.pointer[Frame],
        node: cython.pointer[SearchNode],
        depth: cython.int,
        alpha: cython.double,
        beta: cython.double,
    ) -> cython.double:
        """Search the first move in full, and of each other one ask first only whether it is better."""
        best: cython.double = -INFINITY
        mover, ply = node.mover, node.ply + 1
        prunes: cython.bint = node.static_eval == node.static_eval and not self.deviation  # ProbCut does better.
        late: cython.int = 2 + (3 + depth * depth) // (1 if node.improving else 2)
        while alpha < beta and not self.halted and self.picker.next(frame):
            safe: cython.bint = best > -self.decisive
            reducible: cython.bint = self.margin and safe and frame.rank < NOISY
            prunable: cython.bint = reducible and prunes and fabs(alpha) < self.decisive
            if (safe and frame.rank <= HOPELESS) or (prunable and frame.tried > late):  # Late-move pruning.
                if frame.shared_key:
                    continue  # Moves that were put off are still to come.
                break

            reduction: cython.int = late_move_reduction(node, frame, depth) if reducible else 0
            futile: cython.bint = False
            if prunable and (left := max(0, depth - 1 - reduction)) < MOST_FOR_FUTILITY:
                # Futility pruning if the position is far below alpha, and otherwise pruning by static exchange.
                shortfall: cython.double = (
                    (alpha - node.static_eval) / self.margin - FUTILITY_BASE - FUTILITY_PER_PLY * left
                )
                futile = shortfall > 0
                needed: cython.double = shortfall if futile else -LOSS_PER_SQUARED_PLY * (left + 1) * (left + 1)
                if not self.hints.may_gain(frame.move, needed):
                    continue
            self.game.play(frame.move)
            if reducible and self.hints.in_check():
                reduction = min(reduction - 1, 1)  # The check extension makes up for that ply.
            elif futile:
                self.game.undo()
                continue

            if best == -INFINITY:
                score = self.score_for(mover, depth - 1 + node.extension, alpha, beta, ply, node.kind)
            else:
                just_above: cython.double = beta if node.kind else nextafter(alpha, INFINITY)
                reduction = min(reduction, depth - 2)
                score = INFINITY
                if reduction > 0:
                    score = self.score_for(mover, depth - 1 - reduction, alpha, just_above, ply, ALL_NODE)
                if score > alpha:
                    score = self.score_for(mover, depth - 1, alpha, just_above, ply, node.kind or ALL_NODE)
                if alpha < score < beta:
                    score = self.score_for(mover, depth - 1, alpha, beta, ply, PV_NODE)
            self.game.undo()

            best = max(best, score)
            if score > alpha:
                alpha, node.best = score, frame.place
        if best >= beta and not self.halted:
            self.picker.update_histories(frame, depth)
        return best

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def early_cutoff(
        self,
        node: cython.pointer[SearchNode],
        entry: cython.pointer[Entry],
        depth: cython.int,
        alpha: cython.double,
        beta: cython.double,
    ) -> cython.double:
        """Return a score outside the null window if the node is all but sure to fail that way, or else `UNKNOWN`."""
        estimate: cython.double = node.static_eval
        if fabs(entry.score) < self.decisive and entry.bound & (LOWER_BOUND if entry.score > estimate else UPPER_BOUND):
            estimate = entry.score
        if self.deviation:
            return self.probcut(node, estimate, depth, alpha, beta)
        lead: cython.double = (estimate - beta) / self.margin
        if depth <= MOST_FOR_FUTILITY and lead >= REVERSE_FUTILITY_PER_PLY * (depth - 0.5 * node.improving):
            return (estimate + beta) / 2  # Reverse futility pruning.
        if depth >= 2 and estimate >= beta and self.null_move_holds(node, estimate, depth, alpha, beta):
            return beta
        return UNKNOWN

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def null_move_holds(
        self,
        node: cython.pointer[SearchNode],
        estimate: cython.double,
        depth: cython.int,
        alpha: cython.double,
        beta: cython.double,
    ) -> cython.bint:
        """Null-move pruning: say whether the mover reaches `beta` even after passing (Donninger, 1993)."""
        ply = node.ply
        if self.picker.line[ply] == NULL_MOVE or not self.hints.play_null_move():
            return False
        self.picker.line[ply + 1] = NULL_MOVE
        lead: cython.int = cython.cast(cython.int, min((estimate - beta) / (2 * self.margin), 3))
        reduced: cython.int = depth - 4 - depth // 4 - lead
        score = self.score_for(node.mover, reduced, alpha, beta, ply + 1, CUT_NODE)
        self.game.undo()
        if score >= beta and reduced >= LEAST_FOR_VERIFICATION:  # A real move must do as well, in case of zugzwang.
            previous, self.picker.line[ply] = self.picker.line[ply], NULL_MOVE
            score = self.search(reduced, alpha, beta, node.mover, ply, CUT_NODE)
            self.picker.line[ply] = previous
        return score >= beta

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def probcut(
        self,
        node: cython.pointer[SearchNode],
        estimate: cython.double,
        depth: cython.int,
        alpha: cython.double,
        beta: cython.double,
    ) -> cython.double:
        """ProbCut (Buro, 1995): a shallow search of the same parity predicts the deep one, to within `deviation`."""
        if fabs(estimate - beta) >= self.deviation * (1 + depth / 4.0):  # The static evaluation is enough.
            return beta if estimate > beta else alpha
        if depth < LEAST_FOR_PROBCUT:
            return UNKNOWN
        shallow: cython.int = depth // 4 * 2 + depth % 2
        if estimate >= beta:
            high: cython.double = beta + self.deviation
            if self.search(shallow, nextafter(high, -INFINITY), high, node.mover, node.ply, CUT_NODE) >= high:
                return beta
        else:
            low: cython.double = alpha - self.deviation
            if self.search(shallow, low, nextafter(low, INFINITY), node.mover, node.ply, ALL_NODE) <= low:
                return alpha
        return UNKNOWN

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def may_be_singular(self, entry: cython.pointer[Entry], depth: cython.int, ply: cython.int) -> cython.bint:
        if depth < LEAST_FOR_SINGULAR or not self.margin or self.deviation or not 0 < ply < 2 * self.root_depth:
            return False
        trusted: cython.bint = entry.bound & LOWER_BOUND and entry.depth >= depth - 3 and entry.best >= 0
        return trusted and fabs(entry.score) < self.decisive

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def test_singularity(
        self, node: cython.pointer[SearchNode], depth: cython.int, hash_score: cython.double
    ) -> cython.double:
        """Singular extension (Anantharaman, Campbell and Hsu, 1990): extend the hash move if no other comes near it.

        Return the score that another move reaches, or minus infinity.
        """
        target: cython.double = hash_score - SINGULAR_PER_PLY * depth * self.margin
        others = node[0]
        others.kind = node.kind or ALL_NODE
        frame = cython.declare(Frame)
        if not self.list_moves(cython.address(frame), TO_SEARCH, node.mover, node.ply, node.best):
            return -INFINITY
        self.picker.next(cython.address(frame))  # Passes over the hash move.
        below = nextafter(target, -INFINITY)
        score = self.try_moves(cython.address(frame), cython.address(others), (depth - 1) // 2, below, target)
        self.picker.close(cython.address(frame))
        node.extension = score < target
        return -INFINITY if node.extension else target


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def base_reduction(depth: cython.int, tried: cython.int) -> cython.double:
    return 0.4 + LOGARITHMS[min(depth, 63)] * LOGARITHMS[min(tried, 63)] / 2.5


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def late_move_reduction(
    node: cython.pointer[SearchNode], frame: cython.pointer[Frame], depth: cython.int
) -> cython.int:
    """Return how many plies less a quiet move is searched at first: more if it comes late, less if its rank is high."""
    plies: cython.double = base_reduction(depth, frame.tried) - max(-1.5, min(frame.rank / RANK_PER_PLY, 1.5))
    plies += 0.5 * (not node.improving) + (node.kind == CUT_NODE) - (node.kind == PV_NODE)
    return max(0, cython.cast(cython.int, plies))

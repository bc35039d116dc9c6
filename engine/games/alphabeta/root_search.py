"""The root of a search to a given depth: the best few moves, found again one ply deeper each time."""

import bisect
import math
from collections.abc import Callable
from typing import Any, NamedTuple

from engine.budget import Budget
from engine.games.alphabeta.thread_pool import ThreadPool
from engine.games.alphabeta.transpositions import TranspositionTable
from engine.games.answer import LINES_LISTED
from engine.games.state import GameState

DEPTH_FOR_ASPIRATION = 5
MOVES_TOLD_APART = 64  # All later ones are reduced alike.


class Scored(NamedTuple):
    move: int
    score: float


class RootSearch:
    """`ranking` holds the best `wanted` moves of the last finished depth, and `lines` what follows each.

    `make_thread(state, budget, table)` returns a `SearchThread` that has `score_move`.
    """

    def __init__(
        self,
        state: GameState,
        budget: Budget,
        make_thread: Callable[[GameState, Budget, TranspositionTable], Any],
        table: TranspositionTable,
        wanted: int,
        alone: bool,
    ) -> None:
        self.state = state
        self.pool = ThreadPool(budget, lambda: make_thread(state.copy(), budget, table), alone=alone)
        self.moves: list[int] = self.pool.main_thread.root_moves()
        if state.is_restricted:
            allowed = set(state.root_moves)
            self.moves = [move for move in self.moves if move in allowed]
        self.wanted = min(wanted, len(self.moves))
        self.depth = 0
        self.ranking: list[Scored] = []
        self.lines: dict[int, list[int]] = {}
        self.last_nodes = 0
        self.is_exhaustive = False  # Whether the last depth needed no static evaluation.
        self._unfinished: list[Scored] = []
        self._places: dict[int, int] = {}

    def deepen(self, is_decided: Callable[[Scored], bool]) -> bool:
        """Search one ply deeper, and return whether that was finished. `is_decided` spots a certain win or loss."""
        for thread in self.pool.threads:
            thread.static_evaluations = 0
        self._unfinished = []
        self._places = {move: place for place, move in enumerate(self.moves[:MOVES_TOLD_APART])}
        nodes_before = self.pool.nodes
        ranking = self.pool.run(self._rank)
        self.last_nodes = self.pool.nodes - nodes_before
        if ranking:
            self.depth += 1
            self.is_exhaustive = not any(thread.static_evaluations for thread in self.pool.threads)
            self._adopt(ranking)
        elif self._unfinished and self._may_adopt_unfinished(is_decided):
            self._adopt(self._unfinished)
        return ranking is not None

    def _may_adopt_unfinished(self, is_decided: Callable[[Scored], bool]) -> bool:
        """The last best move was searched first, so one that beat it is better. But a loss says nothing of the rest."""
        best = self._unfinished[0]
        return (self.wanted == 1 or not self.ranking) and not (is_decided(best) and best.score < 0)

    def _adopt(self, ranking: list[Scored]) -> None:
        self.ranking = ranking
        leading = [scored.move for scored in ranking]
        thread = self.pool.main_thread
        self.lines = {move: thread.expected_line(move, 2 * self.depth + 1) for move in leading[:LINES_LISTED]}
        if leading != self.moves[: len(leading)]:
            self.moves = list(dict.fromkeys(leading + self.moves))

    def _rank(self, thread: Any) -> list[Scored] | None:
        ranking: list[Scored] = []
        moves = self.moves
        if self.pool.threads.index(thread) % 2:  # Two threads meet in the middle, and find the rest in the table.
            moves = moves[: self.wanted] + moves[: self.wanted - 1 : -1]
        for move in moves:
            if len(ranking) < self.wanted:
                floor, score = -math.inf, self._aspiration_search(thread, move)
            else:
                floor = ranking[-1].score
                score = self._test(thread, move, floor)
                if score is not None and score > floor:
                    score = thread.score_move(move, self.depth + 1, floor, math.inf)
            if score is None:
                return None
            if score > floor:
                bisect.insort(ranking, Scored(move, score), key=lambda scored: -scored.score)
                del ranking[self.wanted :]
                # A time slice that starts again must first catch up with the one before.
                if thread is self.pool.main_thread and all(
                    ranking[0].score >= old.score for old in self._unfinished[:1]
                ):
                    self._unfinished = ranking
        return ranking

    def _test(self, thread: Any, move: int, floor: float) -> float | None:
        """Ask by a null window whether a move beats `floor`: a late one at less depth first, unless all so far lose."""
        depth, just_above = self.depth + 1, math.nextafter(floor, math.inf)
        score: float | None = math.inf
        if floor > -thread.decisive and (
            reduction := thread.root_reduction(depth, self._places.get(move, MOVES_TOLD_APART) + 1)
        ):
            score = thread.score_move(move, depth - reduction, floor, just_above)
        if score is not None and score > floor:
            score = thread.score_move(move, depth, floor, just_above)
        return score

    def _aspiration_search(self, thread: Any, move: int) -> float | None:
        """Aspiration: try a narrow window around the last score, and widen it on the side where the search fails."""
        score: float | None
        alpha, beta, width = -math.inf, math.inf, thread.margin / 4
        if width and self.wanted == 1 and self.depth >= DEPTH_FOR_ASPIRATION:
            alpha, beta = self.ranking[0].score - width, self.ranking[0].score + width
        while (score := thread.score_move(move, self.depth + 1, alpha, beta)) is not None and not alpha < score < beta:
            width = 3 * width if width < 4 * thread.margin else math.inf
            alpha, beta = (score - width, beta) if score <= alpha else (alpha, score + width)
        return score

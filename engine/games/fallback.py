"""A shallow look at the root after a search, so that neither a low level nor a tiny budget gives an absurd move.

It runs on a short clock of its own, because the search's budget may have ended, and its positions are not counted.
"""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from engine.games.answer import Candidate, answer, proof_of
from engine.games.state import GameState
from engine.limits import Limits
from engine.result import Result

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.games.evaluation import Evaluation
    from engine.games.game import Game
    from engine.rng import Random
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.games.evaluation import Evaluation
    from cython.cimports.engine.games.game import Game
    from cython.cimports.engine.rng import Random

SHORTEST_MS = 5  # Granted even when the search has used all its time.
LONGEST_MS = 250  # Of the time that the search left. Only slow rules need so long.
MOST_REPLIES = 4_000
SAMPLED_WORLDS = 16

FIRST_PLY_UNFINISHED = (
    "The budget ended before every move had been searched once, so this move is a guess. Allow more time or nodes."
)


def take_win(state: GameState, budget: Budget, ranking: Sequence[Candidate]) -> list[Candidate]:
    """Put in front a move that wins at once, unless the first of `ranking` is expected to pay more."""
    searched = {candidate.move: candidate for candidate in ranking}
    win = None
    if not state.is_hidden:
        with _shallow_search(state, budget) as search:
            win = search.winning_move(_in_order(state, list(searched)))
    if win is None or win.value < ranking[0].value:
        return list(ranking)
    win = dataclasses.replace(searched.pop(win.move, win), value=win.value, continuation=(), proof=win.proof)
    return [win, *searched.values()]


def fall_back(
    state: GameState,
    budget: Budget | None,
    top: int = 1,
    *,
    first: Sequence[int] = (),
    stats: dict[str, Any] | None = None,
) -> Result:
    """Answer for a search that did not finish its first ply. See `guess` for `first`."""
    return warned(answer(state.notation, guess(state, budget, _in_order(state, first), top), top, stats=stats))


def guess(state: GameState, budget: Budget | None, moves: list[int], top: int) -> list[Candidate]:
    """Rank some of the root's moves, at least one, without a search. Of equal moves the earlier comes first."""
    with _shallow_search(state, budget) as search:
        ranking = search.rank_by_playouts(moves) if state.is_hidden else search.rank(moves, top)
    return ranking or [Candidate(moves[0], 0.0)]


def warned(result: Result) -> Result:
    result.warnings.append(FIRST_PLY_UNFINISHED)
    return result


def _in_order(state: GameState, first: Sequence[int]) -> list[int]:
    return list(dict.fromkeys([*first, *state.root_moves]))


@contextmanager
def _shallow_search(state: GameState, budget: Budget | None) -> Iterator[ShallowSearch]:
    if budget and budget.error:
        raise budget.error
    left = budget.max_ms - budget.elapsed_ms() if budget else 0
    clock = Budget(Limits(time_ms=int(max(SHORTEST_MS, min(left, LONGEST_MS)))))
    yield ShallowSearch(state, clock)
    if clock.error:
        raise clock.error


class ShallowSearch:
    """Values are the root mover's payoffs. Rules that `clock` cut short report nonsense, so such values are dropped."""

    def __init__(self, state: GameState, clock: Budget) -> None:
        self.state, self.clock = state.copy(), clock
        self.game = self.state.game
        self.game.attach(clock)
        self.mover = self.game.player()
        self.replies_left = MOST_REPLIES
        self.killer: int | None = None  # The reply that refuted the last move.

    def winning_move(self, moves: list[int]) -> Candidate | None:
        """Return the best move that ends the game with a gain for the mover, and no greater one for anybody else."""
        best = None
        for move in moves:
            self.game.play(move)
            payoffs = [self.game.payoff(player) for player in range(self.game.players)] if self.game.is_over() else None
            self.game.undo()
            if self.clock.ended():
                break
            if payoffs and payoffs[self.mover] == max(payoffs) > (best.value if best else 0):
                best = Candidate(move, payoffs[self.mover], proof=proof_of(self.game, payoffs[self.mover], 1))
            if (best and best.value >= self.game.largest_payoff) or not self.clock.alive():
                break
        return best

    def rank(self, moves: list[int], top: int) -> list[Candidate]:
        """Order the moves by their static values, then check the replies to as many as the limits allow."""
        unchecked = []
        for move in moves:
            value = self.value_after(move)
            if not self.clock.alive():
                break
            unchecked.append(Candidate(move, value))
        unchecked = _best_first(unchecked)
        checked: list[Candidate] = []
        count = 0
        for candidate in unchecked:
            floor = checked[top - 1].value if len(checked) >= top else -math.inf
            value = self.value_after_reply(candidate, floor)
            if not self.clock.alive() or self.replies_left < 0:
                break
            count += 1
            if value > floor:
                checked = _best_first([*checked, Candidate(candidate.move, value)])
        lost = [candidate for candidate in checked if candidate.value <= -self.game.largest_payoff]
        return checked[: len(checked) - len(lost)] + unchecked[count:] + lost

    def value_after(self, move: int) -> float:
        game: Game = self.game
        evaluation: Evaluation = self.state.evaluation
        game.play(move)
        if game.is_over():
            value = game.payoff(self.mover)
        elif game.zero_sum or game.players == 1:
            surest = math.nextafter(game.largest_payoff, 0)  # No evaluation is as good as a win.
            value = max(-surest, min(evaluation.expected_payoff(evaluation.evaluate()), surest)) * (
                -1 if self.mover else 1
            )
        else:
            value = 0.0
        game.undo()
        return float(value)

    def value_after_reply(self, candidate: Candidate, floor: float) -> float:
        """Return a move's value after the worst reply, or any value up to `floor` that a reply holds it to."""
        game = self.game
        game.play(candidate.move)
        if game.is_over() or game.is_chance() or game.player() == self.mover:
            game.undo()
            return candidate.value
        worst = math.inf
        for reply in sorted(game.legal_moves(), key=lambda move: move != self.killer):
            self.replies_left -= 1
            if (value := self.value_after(reply)) < worst:
                worst, self.killer = value, reply
            if worst <= max(floor, -game.largest_payoff) or self.replies_left < 0 or not self.clock.alive():
                break
        game.undo()
        return worst

    def rank_by_playouts(self, moves: list[int]) -> list[Candidate]:
        """Where something is hidden, play each move out in a few of the worlds that the mover thinks possible."""
        game, rng = self.game, Random(0)
        worlds, playout = self.state.information_set, self.state.playout(heavy=True)
        worlds.count_worlds()
        totals = dict.fromkeys(moves, 0.0)
        for _ in range(SAMPLED_WORLDS):
            worlds.enter_random_world(rng)
            if game.is_over():  # The clock ran out before a world was found.
                break
            for move in moves:
                game.play(move)
                playout.run(rng)
                totals[move] += playout.payoffs[self.mover]
                game.undo()
        return _best_first([Candidate(move, total / SAMPLED_WORLDS) for move, total in totals.items()])


def _best_first(candidates: list[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda candidate: -candidate.value)

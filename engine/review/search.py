"""Searches each position of a game twice: for the best move, and then for the move that was played."""

import copy
import dataclasses
from collections.abc import Iterator
from typing import Any

from engine import registry
from engine.algorithm import resolve
from engine.budget import Budget
from engine.errors import Fault, Invalid
from engine.games.fallback import FIRST_PLY_UNFINISHED
from engine.games.problem import GameProblem
from engine.limits import Limits
from engine.result import Outcome, Result
from engine.review.verdicts import verdict
from engine.rng import Random
from engine.task import Task

SHARE_FOR_BEST, SHARE_FOR_ONE = 0.5, 0.2  # Of what a move may use: to find the best, and to value a given move.
NOT_JUDGED: dict[str, Any] = dict.fromkeys(("value", "best", "best_value", "loss", "verdict")) | {"pv": []}


def search(problem: GameProblem, budget: Budget, rng: Random, *, model: Any) -> Result:
    turns = list(_turns(problem))
    review: list[dict[str, Any]] = []
    budget.watch(lambda: Result(Outcome.FEASIBLE, {"review": review[:]}))
    reviewer = Reviewer(budget, rng, {"model": model} if model else {})
    for done, (ply, position, move) in enumerate(turns):
        entry: dict[str, Any] = {"ply": ply, "player": position.notation.seat(), "move": position.notation.name(move)}
        if budget.nodes >= budget.max_nodes:
            budget.end_because("nodes")
        if budget.alive():
            review.append(entry | reviewer.judge(position, entry["move"], 1 / (len(turns) - done)))
        else:
            reviewer.warnings["The budget ended first, so the last moves are not judged."] = None
            review.append(entry | NOT_JUDGED)
    return Result(Outcome.FEASIBLE, {"review": review}, warnings=list(reviewer.warnings))


def _turns(problem: GameProblem) -> Iterator[tuple[int, GameProblem, int]]:
    """Yield each move that a player made, with its index in the request's `moves` and the position before it."""
    position = GameProblem(problem.spec.start(problem.origin), problem.spec, problem.origin)
    for ply, next_ply, move in zip(problem.plies, [*problem.plies[1:], None], problem.history, strict=True):
        is_implied = ply == next_ply  # As a forced pass that the request left out.
        if not (position.game.is_chance() or is_implied):
            yield ply, position, move
        position = position.after(move)


class Reviewer:
    def __init__(self, budget: Budget, rng: Random, params: dict[str, Any]) -> None:
        self.budget, self.rng, self.params = budget, rng, params
        self.warnings: dict[str, None] = {}  # Each once, in order.

    def judge(self, position: GameProblem, move: str, share: float) -> dict[str, Any]:
        """Use up to this share of the budget that is left."""
        if position.game.is_over():  # The players went on past a draw that they could have claimed.
            return {"value": 0.0, "best": move, "best_value": 0.0, "loss": 0.0, "verdict": "best", "pv": []}
        position = copy.copy(position)
        try:
            position.check_searchable()  # A move is judged by what its mover could see.
        except Fault:
            raise
        except Invalid:
            self.warnings["The moves of a player whose own hand was sent hidden are not judged."] = None
            return NOT_JUDGED
        limits, rest = self._limits(SHARE_FOR_BEST * share), self._limits(SHARE_FOR_ONE * share)
        best = played = self._search(position, limits)
        if best.answer["move"] != move:
            if best.stats.get("iterations"):  # Values from different depths would differ for that reason alone.
                rest = dataclasses.replace(rest, depth=best.stats["iterations"][-1]["depth"])
            elif not best.answer["proven"]:  # The best of many sampled values is too high, so sample that move afresh.
                best = self._search(position, rest, moves=[best.answer["move"]])
            played = self._search(position, rest, moves=[move])
            best = played if played.answer["value"] >= best.answer["value"] else best
        loss = best.answer["value"] - played.answer["value"]
        is_forced = len(position.notation.listed_moves()) == 1
        return {
            "value": played.answer["value"],
            "best": best.answer["move"],
            "best_value": best.answer["value"],
            "loss": loss,
            "verdict": "forced" if is_forced else verdict(loss / position.game.largest_payoff),
            "pv": played.answer["pv"][1:],
        }

    def _limits(self, share: float) -> Limits:
        budget, limits = self.budget, self.budget.limits
        nodes = limits.nodes and max(1, int(share * (limits.nodes - budget.nodes)))
        # Under a count the clock is only a backstop, so that a seed repeats the review.
        time_ms = limits.time_ms if nodes else max(1, int(share * (budget.max_ms - budget.elapsed_ms())))
        return dataclasses.replace(limits, time_ms=time_ms, nodes=nodes)

    def _search(self, position: GameProblem, limits: Limits, **restriction: Any) -> Result:
        sent = self.params | restriction
        algorithm = registry.choose(position, sent, limits)
        params = {param.name: param.default for param in algorithm.params}
        params |= {**algorithm.auto_params(position, sent, limits), **sent}
        Task(position, algorithm, params, limits, seed=0).prepare()
        with self.budget.part(limits) as part:
            result: Result = resolve(algorithm.search)(position, part, self.rng, **params)
        for warning in result.warnings:
            too_short = "Some moves had too little of the budget to be searched, so their verdicts are guesses."
            self.warnings[too_short if warning == FIRST_PLY_UNFINISHED else warning] = None
        return result

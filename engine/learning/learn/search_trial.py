"""Chooses the search that plays best with a model, by matches at equal counted effort."""

import dataclasses
import math
import statistics

from engine.budget import Budget
from engine.games.entries import EXPECTIMINIMAX, OPPOSED, PROGRESSIVE_DEEPENING
from engine.games.problem import GameProblem
from engine.learning.entries import PUCT
from engine.learning.nnue.model import NnueModel, SearchSettings
from engine.learning.training.arena import Arena, Player, search_player
from engine.rng import Random

TRIAL_NODES = 3000
NODES_PER_SIMULATION = 8  # What one of PUCT's simulations costs, in nodes of alpha-beta.
MARGIN = 0.25
FEWEST_ROUNDS = 6
STANDARD_ERRORS_TO_WIN = 1.7


def candidates(problem: GameProblem, has_policy: bool) -> list[SearchSettings]:
    """List the searches that fit, with the one that is usually best first."""
    puct = SearchSettings(PUCT.name)
    if not OPPOSED.met_by(problem):
        return [puct]
    if problem.game.has_chance:
        return [SearchSettings(EXPECTIMINIMAX.name, "value", MARGIN), puct]
    orderings = ["policy", "game"] if has_policy else ["game"]
    selective = [SearchSettings(PROGRESSIVE_DEEPENING.name, ordering, MARGIN) for ordering in orderings]
    return [*selective, SearchSettings(PROGRESSIVE_DEEPENING.name, orderings[0]), puct]


def choose_search(
    problem: GameProblem, model: NnueModel, most_rounds: int, budget: Budget, rng: Random
) -> tuple[NnueModel, list[dict[str, object]]]:
    """Return the model with the best settings, and how each did against its present ones. Only a clear win counts."""
    rivals = [each for each in candidates(problem, model.has_policy) if each != model.settings]
    players = {
        settings: _player(dataclasses.replace(model, settings=settings)) for settings in [model.settings, *rivals]
    }
    leads: dict[SearchSettings, list[float]] = {settings: [] for settings in rivals}
    for _ in range(most_rounds):
        rivals = [settings for settings in rivals if _standard_errors(leads[settings]) > -STANDARD_ERRORS_TO_WIN]
        for settings in rivals:
            if (lead := _round(problem, model, players[settings], players[model.settings], budget, rng)) is not None:
                leads[settings].append(lead)
        if not (rivals and budget.alive()):
            break
    winners = [settings for settings in leads if _standard_errors(leads[settings]) > STANDARD_ERRORS_TO_WIN]
    best = max(winners, key=lambda settings: statistics.mean(leads[settings]), default=model.settings)
    report = [
        vars(settings) | {"rounds": len(lead), "score": round(0.5 + statistics.mean(lead), 4)}
        for settings, lead in leads.items()
        if lead
    ]
    return dataclasses.replace(model, settings=best), report


def _player(model: NnueModel) -> Player:
    algorithm = next(each for each in (PROGRESSIVE_DEEPENING, EXPECTIMINIMAX, PUCT) if each.name == model.search)
    search = search_player(algorithm, TRIAL_NODES // (NODES_PER_SIMULATION if algorithm is PUCT else 1))
    return lambda problem, _, budget, rng: search(problem, model, budget, rng)


def _round(
    problem: GameProblem, model: NnueModel, rival: Player, holder: Player, budget: Budget, rng: Random
) -> float | None:
    """Return the rival's lead in the share of the points, over a game from each seat."""
    players = problem.game.players
    score = Arena(problem, "", rival, holder).score(model, players, budget, rng)
    par = 0.5 if players > 1 else Arena(problem, "", holder, holder).score(model, 1, budget, rng)
    return None if score is None or par is None else score - par


def _standard_errors(leads: list[float]) -> float:
    if len(leads) < FEWEST_ROUNDS:
        return 0
    return statistics.mean(leads) * math.sqrt(len(leads)) / max(statistics.stdev(leads), 1e-9)

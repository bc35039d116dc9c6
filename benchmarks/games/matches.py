"""Matches between two ways of asking deepen for a move."""

import math
from collections.abc import Callable
from typing import Any

from benchmarks.report import solve
from engine.games.catalog import CATALOG
from engine.games.game import random_move
from engine.games.state import GameState
from engine.rng import Random

Problem = dict[str, Any]
Player = Callable[[Problem, int], str]  # From a problem and a seed to a move.


def game(name: str, **options: Any) -> Problem:
    return {"type": "game", "game": name, "options": options}


def start(problem: Problem) -> GameState:
    spec = CATALOG[problem["game"]].spec(**problem["options"])
    return GameState(spec.start(None), spec)


def player(algorithm: str = "auto", params: dict[str, Any] | None = None, **budget: int) -> Player:
    return lambda problem, seed: solve(problem, algorithm, params, seed, None, **budget)["result"]["move"]


def match(problem: Problem, first: Player, second: Player, games: int, random_plies: int = 0) -> float:
    """Return the share of the points that `first` takes. Each pair of games swaps sides and repeats the luck."""
    points, seeds = 0.0, Random(0)
    for number in range(games):
        state, luck = start(problem), Random(number // 2)
        moves: list[str] = []
        while not state.game.is_over():
            if state.game.is_chance() or len(moves) < random_plies:
                moves.append(state.notation.name(random_move(state.game, luck)))
            else:
                mover = first if state.game.player() == number % 2 else second
                moves.append(mover(problem | {"moves": moves}, seeds.draw_seed()))
            state.game.advance(state.notation.parse(moves[-1]))
        points += points_for(state.notation.payoffs()[number % 2])
    return points / games


def points_for(payoff: float) -> float:
    return 1 if payoff > 0 else 0 if payoff < 0 else 0.5


def elo_gap(share: float, games: int) -> float:
    """Return the difference in rating that predicts this share. A clean sweep counts as half a point short of one."""
    share = min(max(share, 0.5 / games), 1 - 0.5 / games)
    return 400 * math.log10(share / (1 - share))


def elo_margin(share: float, games: int) -> float:
    """Return about one standard error of `elo_gap`. It counts no draws, which would make it smaller."""
    error = math.sqrt(max(share * (1 - share), 0.5 / games) / games)
    return (elo_gap(share + error, games) - elo_gap(share - error, games)) / 2

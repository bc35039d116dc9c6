"""Matches, played by the referee of `deepen match`."""

import itertools
import shutil
from typing import Any

from engine.games.catalog import CATALOG
from engine.games.state import GameState
from service.cli.backends.in_process import LocalBackend
from service.cli.match.players import Contestant, SearchPlayer
from service.cli.match.referee import Referee
from service.cli.match.standing import Standing

Problem = dict[str, Any]
BACKEND = LocalBackend()


def game(name: str, **options: Any) -> Problem:
    return {"type": "game", "game": name, "options": options}


def start(problem: Problem) -> GameState:
    spec = CATALOG[problem["game"]].spec(**problem["options"])
    return GameState(spec.start(None), spec)


def player(algorithm: str = "auto", params: dict[str, Any] | None = None, **budget: int) -> SearchPlayer:
    return SearchPlayer(BACKEND, {"algorithm": algorithm, "params": params or {}, "budget": budget})


def match(problem: Problem, first: Contestant, second: Contestant, games: int, random_plies: int = 0) -> Standing:
    """Each pair of games swaps sides, and repeats the opening and the luck."""
    standing = Standing()
    for pair in itertools.islice(
        Referee(BACKEND, problem, first, second, opening_plies=random_plies).rounds(), games // 2
    ):
        standing.add(pair)
    return standing


def find_program(name: str) -> str | None:
    """Debian keeps its game engines off the usual path."""
    return shutil.which(name) or shutil.which(name, path="/usr/games")

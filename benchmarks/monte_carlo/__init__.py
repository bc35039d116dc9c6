"""Strength: described games from the rules alone, Go against GNU Go, and planning in a learnt model."""

import contextlib
import itertools
import json
import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.report import Row, solve
from schemas.rules import trial
from service.cli.backends.in_process import LocalBackend
from service.cli.match.outside import GtpPlayer
from service.cli.match.players import Contestant, SearchPlayer
from service.cli.match.referee import Referee
from service.cli.match.standing import Standing

PLAIN_UCT = {"algorithm": "mcts", "params": {"playout": "random", "solver": False}}
PROJECT = Path(__file__).parents[2]
DESCRIBED = {
    "hex": "benchmarks/monte_carlo/hex.json",
    "breakthrough": "benchmarks/learnt/breakthrough.json",
    "amazons": "examples/requests/amazons.json",
    "quoridor": "benchmarks/learnt/quoridor.json",
}
GNU_GO = "--mode gtp --level 10 --chinese-rules --capture-all-dead --positional-superko"
BACKEND = LocalBackend()


def run(data: Path | None) -> Iterator[Row]:
    for name in DESCRIBED:
        yield from_the_rules_alone(name, time_ms=50, rounds=10)
    yield against_gnu_go(9, {"time_ms": 50}, rounds=20, floor=0.8)
    yield against_gnu_go(13, {"time_ms": 200}, rounds=5, floor=0.7)
    yield muzero({"time_ms": 300_000})


def play(
    problem: dict[str, Any], ours: dict[str, Any], theirs: Contestant, rounds: int, opening_plies: int = 0
) -> Standing:
    standing = Standing()
    referee = Referee(BACKEND, problem, SearchPlayer(BACKEND, ours), theirs, opening_plies=opening_plies)
    for games in itertools.islice(referee.rounds(), rounds):
        standing.add(games)
    return standing


def from_the_rules_alone(name: str, time_ms: int, rounds: int) -> Row:
    document = json.loads((PROJECT / DESCRIBED[name]).read_text())
    problem = {
        "type": "game",
        "rules": (document["request"]["problem"] if "request" in document else document)["rules"],
    }
    problem["rules"].pop("evaluate", None)
    winner, budget = trial.prepare(problem) or {}, {"budget": {"time_ms": time_ms}}
    standing = play(problem, winner | budget, SearchPlayer(BACKEND, PLAIN_UCT | budget), rounds)
    settings = ", ".join(f"{key} {json.dumps(value)}" for key, value in winner["params"].items())
    measure = f"{name.capitalize()}, {time_ms} ms a move: the trial's winner, `{winner['algorithm']}` {settings}"
    return Row(measure, str(standing), "our plain UCT", target="70%", met=standing.share >= 0.7)


def against_gnu_go(size: int, budget: dict[str, int], rounds: int, floor: float) -> Row:
    effort = f"{budget['time_ms']} ms" if "time_ms" in budget else f"{budget['nodes']:,} simulations"
    measure = f"Go, {size} by {size}, {effort} a move"
    if (program := shutil.which("gnugo", path=f"{os.environ['PATH']}:/usr/games")) is None:
        return Row(measure, "not measured: gnugo is not installed")
    with contextlib.closing(GtpPlayer(f"{program} {GNU_GO}", {})) as peer:
        standing = play({"type": "game", "game": "go", "options": {"size": size}}, {"budget": budget}, peer, rounds)
    return Row(measure, str(standing), "GNU Go 3.8, level 10", target=f"{floor:.0%}", met=standing.share >= floor)


def muzero(training: dict[str, int]) -> Row:
    problem, budget = {"type": "game", "game": "connect_four"}, {"budget": {"nodes": 100}}
    learnt = solve(problem, "muzero", None, 1, BACKEND.library, **training)["result"]
    ours = {"algorithm": "puct", "params": {"model": learnt["model"]}} | budget
    standing = play(problem, ours, SearchPlayer(BACKEND, PLAIN_UCT | budget), rounds=200, opening_plies=2)
    measure = f"Connect Four after {learnt['games']:,} games of `muzero`, 100 simulations each"
    return Row(measure, str(standing), "our plain UCT", target="65%", met=standing.share >= 0.65)

"""How strong a model is after two minutes of learning on one core, and after ten."""

import json
import resource
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from benchmarks.report import Row, solve
from engine.games.game import random_move
from engine.rng import Random
from schemas.library import MemoryLibrary
from schemas.problems import read_problem

PROJECT = Path(__file__).parent.parent
MINUTE_MS = 60_000
EQUAL_TIME_MS = 20
OPENING_PLIES = 2

Problem = dict[str, Any]
Player = Callable[[Problem, int], str]

LIBRARY = MemoryLibrary()


def _learn_here(
    problem: Problem, learner: str, minutes: int, start: bytes | None
) -> tuple[dict[str, Any], bytes, float]:
    params = {"model": LIBRARY.save_model(start)} if start else {}
    job = solve(problem, learner, params, library=LIBRARY, time_ms=minutes * MINUTE_MS)
    return job, LIBRARY.models[job["result"]["model"]], resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def learn(problem: Problem, learner: str, minutes: int, start: str | None = None) -> tuple[dict[str, Any], float]:
    """Return the job and its peak memory in MB. A process of its own makes that peak its own."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        job, file, peak_mb = pool.submit(
            _learn_here, problem, learner, minutes, LIBRARY.models.get(start or "")
        ).result()
    LIBRARY.save_model(file)
    return job, peak_mb


def player(algorithm: str, params: dict[str, Any] | None = None, **budget: int) -> Player:
    return lambda problem, seed: solve(problem, algorithm, params, seed, LIBRARY, **budget)["result"]["move"]


def share(problem: Problem, ours: Player, theirs: Player | None, games: int) -> float:
    """Each random opening, and sequence of dice, is played from both sides. Without `theirs` the opponent is random."""
    points = 0.0
    for number in range(games):
        seat, rng, moves = number % 2, Random(number // 2), []
        state = read_problem(problem, LIBRARY)
        while not state.game.is_over():
            mover = (
                None
                if state.game.is_chance() or len(moves) < OPENING_PLIES
                else ours
                if state.game.player() == seat
                else theirs
            )
            moves.append(
                mover(problem | {"moves": moves}, number)
                if mover
                else state.notation.name(random_move(state.game, rng))
            )
            state.game.advance(state.notation.parse(moves[-1]))
        points += (1 + state.notation.payoffs()[seat]) / 2
    return points / games


def against_our_best(name: str, problem: Problem, algorithm: str, job: dict[str, Any], games: int) -> Row:
    ours = player(algorithm, {"model": job["result"]["model"]}, time_ms=EQUAL_TIME_MS)
    points = share(
        problem, ours, player("auto", None if "rules" in problem else {"weights": {}}, time_ms=EQUAL_TIME_MS), games
    )
    measure = f"{name} after 10 min: `{algorithm}` with the model against `auto` with none, {EQUAL_TIME_MS} ms a move"
    return Row(measure, f"{points:.0%} of {games} games")


def draw_curves(curves: dict[str, list[dict[str, float]]], picture: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 3), layout="constrained")
    scores, losses = figure.subplots(1, 2)
    for name, curve in curves.items():
        points = [point for point in curve if point["test_games"] >= 30]  # Shorter tests are mostly noise.
        seconds = [point["ms"] / 1000 for point in points]
        scores.plot(seconds, [100 * point["score"] for point in points], marker="o", markersize=3, label=name)
        losses.plot(seconds, [point["policy_loss"] for point in points], marker="o", markersize=3)
    scores.set(title="Points against plain MCTS (%)", xlabel="seconds of self-play", ylim=(40, 100))
    losses.set(title="Policy loss", xlabel="seconds of self-play")
    scores.legend(frameon=False, loc="lower right")
    for axes in scores, losses:
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(picture, dpi=100, metadata={"Software": None})


def run(data: Path | None) -> Iterator[Row]:
    described = json.loads((PROJECT / "examples/requests/described_connect_four.json").read_text())["request"][
        "problem"
    ]
    connect_fours = {
        "Connect Four": {"type": "game", "game": "connect_four"},
        "Described Connect Four": {"type": "game", "rules": described["rules"]},
    }
    plain = player("mcts", {"playout": "random", "solver": False}, nodes=100)
    jobs, peaks = {}, []
    for name, problem in connect_fours.items():
        jobs[name], peak_mb = learn(problem, "self_play", 2)
        points = share(problem, player("puct", {"model": jobs[name]["result"]["model"]}, nodes=100), plain, 600)
        measure = f"{name} after 2 min: `puct` against plain UCT, 100 simulations each"
        yield Row(measure, f"{points:.0%} of 600 games", target="80%", met=points >= 0.8)
        peaks.append(peak_mb)
    draw_curves({name: job["stats"]["curve"] for name, job in jobs.items()}, PROJECT / "docs/learning-curve.png")

    backgammon = {"type": "game", "game": "backgammon"}
    gammon, peak_mb = learn(backgammon, "td_learning", 2)
    points = share(backgammon, player("expectiminimax", {"model": gammon["result"]["model"]}, depth=1), None, 200)
    measure = "Backgammon after 2 min of TD learning: one ply against random play"
    yield Row(measure, f"{points:.1%} of 200 games", target="95%", met=points >= 0.95)
    peak_mb = max(peak_mb, *peaks)
    yield Row("Peak memory of those three runs", f"{peak_mb:.0f} MB", target="1 GB", met=peak_mb < 1024)

    for name, problem in connect_fours.items():
        job, _ = learn(problem, "self_play", 8, jobs[name]["result"]["model"])
        yield against_our_best(name, problem, "puct", job, 100)
    job, _ = learn(backgammon, "td_learning", 8, gammon["result"]["model"])
    yield against_our_best("Backgammon", backgammon, "expectiminimax", job, 100)

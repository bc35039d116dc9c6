"""Described Hearts: finding worlds from the rules alone, and playing in them."""

import random
import statistics
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.hidden.poker import gallery_game
from benchmarks.report import Row, solve
from engine.budget import Budget
from engine.games.problem import GameProblem
from engine.limits import Limits
from engine.rng import Random
from schemas.library import MemoryLibrary
from schemas.problems import read_problem

HEARTS = gallery_game("hearts")
CARDS = 52


def position(moves: list[str]) -> GameProblem:
    problem = read_problem(HEARTS | {"moves": moves}, MemoryLibrary())
    assert isinstance(problem, GameProblem)
    return problem


def play(rng: random.Random, plies: int, seat: int | None = None, **request: Any) -> tuple[list[str], GameProblem]:
    """Play at random, except for one seat."""
    state, moves = position([]), list[str]()
    while len(moves) < plies:
        legal = state.game.legal_moves()
        if state.game.player() == seat and len(legal) > 1:
            moves.append(solve(HEARTS | {"moves": moves}, seed=rng.randrange(10**6), **request)["result"]["move"])
        else:
            moves.append(state.notation.name(rng.choice(legal)))
        state.notation.replay(moves[-1])
    return moves, state


def first_world_ms(state: GameProblem, seed: int) -> float:
    """From the true history, through the mover's observations, to a world that fits them."""
    began = time.process_time()
    state.check_searchable()
    state.game.attach(Budget(Limits(time_ms=60_000, nodes=100_000)))
    state.information_set.count_worlds()
    state.information_set.enter_random_world(Random(seed))
    assert not state.game.is_over()
    return 1000 * (time.process_time() - began)


def run(data: Path | None) -> Iterator[Row]:
    rng = random.Random(1)
    times = [first_world_ms(play(rng, CARDS + rng.randrange(28, 48))[1], seed) for seed in range(200)]
    median, late = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    yield Row(
        "Hearts, the first world after 28 to 47 cards",
        f"{median:.1f} ms at the median, {late:.1f} ms at the 95th percentile, {max(times):.0f} ms at worst",
        target="10 ms",
        met=late < 10,
    )

    histories = [play(rng, CARDS + played)[0] for played in range(0, 48, 3)]
    began = time.process_time()
    simulations = sum(solve(HEARTS | {"moves": moves}, "ismcts", nodes=5_000)["stats"]["nodes"] for moves in histories)
    rate = simulations / (time.process_time() - began)
    yield Row(
        "Hearts, `ismcts` through a hand", f"{rate / 1000:.0f} k simulations/s", target="20 k/s", met=rate >= 20_000
    )

    for algorithm in "auto", "average_over_deals":
        hands = [
            play(rng, 2 * CARDS, hand % 4, algorithm=algorithm, time_ms=50)[1].game.payoff(hand % 4)
            for hand in range(80)
        ]
        points, error = -statistics.mean(hands), 1.96 * statistics.stdev(hands) / len(hands) ** 0.5
        yield Row(
            f"Hearts, `{algorithm}` at 50 ms a move against three random players",
            f"{points:.1f} ± {error:.1f} penalty points a hand",
            "random play, about 6.5",
            target="3.5",
            met=points <= 3.5,
        )

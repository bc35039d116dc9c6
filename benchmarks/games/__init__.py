"""The speed of MCTS beside OpenSpiel's, and how the cost of a game grows. The other modules here are areas too."""

import statistics
from collections.abc import Iterator
from pathlib import Path

from benchmarks.games import growth, peer
from benchmarks.games.matches import Problem, game, start
from benchmarks.report import Row, solve

PLAIN_UCT = {"playout": "random", "solver": False}
RUNS = 5


def run(data: Path | None) -> Iterator[Row]:
    yield from simulations()
    yield two_threads()
    yield from growth.rows()


def simulations_a_second(problem: Problem, time_ms: int, threads: int = 1) -> float:
    problem = problem | {"moves": ["2-1"] if start(problem).game.is_chance() else []}
    stats = solve(problem, "mcts", PLAIN_UCT, time_ms=time_ms, threads=threads)["stats"]
    return float(1000 * stats["nodes"] / stats["search_ms"])


def simulations() -> Iterator[Row]:
    ratios = []
    for shared in peer.SHARED_GAMES:
        runs = [(simulations_a_second(shared.problem, 300), peer.simulations_a_second(shared, 0.2)) for _ in range(3)]
        ours, theirs = map(statistics.median, zip(*runs, strict=True))
        ratios.append(ratio := ours / theirs)
        yield Row(
            f"{shared.title}, MCTS with random playouts",
            f"{ours:,.0f} simulations/s",
            f"OpenSpiel {theirs:,.0f}/s",
            ratio,
            f"{shared.target} times" if shared.target else "",
            ratio >= shared.target if shared.target else None,
        )
    mean = statistics.geometric_mean(ratios)
    yield Row(f"MCTS, geometric mean of those {len(ratios)} games", "", "OpenSpiel", mean, "30 times", mean >= 30)


def two_threads() -> Row:
    runs = [[simulations_a_second(game("othello"), 500, threads) for threads in (1, 2)] for _ in range(RUNS)]
    one, two = map(statistics.median, zip(*runs, strict=True))
    ours, theirs = f"{two:,.0f} simulations/s", f"one thread {one:,.0f}/s"
    return Row("Othello, MCTS on two threads", ours, theirs, two / one, "1.8 times", two / one >= 1.8)

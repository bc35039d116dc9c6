"""Playing games: MCTS beside OpenSpiel's, matches against it, the levels, and the choices that `auto` makes."""

import statistics
from collections.abc import Iterator
from pathlib import Path

from benchmarks.games import growth, peer
from benchmarks.games.matches import Problem, elo_gap, game, match, player, start
from benchmarks.report import Row, solve
from engine.games.catalog import CATALOG

PLAIN_UCT = {"playout": "random", "solver": False}
MATCH_MS = 10
AUTO_MS = 5
AUTO_GAMES = {"connect_four": 100, "mnk": 40}  # Where the match is close. Other games get `FEW_GAMES`.
FEW_GAMES = 10
RUNS = 5
GAMES_AT_LEVEL = {level: 60 if level <= 5 else 24 if level <= 7 else 10 for level in range(2, 11)}  # Slower, so fewer.


def run(data: Path | None) -> Iterator[Row]:
    yield from simulations()
    yield two_threads()
    yield from matches_against_open_spiel()
    yield from levels("progressive_deepening")
    yield from levels("mcts")
    yield from choices_of_auto()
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


def matches_against_open_spiel() -> Iterator[Row]:
    for shared in peer.SHARED_GAMES:
        ours = player(time_ms=MATCH_MS)
        share = statistics.mean(peer.play(shared, ours, seed, MATCH_MS) for seed in range(shared.match_games))
        yield Row(
            f"{shared.title}, {shared.match_games} games at {MATCH_MS} ms a move",
            f"{share:.0%} of the points",
            "OpenSpiel's MCTS with its solver",
            target="85%" if shared.target else "",  # Tic-tac-toe is a draw.
            met=share >= 0.85 if shared.target else None,
        )


def levels(algorithm: str) -> Iterator[Row]:
    """Level 10 has no limit of its own, so here it has about three times the search of level 9."""

    def share(level: int, other: int) -> float:
        nodes = 60_000 if algorithm == "mcts" else 500_000
        players = [player(algorithm, {"level": own}, nodes=nodes) for own in (level, other)]
        return match(game("connect_four"), players[0], players[1], GAMES_AT_LEVEL[level])

    gaps = [elo_gap(share(level, level - 1), GAMES_AT_LEVEL[level]) for level in range(2, 10)]
    yield Row(f"Connect Four, {algorithm}: Elo gaps from level 1 to 9", ", ".join(f"{gap:+.0f}" for gap in gaps))
    least = min(share(level, level - 3) for level in range(4, 11))
    measure = f"Connect Four, {algorithm}: a level against the third below"
    yield Row(measure, f"at least {least:.0%} of the points", target="75%", met=least >= 0.75)


def choices_of_auto() -> Iterator[Row]:
    for shared in peer.SHARED_GAMES[1:]:
        chosen = CATALOG[shared.problem["game"]].spec().strongest
        rival = "progressive_deepening" if chosen == "mcts" else "mcts"
        players = [player(algorithm, time_ms=AUTO_MS) for algorithm in (chosen, rival)]
        games = AUTO_GAMES.get(shared.problem["game"], FEW_GAMES)
        share = match(shared.problem, players[0], players[1], games, random_plies=2)
        measure = f"{shared.title}, {games} games at {AUTO_MS} ms a move: auto ({chosen})"
        yield Row(measure, f"{share:.0%} of the points", rival, target="50%", met=share >= 0.5)

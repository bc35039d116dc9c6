import collections
import itertools
import math

import pytest

from benchmarks.games import matches
from engine.games.answer import Candidate
from engine.games.levels import LEVELS, misjudge
from engine.rng import Random
from schemas.library import MemoryLibrary
from tests.games.positions import game
from tests.support import result, solve

ALGORITHMS = ["mcts", "progressive_deepening"]


def test_a_slip_is_as_likely_as_it_is_small():
    ranking, level, rng = [Candidate(0, 0.2), Candidate(1, 0.1), Candidate(2, -1)], LEVELS[3], Random(1)
    played = collections.Counter(misjudge(ranking, level, rng)[0].move for _ in range(4000))
    assert played[1] / played[0] == pytest.approx(math.exp(-0.1 / level.blur), rel=0.1) and played[2] < 10


def test_a_middling_level_stays_near_the_stones_on_a_wide_board():
    """A quarter of its moves once fell at random, since there are two hundred such moves."""
    problem = game("mnk", ["h8", "h9", "i8"])
    moves = [result(problem, params={"level": 4}, seed=seed)["move"] for seed in range(30)]
    assert len(set(moves)) > 1 and all("f" <= move[0] <= "k" and 6 <= int(move[1:]) <= 11 for move in moves)


def test_a_move_that_was_hardly_sampled_is_not_chosen_for_its_luck():
    ranking = [Candidate(0, 0.0, visits=100), Candidate(1, 1.0, visits=1)]
    assert misjudge(ranking, LEVELS[1], Random(1)) == ranking


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("level", [4, 6])
def test_a_level_beats_the_third_below(algorithm, level):
    strong, weak = (matches.player(algorithm, {"level": own}, time_ms=60_000) for own in (level, level - 3))
    assert matches.match(matches.game("connect_four"), strong, weak, games=30).share >= 0.75


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_level_varies_with_the_seed_and_not_with_the_machine(algorithm):
    def played(seed, **budget):
        return result(game("connect_four"), algorithm, {"level": 3}, seed=seed, **budget)

    assert len({played(seed, time_ms=60_000)["move"] for seed in range(20)}) > 1
    assert played(1, time_ms=10_000) == played(1, time_ms=60_000, threads=2)


def test_a_slip_is_not_called_optimal():
    problem = game("tic_tac_toe", position={"rows": ["XO.", "XO.", "OX."]})
    jobs = [solve(problem, "mcts", {"level": 1, "playout": "random"}, seed=seed)["result"] for seed in range(300)]
    slips = [found for found in jobs if found["move"] != "c1"]
    assert slips and all(found["outcome"] == "feasible" and found["proven"] is None for found in slips)


WINS_IN_ONE = [
    (game("connect_four", "121212"), {"1"}),
    (game("chess", position="6k1/5ppp/8/8/7n/6P1/8/R3K3 w - -"), {"a1a8"}),
    (game("mnk", ["h8", "a1", "i8", "a3", "j8", "g8", "k8", "a5"]), {"l8"}),
    (game("go", ["C3", "pass"], options={"size": 5, "komi": 0.5}), {"pass"}),
    (game("othello", ["d3", "c3", "b3", "d2", "e1", "d6", "d7", "e3"]), {"f4"}),
    ({"type": "game", "tree": {"wait": {"chance": [[0.9, [1]], [0.1, [0.5]]]}, "win": 1, "lose": -1}}, {"win"}),
]


@pytest.mark.parametrize(("problem", "wins"), WINS_IN_ONE)
def test_every_level_takes_a_win_in_one(problem, wins):
    searches = [("expectiminimax", {}), ("mcts", {}), ("mcts", {"solver": False, "playout": "random"})]
    if "tree" not in problem:
        searches.append(("progressive_deepening", {}))
    for (algorithm, params), level, seed in itertools.product(searches, [1, 2, 4, 10], range(5)):
        assert result(problem, algorithm, params | {"level": level}, seed=seed, nodes=300)["move"] in wins


def test_a_learnt_opponent_takes_a_win_in_one_at_any_level():
    library = MemoryLibrary()
    model = result(game("connect_four"), "self_play", library=library, nodes=1)["model"]
    for level, seed in itertools.product([1, 3], range(10)):
        params = {"model": model, "level": level}
        assert result(game("connect_four", "121212"), "puct", params, seed, library)["move"] == "1"

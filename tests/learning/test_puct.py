import random
from collections import Counter

import pytest

from engine.games.answer import Candidate
from engine.learning.puct import by_temperature
from engine.rng import Random
from schemas.library import MemoryLibrary
from tests.games.positions import game
from tests.support import result, solve

LIBRARY = MemoryLibrary()


@pytest.fixture(scope="module")
def puct():
    names = "tic_tac_toe", "connect_four"
    models = {name: result(game(name), "self_play", library=LIBRARY, nodes=1)["model"] for name in names}

    def run(problem, params=None, **options):
        return solve(problem, "puct", {"model": models[problem["game"]], **(params or {})}, library=LIBRARY, **options)

    return run


def test_proofs_agree_with_alpha_beta(puct):
    rng, proofs = random.Random(2), 0
    for _ in range(60):
        problem = game(
            "tic_tac_toe", rng.sample([column + row for column in "abc" for row in "123"], rng.randint(2, 4))
        )
        found, truth = puct(problem, nodes=20_000)["result"], result(problem, "alpha_beta")
        assert (found["outcome"], found["value"]) == ("optimal", truth["value"])
        if truth["value"] == 0:
            assert found["proven"] == truth["proven"]
            continue
        proofs += 1
        assert len(found["pv"]) == found["proven"]["plies"] >= truth["proven"]["plies"]
        ending = result(problem | {"moves": problem["moves"] + found["pv"]}, "alpha_beta")
        assert ending["payoffs"][found["player"]] == truth["value"]
    assert proofs > 20


def test_budgets(puct):
    job = puct(game("connect_four"), {"top": 7}, nodes=300)
    assert sum(move["visits"] for move in job["result"]["moves"]) == job["stats"]["nodes"] == 300
    stats = puct(game("connect_four"), depth=2)["stats"]
    assert (stats["stop_reason"], stats["depth"]) == ("depth", 2)
    assert puct(game("connect_four", "1212121"))["result"]["payoffs"] == [1, -1]


def test_a_full_tree_is_pruned_and_the_search_goes_on(puct):
    stats = puct(game("connect_four"), memory_mb=1, nodes=20_000, time_ms=60_000)["stats"]
    assert stats["nodes"] == 20_000 and stats["prunings"] > 2


def test_threads_add_their_visits(puct):
    job = puct(game("connect_four"), {"top": 7}, nodes=4_000, threads=2, time_ms=60_000)
    assert 3_500 <= sum(move["visits"] for move in job["result"]["moves"]) <= job["stats"]["nodes"]


def test_temperature_draws_by_visits_and_levels_vary(puct):
    ranking = puct(game("connect_four"), {"top": 7}, nodes=70)["result"]["moves"]
    drawn = Counter(
        puct(game("connect_four"), {"temperature": 1}, seed=s, nodes=70)["result"]["move"] for s in range(700)
    )
    assert all(drawn[move["move"]] == pytest.approx(10 * move["visits"], abs=45) for move in ranking)
    assert len({puct(game("connect_four"), {"level": 2}, seed=seed)["result"]["move"] for seed in range(20)}) > 2


@pytest.mark.parametrize("temperature", [1e-4, 1])
def test_temperature_never_draws_a_refuted_move(temperature):
    ranking = [Candidate(0, 0.1, visits=3), Candidate(1, -1, visits=90)]
    assert {by_temperature(ranking, temperature, Random(seed))[0].move for seed in range(20)} == {0}


def test_the_line_follows_extra_turns():
    """Whoever takes the last of six wins, and taking one gives another turn."""
    take = {"name": "take", "params": {"k": [1, 2]}, "when": "k <= n", "do": ["n -= k", "last = player"]}
    take["do"].append("if k == 1: next_player = player")
    rules = {"state": {"n": 6, "last": 0}, "actions": [take], "end": [{"when": "n == 0", "winner": "last"}]}
    problem = {"type": "game", "rules": rules}
    model = result(problem, "td_learning", library=LIBRARY, nodes=1)["model"]
    found = result(problem, "puct", {"model": model}, library=LIBRARY, nodes=1000)
    assert found["proven"] == {"result": "win", "plies": len(found["pv"])}
    assert result(problem | {"moves": found["pv"]}, "mcts")["payoffs"] == [1, -1]

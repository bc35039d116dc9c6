"""Given moves, sessions and clocks, as the Monte Carlo searches have them."""

import random

import pytest

from schemas import local
from schemas.library import MemoryLibrary
from tests.games.hidden.test_deals import full_deal
from tests.games.positions import describe, game
from tests.games.test_live_play import EXAMPLES, after
from tests.support import result, solve

LIBRARY = MemoryLibrary()


@pytest.fixture(scope="module", params=["uct", "grave", "puct"])
def ask(request):
    if request.param == "puct":
        model = result(game("connect_four"), "self_play", library=LIBRARY, nodes=1)["model"]
        algorithm, settings = "puct", {"model": model}
    else:
        algorithm, settings = "mcts", {"selection": request.param}

    def run(problem, params=None, session=None, **budget):
        job = {"problem": problem, "algorithm": algorithm, "params": settings | (params or {}), "budget": budget}
        return local.solve(job | {"seed": 1, "session": session}, LIBRARY)

    return run


def test_each_given_move_has_its_own_line_and_proof(ask):
    found = ask(game("connect_four", "12121"), {"moves": ["7", "1"], "top": 5}, nodes=500)["result"]
    block, blunder = found["moves"]
    assert (block["move"], block["proven"], block["pv"]) == ("1", None, found["pv"]) and len(block["pv"]) > 1
    assert (blunder["pv"], blunder["proven"]) == (["7", "1"], {"result": "loss", "plies": 2})


@pytest.mark.parametrize("nodes", [1, 200])
def test_a_win_that_was_not_asked_about_is_not_played(ask, nodes):
    assert ask(game("connect_four", "121212"), {"moves": ["2", "5"]}, nodes=nodes)["result"]["move"] in "25"


def test_hidden_cards_keep_to_the_given_moves():
    cards = describe(full_deal(1))["moves"][:2]
    found = result(full_deal(1), "ismcts", {"moves": cards, "top": 13}, nodes=200)
    assert {entry["move"] for entry in found["moves"]} == set(cards)


def test_a_session_keeps_the_visits_below_the_move_played(ask):
    first = ask(game("connect_four"), session="kept", nodes=2_000)
    best = first["result"]["moves"][0]
    second = ask(game("connect_four", [best["move"]]), {"top": 7}, session="kept", nodes=100)
    visits = sum(entry["visits"] for entry in second["result"]["moves"])
    assert first["stats"]["reused"] == 0 < second["stats"]["reused"] <= best["visits"]
    assert best["visits"] - 5 <= visits - 100 < best["visits"]
    assert ask(game("connect_four", "77777"), session="kept", nodes=100)["stats"]["reused"] == 0


def test_a_tree_of_given_moves_is_not_kept_for_a_search_of_all(ask):
    ask(game("connect_four", "12121"), {"moves": ["7"]}, session="given", nodes=100)
    assert ask(game("connect_four", "12121"), session="given", nodes=100)["result"]["move"] == "1"


@pytest.mark.parametrize(("threads", "memory_mb"), [(1, 1), (2, 64)])
def test_proofs_stay_true_through_a_whole_session(ask, threads, memory_mb):
    rng, problem, proofs = random.Random(threads), game("connect_four", "44444433333322"), 0
    while (state := describe(problem))["payoffs"] is None:
        found = ask(problem, session="whole", nodes=6_000, threads=threads, memory_mb=memory_mb)["result"]
        if found["proven"]:
            proofs += 1
            assert found["proven"]["result"] == result(problem, nodes=10**8)["proven"]["result"]
        problem = after(problem, [found["move"] if rng.random() < 0.8 else rng.choice(state["moves"])])
    assert proofs


def test_a_clock_ends_the_search_and_a_forced_move_is_not_searched(ask):
    assert ask(game("connect_four"), clock_ms=600)["stats"]["stop_reason"] == "time"
    forced = solve(game("checkers", ["11-15", "22-18"]), "mcts", clock_ms=10**8)
    assert forced["stats"]["nodes"] <= 100 and not forced["warnings"]


def test_a_whole_turn_ends_when_another_is_to_move():
    problem = EXAMPLES["dots_and_boxes"] | {"moves": []}
    while (mover := describe(problem)["player"]) is not None:
        problem = after(problem, result(problem, "mcts", {"whole_turn": True}, nodes=200)["turn"])
        assert describe(problem)["player"] != mover

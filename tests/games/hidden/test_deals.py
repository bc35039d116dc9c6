"""Hidden cards: the deals that fit, and the two searches over them."""

import itertools
import random
import threading
from collections import Counter

import pytest

from engine.rng import Random
from schemas import local
from tests.games.positions import describe, engine_game
from tests.games.test_tricks import deal, follow, margins, tricks
from tests.support import refusal, result, solve

BOTH = ["average_over_deals", "ismcts"]

# East has no hearts, and one unseen card is in nobody's hand.
SHOWN_OUT = tricks(
    [["AH", "2H", "3C"], ["?"] * 3, ["3H", "4C", "?"], ["?"] * 3],
    ["AH", "2S", "3H", "4H"],
    unseen=["2S", "4H", "KH", "QH", "3S", "4S", "5D", "KC"],
)


def fitting_deals():
    left = {"KH", "QH", "3S", "4S", "5D", "KC"}
    for east in itertools.combinations(left - {"KH", "QH"}, 2):
        for partner in left - set(east):
            for west in itertools.combinations(left - {*east, partner}, 2):
                yield tuple(map(frozenset, (["2H", "3C"], east, ["4C", partner], west)))


def full_deal(seed, size=13):
    hands, _ = deal(random.Random(seed), 4, size)
    return tricks([hands[0], *[["?"] * size] * 3], unseen=hands[1] + hands[2] + hands[3])


def test_every_deal_that_fits_is_as_likely_as_any_other():
    state, rng, expected = engine_game(SHOWN_OUT), Random(1), set(fitting_deals())
    assert state.information_set.count_worlds() == len(expected) == 72
    drawn = Counter()
    for _ in range(100 * len(expected)):
        state.information_set.enter_random_world(rng)
        drawn[tuple(map(frozenset, state.notation.position()["hands"]))] += 1
    assert set(drawn) == expected
    assert sum((count - 100) ** 2 / 100 for count in drawn.values()) < 115  # Chi-squared, 71 degrees, p = 0.001.


@pytest.mark.parametrize("threads", [1, 2])
def test_the_average_is_exact_when_the_deals_are_few(threads):
    solved = [margins(hands, 0, None) for hands in fitting_deals()]
    job = solve(SHOWN_OUT, "average_over_deals", {"top": 2}, threads=threads, time_ms=30_000)
    expected = {card: (1 + sum(values[card] for values in solved) / 72) / 3 for card in ("2H", "3C")}
    assert {entry["move"]: entry["value"] for entry in job["result"]["moves"]} == pytest.approx(expected)
    assert (job["stats"]["stop_reason"], job["stats"]["deals"]) == ("completed", 72)
    assert (job["result"]["outcome"], job["result"]["proven"]) == ("feasible", None)


def test_only_information_sets_know_that_a_guess_is_coming():
    hands = [["2C", "3C", "AH", "AD"], ["AC", "KC", "QC", "?"]]
    problem = tricks(hands, ["AC"], unseen=["2H", "2D"], player=1)
    assert result(problem, "average_over_deals")["value"] == pytest.approx(-0.5)
    assert result(problem, "ismcts", nodes=50_000)["value"] == pytest.approx(-0.75, abs=0.03)


@pytest.mark.parametrize("algorithm", BOTH)
def test_a_finesse_is_certain_once_the_last_hand_has_shown_out(algorithm):
    hands = [["JH", "2H", "3H"], ["?"] * 3, ["AH", "QH", "4H"], ["?"] * 3]
    unseen = ["KH", "5H", "6H", "2C", "3C", "4C"]
    found = result(tricks(hands, ["JH", "5H", "4H", "2C", "2H", "6H"], unseen=unseen), algorithm, nodes=5_000)
    assert (found["player"], found["move"], found["value"]) == (2, "QH", 1)


@pytest.mark.parametrize("algorithm", BOTH)
def test_the_order_of_the_unseen_cards_tells_nothing(algorithm):
    problem = full_deal(1, size=5)
    shuffled = problem | {"position": problem["position"] | {"unseen": problem["position"]["unseen"][::-1]}}
    assert result(problem, algorithm, {"top": 5}, nodes=5_000) == result(shuffled, algorithm, {"top": 5}, nodes=5_000)
    assert describe(problem) == describe(shuffled)


@pytest.mark.parametrize("algorithm", BOTH)
@pytest.mark.parametrize(
    "budget", [{"nodes": 1}, {"time_ms": 1}, {"depth": 2, "nodes": 500}, {"memory_mb": 1, "nodes": 40_000}]
)
def test_any_budget_gives_a_legal_card(algorithm, budget):
    problem = full_deal(2)
    assert result(problem, algorithm, **budget)["move"] in problem["position"]["hands"][0]


@pytest.mark.parametrize("algorithm", BOTH)
def test_the_best_so_far_is_published_until_stopped(algorithm):
    stop, published = bytearray(1), threading.Event()

    def publish(job):
        assert job["result"]["move"]
        published.set()
        stop[0] = 1

    request = {"problem": full_deal(3, size=7), "algorithm": algorithm, "budget": {"time_ms": 60_000}}
    assert local.solve(request, stop_flag=stop, publish=publish)["stats"]["stop_reason"] == "stopped"
    assert published.is_set()


def test_auto_averages_when_deals_are_cheap_to_solve():
    assert solve(full_deal(4, size=4), nodes=100_000)["algorithm"] == "average_over_deals"
    assert solve(full_deal(4), nodes=1_000)["algorithm"] == "ismcts"
    assert solve(full_deal(4, size=4), params={"level": 2})["algorithm"] == "ismcts"


def test_whole_hands_can_be_played_from_each_seat():
    """Each player sends only their own cards, and the play so far."""
    rng = random.Random(5)
    hands, spare = deal(rng, 4, 5, spare=3)
    moves = []
    while (seat := describe(tricks(hands, moves, "H"))["player"]) is not None:
        view = [hand if other == seat else ["?"] * 5 for other, hand in enumerate(hands)]
        unseen = spare + [card for other, hand in enumerate(hands) if other != seat for card in hand]
        moves.append(result(tricks(view, moves, "H", unseen=unseen), rng.choice(BOTH), nodes=300)["move"])
        assert moves[-1] in follow(set(hands[seat]) - set(moves[:-1]), moves[(len(moves) - 1) // 4 * 4 : -1])
    assert len(moves) == 20


def test_a_hidden_hand_has_the_moves_of_any_deal_and_cannot_be_searched_for():
    problem = tricks([["AS", "2H"], ["?", "?"]], ["AS"], unseen=["KS", "QS", "3H"])
    assert describe(problem)["moves"] == ["QS", "KS"]  # Holding 3H and another, that other would be a spade.
    assert describe(problem)["position"]["hands"][1] == ["?", "?"]
    assert refusal(problem)[0] == "/problem/position/hands/1"


@pytest.mark.parametrize("algorithm", ["minimax", "alpha_beta", "progressive_deepening", "mcts", "perft", "self_play"])
def test_other_algorithms_refuse_hidden_cards(algorithm):
    pointer, detail = refusal(SHOWN_OUT, algorithm, depth=2)
    assert pointer == "/algorithm" and "average_over_deals, ismcts" in detail


def test_a_full_tree_of_information_sets_is_pruned_and_the_search_goes_on():
    small, large = (
        solve(full_deal(4, size=5), "ismcts", nodes=60_000, memory_mb=mb, time_ms=60_000) for mb in (1, 256)
    )
    assert small["stats"]["prunings"] > 0 == large["stats"]["prunings"] and small["stats"]["nodes"] == 60_000
    assert small["result"]["value"] == pytest.approx(large["result"]["value"], abs=0.05)


def test_information_sets_prove_a_deal_that_is_all_in_view():
    problem = tricks(deal(random.Random(3), 4, 3)[0])
    found = result(problem, "ismcts", nodes=100_000)
    assert (found["outcome"], found["value"]) == ("optimal", pytest.approx(result(problem, "alpha_beta")["value"]))


def test_sampling_ends_at_its_depth_or_level_and_says_so():
    """A depth budget once ran until the clock stopped it, so no seed repeated it."""
    first, second = (solve(SHOWN_OUT, "ismcts", depth=2, time_ms=5_000) for _ in range(2))
    assert first["stats"]["stop_reason"] == "depth" and first["result"] == second["result"]
    assert solve(SHOWN_OUT, "ismcts", {"level": 2}, time_ms=5_000)["stats"]["stop_reason"] == "nodes"

"""A search scores a repetition as a draw only where the rules make it one, or within the searched line."""

import pytest

from tests.games.positions import game
from tests.support import result

DEPTH_FIRST = ["progressive_deepening", "expectiminimax", "alpha_beta"]
QUEEN_UP = "1n4k1/5ppp/8/8/8/8/Q4PPP/6K1 w - -"
CYCLE = ["Kh1", "Nd7", "Kg1", "Nb8"]


def values(problem, algorithm, depth=3):
    return {entry["move"]: entry["value"] for entry in result(problem, algorithm, {"top": 99}, depth=depth)["moves"]}


@pytest.mark.parametrize("algorithm", DEPTH_FIRST)
def test_a_second_occurrence_does_not_save_a_queen(algorithm):
    assert values(game("chess", ["e4", "e5", "Nf3", "Qh4", "Nc3", "Qd8", "Nb1"]), algorithm)["d8h4"] < -0.5


@pytest.mark.parametrize("algorithm", DEPTH_FIRST)
@pytest.mark.parametrize(("options", "drawing"), [({}, 3), ({"draws": "claimed"}, 5)])
def test_in_chess_the_rules_say_which_occurrence_draws(algorithm, options, drawing):
    for occurrence in range(2, drawing + 1):
        problem = game("chess", (CYCLE * (occurrence - 1))[:-1], position=QUEEN_UP, options=options)
        value = values(problem, algorithm)["d7b8"]
        assert value == 0 if occurrence == drawing else value < -0.5


@pytest.mark.parametrize("algorithm", DEPTH_FIRST)
def test_in_checkers_only_the_third_occurrence_draws(algorithm):
    cycle = ["1-5", "32-28", "5-1", "28-32"]
    second, third = (game("checkers", (cycle * times)[:-1], position="B:WK32:BK1,K2,K3") for times in (1, 2))
    assert values(second, algorithm)["28-32"] < -0.2 and values(third, algorithm)["28-32"] == 0


def test_a_cycle_within_the_line_is_a_draw():
    """White is two rooks down and checks for ever, which the rules alone would take nine plies to show."""
    found = result(game("chess", position="6k1/6p1/8/7Q/8/r7/qr6/7K w - -"), depth=4)
    assert found["value"] == 0 and found["proven"] is None


@pytest.mark.parametrize("algorithm", [*DEPTH_FIRST, "mcts"])
def test_a_mate_through_a_position_seen_before_is_proven(algorithm):
    problem = game("chess", ["Ra7", "Kg8", "Ra2", "Kh8"], position="7k/8/8/8/8/8/R7/1R2K3 w - -")
    budget = {"nodes": 10**6} if algorithm == "mcts" else {"depth": 3}
    found = result(problem, algorithm, {"top": 40}, **budget)
    assert found["proven"]["result"] == "win"
    if algorithm != "mcts":
        assert {entry["move"] for entry in found["moves"] if entry["value"] == 1} == {"a2a7", "b1b7"}

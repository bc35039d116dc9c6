"""What a search answers when its budget ends before the first ply is done."""

import pytest

from engine.games.fallback import FIRST_PLY_UNFINISHED
from schemas.library import MemoryLibrary
from tests.games.positions import game
from tests.support import result, solve

SEARCHES = ["minimax", "alpha_beta", "progressive_deepening", "expectiminimax", "mcts"]
ONLY_SENSIBLE_MOVES = [
    (game("connect_four", "67676"), "6"),  # A block.
    (game("chess", ["e4", "e5", "Nf3", "Qh4"]), "f3h4"),
    (game("mnk", ["h8", "a1", "i8", "a3", "j8", "g8", "k8"]), "l8"),
]


@pytest.mark.parametrize("algorithm", SEARCHES)
@pytest.mark.parametrize(("problem", "move"), ONLY_SENSIBLE_MOVES)
def test_one_node_gives_a_sensible_move_and_a_warning(algorithm, problem, move):
    job = solve(problem, algorithm, nodes=1)
    assert (job["result"]["move"], job["result"]["outcome"]) == (move, "feasible")
    assert job["warnings"] == [FIRST_PLY_UNFINISHED] and job["stats"]["nodes"] == 1


@pytest.mark.parametrize("algorithm", SEARCHES)
def test_a_guess_takes_a_win_and_declines_a_defended_pawn(algorithm):
    assert result(game("connect_four", "717171"), algorithm, nodes=1)["move"] == "7"
    assert result(game("chess", position="4k3/8/2p5/3p4/8/8/3Q4/4K3 w - -"), algorithm, nodes=1)["move"] != "d2d5"


@pytest.mark.parametrize("algorithm", SEARCHES)
def test_a_finished_ply_has_no_warning(algorithm):
    assert solve(game("connect_four"), algorithm, depth=1)["warnings"] == []


@pytest.mark.parametrize("algorithm", ["progressive_deepening", "mcts"])
def test_a_level_warns_only_if_the_budget_cut_it_short(algorithm):
    assert solve(game("chess"), algorithm, {"level": 1})["warnings"] == []
    assert solve(game("chess"), algorithm, {"level": 1}, nodes=3)["warnings"] == [FIRST_PLY_UNFINISHED]


def test_a_guess_uses_the_callers_weights():
    shy = {"weights": {"centre": -1e3, "near_centre": -1e3}}
    assert result(game("connect_four"), nodes=1)["move"] == "4"
    assert result(game("connect_four"), params=shy, nodes=1)["move"] in "1267"


def test_dice_hidden_cards_and_models_warn_too():
    library = MemoryLibrary()
    model = result(game("connect_four"), "self_play", library=library, nodes=1)["model"]
    cards = game("tricks", position={"hands": [["AS", "2H", "3C"], ["?"] * 3], "unseen": ["KS", "4H", "2C", "9D"]})
    jobs = [
        solve(game("backgammon", ["3-1"]), "expectiminimax", nodes=1),
        solve(cards, "ismcts", nodes=1),
        solve(game("connect_four"), "puct", {"model": model}, library=library, nodes=1),
    ]
    assert [job["warnings"] for job in jobs] == [[FIRST_PLY_UNFINISHED]] * 3

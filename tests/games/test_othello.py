"""Othello, against OpenSpiel and published counts."""

import random

import pyspiel
import pytest

from engine.games.game import random_move
from engine.rng import Random
from tests.games.positions import engine_game, game, legal_names, objection
from tests.support import result


def test_the_published_count_of_move_sequences():
    assert result(game("othello"), "perft", depth=9)["count"] == 3_005_288


def test_random_games_agree_with_open_spiel():
    rng, passes = random.Random(1), 0
    for _ in range(40):
        theirs, ours = pyspiel.load_game("othello").new_initial_state(), engine_game(game("othello"))
        while not theirs.is_terminal():
            legal = {theirs.action_to_string(action): action for action in theirs.legal_actions()}
            assert (sorted(legal_names(ours)), ours.game.player()) == (sorted(legal), theirs.current_player())
            passes += (name := rng.choice(sorted(legal))) == "pass"
            theirs.apply_action(legal[name])
            ours.game.advance(ours.notation.parse(name))
        assert ours.game.is_over() and ours.notation.payoffs() == theirs.returns()
    assert passes


def test_the_solver_agrees_with_plain_alpha_beta_in_lopsided_endings():
    """Stable discs bound the score only when one side has many, so one side here plays well and the other at random."""
    for seed in range(12):
        state, rng, moves = engine_game(game("othello")), Random(seed), []
        while len(moves) < 50 and not state.game.is_over():
            careful = state.game.player() == seed % 2
            move = (
                result(game("othello", moves), depth=1)["move"]
                if careful
                else state.notation.name(random_move(state.game, rng))
            )
            moves.append(move)
            state.game.advance(state.notation.parse(move))
        plain, fast = (result(game("othello", moves), name, nodes=10**9) for name in ("alpha_beta", "auto"))
        assert (fast["score"], fast["value"], fast["proven"]) == (plain["score"], plain["value"], plain["proven"])


def test_empty_squares_go_to_the_winner():
    rows = ["........"] * 3 + ["..XXO...", "...XX..."] + ["........"] * 3
    found = result(game("othello", position={"rows": rows, "player": 0}))
    assert (found["score"], found["value"], found["proven"]) == (64, 1, {"result": "win", "plies": None})


@pytest.mark.parametrize(
    ("move", "words"), [("a1", "flips no disc"), ("d4", "is taken"), ("pass", "no move"), ("i9", "a1 to h8")]
)
def test_an_illegal_move_is_explained(move, words):
    assert words in objection(game("othello", [move]))[1]


def test_the_middle_is_never_empty():
    assert "middle" in objection(game("othello", position={"rows": ["XO......"] + ["........"] * 7}))[1]

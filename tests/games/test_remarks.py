"""What /v1/positions tells the players: a check, and why a game is over."""

import random

import pytest

from schemas.library import MemoryLibrary
from schemas.positions import describe_position

NIM = {
    "state": {"left": 3},
    "actions": [{"name": "take", "params": {"n": "range(1, 4)"}, "when": "n <= left and left != 2", "do": "left -= n"}],
    "end": [
        {"when": "left == 1", "winner": "player", "description": "One is left."},
        {"when": "left == 0", "winner": "1 - player"},
    ],
}


def describe(**problem):
    return describe_position({"problem": {"type": "game", **problem}}, MemoryLibrary())


@pytest.mark.parametrize(
    ("problem", "said"),
    [
        ({"game": "chess", "moves": ["e4", "f5", "Qh5"]}, "Check."),
        ({"game": "chess", "moves": ["f3", "e5", "g4", "Qh4"]}, "Checkmate."),
        ({"game": "chess", "position": "7k/5Q2/8/8/8/8/8/K7 b - - 0 1"}, "Stalemate"),
        ({"game": "chess", "position": "7k/8/8/8/8/8/8/KN6 b - - 0 1"}, "Neither side has the pieces"),
        ({"game": "chess", "moves": ["Nf3", "Nf6", "Ng1", "Ng8"] * 2}, "threefold"),
        ({"game": "chess", "moves": ["Nf3", "Nf6", "Ng1", "Ng8"] * 4}, "fivefold"),
        ({"game": "go", "options": {"size": 9, "komi": 6.5}, "moves": ["E5", "pass", "pass"]}, "Black leads by 74.5"),
        ({"game": "go", "options": {"size": 9, "komi": 6.5}, "moves": ["pass", "pass"]}, "White leads by 6.5"),
        ({"game": "othello", "moves": "e6 f4 e3 f6 g5 d6 e7 f5 c5".split()}, "Black has 13 discs, and White 0"),
        ({"game": "connect_four", "moves": list("1212121")}, "Four in a row."),
        ({"game": "tic_tac_toe", "moves": "a1 b2 c1 b1 b3 a2 c2 c3 a3".split()}, "The board is full."),
        ({"rules": NIM, "moves": ["take(1)"]}, "No move is left"),
        ({"rules": NIM, "moves": ["take(2)"]}, "One is left."),
        ({"rules": NIM, "moves": ["take(3)"]}, "because left == 0."),
    ],
)
def test_the_players_are_told(problem, said):
    assert said in describe(**problem)["remark"]


@pytest.mark.parametrize("game", ["checkers", "backgammon", "othello", "tic_tac_toe"])
def test_only_the_end_of_a_quiet_game_has_a_remark(game):
    rng, moves = random.Random(1), []
    while not (state := describe(game=game, moves=moves))["payoffs"]:
        assert "remark" not in state
        moves.append(rng.choice(state["moves"]))
    assert state["remark"].endswith(".")


@pytest.mark.parametrize(
    ("game", "record"),
    [("go", "(;SZ[9]KM[0.5]AB[cc][gg];W[ee];W[dd])"), ("chess", '[FEN "7k/8/8/8/8/8/R7/K7 w - - 0 1"] 1. Rh2+ Kg7')],
)
def test_a_record_comes_back_as_a_position_and_moves(game, record):
    problem = {"type": "game", "game": game, "record": record}
    state = describe_position({"problem": problem, "expand_record": True}, MemoryLibrary())
    assert describe(**state.pop("problem")) == state == describe(game=game, record=record)


def test_a_position_has_the_problems_warnings():
    def warnings(record):
        problem = {"type": "game", "game": "go", "record": record}
        return describe_position({"problem": problem}, MemoryLibrary()).get("warnings")

    assert warnings("(;SZ[9]KM[7])") is None
    assert warnings("(;SZ[9]KM[7])(;SZ[9])") == ["The record holds several games, and only the first was read."]

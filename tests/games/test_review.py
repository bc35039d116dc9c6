import functools
import random

import pyspiel
import pytest

from engine.games.mcts import mcts
from tests.clients.test_command_line import deepen
from tests.support import refusal, result, solve

SCHOLARS_MATE = "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0"


def game(name, **fields):
    return {"type": "game", "game": name, **fields}


@functools.cache
def exact_value(actions):
    """Tic-tac-toe's value for the first player, by OpenSpiel's rules."""
    state = pyspiel.load_game("tic_tac_toe").new_initial_state()
    for action in actions:
        state.apply_action(action)
    if state.is_terminal():
        return state.returns()[0]
    return (min if len(actions) % 2 else max)(exact_value((*actions, action)) for action in state.legal_actions())


@pytest.mark.parametrize("seed", range(3))
def test_losses_are_those_of_perfect_play(seed):
    rng, state = random.Random(seed), pyspiel.load_game("tic_tac_toe").new_initial_state()
    while not state.is_terminal():
        state.apply_action(rng.choice(state.legal_actions()))
    actions = tuple(state.history())
    moves = [f"{'abc'[action % 3]}{action // 3 + 1}" for action in actions]
    review = result(game("tic_tac_toe", moves=moves), "review", nodes=10**7)["review"]
    assert [(entry["ply"], entry["move"]) for entry in review] == list(enumerate(moves))
    for entry in review[3:]:
        before, after = (exact_value(actions[: entry["ply"] + more]) * (-1) ** entry["player"] for more in (0, 1))
        assert (entry["best_value"], entry["value"], entry["loss"]) == (before, after, before - after)
        assert entry["verdict"] == ("forced" if entry["ply"] == 8 else "blunder" if after < before else "best")


def test_the_blunder_has_its_refutation_and_a_seed_repeats_the_review():
    review = result(game("chess", record=SCHOLARS_MATE), "review", nodes=200_000)["review"]
    assert [(entry["ply"], entry["pv"]) for entry in review if entry["verdict"] == "blunder"] == [(5, ["h5f7"])]
    assert review == result(game("chess", record=SCHOLARS_MATE), "review", nodes=200_000)["review"]


def test_chance_has_no_entry_and_a_ply_indexes_the_moves_sent():
    review = result(game("backgammon", moves=["31: 8/5 6/5", "6-5", "24/13"]), "review", nodes=20_000)["review"]
    assert [(entry["ply"], entry["player"]) for entry in review] == [(0, 0), (2, 1)]


def test_a_pass_that_was_left_out_has_no_entry():
    moves = "d3 c3 b3 b2 f5 a3 a1 c1 e3".split()
    review = result(game("othello", moves=moves), "review", nodes=3_000)["review"]
    assert [(entry["ply"], entry["move"]) for entry in review] == list(enumerate(moves))


def test_a_position_is_searched_with_the_settings_that_auto_picks(monkeypatch):
    settings = []

    def recorded(*arguments, **params):
        settings.append((params["selection"], params["playout"]))
        return mcts.search(*arguments, **params)

    monkeypatch.setattr("engine.review.search.resolve", lambda name: recorded)
    nim = {"state": {"left": 3}, "actions": [{"name": "take", "when": "left", "do": "left -= 1"}], "no_moves": "lose"}
    result({"type": "game", "rules": nim, "moves": ["take"]}, "review", nodes=100)
    assert settings == [("grave", "mast")]


def test_a_move_is_judged_by_what_its_mover_saw():
    position = {"hands": [["AS", "2H"], ["?", "?"]], "unseen": ["KS", "3H", "4H"], "player": 0}
    job = solve(game("tricks", position=position, moves=["AS", "KS"]), "review", nodes=20_000)
    assert [entry["verdict"] for entry in job["result"]["review"]] == ["best", None] and "hidden" in job["warnings"][0]


def test_a_budget_that_is_too_small_is_kept_and_named():
    job = solve(game("chess", record=SCHOLARS_MATE), "review", nodes=3)
    assert job["stats"]["stop_reason"] == "nodes" and job["result"]["review"][-1]["verdict"] is None
    assert len(job["result"]["review"]) == 7 and "not judged" in job["warnings"][-1]
    assert refusal(game("chess"), "review")[0] == "/problem/moves"


def test_the_command(tmp_path):
    (tmp_path / "game.txt").write_text('[White "Zoë"]\n' + SCHOLARS_MATE, encoding="utf-16")
    run = deepen("review", tmp_path / "game.txt", "--time-ms", 1500)
    assert run.exit_code == 0 and ["3", "1", "g8f6", "blunder"] in [
        line.split()[:4] for line in run.stdout.splitlines()
    ]
    assert "Line 1, move 2" in deepen("review", "--format", "pgn", sent="1. e4 e5 2. Ke7").stderr

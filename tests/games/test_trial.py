"""GRAVE, MAST and their kin on described games, and the trial that chooses among them."""

import json
import random

import pytest
from click.testing import CliRunner

from engine.games.entries import ALGORITHMS
from engine.games.trial import tournament
from engine.games.trial.choice import SearchChoice
from schemas.rules import trial_winner
from service.cli import main
from tests.games.positions import describe, engine_game, game
from tests.support import refusal, result, solve

PLAIN = {"playout": "random", "solver": False}


@pytest.fixture(autouse=True)
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("DEEPEN_CACHE_DIR", str(tmp_path))


def described(**rules):
    return {"type": "game", "rules": rules}


def pick_the_most(size):
    """The players take numbers in turn, and the greater sum wins: a move is as good wherever it is played."""
    take = {"name": "take", "params": {"n": f"range({size})"}, "when": "not gone[n]"}
    take["do"] = ["gone[n] = 1", "lead += n * n * (1 - 2 * player)", "left -= 1"]
    ends = [{"when": "left == 0 and lead > 0", "winner": 0}, {"when": "left == 0", "winner": 1}]
    return described(
        state={"gone": {"shape": [size], "fill": 0}, "lead": 0, "left": size // 2}, actions=[take], end=ends
    )


def test_grave_learns_from_moves_wherever_they_are_played():
    def mean_pick(params):
        moves = (result(pick_the_most(60), "mcts", params, seed=seed, nodes=300)["move"] for seed in range(20))
        return sum(int(move[5:-1]) for move in moves) / 20

    assert mean_pick({"selection": "grave"}) > mean_pick(PLAIN) + 5


@pytest.mark.parametrize(
    "params",
    [
        {"selection": "grave", "playout": "mast"},
        {"decisive_moves": True, "cutoff": "mobility", "proof_depth": 1},
        {"selection": "grave", "cutoff": "evaluation", "proof_depth": 2},
        {"mobility_weight": 1},
        {"proof_depth": 4},
    ],
)
def test_proofs_hold_under_every_setting(params):
    rng, proofs = random.Random(2), 0
    for _ in range(12):
        moves = []
        while (state := describe(game("connect_four", moves)))["payoffs"] is None:
            moves.append(rng.choice(state["moves"]))
        problem = game("connect_four", moves[: -rng.randint(2, 5)])
        if found := result(problem, "mcts", params, nodes=1_500)["proven"]:
            proofs += 1
            exact = result(problem, "progressive_deepening", nodes=10**8)["proven"]
            assert found["result"] == exact["result"] and (found["plies"] or 0) >= (exact["plies"] or 0)
    assert proofs > 5


def test_a_shallow_proof_sees_a_double_threat_at_the_first_visit():
    assert result(game("connect_four", "3344"), "mcts", {"proof_depth": 2}, nodes=7)["proven"]["plies"] == 3
    assert result(game("connect_four", "3344"), "mcts", nodes=7)["proven"] is None


@pytest.mark.parametrize(
    ("params", "low", "high"),
    [({}, 0.74, 0.86), ({"playout": "mast"}, 0.55, 0.72), ({"decisive_moves": True}, -1, -0.9)],
)
def test_playouts_find_the_one_winning_reply_in_ten(params, low, high):
    """The root has a move for each simulation, so only the playouts try the replies."""
    start = {"name": "start", "params": {"k": "range(1000)"}, "when": "player == 0"}
    reply = {"name": "reply", "params": {"k": "range(10)"}, "when": "player == 1", "do": "won = 1 if k == 7 else 0"}
    problem = described(
        state={"won": -1}, actions=[start | {"do": "won = -2"}, reply], end=[{"when": "won >= 0", "winner": "won"}]
    )
    entries = result(problem, "mcts", PLAIN | params | {"top": 1000}, nodes=1000)["moves"]
    assert low <= sum(entry["value"] for entry in entries) / 1000 <= high


def test_mobility_prefers_the_move_that_leaves_more_moves():
    choose = {"name": "widen", "params": {"n": [2, 5, 9, 3]}, "when": "width[0] == 0", "do": "width[0] = n"}
    wander = {
        "name": "wander",
        "params": {"k": "range(9)"},
        "when": "width[0] and k < width[player]",
        "do": "steps += 1",
    }
    problem = described(
        state={"width": [0, 5], "steps": 0}, actions=[choose, wander], end=[{"when": "steps == 99", "winner": 0}]
    )
    entries = result(problem, "mcts", {"cutoff": "mobility", "top": 4}, nodes=4)["moves"]
    assert [entry["move"] for entry in entries] == ["widen(9)", "widen(5)", "widen(3)", "widen(2)"]

    # Player 0 wins every playout, so only mobility tells the moves apart.
    entries = result(problem, "mcts", {"mobility_weight": 0.25, "top": 4}, nodes=4)["moves"]
    leads = {f"widen({width})": (width - 5) / (width + 5) for width in (9, 5, 3, 2)}
    assert {entry["move"]: entry["value"] for entry in entries} == pytest.approx(
        {move: 0.75 + 0.25 * lead / (abs(lead) + 0.2) for move, lead in leads.items()}
    )
    assert refusal(problem, "mcts", {"mobility_weight": 0.5, "cutoff": "mobility"})[0] == "/params/mobility_weight"


def test_a_full_tree_keeps_graves_tables_through_its_prunings():
    job = solve(pick_the_most(60), "mcts", {"selection": "grave"}, nodes=20_000, memory_mb=1)
    assert job["stats"]["prunings"] > 1 and int(job["result"]["move"][5:-1]) >= 56


def test_the_trial_drops_a_misleading_evaluation_and_repeats_itself():
    problem = pick_the_most(24)
    problem["rules"]["evaluate"] = "-lead / 5000"
    records = [[], []]
    winners = [
        tournament.Tournament(engine_game(problem), ALGORITHMS, 1_500_000).run(matches.append) for matches in records
    ]
    assert winners[0] == winners[1] and records[0] == records[1]
    assert winners[0].algorithm == "mcts"


def test_auto_goes_by_the_trial_only_under_a_budget_of_time():
    problem = pick_the_most(22)
    first = solve(problem, time_ms=5)
    assert (first["algorithm"], first["params"]["selection"]) == ("mcts", "grave")
    trial_winner.remember(problem["rules"], SearchChoice("progressive_deepening"))
    assert solve(problem, params={"top": 2}, time_ms=5)["algorithm"] == "progressive_deepening"
    assert solve(problem, nodes=50)["params"] == first["params"]
    for params in {"level": 3}, {"exploration": 1}:
        assert solve(problem, params=params, time_ms=5)["params"]["selection"] == "auto"


def test_the_command_remembers_the_winner_and_refuses_other_problems():
    problem = pick_the_most(6)
    last_line = CliRunner().invoke(main, ["trial"], json.dumps(problem)).output.splitlines()[-1]
    assert last_line.startswith(f"Winner: {solve(problem, time_ms=50)['algorithm']} ")
    refused = CliRunner().invoke(main, ["trial"], json.dumps(game("chess")))
    assert refused.exit_code and "described by its rules" in refused.output

"""The `learn` job, judged by exact search."""

import dataclasses
import random
from pathlib import Path

import pytest

from engine.budget import Budget
from engine.learning.learn import job as learning_job
from engine.learning.learn import search_trial
from engine.learning.model_file import read_model, write_model
from engine.learning.nnue.model import SearchSettings
from engine.learning.nnue.network import QuantisedNetwork
from engine.limits import Limits
from engine.rng import Random
from schemas import local
from schemas.library import MemoryLibrary
from schemas.problems import read_problem
from tests.games.positions import game
from tests.learning.test_learners import THREE_PLAYERS, CheckpointingLibrary
from tests.learning.test_nnue import race
from tests.support import refusal, result, solve

# Three throws of a die, each kept or given up for the next. Best play is worth 14/3, and 17/4 after one is given up.
THREE_THROWS = {
    "type": "game",
    "rules": {
        "players": 1,
        "state": {"face": 0, "left": 2, "kept": 0},
        "chance": [{"name": "die", "params": {"f": "range(1, 7)"}, "when": "face == 0", "do": "face = f"}],
        "actions": [
            {"name": "keep", "do": "kept = 1"},
            {"name": "again", "when": "left > 0", "do": ["face = 0", "left -= 1"]},
        ],
        "end": [{"when": "kept", "payoffs": ["face / 6"]}],
    },
}


@pytest.fixture
def library():
    return MemoryLibrary()


def payoffs(library, model, problem):
    return QuantisedNetwork(read_problem(problem, library).features, read_model(library.models[model])).predict()[0]


@pytest.mark.parametrize("threads", [1, 2])
def test_tic_tac_toe_is_learnt_well_enough_to_play_without_search(library, threads):
    def share_of_best_moves(games):
        model = result(game("tic_tac_toe"), "learn", library=library, nodes=games, threads=threads)["model"]
        rng, right = random.Random(1), 0
        for _ in range(50):
            moves = rng.sample([column + row for column in "abc" for row in "123"], rng.randint(1, 3))
            move = result(game("tic_tac_toe", moves), "expectiminimax", {"model": model}, library=library, depth=1)[
                "move"
            ]
            before, after = (result(game("tic_tac_toe", line), "alpha_beta") for line in (moves, [*moves, move]))
            right += before["value"] == -after["value"]
        return right / 50

    assert share_of_best_moves(1) < 0.85 and share_of_best_moves(6000 * threads) >= 0.9


def test_one_player_learns_the_exact_odds(library):
    model = result(THREE_THROWS, "learn", library=library, nodes=15_000)["model"]
    assert payoffs(library, model, THREE_THROWS) == pytest.approx([14 / 18], abs=0.02)
    job = solve(THREE_THROWS | {"moves": ["die(3)"]}, params={"model": model}, library=library, depth=1)
    assert (job["algorithm"], job["result"]["move"]) == ("expectiminimax", "again")
    assert job["result"]["value"] == pytest.approx(17 / 24, abs=0.02)
    solved = solve(THREE_THROWS | {"moves": ["die(3)"]}, params={"model": model}, library=library, nodes=10_000)
    assert (solved["result"]["outcome"], solved["result"]["value"]) == ("optimal", pytest.approx(17 / 24))


def test_each_of_three_players_learns_its_own_payoff(library):
    learnt = result(THREE_PLAYERS, "learn", library=library, nodes=6000)
    after_one = THREE_PLAYERS | {"moves": ["pick(1)"]}
    assert payoffs(library, learnt["model"], after_one) == pytest.approx([0.3, 0.4, 0], abs=0.1)
    job = solve(THREE_PLAYERS, params={"model": learnt["model"]}, library=library, nodes=200)
    assert (learnt["search"], job["algorithm"], job["result"]["move"]) == ("puct", "puct", "pick(1)")


@pytest.mark.parametrize("algorithm", ["puct", "progressive_deepening", "expectiminimax"])
def test_auto_uses_the_search_that_the_model_names(library, algorithm):
    model = read_model(library.models[result(race(), "learn", library=library, nodes=3)["model"]])
    named = library.save_model(write_model(dataclasses.replace(model, settings=SearchSettings(algorithm))))
    assert solve(race(), params={"model": named}, library=library, nodes=100)["algorithm"] == algorithm


def test_the_trial_replaces_a_search_that_plays_badly(library, monkeypatch):
    monkeypatch.setattr(search_trial, "TRIAL_NODES", 200)
    monkeypatch.setattr(search_trial, "NODES_PER_SIMULATION", 200)
    problem = game("connect_four")
    model = read_model(library.models[result(problem, "learn", library=library, nodes=1)["model"]])
    blind = dataclasses.replace(model, settings=SearchSettings("puct"))
    chosen, report = search_trial.choose_search(
        read_problem(problem, library), blind, 8, Budget(Limits(600_000)), Random(1)
    )
    assert chosen.search == "progressive_deepening" and max(row["score"] for row in report) > 0.7


@pytest.mark.parametrize("threads", [1, 3])
def test_a_seed_repeats_the_model_and_learning_goes_on_from_it(library, threads):
    first, again = (result(race(), "learn", library=library, nodes=200, threads=threads) for _ in range(2))
    assert first == again and first["games"] == 200
    later = result(race(), "learn", {"model": first["model"], "learning_rate": 0}, library=library, nodes=9)
    assert read_model(library.models[later["model"]]).games == 209
    assert payoffs(library, later["model"], race()) == pytest.approx(payoffs(library, first["model"], race()), abs=0.01)


def test_it_goes_on_from_a_model_of_format_1_but_not_the_other_way(library):
    old = library.save_model((Path(__file__).parent / "tic_tac_toe.format1.npz").read_bytes())
    new = result(game("tic_tac_toe"), "learn", {"model": old}, library=library, nodes=50)["model"]
    assert read_model(library.models[new]).games == read_model(library.models[old]).games + 50
    assert refusal(game("tic_tac_toe"), "self_play", {"model": new}, library=library)[0] == "/params/model"
    assert refusal(game("tic_tac_toe"), "learn", {"model": new, "width": 256}, library=library)[0] == "/params/width"
    assert refusal(game("tic_tac_toe"), "learn", {"width": 200})[0] == "/params/width"
    assert "another game" in refusal(game("othello"), params={"model": new}, library=library)[1]


def test_stopping_keeps_a_model_and_a_second_attempt_resumes(monkeypatch):
    library = CheckpointingLibrary()
    monkeypatch.setattr(learning_job, "CHECKPOINT_GAP_MS", 0)
    request = {"problem": game("connect_four"), "algorithm": "learn", "budget": {"nodes": 10**5}, "seed": 1}
    flag = bytearray(1)

    def stop_once_tested(job):
        flag[0] = len(job["stats"]["curve"]) > 1

    stopped = local.solve(request, library, flag, stop_once_tested)
    assert stopped["stats"]["stop_reason"] == "stopped" and stopped["result"]["model"] in library.models
    games = read_model(library.checkpoint).games + 3
    resumed = local.solve(request | {"budget": {"nodes": games}}, library)
    assert resumed["stats"]["curve"][0] == stopped["stats"]["curve"][0]
    assert resumed["result"]["games"] == read_model(library.models[resumed["result"]["model"]]).games == games


def test_a_local_job_does_not_resume_the_one_before_it(library, monkeypatch):
    """It once went on from the earlier job's checkpoint, even for another game."""
    monkeypatch.setattr(learning_job, "CHECKPOINT_GAP_MS", 0)
    result(game("connect_four"), "learn", library=library, nodes=20)
    assert result(game("tic_tac_toe"), "learn", library=library, nodes=5) == result(
        game("tic_tac_toe"), "learn", nodes=5
    )


@pytest.mark.parametrize("budget", [{"time_ms": 1}, {"memory_mb": 1}])
def test_any_budget_gives_a_model(library, budget):
    job = solve(game("go"), "learn", library=library, **budget)
    assert job["stats"]["stop_reason"] == next(iter(budget)).split("_")[0]
    assert result(game("go"), params={"model": job["result"]["model"]}, library=library, nodes=500)["move"]

import random

import numpy as np
import pytest

from engine.games.features import cells_of
from engine.games.game import random_move
from engine.learning.mlp.network import Network
from engine.learning.model_file import read_model
from engine.learning.training import loop
from engine.learning.training.progress import TrainingProgress
from engine.rng import Random
from schemas import local
from schemas.library import MemoryLibrary
from schemas.problems import read_problem
from tests.games.positions import game
from tests.support import refusal, result, solve

LEARNERS = ["self_play", "td_learning"]


# Each of three players picks 0 or 1. Only by looking after itself does each reach 1, 0, whatever the third does.
THREE_PLAYERS = {
    "type": "game",
    "rules": {
        "players": 3,
        "constants": {"PAY": [[[0.9, 0, 0], [-0.5, 0.5, 0]], [[0.3, 0.4, 0], [-1, -1, 1]]]},
        "state": {"picks": [-1, -1, -1]},
        "actions": [{"name": "pick", "params": {"i": [0, 1]}, "do": "picks[player] = i"}],
        "end": [{"when": "picks[2] >= 0", "payoffs": [f"PAY[picks[0]][picks[1]][{p}]" for p in range(3)]}],
    },
}


class CheckpointingLibrary(MemoryLibrary):
    """Treats every job as another attempt at the same one."""

    checkpoint = None

    def save_checkpoint(self, state):
        self.checkpoint = state

    def load_checkpoint(self):
        return self.checkpoint


@pytest.fixture
def library():
    return MemoryLibrary()


@pytest.mark.parametrize(
    ("problem", "learner"),
    [
        (game("connect_four"), "self_play"),
        (game("chess"), "self_play"),
        (game("othello"), "self_play"),
        (game("checkers"), "self_play"),
        (game("go", options={"size": 5}), "self_play"),
        (game("backgammon"), "td_learning"),
        (THREE_PLAYERS, "self_play"),
    ],
)
def test_the_compiled_forward_pass_matches_numpy(library, problem, learner):
    model = read_model(library.models[result(problem, learner, library=library, nodes=2)["model"]])
    weights, network = model.weights, Network(model)
    position, rng = read_problem(problem, library), Random(1)
    for _ in range(40):
        if position.game.is_over():
            break
        payoffs, logits = network.predict(position.features)
        views = []
        for viewpoint in range(position.game.players) if position.game.is_chance() else [position.game.player()]:
            units = model.encoding.inputs(np.array([[*cells_of(position.features), viewpoint]], np.int32))[0]
            for layer in "first", "second":
                units = np.maximum(units @ weights[layer] + weights[f"{layer}_bias"], 0)
            value = np.tanh(weights["value"] @ units + weights["value_bias"])[0]
            views.append([value, *(weights["policy"] @ units + weights["policy_bias"])])
            if views[-1] == pytest.approx([payoffs[viewpoint], *logits], abs=1e-4):
                break
        else:
            pytest.fail(f"{payoffs} is not among {views}")
        position.game.advance(random_move(position.game, rng))
    assert weights["value"].any()


@pytest.mark.parametrize(
    ("learner", "games", "algorithm", "budget"),
    [("self_play", 3000, "puct", {"nodes": 1}), ("td_learning", 20_000, "expectiminimax", {"depth": 1})],
)
def test_tic_tac_toe_is_learnt_well_enough_to_play_without_search(library, learner, games, algorithm, budget):
    def share_of_best_moves(games):
        model = result(game("tic_tac_toe"), learner, library=library, nodes=games)["model"]
        rng, right = random.Random(1), 0
        for _ in range(60):
            moves = rng.sample([column + row for column in "abc" for row in "123"], rng.randint(1, 3))
            move = result(game("tic_tac_toe", moves), algorithm, {"model": model}, library=library, **budget)["move"]
            before, after = (result(game("tic_tac_toe", line), "alpha_beta") for line in (moves, [*moves, move]))
            right += before["value"] == -after["value"]
        return right / 60

    assert share_of_best_moves(1) < 0.85 and share_of_best_moves(games) >= 0.9


@pytest.mark.parametrize("learner", LEARNERS)
def test_each_of_three_players_learns_its_own_payoff(library, learner):
    model = result(THREE_PLAYERS, learner, library=library, nodes=6000)["model"]
    network = Network(read_model(library.models[model]))
    payoffs, _ = network.predict(read_problem(THREE_PLAYERS | {"moves": ["pick(1)"]}, library).features)
    assert payoffs == pytest.approx([0.3, 0.4, 0], abs=0.2)
    assert result(THREE_PLAYERS, "puct", {"model": model}, library=library, nodes=200)["pv"][:2] == [
        "pick(1)",
        "pick(0)",
    ]


def test_backgammon_is_learnt_from_a_roll_of_the_dice(library):
    job = solve(game("backgammon"), "td_learning", library=library, nodes=300)
    assert job["result"]["training"]["score"] >= 0.75 and job["result"]["training"]["policy_loss"] is None
    chosen = result(game("backgammon", ["3-1"]), params={"model": job["result"]["model"]}, library=library, depth=1)
    assert abs(chosen["value"]) < 0.7


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_seed_repeats_the_model_and_learning_goes_on_from_it(library, learner):
    first, again = (result(game("connect_four"), learner, library=library, nodes=60) for _ in range(2))
    assert first == again and first["games"] == 60
    for later_learner in LEARNERS:
        later = solve(
            game("connect_four"), later_learner, {"model": first["model"]}, library=library, nodes=9, threads=2
        )
        described = read_model(library.models[later["result"]["model"]]).describe()
        assert (described["games"], described["kind"], later["stats"]["nodes"]) == (69, later_learner, 9)


def test_stopping_keeps_a_model_and_a_second_attempt_resumes(monkeypatch):
    library = CheckpointingLibrary()
    monkeypatch.setattr(loop, "CHECKPOINT_GAP_MS", 0)
    request = {"problem": game("connect_four"), "algorithm": "self_play", "budget": {"nodes": 10**6}, "seed": 1}
    flag = bytearray(1)

    def stop_once_tested(job):
        flag[0] = bool(job["stats"]["curve"] and library.checkpoint)

    stopped = local.solve(request, library, flag, stop_once_tested)
    assert stopped["stats"]["stop_reason"] == "stopped" and stopped["result"]["model"] in library.models
    saved = TrainingProgress.restore(library.checkpoint)
    resumed = local.solve(request | {"budget": {"nodes": saved.games + 3}}, library)
    assert resumed["stats"]["curve"][: len(saved.curve)] == saved.curve != []
    assert resumed["result"]["games"] == read_model(library.models[resumed["result"]["model"]]).games == saved.games + 3


def test_a_model_that_fails_its_test_is_not_the_one_kept():
    record = TrainingProgress("good")
    record.add_test(0.9, 200, 0)
    record.model = "unlucky"
    record.add_test(0.85, 200, 0)
    record.model = "broken"
    record.add_test(0.5, 200, 0)
    assert record.best() == "unlucky"
    record.model = "mended"
    record.add_test(0.9, 200, 0)
    assert record.best() == "mended"


@pytest.mark.parametrize("budget", [{"time_ms": 1}, {"memory_mb": 1}])
def test_any_budget_gives_a_model(library, budget):
    job = solve(game("go"), "self_play", library=library, **budget)
    assert job["stats"]["stop_reason"] == next(iter(budget)).split("_")[0]
    assert result(game("go"), "puct", {"model": job["result"]["model"]}, library=library, nodes=5)["move"]


def test_games_that_cannot_be_learnt_are_refused():
    assert "td_learning" in refusal(game("backgammon"), "self_play")[1]
    assert refusal({"type": "game", "tree": [1, 2]}, "td_learning")[0] == "/algorithm"
    assert "is over" in refusal(game("connect_four", "1212121"), "self_play")[1]

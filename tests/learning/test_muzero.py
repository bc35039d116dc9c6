import dataclasses

import numpy as np
import pytest

from engine.errors import Invalid
from engine.games.features import cells_of
from engine.learning.archive import pack, unpack
from engine.learning.model_file import read_model, write_model
from engine.learning.muzero import backpropagation
from engine.learning.muzero.replay import Lines
from schemas.library import MemoryLibrary
from tests.games.positions import engine_game, game
from tests.support import result, solve

LIBRARY = MemoryLibrary()


def learn(problem, games, params=None, **options):
    LIBRARY.checkpoint = None
    return result(problem, "muzero", params, library=LIBRARY, nodes=games, time_ms=600_000, **options)["model"]


def imagined(w, state, actions):
    hidden = np.maximum(state @ w["dynamics"] + w["action"][actions], 0)
    return state @ w["skip"] + hidden @ w["next"] + w["next_bias"]


def heads(w, units):
    for layer in "first", "second":
        units = np.maximum(units @ w[layer] + w[f"{layer}_bias"], 0)
    return (units @ w[head].T + w[f"{head}_bias"] for head in ("value", "policy", "turn"))


def test_the_policy_learns_which_moves_are_legal():
    LIBRARY.checkpoint = None
    curve = solve(game("tic_tac_toe"), "muzero", {"simulations": 8}, library=LIBRARY, nodes=700)["stats"]["curve"]
    assert curve[-1]["policy_loss"] < curve[0]["policy_loss"] - 0.1


def test_the_search_imagines_what_training_does():
    model = read_model(LIBRARY.models[learn(game("connect_four"), 1)])
    rng, state = np.random.default_rng(1), engine_game(game("connect_four", "445"))
    w = {name: array + rng.normal(0, 0.05, array.shape).astype(np.float32) for name, array in model.weights.items()}
    root = model.encoding.inputs(np.array([[*cells_of(state.features), 1]], np.int32))[0] @ w["representation"]
    value, _, _ = heads(w, imagined(w, root, state.features.slot(state.notation.parse("2"))))
    for passed, sign in enumerate([1, -1, -1]):  # The same player again, the other, or the end of the game.
        w["turn_bias"] = 1000 * np.eye(3, dtype=np.float32)[passed]
        params = {"model": LIBRARY.save_model(write_model(dataclasses.replace(model, weights=w))), "moves": ["2"]}
        found = result(game("connect_four", "445"), "puct", params, library=LIBRARY, nodes=1)
        assert found["value"] == pytest.approx(sign * np.tanh(value[0]), abs=1e-4)


def test_puct_asks_the_rules_for_nothing_but_the_first_moves():
    """Where `n` starts at 9, any move is a fault."""
    take = {"name": "take", "params": {"k": [1, 2]}, "when": "k <= n", "do": ["seen[n] = 1", "n -= k"]}
    rules = {"players": 3, "state": {"n": 6, "seen": {"shape": [7], "fill": 0}}, "actions": [take], "no_moves": "lose"}
    problem = {"type": "game", "rules": rules}
    model, faulty = learn(problem, 3, {"planning": "model"}), problem | {"position": {"state": {"n": 9}}}
    job = solve(faulty, "auto", {"model": model, "top": 2}, library=LIBRARY, nodes=300, threads=2)
    assert job["algorithm"] == "puct" and len(job["result"]["moves"]) == 2
    assert job["result"]["pv"] == [job["result"]["move"]] and job["result"]["proven"] is None
    with pytest.raises(Invalid):
        solve(faulty, "mcts", nodes=300)


def test_a_seed_repeats_the_model_and_a_damaged_one_is_refused():
    model = learn(game("connect_four"), 3)
    assert model == learn(game("connect_four"), 3) != learn(game("connect_four"), 3, seed=2)
    arrays = unpack(LIBRARY.models[model])
    for change in {"action": arrays["action"][:3]}, {"next": arrays["next"] * np.float32("nan")}:
        with pytest.raises(Invalid, match="damaged"):
            read_model(pack(arrays | change))
    with pytest.raises(Invalid, match="comes from muzero"):
        solve(game("connect_four"), "self_play", {"model": model}, library=LIBRARY, nodes=1)


def test_gradients_agree_with_finite_differences():
    rng, model = np.random.default_rng(1), read_model(LIBRARY.models[learn(game("connect_four"), 1)])
    weights = {name: array + rng.normal(0, 0.03, array.shape) for name, array in model.weights.items()}
    going = np.arange(4)[:, None] < rng.integers(1, 5, 6)
    inputs, values = rng.random((4, 6, model.encoding.input_count)).round(), rng.uniform(-1, 1, (4, 6, 1))
    policies = rng.dirichlet(np.ones(7), (4, 6)) * going[..., None]
    lines = Lines(inputs, values, policies, going, rng.integers(7, size=(3, 6)), rng.integers(3, size=(3, 6)))

    def loss(w, steps):
        state, total = inputs[0] @ w["representation"], 0
        for step in range(steps):
            sums, logits, turns = heads(w, state)
            parts = (np.logaddexp(sums, -sums) - values[step] * sums).sum(1)
            parts -= (policies[step] * (logits - np.log(np.exp(logits).sum(1, keepdims=True)))).sum(1)
            if step:
                surprise = np.log(np.exp(turns).sum(1)) - turns[range(6), lines.turns[step - 1]]
                gap = ((state - inputs[step] @ weights["representation"]) ** 2).sum(1) / 2 * going[step]
                parts += backpropagation.TURN_WEIGHT * surprise + backpropagation.CONSISTENCY_WEIGHT * gap
                parts *= backpropagation.UNROLLED_WEIGHT * going[step - 1]
            total += parts.mean()
            if step < 3:
                state = imagined(w, state, lines.actions[step])
        return total

    gradients = backpropagation.losses_and_gradients(weights, lines)[1]
    for name, array in weights.items():
        direction = rng.normal(0, 1e-7, array.shape)
        steps = 1 if name == "representation" else 4  # It learns from the root's losses alone.
        change = loss(weights | {name: array + direction}, steps) - loss(weights | {name: array - direction}, steps)
        assert change / 2 == pytest.approx((gradients[name] * direction).sum(), rel=1e-3), name

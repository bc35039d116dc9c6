"""The network of `learn`: its arithmetic, its inputs, the symmetries that it finds, and its file."""

import dataclasses
import json
from pathlib import Path

import numpy as np
import pytest

from engine.budget import Budget
from engine.errors import Invalid
from engine.games.features import cells_of
from engine.games.game import random_move
from engine.learning.archive import pack
from engine.learning.learn.design import design
from engine.learning.learn.survey import Survey
from engine.learning.model_file import model_arrays, read_model, write_model
from engine.learning.nnue.inputs import WHOLE, InputLayout
from engine.learning.nnue.network import QuantisedNetwork
from engine.limits import Limits
from engine.rng import Random
from schemas.library import MemoryLibrary
from schemas.problems import read_problem
from tests.games.positions import game
from tests.learning.test_learners import THREE_PLAYERS
from tests.support import result


def example(name):
    path = Path(__file__).parents[2] / "examples" / "requests" / f"{name}.json"
    return {"type": "game", "rules": json.loads(path.read_text())["request"]["problem"]["rules"]}


def race(ends=("at[0] == 4", "at[1] == 0")):
    """Two runners cross a board in opposite directions, and leave a trail in the bits of a number."""
    return {
        "type": "game",
        "rules": {
            "state": {"at": [0, 4], "lane": [2, 2], "trail": 0},
            "actions": [
                {
                    "name": "go",
                    "params": {"r": "range(5)", "c": "range(5)"},
                    "when": "abs(r - at[player]) + abs(c - lane[player]) == 1 and not trail >> (5 * r + c) & 1",
                    "do": ["at[player], lane[player] = r, c", "trail |= 1 << (5 * r + c)"],
                }
            ],
            "end": [{"when": when, "winner": player} for player, when in enumerate(ends)],
        },
    }


def learnt(problem, games=8):
    library = MemoryLibrary()
    return read_model(library.models[result(problem, "learn", library=library, nodes=games)["model"]])


def in_floats(model, state, viewpoint):
    """The outputs and the legal moves' logits, worked out from nothing in NumPy."""
    architecture, weights = model.architecture, model.weights
    inputs = architecture.layout.levels_of(np.array([cells_of(state.features)]))[0] + architecture.layout.first_input
    first = np.maximum(weights["first"][architecture.rows[viewpoint, [*inputs, -1]]].sum(axis=0), 0)
    outputs = weights["value"] @ np.maximum(weights["second"] @ first + weights["second_bias"], 0)
    outputs += weights["value_bias"]
    slots = [state.features.slot(move) for move in state.game.legal_moves()] if model.has_policy else []
    payoffs = architecture.payoff_scale * (outputs if architecture.is_linear else 0.999 * np.tanh(outputs))
    return payoffs.clip(-0.999, 0.999), weights["policy"][architecture.policy_rows[viewpoint, slots]] @ first


def with_random_weights(model, spread):
    random = np.random.default_rng(1)
    weights = {name: spread * random.standard_normal(each.shape, np.float32) for name, each in model.weights.items()}
    weights["first"][0] = 0
    return dataclasses.replace(model, weights=weights)


@pytest.mark.parametrize("problem", [game("checkers"), game("go", options={"size": 9}), race(), THREE_PLAYERS])
def test_the_incremental_integer_network_matches_floats_through_play_and_undo(problem):
    model, state, rng = with_random_weights(learnt(problem), 0.15), read_problem(problem, None), Random(1)
    fast, portable = (QuantisedNetwork(state.features, model, portable) for portable in (False, True))
    depth = 0
    for step in range(90):
        if state.game.is_over() or (depth and step % 4 == 0):
            state.game.undo()
            depth -= 1
        payoffs, logits = fast.predict()
        assert (payoffs, logits) == portable.predict() == QuantisedNetwork(state.features, model).predict()
        mover = state.game.player()
        outputs, expected_logits = in_floats(model, state, mover)
        seen = np.roll(payoffs, -mover if model.architecture.is_relative else 0)[: len(outputs)]
        assert seen == pytest.approx(outputs, abs=0.02) and logits == pytest.approx(expected_logits, abs=0.03)
        state.game.play(random_move(state.game, rng))
        depth += 1


def test_no_weights_overflow_the_integers():
    state = read_problem(game("othello"), None)
    model = learnt(game("othello"), 1)
    weights = {name: np.full_like(each, 9000) for name, each in model.weights.items()}
    weights["first"][0] = 0
    model = dataclasses.replace(model, weights=weights)
    rng, network = Random(1), QuantisedNetwork(state.features, model)
    for _ in range(55):
        assert network.predict()[1] == pytest.approx(in_floats(model, state, state.game.player())[1], rel=0.01)
        state.game.play(random_move(state.game, rng))


def test_cells_are_read_as_pieces_counts_or_bits():
    steps = np.arange(25)
    cells = np.column_stack([steps % 3 - 1, np.zeros(25), 5 * steps, (1 << steps) - 1]).astype(np.int32)
    layout = InputLayout.fit(cells, [(0, (2,)), (2, ()), (3, ())])
    assert layout.levels[:2].tolist() == [3, 3]  # An empty square of a board may yet hold any piece.
    assert layout.bit[2] == WHOLE and layout.levels_of(np.array([[0, 0, 300, 0]]))[0, 2] == 300
    assert np.flatnonzero(layout.levels_of(np.array([[0, 0, 0, 0b101]]))[0, 3:]).tolist() == [0, 2]


def designed(problem):
    state, budget = read_problem(problem, None), Budget(Limits(60_000))
    return design(state, Survey.take(state, 1500, budget, Random(1)), budget)


@pytest.mark.parametrize(
    ("problem", "symmetries", "players_alike"),
    [
        (race(), 1, True),
        (race(("at[0] == 4 and lane[0] > 0", "at[1] == 0 and lane[1] > 0")), 0, True),
        (race(("at[0] == 4", "at[1] <= 1")), 1, False),
        (example("pig"), 0, True),
        (game("tic_tac_toe"), 7, True),
    ],
)
def test_symmetries_are_found_and_none_is_made_up(problem, symmetries, players_alike):
    architecture = designed(problem)
    assert (len(architecture.input_images) - 1, architecture.is_relative) == (symmetries, players_alike)


def test_a_found_mirror_takes_inputs_and_moves_to_their_images():
    architecture = designed(race())
    layout, mirror = architecture.layout, architecture.input_images[1]

    def inputs(moves):
        cells = cells_of(read_problem(race() | {"moves": moves}, None).features)
        return layout.levels_of(np.array([cells]))[0] + layout.first_input

    left, right = inputs(["go(0,1)", "go(3,2)", "go(1,1)"]), inputs(["go(0,3)", "go(3,2)", "go(1,3)"])
    assert sorted(mirror[left]) == sorted(right) != sorted(left)
    assert architecture.slot_images[1].reshape(5, 5).tolist() == np.arange(25).reshape(5, 5)[:, ::-1].tolist()


def test_a_file_reads_back_to_the_same_bytes():
    file = write_model(learnt(race()))
    assert write_model(read_model(file)) == file and read_model(file).describe()["format"] == 2


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("rows", lambda rows: rows + 1),
        ("policy_rows", lambda rows: rows - 1),
        ("input_images", lambda images: images * 2),
        ("slot_images", lambda images: images[:, 1:]),
        ("cell", lambda cells: cells[::-1]),
        ("bit", lambda bits: bits + 32),
        ("levels", lambda levels: levels + 1),
        ("first", lambda weights: weights[:, :64]),
        ("second", lambda weights: weights * np.float16("nan")),
        ("algorithm", lambda _: np.array("perft")),
        ("payoff_scale", lambda scale: np.array(0.0)),
    ],
)
def test_a_damaged_file_is_refused(name, change):
    arrays = model_arrays(learnt(race(), 1))
    with pytest.raises(Invalid, match="damaged"):
        read_model(pack(arrays | {name: change(arrays[name])}))

"""The networks that order chess moves and give Go its priors, and the commands that train them."""

import random

import chess
import numpy as np
import pytest

from engine.games.domains.chess import ordering
from engine.games.domains.chess.evaluation.network import SHIPPED
from engine.games.domains.chess.evaluation.terms import TUNED
from engine.games.domains.go import priors
from engine.games.domains.go.shapes import EYE
from engine.games.domains.move_network import ONE, FeatureRecorder, load_weights
from engine.rng import Random
from tests.games.positions import engine_game, game
from tools import chess_games, go_games, go_shapes, move_networks, train_chess_ordering, train_go
from tools.move_networks import Choices


@pytest.fixture(scope="module")
def chess_choices():
    games = (chess_games.play(TUNED, SHIPPED, 3, Random(seed)) for seed in range(100, 106))
    return Choices.of([choice for each in games for choice in train_chess_ordering.quiet_choices(each)])


@pytest.fixture(scope="module")
def go_choices():
    games = (go_games.play(9, 100, random.Random(seed)) for seed in range(3))
    return Choices.of([choice for each in games for choice in train_go.choices(each, Random(1))])


def as_floats(weights):
    return {name: array / ONE for name, array in weights._asdict().items()}


def go_after(moves):
    return engine_game(game("go", moves, options={"size": 9}))


def recorded(state, move):
    move_priors = state.playout(heavy=True).move_priors
    move_priors.network = recorder = FeatureRecorder()
    move_priors.logits([move])
    return (np.frombuffer(lists[0], np.int16) for lists in (recorder.contexts, recorder.moves))


def test_the_kernels_compute_what_the_training_assumes():
    state, weights = go_after(["E5", "E4", "D4", "D5", "F4", "E6"]), as_floats(priors.WEIGHTS)
    moves, expected = state.game.legal_moves()[:-1], []
    for move in moves:
        context, own = recorded(state, move)
        expected.append(weights["inputs"][context].sum(axis=0).clip(0) @ weights["readouts"][own].sum(axis=0))
    assert state.playout(heavy=True).move_priors.logits(moves) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(("data", "module"), [("chess_choices", ordering), ("go_choices", priors)])
def test_gradients_agree_with_finite_differences(data, module, request):
    batch, weights, generator = request.getfixturevalue(data), as_floats(module.WEIGHTS), np.random.default_rng(1)
    weights["inputs"] += generator.normal(0, 1e-3, weights["inputs"].shape)  # So that no unit is exactly 0.
    for name, gradient in move_networks.loss_and_gradients(weights, batch)[1].items():
        step = generator.normal(0, 1e-7, gradient.shape)
        above, below = (
            move_networks.loss_and_gradients(weights | {name: weights[name] + s}, batch)[0] for s in (step, -step)
        )
        assert (above - below) / 2 == pytest.approx((gradient * step).sum(), rel=1e-2)


@pytest.mark.parametrize(("data", "module"), [("chess_choices", ordering), ("go_choices", priors)])
def test_the_shipped_network_predicts_new_games_and_a_fresh_one_can_fit_them(data, module, request):
    batch, generator = request.getfixturevalue(data), np.random.default_rng(1)
    fresh = move_networks.first_weights(*map(len, module.WEIGHTS), generator)
    fitted = move_networks.quantised(move_networks.fit(fresh, [batch], generator, epochs=100, rate=0.01, decay=0))
    for weights in module.WEIGHTS, fitted:
        assert move_networks.loss_and_gradients(as_floats(weights), batch)[0] < 0.8 * np.log(batch.move_counts).mean()


def test_the_symmetries_of_the_training_are_those_of_the_board():
    def context(transform):
        *stones, move = ("ABCDEFGHJ"[x] + str(y + 1) for x, y in map(transform, [4, 3, 5, 2, 4], [4, 5, 2, 2, 3]))
        state = go_after(stones)
        return next(recorded(state, state.notation.parse(move)))

    plain = context(lambda x, y: (x, y))
    turned = {
        frozenset(context(lambda x, y, a=across, d=down, o=order: (abs(a - x), abs(d - y))[::o]))
        for across in (0, 8)
        for down in (0, 8)
        for order in (1, -1)
    }
    assert len(turned) == 8 and turned == {frozenset(image[plain]) for image in train_go.symmetries()}


def test_shipped_and_fitted_shapes_bar_eyes_and_nothing_else(go_choices):
    shipped = np.load(train_go.FOLDER / "shape_chances.npy")
    for as_reply, elsewhere in shipped, go_shapes.chances(go_shapes.fit_logits([go_choices])):
        assert np.flatnonzero(elsewhere == 0).tolist() == [EYE] and as_reply[EYE] == 0 and as_reply.max() > 200


def test_weights_for_other_features_are_refused():
    contexts, moves = ordering.FEATURE_COUNTS
    with pytest.raises(ValueError, match="for other features"):
        load_weights("engine.games.domains.chess", "ordering.npz", contexts + 1, moves)


def ranks(board):
    state = engine_game(game("chess", position=board.fen()))
    return {chess.Move.from_uci(state.notation.name(move)): rank for move, rank in state.hints.list_quiet_moves()}


def test_chess_moves_rank_alike_for_either_colour():
    rng, board = random.Random(2), chess.Board()
    while board.ply() < 100 and not board.is_game_over():
        mirrored = {
            chess.Move(move.from_square ^ 56, move.to_square ^ 56, move.promotion): rank
            for move, rank in ranks(board.mirror()).items()
        }
        assert ranks(board) == mirrored
        board.push(rng.choice(list(board.legal_moves)))


def test_a_threatened_queen_is_moved_first_and_to_a_safe_square():
    board = chess.Board()
    for move in "e4 d5 exd5 Qxd5 Nc3".split():
        board.push_san(move)
    ranked = ranks(board)
    first = max(ranked, key=ranked.get)
    assert first.from_square == chess.D5 and not board.is_attacked_by(chess.WHITE, first.to_square)

"""The evaluations that self-play made for chess and Othello, and the commands that made them."""

import chess
import numpy as np
import pytest

from benchmarks.games import matches
from engine.games.domains.chess.evaluation import terms
from engine.games.domains.chess.evaluation.network import ONE, SHIPPED, WIDTH
from engine.games.domains.chess.evaluation.weights import WEIGHTS, linear_values
from engine.games.domains.grids import grid_symmetries
from engine.games.domains.othello.tables import TABLES
from engine.games.domains.othello.training import PatternTrainer
from engine.games.game import random_move
from engine.rng import Random
from tests.games.positions import engine_game, game
from tests.support import result
from tools import train_chess, tune_chess
from tools.chess_games import Batch

SHIPPED_WEIGHTS = {
    "values": terms.TUNED / terms.SCORE_SCALE,
    "rows": SHIPPED.rows / ONE,
    "output": SHIPPED.output_weights / terms.SCORE_SCALE,
}


def random_positions(name, games, longest=120):
    for seed in range(games):
        state, rng = engine_game(game(name)), Random(seed)
        for _ in range(longest):
            state.game.advance(random_move(state.game, rng))
            if state.game.is_over():
                break
            yield state


@pytest.mark.parametrize(("name", "games", "floor"), [("chess", 12, 0.6), ("othello", 20, 0.75)])
def test_it_beats_the_linear_evaluation(name, games, floor):
    tuned, linear = (matches.player(params=params, nodes=400) for params in ({}, {"weights": {}}))
    assert matches.match(matches.game(name), tuned, linear, games, random_plies=4).share >= floor


def sum_alone(state):
    evaluation = state.copy().evaluation
    evaluation.set_values(terms.TUNED)
    return evaluation.evaluate()


def test_the_network_has_no_say_in_a_decided_game():
    decided = [
        (state.evaluation.evaluate(), plain)
        for state in random_positions("chess", 12)
        if abs(plain := sum_alone(state)) > 1_600
    ]
    assert len(decided) > 20 and all(score == plain for score, plain in decided)


def test_training_sees_the_very_score_that_the_search_does():
    scores, samples = [], []
    for state in random_positions("chess", 4):
        score = state.evaluation.evaluate()  # With the pawns' terms from their cache.
        if abs(sum_alone(state)) < terms.RESIGNATION and (position := state.evaluation.list_terms()):
            scores.append(-score if position.mover else score)
            samples.append((position, 0))
    payoffs, _ = train_chess.errors_and_gradients(SHIPPED_WEIGHTS, Batch.of(samples))
    assert len(scores) > 200 and scores == pytest.approx(terms.SCORE_SCALE * np.arctanh(payoffs), abs=3)


def test_the_chess_networks_gradients_agree_with_finite_differences():
    random = np.random.default_rng(1)
    batch = train_chess.batches(train_chess.self_play(terms.TUNED, None, 2, 1, Random(1)), random, 0.7)[0]
    weights = {name: array.astype(float) for name, array in train_chess.first_weights(random).items()}
    gradients = train_chess.errors_and_gradients(weights, batch)[1]
    for name, array in weights.items():
        step = random.normal(0, 1e-7, array.shape)
        above, below = (
            train_chess.errors_and_gradients(weights | {name: array + s}, batch)[0] ** 2 / 2 for s in (step, -step)
        )
        assert (above - below).mean() / 2 == pytest.approx((gradients[name] * step).sum(), rel=1e-3)


def test_the_shipped_chess_network_predicts_results_better_than_the_sum_alone():
    """Each plays half of the games, since the labels flatter the one that plays."""
    games = [
        each for network in (None, SHIPPED) for each in train_chess.self_play(terms.TUNED, network, 75, 2, Random(7))
    ]
    batch = Batch.of([each for played in games for each in played.quiet_positions(0.8)])
    errors, plain = (
        train_chess.errors_and_gradients(weights, batch)[0]
        for weights in (SHIPPED_WEIGHTS, SHIPPED_WEIGHTS | {"output": np.zeros((2, WIDTH))})
    )
    assert np.mean(errors**2) < 0.95 * np.mean(plain**2)


def test_chess_is_evaluated_alike_on_either_wing():
    for state in random_positions("chess", 2):
        board = chess.Board(state.notation.position())
        board.castling_rights, board.ep_square = 0, None
        own, mirrored = (game("chess", position=view.fen()) for view in (board, board.transform(chess.flip_horizontal)))
        assert engine_game(own).evaluation.evaluate() == engine_game(mirrored).evaluation.evaluate()


def test_linear_weights_mean_what_they_say():
    only_material = dict.fromkeys(WEIGHTS, 0) | {"pawn": 1, "knight": 30, "rook": 500}
    for state in random_positions("chess", 1):
        letters = state.notation.position().split()[0]
        lead = sum(
            worth * (letters.count(own) - letters.count(own.lower()))
            for own, worth in zip("PNR", (1, 30, 500), strict=True)
        )
        assert state.evaluated_by(only_material, None).evaluation.evaluate() == lead


def test_the_fit_recovers_a_value_that_the_labels_hold():
    prior = linear_values(WEIGHTS)
    truth = linear_values(WEIGHTS | {"knight": 425})
    samples = tune_chess.self_play(prior, 25, 1, Random(1))
    samples.labels = samples.predict(truth)
    fitted = tune_chess.fit([samples] * 4, prior, prior)
    assert np.std(samples.predict(fitted) - samples.labels) < np.std(samples.predict(prior) - samples.labels) / 3


def test_a_selective_search_claims_only_mates_that_are_there():
    claims = 0
    for state in random_positions("chess", 3, longest=100):
        problem = game("chess", position=state.notation.position())
        if (proven := result(problem, depth=5, nodes=3_000)["proven"]) and proven["plies"] and proven["plies"] <= 4:
            claims += 1
            assert result(problem, "alpha_beta", depth=proven["plies"])["proven"]["result"] == proven["result"]
    assert claims >= 10


def test_othello_is_evaluated_alike_in_every_orientation():
    for state in random_positions("othello", 1):
        position = state.notation.position()
        cells = "".join(position["rows"])
        for image in grid_symmetries(8, 8):
            rows = ["".join(cells[cell] for cell in image[first : first + 8]) for first in range(0, 64, 8)]
            turned = engine_game(game("othello", position=position | {"rows": rows}))
            assert turned.evaluation.evaluate() == pytest.approx(state.evaluation.evaluate(), abs=0.3)


def test_a_little_training_repeats_and_heads_for_the_shipped_tables():
    first, second = PatternTrainer(1), PatternTrainer(1)
    assert first.train(1_000, 1) == second.train(1_000, 1) and np.array_equal(first.tables, second.tables)
    learnt = abs(first.tables) >= 8
    assert np.corrcoef(first.tables[learnt], TABLES[learnt])[0, 1] > 0.5

"""The depth-first algorithms on real games: against each other, and within their budgets."""

import math

import pytest

from engine.games.catalog import CATALOG
from engine.games.game import random_move
from engine.rng import Random
from schemas import local
from schemas.library import MemoryLibrary
from tests.games.positions import describe, engine_game, game
from tests.support import refusal, result, solve

PICKERS = ["minimax", "alpha_beta", "progressive_deepening", "expectiminimax"]
SMALL_MNK = {"options": {"rows": 3, "columns": 4, "k": 3}}


def late_positions(problem, plies_from_end, count):
    """Yield positions of random games, a few plies before they ended."""
    for seed in range(count):
        state, rng, names = engine_game(problem), Random(seed), []
        while not state.game.is_over():
            names.append(state.notation.name(move := random_move(state.game, rng)))
            state.game.advance(move)
        yield problem | {"moves": names[: max(0, len(names) - plies_from_end)]}


def verdict(found):
    return found["outcome"], found["proven"], found["score"], [entry["value"] for entry in found["moves"]]


@pytest.mark.parametrize(("problem", "plies"), [(game("othello"), 9), (game("mnk", **SMALL_MNK), 5)])
def test_every_algorithm_solves_an_ending_alike(problem, plies):
    for ending in late_positions(problem, plies, 12):
        first, *others = (verdict(result(ending, name, {"top": 3}, nodes=10**9)) for name in PICKERS)
        assert first[0] == "optimal" and others == [first] * 3


def test_the_line_of_a_proof_ends_the_game_when_it_says():
    for ending in late_positions(game("mnk", **SMALL_MNK), 5, 12):
        found = result(ending, "progressive_deepening", nodes=10**7)
        payoffs = describe(ending | {"moves": ending["moves"] + found["pv"]})["payoffs"]
        assert payoffs[found["player"]] == found["value"] and found["proven"]["plies"] in (None, len(found["pv"]))


def test_deepening_without_selection_agrees_with_minimax_at_each_depth():
    problem = game("othello", ["f5", "d6", "c3"])
    steps = solve(problem, "expectiminimax", depth=5)["stats"]["iterations"]
    assert [step["value"] for step in steps] == [result(problem, "minimax", depth=d)["value"] for d in range(1, 6)]


def test_expectiminimax_is_the_average_over_every_roll():
    problem = game("backgammon", ["3-1"])
    state = engine_game(problem)

    def value(depth):
        def after(move, depth):
            state.game.play(move)
            found = value(depth)
            state.game.undo()
            return found

        if state.game.is_chance():
            return sum(state.game.probability(move) * after(move, depth) for move in state.game.legal_moves())
        if depth == 0:
            return state.evaluation.evaluate()
        return (min if state.game.player() else max)(after(move, depth - 1) for move in state.game.legal_moves())

    # With a tiny evaluation the payoff is in proportion to it, whatever the game's curve.
    features = {name: weight * 1e-9 for name, weight in CATALOG["backgammon"].spec().weights.items()}
    state.evaluation.set_weights(features)
    one, two = (result(problem, "expectiminimax", {"weights": features}, depth=depth)["value"] for depth in (1, 2))
    assert one / two == pytest.approx(value(1) / value(2), rel=1e-3)


@pytest.mark.parametrize("algorithm", PICKERS)
@pytest.mark.parametrize("nodes", [1, 2, 50, 5_000])
def test_a_node_budget_is_kept_and_repeats(algorithm, nodes):
    job = solve(game("chess"), algorithm, nodes=nodes)
    assert (job["stats"]["nodes"], job["stats"]["stop_reason"]) == (nodes, "nodes")
    assert (job["result"]["outcome"], job["result"]["proven"]) == ("feasible", None)
    assert job["result"] == result(game("chess"), algorithm, nodes=nodes)
    describe(game("chess", job["result"]["pv"]))


@pytest.mark.parametrize("algorithm", PICKERS)
def test_a_depth_budget_is_reported(algorithm):
    stats = solve(game("connect_four"), algorithm, depth=4)["stats"]
    assert (stats["depth"], stats["stop_reason"]) == (4, "depth")


def test_an_interrupted_search_never_claims_a_wrong_result():
    problem = game("connect_four", "4444413333355552")
    truth = solve(problem, nodes=10**8)
    assert truth["stats"]["stop_reason"] == "completed"
    for step in range(1, 30):
        found = result(problem, nodes=1 + truth["stats"]["nodes"] * step // 30)
        assert found["proven"] is None or found["proven"]["result"] == truth["result"]["proven"]["result"]


def test_a_full_table_and_a_second_thread_change_no_proof():
    for problem in game("connect_four", "44443332"), next(late_positions(game("othello"), 16, 1)):
        plain = solve(problem, nodes=10**9)
        assert plain["stats"]["nodes"] > 50_000 and plain["result"]["outcome"] == "optimal"
        for budget in {"memory_mb": 1}, {"threads": 2}:
            assert verdict(result(problem, nodes=10**9, **budget)) == verdict(plain["result"])


@pytest.mark.parametrize(("name", "moves"), [("chess", []), ("backgammon", ["3-1"])])
def test_threads_share_one_budget(name, moves):
    job = solve(game(name, moves), nodes=200_000, threads=2)
    assert 190_000 < job["stats"]["nodes"] <= 200_000 and job["stats"]["depth"] >= 2
    describe(game(name, moves + job["result"]["pv"]))


@pytest.mark.parametrize("algorithm", [*PICKERS, "perft"])
def test_the_best_so_far_is_published_and_the_search_can_be_stopped(algorithm):
    stop, published = bytearray(1), []

    def publish(job):
        published.append(job)
        stop[0] = 1

    request = {"problem": game("chess"), "algorithm": algorithm, "budget": {"depth": 100}}
    assert local.solve(request, None, stop, publish)["stats"]["stop_reason"] == "stopped" and published


def test_weights_change_the_evaluation_but_cannot_fake_a_win():
    shy = result(game("connect_four"), params={"weights": {"centre": -1e6, "near_centre": -1e6}}, depth=1)
    assert shy["move"] in "1267" and shy["proven"] is None
    greedy = result(game("chess", ["e4", "d5"]), params={"weights": {"pawn": 1e6, "king_attack": 1e6}}, depth=3)
    assert greedy["proven"] is None and math.isfinite(greedy["score"])


@pytest.mark.parametrize(
    ("weights", "words"), [({"pwan": 1}, "'pawn'"), ({"pawn": True}, "number"), ({"pawn": 1e308}, "within")]
)
def test_bad_weights_are_refused(weights, words):
    pointer, detail = refusal(game("chess"), params={"weights": weights})
    assert pointer == f"/params/weights/{next(iter(weights))}" and words in detail


@pytest.mark.parametrize("algorithm", ["progressive_deepening", "expectiminimax"])
def test_a_model_guides_the_guesses_and_leaves_the_proofs_alone(algorithm):
    library = MemoryLibrary()
    params = {"model": result(game("othello"), "self_play", library=library, nodes=1)["model"]}
    guided = result(game("othello", ["f5"]), algorithm, params, library=library, depth=2)
    assert guided["value"] != result(game("othello", ["f5"]), algorithm, depth=2)["value"]
    ending = next(late_positions(game("othello"), 8, 1))
    assert verdict(result(ending, algorithm, params, library=library, nodes=10**7)) == verdict(result(ending))


def test_perft_needs_a_depth_and_gives_no_count_when_cut_short():
    assert refusal(game("chess"), "perft")[0] == "/budget/depth"
    assert result(game("chess"), "perft", depth=6, nodes=100) == {"outcome": "unknown", "count": None}
    assert result(game("tic_tac_toe"), "perft", depth=2**40) == {"outcome": "optimal", "count": 0}
    assert result(game("backgammon"), "perft", depth=1)["count"] == 15

import random

import pytest

from schemas import local
from tests.games.positions import describe, game
from tests.support import refusal, result, solve

PLAIN = {"playout": "random", "solver": False}


def tree(branches):
    return {"type": "game", "tree": branches}


def expected_value(branches, player=0):
    if isinstance(branches, dict):
        return sum(chance * expected_value(branch, player) for chance, branch in branches["chance"])
    if isinstance(branches, list):
        return (max, min)[player](expected_value(branch, 1 - player) for branch in branches)
    return branches


@pytest.mark.parametrize("scale", [1e-3, 1, 1e9])
def test_trees_with_chance_are_solved_on_any_scale(scale):
    rng = random.Random(1)

    def grow(depth):
        if depth == 0 or rng.random() < 0.1:
            return scale * rng.randint(-8, 8)
        if rng.random() < 0.3:
            return {"chance": [[0.4, grow(depth - 1)], [0.6, grow(depth - 1)]]}
        return [grow(depth - 1) for _ in range(rng.choice([1, 2, 3, 12]))]

    for _ in range(25):
        branches = [grow(3) for _ in range(3)]
        found = result(tree(branches), "mcts", nodes=10**6)
        assert found["outcome"] == "optimal" and found["value"] == pytest.approx(expected_value(branches))
        assert expected_value(branches[int(found["move"])], 1) == pytest.approx(found["value"])


def test_a_wide_node_has_each_move_tried_once_before_any_twice():
    found = result(tree(list(range(1000))), "mcts", PLAIN | {"top": 1000}, nodes=1000)
    assert sorted(int(entry["move"]) for entry in found["moves"]) == list(range(1000))


@pytest.mark.parametrize("solver", [False, True])
def test_the_best_of_very_many_moves_are_ranked(solver):
    leaves = random.Random(1).sample(range(5000), 5000)
    found = result(tree([*leaves, -(10**4)]), "mcts", {"top": 3, "solver": solver}, nodes=5001)
    assert [entry["value"] for entry in found["moves"]] == [4999, 4998, 4997]


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("name", ["tic_tac_toe", "connect_four"])
def test_proofs_agree_with_depth_first_search(name, threads):
    rng = random.Random(2)
    for _ in range(25):
        moves = []
        while (state := describe(game(name, moves)))["payoffs"] is None:
            moves.append(rng.choice(state["moves"]))
        problem = game(name, moves[: -rng.randint(1, 4)])
        found = result(problem, "mcts", nodes=20_000, threads=threads)
        if found["proven"]:
            exact = result(problem, "progressive_deepening", time_ms=60_000)["proven"]
            assert found["proven"]["result"] == exact["result"]
            assert (found["proven"]["plies"] or 0) >= (exact["plies"] or 0)
            end = describe(game(name, problem["moves"] + found["pv"]))
            assert end["payoffs"][found["player"]] == found["value"] and found["proven"]["plies"] in (
                None,
                len(found["pv"]),
            )
        else:
            assert name == "connect_four"


def test_the_quickest_win_and_the_slowest_loss():
    for seed in range(20):
        won = result(game("tic_tac_toe", position={"rows": ["XX.", "OO.", "X.."]}), "mcts", {"top": 4}, seed=seed)
        assert (won["move"], won["proven"], len(won["moves"])) == ("c2", {"result": "win", "plies": 1}, 4)
        lost = result(game("tic_tac_toe", position={"rows": ["...", "O..", "XX."]}), "mcts", seed=seed)
        assert (lost["move"], lost["proven"]) == ("c3", {"result": "loss", "plies": 4})


def test_without_the_solver_nothing_is_proven_and_the_budget_is_used():
    job = solve(game("connect_four", "121212"), "mcts", PLAIN, nodes=500)
    assert (job["result"]["move"], job["result"]["proven"], job["stats"]["nodes"]) == ("1", None, 500)


@pytest.mark.parametrize("threads", [1, 2])
def test_visits_add_up_to_the_simulations(threads):
    job = solve(game("connect_four"), "mcts", {"top": 9}, nodes=5000, threads=threads)
    visits = [entry["visits"] for entry in job["result"]["moves"]]
    assert len(visits) == 7 and visits == sorted(visits, reverse=True)
    assert 5000 - 300 * (threads - 1) <= sum(visits) <= job["stats"]["nodes"] <= 5000


def test_the_top_moves_are_all_looked_at_even_when_one_is_obvious():
    found = result(game("mnk", ["g8", "a1", "h8", "o1", "i8"]), "mcts", {"top": 30}, nodes=100)
    assert len(found["moves"]) == 30


def test_a_seed_repeats_the_result():
    problem = game("go", options={"size": 7})
    first, other, again = (result(problem, "mcts", {"top": 5}, seed=seed, nodes=500) for seed in (1, 2, 1))
    assert first == again != other


def test_a_depth_budget_bounds_the_tree():
    job = solve(game("connect_four"), "mcts", depth=4)
    assert (job["stats"]["stop_reason"], job["stats"]["depth"]) == ("depth", 4) and len(job["result"]["pv"]) <= 4


def test_a_full_tree_is_pruned_and_the_search_goes_on_to_a_proof():
    problem = game("mnk", ["b2"], options={"rows": 4, "columns": 4, "k": 3})
    job = solve(game("connect_four"), "mcts", nodes=300_000, memory_mb=1)
    assert job["stats"]["prunings"] > 10 and job["stats"]["nodes"] == 300_000
    assert job["result"]["move"] == "4" and len(job["result"]["pv"]) > 8
    job = solve(problem, "mcts", {"playout": "random", "exploration": 100}, nodes=10**7, memory_mb=1)
    assert job["stats"]["prunings"] > 0 and job["result"]["proven"]["result"] == "loss"


def test_the_best_so_far_is_published_and_a_stop_is_heeded():
    stop, seen = bytearray(1), []

    def publish(job):
        seen.append(job["result"]["move"])
        stop[0] = 1

    request = {"problem": game("connect_four"), "algorithm": "mcts", "budget": {"time_ms": 60_000, "threads": 2}}
    job = local.solve(request, stop_flag=stop, publish=publish)
    assert job["stats"]["stop_reason"] == "stopped" and seen[0] in "1234567"


def test_a_lone_move_is_still_searched():
    job = solve(game("checkers", ["11-15", "22-18"]), "mcts", nodes=200)
    assert job["result"]["moves"][0]["visits"] == 200 and len(job["result"]["pv"]) > 1


def test_chance_cannot_be_asked_for_a_move():
    pointer, detail = refusal(game("backgammon"), "mcts")
    assert pointer == "/problem" and "Chance is to move" in detail

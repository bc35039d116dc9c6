"""Explicit trees, and every depth-first algorithm on them against a plain recursion."""

import random

import pytest

from tests.games.positions import describe, objection
from tests.support import refusal, result, solve

DEPTH_FIRST = ["minimax", "alpha_beta", "progressive_deepening", "expectiminimax"]


def tree(branches, *moves):
    return {"type": "game", "tree": branches, "moves": list(moves)}


def worth(branches, sign=1):
    """Return player 0's payoff when `sign` is 1 for its turn and -1 for the other's."""
    if isinstance(branches, dict):
        return sum(share * worth(child, sign) for share, child in branches["chance"])
    if isinstance(branches, list):
        return sign * max(sign * worth(child, -sign) for child in branches)
    return branches


def grow(rng, depth, scale, luck):
    if depth == 0 or rng.random() < 0.1:
        return rng.choice([rng.uniform(-1, 1), rng.randint(-1, 1)]) * scale
    if rng.random() < luck:
        return {"chance": [[share, grow(rng, depth - 1, scale, luck)] for share in (0.1, 0.3, 0.6)]}
    return [grow(rng, depth - 1, scale, luck) for _ in range(rng.randint(1, 4))]


@pytest.mark.parametrize(("algorithm", "luck"), [*((name, 0) for name in DEPTH_FIRST), ("expectiminimax", 0.4)])
@pytest.mark.parametrize("scale", [1e-30, 1, 1e9, 1e90])
def test_the_top_moves_have_their_true_values(algorithm, luck, scale):
    rng = random.Random(1)
    for _ in range(15):
        branches = [grow(rng, 5, scale, luck) for _ in range(4)]
        values, top = [worth(child, -1) for child in branches], rng.randint(1, 5)
        found = result(tree(branches), algorithm, {"top": top})
        expected = pytest.approx(sorted(values, reverse=True)[:top], rel=0, abs=1e-12 * scale)
        assert [entry["value"] for entry in found["moves"]] == expected
        assert [values[int(entry["move"])] for entry in found["moves"]] == expected
        assert found["outcome"] == "optimal"
        ending = describe(tree(branches, *found["pv"]))["payoffs"]
        assert luck or ending == [found["value"], -found["value"]]


@pytest.mark.parametrize(("branching", "depth"), [(3, 3), (4, 4), (2, 7)])
def test_alpha_beta_scores_only_the_minimal_tree_when_the_order_is_best(branching, depth):
    branches = 0
    for _ in range(depth):
        branches = [branches] * branching
    minimal = branching ** (depth // 2) + branching ** (depth - depth // 2) - 1  # Knuth and Moore's count.
    assert solve(tree(branches), "alpha_beta")["stats"]["evaluations"] == minimal
    assert solve(tree(branches), "minimax")["stats"]["evaluations"] == branching**depth


def test_chance_is_cut_short_when_no_luck_could_help():
    hopeless = {"chance": [[0.9, -10], [0.1, [[10] * 50] * 50]]}
    job = solve(tree([5, hopeless]), "expectiminimax")
    assert (job["result"]["value"], job["stats"]["stop_reason"]) == (5, "completed") and job["stats"]["nodes"] < 10


@pytest.mark.parametrize("algorithm", DEPTH_FIRST)
def test_a_very_wide_and_a_very_deep_tree(algorithm):
    assert result(tree([list(range(70_000, 0, -1)), 0]), algorithm, nodes=10**7)["pv"] == ["0", "69999"]
    chain = 7
    for _ in range(200):
        chain = [chain]
    assert result(tree([chain, 6]), algorithm, nodes=10**6)["value"] == 7


def test_a_position_is_a_path_from_the_root():
    named = {"left": {"a": 2, "b": 7}, "right": {"chance": [[0, 1], [0.333, 2], [0.666, [3]]]}}
    state = describe(tree(named, "RIGHT"))
    assert (state["player"], state["moves"], state["position"]) == ("chance", ["1", "2"], {"path": ["right"]})
    assert state["probabilities"] == pytest.approx([1 / 3, 2 / 3])
    assert describe(tree(named, 2) | {"position": state["position"]})["player"] == 1
    assert objection(tree(named) | {"position": {"path": ["left", "c"]}})[0] == "/problem/position/path/1"
    assert result(tree(4))["payoffs"] == [4, -4]


@pytest.mark.parametrize(
    ("branches", "place"),
    [
        ([], ""),
        ([1, {"a": [True]}], "/1/a/0"),
        ([1, "2"], "/1"),
        ([1e101], "/0"),
        ([{"chance": [[0.5, 1], [0.5, [None]]]}], "/0/chance/1/1/0"),
        ([{"chance": [[0.5, 1], [0.4, 2]]}], "/0/chance"),
        ([{"chance": [[-1, 1], [2, 2]]}], "/0/chance/0/0"),
        ([{"chance": [1]}], "/0/chance/0"),
        ([{"chance": [[1, 1]], "stay": 0}], "/0/chance"),
    ],
)
def test_a_bad_tree_is_refused_at_its_place(branches, place):
    assert refusal(tree(branches))[0] == "/problem/tree" + place


def test_a_lost_move_is_no_proof_while_the_others_are_unsearched():
    """With chance, a depth that was cut short after its first move once passed for a proven loss."""
    problem = tree({"lost": [-5], "won": [{"chance": [[0.5, 1], [0.5, 2]]}, 3]})
    answers = [result(problem, "expectiminimax", nodes=nodes) for nodes in range(1, 30)]
    assert {(found["move"], found["value"]) for found in answers if found["outcome"] == "optimal"} == {("won", 1.5)}
    assert not any(found["proven"] for found in answers)

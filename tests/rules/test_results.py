"""Endings that depend on history, scores, the invariant, and what a search makes of them."""

import functools
import random

import pytest

from tests.rules.support import game, played
from tests.support import refusal, result

FLIP = [{"name": "flip", "do": "n = 1 - n"}]
SCORES = [f"score[{player}]" for player in range(3)]
TAKE = [{"name": "take", "params": {"k": "range(1, 6)"}, "do": "score[player] += k"}]


def test_repetitions_count_the_position_with_its_player():
    problem = game(actions=FLIP, end=[{"when": "repetitions >= 3", "winner": "plies - 3"}], max_plies=50)
    assert not played(problem, *["flip"] * 3).game.is_over()
    assert played(problem, *["flip"] * 4).notation.payoffs() == [-1, 1]
    assert result(problem | {"moves": ["flip"] * 2}, "progressive_deepening")["proven"] == {
        "result": "loss",
        "plies": 2,
    }
    assert result(problem, "mcts", {"solver": False}, nodes=1)["value"] <= 0
    three = game(players=3, actions=FLIP, end=[{"when": "repetitions == 2", "winner": 0}], max_plies=50)
    assert [played(three, *["flip"] * plies).game.is_over() for plies in (5, 6)] == [False, True]


@pytest.mark.parametrize(("times", "winner"), [(2, "player"), (2, "-1"), (3, "-1"), (3, "1 - player")])
def test_proofs_hold_where_the_result_depends_on_the_path(times, winner):
    """A walk on a random graph, which the player who reaches node 0 wins."""
    rng = random.Random(times)
    edges = [rng.sample(range(1, 7), 2) for _ in range(7)]
    edges[6][0] = 0
    walk = {"name": "go", "params": {"k": [0, 1]}, "do": "n = EDGES[n][k]"}
    ends = [{"when": "n == 0", "winner": "1 - player"}, {"when": f"repetitions >= {times}", "winner": winner}]
    problem = game(constants={"EDGES": edges}, state={"n": 1}, actions=[walk], end=ends, max_plies=14)

    @functools.cache
    def value(seen, node, player):
        seen = tuple(sorted([*seen, (node, player)]))
        if node == 0 or seen.count((node, player)) >= times:
            return -1 if node == 0 else {"player": 1, "-1": 0, "1 - player": -1}[winner]
        return 0 if len(seen) > 14 else max(-value(seen, onward, 1 - player) for onward in edges[node])

    for _ in range(12):
        node, seen, moves = rng.randrange(1, 6), (), []
        start = {"position": {"state": {"n": node}}}
        for _ in range(rng.randrange(4)):
            seen, node = (*seen, (node, len(moves) % 2)), edges[node][k := rng.randrange(2)]
            moves.append(f"go({k})")
            if over := played(problem | start, *moves).game.is_over():
                break
        else:
            over = False
        if not over:
            found = result(problem | start | {"moves": moves}, "progressive_deepening", nodes=200_000)
            assert found["proven"] and found["value"] == value(seen, node, len(moves) % 2)


def test_a_player_who_is_ahead_does_not_go_round_in_circles():
    """Every position looks as good as any other, and the win is too far off to be seen."""
    actions = [
        {"name": "step", "params": {"k": [-1, 1]}, "when": "player == 0 and n + k >= 0", "do": "n += k"},
        {"name": "wait", "when": "player == 1"},
    ]
    problem, moves = game(actions=actions, end=[{"when": "n == 12", "winner": 0}], evaluate=0.5, max_plies=999), []
    for _ in range(12):
        moves += [result(problem | {"moves": moves}, depth=2)["move"], "wait"]
    assert moves == ["step(1)", "wait"] * 12


@pytest.mark.parametrize("end", [[], [{"when": "repetitions == 9", "winner": -1}]])
def test_a_player_who_is_behind_gets_no_draw_from_an_earlier_position(end):
    problem = game(actions=FLIP, end=end, evaluate=-0.5, max_plies=999) | {"moves": ["flip"] * 2}
    assert result(problem, "progressive_deepening", depth=2)["value"] == -0.5


def test_scores_are_in_the_games_own_unit():
    ends = [{"when": "plies == 6", "payoffs": SCORES}]
    problem = game(
        players=3, max_payoff=10, state={"score": [0] * 3}, actions=TAKE, end=ends, evaluate=SCORES, max_plies=9
    )
    assert played(problem, *["take(2)"] * 6).notation.payoffs() == [4, 4, 4]
    found = result(problem | {"moves": ["take(1)"] * 3}, nodes=5_000)
    assert (found["move"], found["value"]) == ("take(5)", 6)
    won = game(max_payoff=7, end=[{"when": "n == 3", "winner": 1}])
    assert [result(won, algorithm)["value"] for algorithm in ("progressive_deepening", "mcts")] == [-7, -7]


@pytest.mark.parametrize(
    ("evaluate", "value"),
    [
        (["n * 2", "n * -4"], 3),
        (["n", "-n"], 1),
        (["n *", "5"], 5),
        (["n * 7", "- 1"], 6),
        ([["n *", "50"], 0], 4.5),
    ],
)
def test_a_list_has_an_evaluation_for_each_player_unless_it_reads_as_lines(evaluate, value):
    assert result(game(evaluate=evaluate, max_payoff=9), "alpha_beta", depth=1)["value"] == value


def test_a_position_must_keep_the_invariant():
    problem = game(invariant="n >= 0")
    assert refusal(problem | {"position": {"state": {"n": -1}}})[0] == "/problem/position"
    assert refusal(game(invariant="n > 0"))[0] == "/problem/rules/invariant"
    assert result(problem | {"position": {"state": {"n": 1}}})["move"] == "go"


@pytest.mark.parametrize("fields", [{"actions": [{"name": "go", "when": "plies < 3"}]}, {"evaluate": "repetitions"}])
def test_history_is_not_for_the_moves(fields):
    assert "is for `end`" in refusal(game(**fields))[1]


def test_captures_are_followed_beyond_the_last_ply():
    """Taking the pawn on cell 1 loses the queen to the pawn on cell 2."""
    take = {"name": "take", "params": {"a": "range(9)", "b": "range(9)"}, "do": ["row[b] = row[a]", "row[a] = 0"]}
    take["when"] = "abs(a - b) == 1 and row[a] * (1 - 2 * player) > 0 and row[a] * row[b] < 0"
    problem = game(
        state={"row": [9, -1, -1, *[0] * 6]}, actions=[take, {"name": "wait"}], evaluate="sum(row) / 20", max_plies=99
    )
    moves = [result(problem, "progressive_deepening", {"quiescence": on}, depth=1)["value"] for on in (False, True)]
    assert moves == [pytest.approx(0.4), pytest.approx(-0.05)]


@pytest.mark.parametrize("algorithm", ["progressive_deepening", "expectiminimax"])
def test_slow_rules_that_the_budget_cuts_short_add_nothing_to_the_expected_line(algorithm):
    """Such rules list only some legal move, which was once taken for a forced one."""
    problem = game(
        state={"points": [0, 0]},
        functions=["def slow():", "    k = 0", "    while k < 200000 + points[0]: k += 1", "    return k > 0"],
        actions=[{"name": "idle"}, {"name": "score", "do": "points[player] += 1"}, {"name": "rest", "when": "slow()"}],
        evaluate="(points[0] - points[1]) / 100",
        max_plies=100,
    )
    lines = [result(problem, algorithm, nodes=nodes)["pv"] for nodes in range(20, 90)]
    assert {move for line in lines for move in line} == {"score"} and max(map(len, lines)) > 2

"""Names, and constants that are worked out from others."""

import pytest

from engine.rules.checker.scope import Scope
from tests.rules.support import doing, game, legal, played, puzzle
from tests.support import refusal, result

HAND = {"HAND": ["rock", "paper", "scissors"]}


@pytest.mark.parametrize(
    "text",
    [
        "N * N",
        "[i * i for i in range(N)]",
        "[[j for j in range(N) if abs(i - j) == 1] for i in range(N)]",
        "[[[r + dr, dr] for dr in (-1, 1) if 0 <= r + dr < N] for r in range(N)]",
        "[[0] * i + [1] for i in range(N)]",
        "ROW + ROW[1:] + [N] * 2",
        "[[a, b] for a, b in zip(ROW, reversed(ROW))]",
        "[len(near) for near in NEAR] + NEAR[1]",
        "[near[:1] for near in NEAR if len(near)]",
    ],
)
def test_a_derived_constant_is_what_python_makes_of_it(text):
    given = {"N": 4, "ROW": [5, 7, 9], "NEAR": [[1], [0, 2], []]}
    scope = Scope()
    scope.add_constants(given | {"X": text}, ())
    assert scope.constant_data("X", ()) == eval(text, dict(given))


@pytest.mark.parametrize(
    ("values", "moves"),
    [
        ("HAND", ["show(rock)", "show(paper)", "show(scissors)"]),
        ("HAND[1:]", ["show(paper)", "show(scissors)"]),
        (["scissors", "paper"], ["show(scissors)", "show(paper)"]),
    ],
)
def test_parameters_and_state_go_by_name(values, moves):
    state = {
        "shown": {"shape": [2], "of": "HAND", "fill": "scissors"},
        "last": "rock",
        "odd": {"of": "HAND", "fill": 7},
    }
    actions = [{"name": "show", "params": {"h": values}, "do": "shown[player] = last = h"}]
    problem = game(names=HAND, state=state, actions=actions)
    assert legal(played(problem)) == moves
    for spelling in "show(paper)", "SHOW( Paper )", "show(1)":
        position = played(problem, spelling).notation.position()
        assert position["state"] == {"shown": ["paper", "scissors"], "last": "paper", "odd": 7}
    assert played(problem, **position).notation.position() == position
    assert "Did you mean 'paper'?" in refusal(problem | {"moves": ["show(papr)"]})[1]
    assert refusal(problem | {"position": {"state": {"shown": [0, "rok"]}}})[0] == "/problem/position/state/shown/1"


def test_a_puzzle_goes_by_name():
    actions = [{"name": "show", "params": {"h": "HAND"}, "when": "h == BEATS[n]", "do": "n = h"}]
    constants = {"BEATS": ["paper", "scissors", "rock"]}
    found = result(puzzle(names=HAND, constants=constants, state={"n": "rock"}, actions=actions, goal="n == scissors"))
    assert (found["moves"], found["path"][-1]) == (["show(paper)", "show(scissors)"], {"n": "scissors"})


def test_new_words_give_way_to_the_rules_own():
    problem = doing(
        ["array = 2", "n = array * zip(3) + plies"], constants={"plies": 1}, functions="def zip(x): return x"
    )
    assert played(problem, "go").notation.position()["state"] == {"n": 7}


def test_constraints_take_ragged_rows_and_slices():
    near = [[1, 2], [0, 3, 4], [0], [1], [1]]
    constraints = ["all(x[i + 1] in NEAR[x[i]] for i in range(3))", "all_different(x)", "sum(x[0:2]) == LEAST"]
    problem = {"type": "constraints", "variables": {"x": {"min": 0, "max": 4, "size": 4}}, "constraints": constraints}
    found = result(problem | {"constants": {"NEAR": near, "LEAST": "len(NEAR) - 3"}, "maximize": "x[3]"})
    assert found["solution"] == {"x": [2, 0, 1, 4]}

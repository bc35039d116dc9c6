"""A described puzzle behaves as the fields say."""

import pytest

from engine.errors import Fault
from schemas.refusals import errors_of
from tests.rules.support import GALLERY, puzzle
from tests.support import result, solve

SEARCHES = ["depth_first", "breadth_first", "iterative_deepening", "uniform_cost", "a_star", "ida_star", "beam"]
LEAPS = [{"name": "leap", "params": {"k": [1, 5]}, "when": "n < 5", "do": "n += k", "cost": "k * k - n / 8"}]


def test_costs_are_those_of_the_state_before_the_move():
    found = result(puzzle(actions=LEAPS))
    assert (found["outcome"], found["moves"], found["cost"]) == ("optimal", ["leap(1)"] * 5, 5 - 10 / 8)
    assert result(puzzle(actions=LEAPS), "breadth_first")["outcome"] == "feasible"


def test_a_heuristic_proves_nothing_without_a_promise():
    job = solve(puzzle(heuristic="5 - n"))
    assert job["result"]["outcome"] == "feasible" and "admissible" in job["warnings"][0]
    assert result(puzzle(heuristic="5 - n"), "uniform_cost")["outcome"] == "optimal"
    assert result(puzzle(heuristic="5 - n", admissible=True))["outcome"] == "optimal"


def test_a_position_replaces_the_opening():
    found = result(GALLERY["water_jugs"] | {"position": {"state": {"jugs": [1, 4, 3]}}})
    assert (found["moves"], found["path"]) == (["pour(2,0)"], [{"jugs": [1, 4, 3]}, {"jugs": [4, 4, 0]}])


def test_successors_come_in_order_across_actions_and_parameters():
    actions = [
        {"name": name, "params": {"i": "range(3)", "j": [4, 0, 1]}, "when": "not n and i != j", "do": f"n = {code}"}
        for name, code in [("a", "100 + 10 * i + j"), ("b", "200 + 10 * i + j")]
    ]
    trace = result(puzzle(actions=actions), "breadth_first", {"trace": True})["trace"]
    expected = [base + 10 * i + j for base in (100, 200) for i in range(3) for j in (4, 0, 1) if i != j]
    assert [state["n"] for state in trace] == [0, *expected]


@pytest.mark.parametrize("algorithm", SEARCHES)
@pytest.mark.parametrize(
    ("fields", "place"),
    [
        ({"actions": [{"name": "go", "do": "n += 1 + 0 // (n - 2)"}]}, "actions/0/do"),
        ({"actions": [{"name": "go", "do": "n += 1", "when": "1 / (n - 3)"}]}, "actions/0/when"),
        ({"actions": [{"name": "go", "do": "n += 1", "cost": "1 - n"}]}, "actions/0/cost"),
        ({"invariant": "1 / (n - 3)"}, "invariant"),
        ({"goal": "sqrt(2 - n) > 9"}, "goal"),
    ],
)
def test_a_fault_comes_with_its_moves(algorithm, fields, place):
    with pytest.raises(Fault) as caught:
        solve(puzzle(**fields), algorithm)
    assert errors_of(caught.value)[0]["pointer"] == f"/problem/rules/{place}"
    assert caught.value.reproduction == {"moves": ["go"] * 3}


@pytest.mark.parametrize("algorithm", SEARCHES)
def test_slow_rules_stop_with_the_budget_and_prove_nothing(algorithm):
    when = "sum((i * k + n) % 7 for i in range(999_999)) < 0"
    job = solve(puzzle(actions=[{"name": "go", "params": {"k": "range(65536)"}, "when": when}]), algorithm, time_ms=20)
    assert (job["result"]["outcome"], job["stats"]["stop_reason"]) == ("unknown", "time")

"""Rosters, projects and tours, written as a planner would."""

import itertools
import math
import random
import threading

import pytest

from engine.budget import Budget
from engine.external import ExternalSolver
from engine.limits import Limits
from schemas.library import MemoryLibrary
from tests.constraints.test_searches import example, model
from tests.support import refusal, result, solve

pytestmark = pytest.mark.usefixtures("patience")


def shortest_project(durations, uses, capacity, before):
    """Some order of the tasks, each started as early as it can be, gives the shortest schedule."""
    best = math.inf
    for order in itertools.permutations(range(len(durations))):
        if all(order.index(a) < order.index(b) for a, b in before):
            load, ends = [0] * 100, {}
            for task in order:
                start = max((ends[a] for a, b in before if b == task), default=0)
                while max(load[start : start + durations[task]]) + uses[task] > capacity:
                    start += 1
                ends[task] = start + durations[task]
                load[start : ends[task]] = [each + uses[task] for each in load[start : ends[task]]]
            best = min(best, max(ends.values()))
    return best


@pytest.mark.parametrize("seed", range(8))
def test_a_project_against_every_order(seed):
    rng = random.Random(seed)
    durations, uses = [rng.randint(1, 6) for _ in range(6)], [rng.randint(1, 4) for _ in range(6)]
    before = [sorted(rng.sample(range(6), 2)) for _ in range(2)]
    project = model(
        {"s": {"min": 0, "max": 40, "size": 6}},
        "all(s[a] + D[a] <= s[b] for a, b in BEFORE)",
        "cumulative(s, D, USE, 5)",
        constants={"D": durations, "USE": uses, "BEFORE": before},
        minimize="max(start + d for start, d in zip(s, D))",
    )
    best = shortest_project(durations, uses, 5, before)
    for algorithm in "backtracking", "cp_sat":
        found = result(project, algorithm)
        assert (found["outcome"], found["objective"]) == ("optimal", best)
    assert result(project, "min_conflicts", {"target": best}, nodes=100_000)["objective"] == best


def test_time_tabling_finds_a_gap_without_search():
    tasks = model({"s": {"min": 0, "max": 10**6}}, "no_overlap([s, 0, 400005], [7, 400000, 599995])", "s < 10**6")
    job = solve(tasks, "backtracking", nodes=1)
    assert (job["result"]["outcome"], job["result"]["conflict"]) == ("infeasible", [0, 1])


@pytest.mark.parametrize("algorithm", ["backtracking", "cp_sat"])
def test_tasks_that_choose_their_machine(algorithm):
    durations = [5, 4, 3, 3, 3]
    shop = model(
        {"s": {"min": 0, "max": 18, "size": 5}, "m": {"min": 0, "max": 1, "size": 5}},
        "all(no_overlap([s[t] for t in range(5) if m[t] == k], [D[t] for t in range(5) if m[t] == k]) for k in (0, 1))",
        constants={"D": durations},
        minimize="max(s[t] + D[t] for t in range(5))",
    )
    assert result(shop, algorithm)["objective"] == sum(durations) / 2


@pytest.mark.parametrize("algorithm", ["backtracking", "cp_sat", "min_conflicts"])
def test_a_circuit_against_every_tour(algorithm):
    rng = random.Random(1)
    legs = [[rng.randint(1, 99) for _ in range(7)] for _ in range(7)]
    tours = ((0, *rest, 0) for rest in itertools.permutations(range(1, 7)))
    best = min(sum(legs[a][b] for a, b in itertools.pairwise(tour)) for tour in tours)
    tour = model({"to": {"min": 0, "max": 6, "size": 7}}, "circuit(to)", constants={"LEG": legs})
    tour["minimize"] = "sum(LEG[i][to[i]] for i in range(7))"
    assert result(tour, algorithm, {"target": best}, nodes=10**6)["objective"] == best


def test_a_roster_names_the_wishes_that_it_breaks():
    roster = example("roster_with_wishes")
    found = result(roster)
    wishes = roster["constants"]["WISHES"]
    missed = [[nurse, day] for nurse, day, wish in wishes if found["solution"]["shift"][nurse][day] != wish]
    cases = [case["where"] for case in found["broken_cases"] if case["name"] == "wishes"]
    assert missed and [[where["nurse"], where["day"]] for where in cases] == missed
    assert found["objective"] == sum(each["cost"] for each in found["broken"])
    assert (found["outcome"], found["objective"]) == ("optimal", result(roster, "cp_sat", nodes=10**6)["objective"])


@pytest.mark.parametrize("algorithm", ["backtracking", "cp_sat"])
def test_a_conflict_names_its_cases(algorithm):
    staffing = model(
        {"on": {"min": 0, "max": 1, "size": [4, 2]}},
        {"name": "cover", "that": "all(sum(day) >= need for day, need in zip(on, NEED))"},
        "on[0][0] == 1",
        "all(on[d][p] + on[d + 1][p] <= 1 for d in range(3) for p in range(2))",
        constants={"NEED": [0, 0, 2, 1]},
    )
    found = result(staffing, algorithm)
    assert found["conflict"] == [0, 2]
    assert found["conflict_cases"] == [
        {"constraint": 0, "name": "cover", "where": {"day": 2, "need": 2}},
        {"constraint": 0, "name": "cover", "where": {"day": 3, "need": 1}},
        *({"constraint": 2, "where": {"d": 2, "p": person}} for person in (0, 1)),
    ]
    library = MemoryLibrary()
    library.problems["staffing"] = staffing
    assert result({"ref": "staffing", "constants": {"NEED": [0, 0, 1, 1]}}, library=library)["outcome"] == "feasible"
    assert result({"ref": "staffing"}, library=library)["outcome"] == "infeasible"


def test_a_solver_that_is_slow_to_stop_is_not_waited_for():
    released, interrupted, finished, heard = threading.Event(), threading.Event(), threading.Event(), []
    external = ExternalSolver(Budget(Limits(time_ms=1)))

    def slow_solver():
        released.wait()
        external.guarded(lambda: heard.append("a late solution"))
        finished.set()

    assert external.run(slow_solver, interrupted.set) is None and not finished.is_set()
    assert interrupted.wait(60)
    released.set()
    assert finished.wait(60) and not heard


X = {"x": {"min": 0, "max": 9, "size": 3}}


@pytest.mark.parametrize(
    ("constraint", "pointer", "words"),
    [
        ("no_overlap(x, [1, 2])", "", "3 starts, but 2 durations"),
        ("no_overlap(x, [1, 2, 0.5])", "", "must be an integer"),
        ("cumulative(x, x, x)", "", "cumulative(starts, durations, uses, capacity)"),
        ("no_overlap([v for v in x if v > 1], x)", "", "the same in each"),
        ("no_overlap(x, [1, 2, 2**60])", "", "2**51"),
        ("circuit(i for i in range(5001))", "", "up to 5,000"),
        ({"that": "x[0] > 1", "weight": -1}, "/weight", "from 0"),
        ({"that": "y", "weight": 1}, "/that", "no name"),
        ({"name": "rest"}, "/that", "required"),
        ({"that": "1", "wieght": 1}, "/wieght", "'weight'"),
    ],
)
def test_bad_input_is_refused_with_its_place(constraint, pointer, words):
    place, detail = refusal(model(X, constraint))
    assert place == f"/problem/constraints/0{pointer}" and words in detail

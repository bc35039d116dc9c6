"""What the algorithms promise: their textbook counts, their budgets, and the best so far."""

import itertools
import json
import random
import subprocess
import sys
from pathlib import Path

import pytest

from engine.budget import Budget
from engine.constraints.algorithms.backtracking import Backtracking
from engine.constraints.algorithms.search import SearchStatus
from engine.errors import Invalid
from engine.limits import Limits
from engine.rng import Random
from schemas import local
from schemas.library import MemoryLibrary
from schemas.problems import read_problem
from tests.support import refusal, result, solve

pytestmark = pytest.mark.usefixtures("patience")

EVERY = ["backtracking", "min_conflicts", "generate_and_test", "portfolio", "cp_sat", "hybrid"]
EXAMPLES = Path(__file__).parents[2] / "examples" / "requests"


def example(name):
    return json.loads((EXAMPLES / f"{name}.json").read_text())["request"]["problem"]


def model(variables, *constraints, **fields):
    return {"type": "constraints", "variables": variables, "constraints": list(constraints), **fields}


def queens(size):
    return example("queens") | {"constants": {"N": size}}


def ruler(marks):
    """Golomb's: no two pairs of marks are the same distance apart. Short ones are hard to find, and harder to prove."""
    return model(
        {"m": {"min": 0, "max": marks**3, "size": marks}},
        f"m[0] == 0 and all(m[i] < m[i + 1] for i in range({marks - 1}))",
        f"all_different(m[j] - m[i] for j in range({marks}) for i in range(j))",
        minimize=f"m[{marks - 1}]",
    )


def endless():
    """Easy to satisfy, and far too large to solve."""
    rng = random.Random(1)
    pairs = [[rng.randrange(90), rng.randrange(90), rng.randint(1, 9)] for _ in range(900)]
    variables = {"x": {"min": 0, "max": 2, "size": 90}}
    return model(variables, constants={"P": pairs}, maximize="sum(w * (x[a] != x[b]) for a, b, w in P)")


def test_plain_backtracking_tries_the_published_number_of_queens():
    def tried(propagation):
        params = {"solutions": 100, "propagation": propagation, "ordering": "given"}
        job = solve(queens(8), "backtracking", params, nodes=10**6)
        assert len(job["result"]["solutions"]) == 92
        return job["stats"]["nodes"]

    assert tried("none") == 15_720 > tried("forward_checking") > tried("arc_consistency")


@pytest.mark.parametrize("algorithm", ["auto", "min_conflicts"])
def test_a_thousand_queens(algorithm):
    q = result(queens(1000), algorithm, nodes=100_000)["solution"]["q"]
    assert all(len({row + slope * column for column, row in enumerate(q)}) == 1000 for slope in (-1, 0, 1))


@pytest.mark.parametrize("algorithm", ["backtracking", "portfolio", "cp_sat", "hybrid"])
@pytest.mark.parametrize("threads", [1, 2])
def test_a_list_is_complete_only_if_there_are_no_others(algorithm, threads):
    for wanted, complete in (3, False), (4, True), (5, True):
        found = result(queens(6), algorithm, {"solutions": wanted}, threads=threads)
        assert (len(found["solutions"]), found["complete"]) == (min(wanted, 4), complete)
    assert result(ruler(6), algorithm, threads=threads)["objective"] == 17


def test_min_conflicts_lists_solutions_and_proves_nothing_by_failing():
    found = result(queens(8), "min_conflicts", {"solutions": 20}, nodes=100_000)
    assert len({tuple(solution["q"]) for solution in found["solutions"]}) == 20 and not found["complete"]
    pigeons = model({"p": {"min": 1, "max": 4, "size": 5}}, "all(p[i] != p[j] for i in range(5) for j in range(i))")
    assert result(pigeons, "min_conflicts", nodes=1_000)["outcome"] == "unknown"


def test_min_conflicts_meets_conditions_too():
    roster = example("shift_roster")
    found = result(roster, "min_conflicts", {"target": 9}, nodes=200_000)
    assert found["objective"] == result(roster)["objective"] == 9


@pytest.mark.parametrize("algorithm", EVERY)
def test_history_targets_and_warm_starts(algorithm):
    problem = endless()
    job = solve(problem, algorithm, nodes=300)
    history = [objective for _, objective in job["stats"]["history"]]
    assert history == sorted(set(history)) and history[-1] == job["result"]["objective"]
    assert job["stats"]["stop_reason"] == "nodes" and job["stats"]["nodes"] <= 300
    assert job["result"] == result(problem, algorithm, nodes=300)

    good = result(problem, "min_conflicts", nodes=2_000)
    assert result(problem, algorithm, {"initial": good["solution"]}, nodes=1)["objective"] >= good["objective"]
    early = solve(problem, algorithm, {"target": 100})
    assert early["stats"]["stop_reason"] == "target" and early["result"]["objective"] >= 100


@pytest.mark.parametrize("algorithm", EVERY)
def test_the_best_so_far_is_published_until_stopped(algorithm):
    stop, seen = bytearray(1), []

    def publish(job):
        seen.append(job["result"]["objective"])
        stop[0] = 1

    request = {"problem": endless(), "algorithm": algorithm, "budget": {"time_ms": 60_000}}
    job = local.solve(request, stop_flag=stop, publish=publish)
    assert job["stats"]["stop_reason"] == "stopped" and job["result"]["objective"] >= seen[0]


@pytest.mark.parametrize("algorithm", EVERY)
def test_time_running_out_proves_nothing(algorithm):
    job = solve(ruler(14), algorithm, time_ms=30)
    assert job["stats"]["stop_reason"] == "time" and job["result"]["outcome"] in ("unknown", "feasible")


def test_propagation_that_crawls_still_watches_the_clock():
    job = solve(model({name: {"min": 0, "max": 10**15} for name in "ab"}, "a < b", "b < a"), "backtracking", time_ms=20)
    assert (job["stats"]["stop_reason"], job["result"]["outcome"]) == ("time", "unknown")


@pytest.mark.parametrize("algorithm", ["cp_sat", "hybrid"])
def test_propagation_that_crawls_does_not_hold_up_cp_sat(algorithm):
    wide = {name: {"min": 0, "max": 10**12} for name in "abc"}
    job = solve(model(wide, "a < b", "b < a", "c > 5"), algorithm)
    assert (job["result"]["conflict"], job["stats"]["stop_reason"], job["warnings"]) == ([0, 1], "completed", [])


def test_the_head_start_solves_a_loose_model_before_cp_sat_begins():
    days = model({"x": {"min": 0, "max": 9, "size": 2_000}}, "all(x[d] + x[d + 1] >= 11 for d in range(1999))")
    job = solve(days)
    assert job["algorithm"] == "hybrid" and "branches" not in job["stats"]
    assert all(a + b >= 11 for a, b in itertools.pairwise(job["result"]["solution"]["x"]))


def test_a_wide_variable_is_trimmed_from_both_ends_in_one_pass():
    """Each pass once took a single value from the top, so that the work grew as the square of the range."""
    query = read_problem(model({"x": {"min": 0, "max": 5_000}}, "x * x == 49"), MemoryLibrary()).query(False)
    search = Backtracking(query, Budget(Limits(60_000)), Random(1))
    assert search.run_slice(10**9) == SearchStatus.FOUND and search.evaluator.assignment() == (7,)
    assert search.store.effort < 10 * 5_000


def test_memory_and_depth_are_limits_too():
    for budget, reason in ({"memory_mb": 1}, "memory"), ({"depth": 1}, "depth"):
        job = solve(queens(300), "backtracking", time_ms=60_000, **budget)
        assert (job["stats"]["stop_reason"], job["result"]["outcome"]) == (reason, "unknown")
    job = solve(queens(12), "backtracking", {"solutions": 20_000}, memory_mb=1)
    assert job["stats"]["stop_reason"] == "memory" and job["result"]["solutions"] and not job["result"]["complete"]


@pytest.mark.parametrize("algorithm", ["backtracking", "cp_sat"])
def test_wide_variables_are_not_tried_value_by_value(algorithm):
    wide = {"x": {"min": -(10**12), "max": 10**12}, "y": {"values": [-(10**11), 7, 10**10]}}
    found = result(model(wide, "3 * x >= y + 5", minimize="abs(x - 123456789) + abs(y)"), algorithm, nodes=2_000)
    assert (found["outcome"], found["solution"]) == ("optimal", {"x": 123456789, "y": 7})


@pytest.mark.parametrize("algorithm", ["backtracking", "cp_sat"])
def test_a_job_shop_against_every_order(algorithm):
    rng = random.Random(2)
    lengths = [[rng.randint(1, 9) for _ in range(2)] for _ in range(5)]

    def makespan(order):
        first = second = 0
        for a, b in order:
            first += a
            second = max(first, second) + b
        return second

    shop = model(
        {"s": {"min": 0, "max": 2_000, "size": [5, 2]}},
        "all(s[j][0] + D[j][0] <= s[j][1] for j in range(5))",
        "all(s[i][m] + D[i][m] <= s[j][m] or s[i][m] >= s[j][m] + D[j][m] "
        "for m in range(2) for i in range(5) for j in range(i))",
        constants={"D": lengths},
        minimize="max(s[j][1] + D[j][1] for j in range(5))",
    )
    found = result(shop, algorithm)
    assert (found["outcome"], found["objective"]) == ("optimal", min(map(makespan, itertools.permutations(lengths))))


@pytest.mark.parametrize("algorithm", ["backtracking", "min_conflicts", "cp_sat"])
def test_a_few_conflicting_constraints_are_found_among_many(algorithm):
    constraints = [f"x[{index}] != x[{index + 1}] + 1" for index in range(99)]
    constraints[10], constraints[57], constraints[98] = "x[0] < x[50]", "x[50] < x[99]", "x[99] < x[0]"
    found = result(model({"x": {"min": 0, "max": 9, "size": 100}}, *constraints), algorithm)
    assert (found["outcome"], found["conflict"]) == ("infeasible", [10, 57, 98])


def test_a_conflict_that_the_budget_cut_short_says_so():
    problem = model({"x": {"min": 0, "max": 9, "size": 9}}, "x[0] > 9", "x[1] > 2", "x[2] > 2", "x[3] > 2")
    job = solve(problem | {"constraints": problem["constraints"][::-1]}, "backtracking", nodes=1)
    assert job["result"]["outcome"] == "infeasible" and 3 in job["result"]["conflict"]
    assert "no part" in job["warnings"][0]


def test_an_index_that_is_always_outside_is_pointed_out():
    job = solve(model({"x": {"min": 0, "max": 9, "size": 3}}, "x[0] > 0", "all(x[i] < x[i + 1] for i in range(3))"))
    assert job["result"]["conflict"] == [1] and "Index 3 is outside x" in job["warnings"][0]


def test_auto_chooses_by_the_model():
    assert solve(queens(6))["algorithm"] == "backtracking"
    assert solve(queens(50))["algorithm"] == "portfolio"
    assert solve(queens(50), params={"ordering": "given"}, nodes=1)["algorithm"] == "backtracking"
    assert solve(ruler(7), nodes=1)["algorithm"] == "cp_sat"
    assert solve(ruler(7), params={"target": 999})["algorithm"] == "hybrid"
    assert solve(queens(300) | {"minimize": "q[0]"}, nodes=1, time_ms=1_000)["algorithm"] == "portfolio"
    assert solve(ruler(7) | {"minimize": "sqrt(sum(m))"}, nodes=1)["algorithm"] == "portfolio"


def test_or_tools_is_imported_only_to_run_it():
    request = {"problem": example("shift_roster")}
    script = f"""
import sys
from schemas import jobs, library
assert jobs.read_job({request!r}, library.MemoryLibrary()).task.algorithm.name == "hybrid"
assert "ortools" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_without_or_tools_auto_does_without_and_cp_sat_says_why():
    script = f"""
import sys
sys.modules["ortools"] = None  # Python's way to make a package absent.
from tests.support import refusal, solve
job = solve({ruler(7)!r}, nodes=20_000)
assert (job["algorithm"], job["result"]["objective"] >= 25) == ("portfolio", True), job
for algorithm in "cp_sat", "hybrid":
    pointer, detail = refusal({ruler(7)!r}, algorithm)
    assert pointer == "/algorithm" and "needs OR-Tools, which is not installed" in detail, detail
    assert detail.endswith("generate_and_test, portfolio."), detail
"""
    subprocess.run([sys.executable, "-c", script], check=True, cwd=EXAMPLES.parents[1])


X = {"x": {"min": 0, "max": 9, "size": 3}}


@pytest.mark.parametrize(
    ("problem", "params", "pointer", "words"),
    [
        (model({"x": {"min": 3, "max": 2}}), {}, "/problem/variables/x/max", "at least 3"),
        (model({"x": {"min": 3}}), {}, "/problem/variables/x/max", "min and max"),
        (model({"x": {"values": []}}), {}, "/problem/variables/x/values", "at least one"),
        (model({"x": {"values": [1, 0.5]}}), {}, "/problem/variables/x/values/1", "integer"),
        (model({"x": {"min": 0, "max": 1, "size": [999, 999]}}), {}, "/problem/variables/x", "100,000"),
        (model(X, "x[0] > 0", "y > 0"), {}, "/problem/constraints/1", "y"),
        (model(X, "all(x[0] != i for i in range(10**9))"), {}, "/problem/constraints/0", "too large to unroll"),
        (
            model(X, "all(x[0] != i * j for i in range(10**4) for j in range(10**4))"),
            {},
            "/problem/constraints/0",
            "too large to unroll",
        ),
        (model(X, "all(i > 0 for i in range(x[0]))"), {}, "/problem/constraints/0", "cannot depend on a variable"),
        (model(X, minimize="x[0]", maximize="x[1]"), {}, "/problem/maximize", "not both"),
        (model(X), {"target": 1}, "/params/target", "no objective"),
        (model(X), {"initial": {"x": [1, 2, 10]}}, "/params/initial/x/2", "from 0 to 9"),
        (model(X), {"initial": {"y": 1}}, "/params/initial/y", "no variable"),
        (example("map_colouring"), {"solutions": 2}, "/params/solutions", "colors"),
    ],
)
def test_bad_input_is_refused_with_its_place(problem, params, pointer, words):
    place, detail = refusal(problem, params=params)
    assert place == pointer and words in detail


ODDITIES = [None, True, -1, 0, 2**63, 1e308, 0.5, "", "x" * 5000, "\x00", [], {}, [[]], [None], {"a": {}}]


def damaged(value, rng):
    if not isinstance(value, dict | list) or not value or rng.random() < 0.15:
        return rng.choice(ODDITIES)
    copy, key = value.copy(), rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    copy[key] = damaged(value[key], rng)
    return copy


@pytest.mark.parametrize("name", ["send_more_money", "map_colouring", "sudoku", "queens", "shift_roster"])
def test_damaged_problems_and_starts_are_solved_or_refused(name):
    rng, problem, refused = random.Random(name), example(name), 0
    start = result(problem, "backtracking")["solution"]
    for _ in range(60):
        for request in (damaged(problem, rng), {}), (problem, {"initial": damaged(start, rng)}):
            try:
                assert result(request[0], rng.choice(EVERY[:4]), request[1], nodes=20)["outcome"]
            except Invalid:
                refused += 1
    assert refused > 60

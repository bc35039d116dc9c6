"""Puzzles that guide themselves, against exhaustive search of their states."""

import math
import random

import networkx as nx
import pytest

from engine.budget import Budget
from engine.errors import Fault
from engine.limits import Limits
from engine.paths.domains.described.derived.guidance import Guidance
from engine.paths.inspection import begin, inspect
from schemas.library import MemoryLibrary
from schemas.problems import read_problem
from tests.rules.support import GALLERY, puzzle
from tests.support import refusal, result, solve

pytestmark = pytest.mark.usefixtures("patience")

DERIVED = {"heuristic": "derived"}
INDEXES = ["i", "j", "k", "(i + 1) % 4", "a[i]", "(k + j) % 4"]
NUMBERS = ["a[{x}]", "a[{x}]", "b[{x}]", "k", "i", "1", "(a[{x}] + 1) % 4", "3 - a[{x}]", "min(a[{x}], k)", "far % 3"]
TESTS = [
    *["{n} == {n}", "{n} != {n}", "{n} < {n}", "b[{x}]", "not b[{x}]", "i not in a", "sum(b) <= 2", "abs(i - k) == 1"],
    *["({t} or {t})", "({t} and {t})", "first({n}) != i", "({t} if b[{x}] else {t})", "{n} in (0, 2)", "0 < {n} <= 2"],
]
STATEMENTS = [
    *["a[{x}] = {n}", "k = {n}", "k = i", "b[{x}] = {t}", "b[i] = 1 - b[i]", "a[i], a[k] = a[k], a[i]"],
    *["a[i], a[j] = a[j], a[i]", "b[i], b[j] = b[j], b[i]", "if {t}: a[{x}] = {n}", "far = (far + 500) % 1500"],
]
GOALS = ["a == G", "a[0] == G[0] and b[1]", "sum(b) == 3", "all(b[v] for v in G[:2])", "{t} and {t} and a[1] == G[1]"]


def written(rng, patterns):
    first, *rest = rng.choice(patterns).split("{")
    kinds = {"x": INDEXES, "n": NUMBERS, "t": TESTS}
    return first + "".join(written(rng, kinds[part[0]]) + part[2:] for part in rest)


def random_puzzle(rng):
    def action(name):
        do = [written(rng, STATEMENTS) for _ in range(rng.randint(1, 2))]
        cost = rng.choice([1, 1, "1 + i", "0.3 * a[j]"])
        return {
            "name": name,
            "params": {"i": "range(4)", "j": [0, 3]},
            "when": written(rng, TESTS),
            "do": do,
            "cost": cost,
        }

    state = {"a": rng.sample(range(4), 4), "b": rng.sample([0, 0, 1, 1], 4), "k": 0, "far": 0}
    return puzzle(
        constants={"G": rng.sample(range(4), 4)},
        state=state,
        functions="def first(v):\n    return min((p for p in range(4) if a[p] == v), default=0)",
        actions=[action(name) for name in "pq"],
        goal=f"any({written(rng, GOALS)} for i, j in [[1, 2]])",
        invariant=rng.choice([True, "k != 2", "sum(b) >= 1"]),
    )


def tiles(board):
    side = math.isqrt(len(board))
    slide = {"name": "slide", "params": {"i": "range(N * N)"}, "do": "board[gap], board[i], gap = board[i], 0, i"}
    slide["when"] = "abs(i // N - gap // N) + abs(i % N - gap % N) == 1"
    state = {"board": board, "gap": board.index(0)}
    return puzzle(constants={"N": side}, state=state, actions=[slide], goal="all(board[i] == i for i in range(N * N))")


def blocks(start, goal):
    put = {"name": "put", "params": {"a": "range(N)", "b": "range(N + 1)"}, "do": "on[a] = b"}
    put["when"] = "a not in on and a != b and on[a] != b and (b == N or b not in on)"
    return puzzle(constants={"N": len(start), "G": goal}, state={"on": start}, actions=[put], goal="on == G")


def pancakes(stack):
    flip = {"name": "flip", "params": {"k": f"range(2, {len(stack) + 1})"}}
    flip["do"] = "for i in range(k // 2): s[i], s[k - 1 - i] = s[k - 1 - i], s[i]"
    return puzzle(state={"s": stack}, actions=[flip], goal="all(v == i for i, v in enumerate(s))")


def unguided(name):
    problem = GALLERY[name]
    return problem | {"rules": {k: v for k, v in problem["rules"].items() if k not in ("heuristic", "admissible")}}


def explored(space, most=4_000):
    """Return a view of each state within reach, or of the nearest few, and the cost from each to a goal among them."""
    views, moves, waiting = {}, nx.MultiDiGraph(), [begin(space)]
    for state in waiting:
        if state not in views and len(views) < most:
            views[state] = view = inspect(space, state)
            moves.add_node(state)
            moves.add_weighted_edges_from((after, state, cost) for _, cost, after in view.successors)
            waiting += [after for _, _, after in view.successors]
    goals = {state for state, view in views.items() if view.is_goal}
    return views, nx.multi_source_dijkstra_path_length(moves, goals) if goals else {}


def check_every_bound(written, most=4_000):
    problem = read_problem(written, MemoryLibrary())
    views, costs = explored(problem.open_space(informed=False), most)
    guidance = Guidance(problem, Budget(Limits(600_000, nodes=10**9)))
    bounds = [*guidance.bounds(), guidance.lower_bound] if guidance.task else []
    states = random.Random(1).sample(list(views), min(len(views), 300))
    for bound in filter(None, bounds):
        space = problem.guided_space(bound, admissible=True)
        for state in states:
            assert inspect(space, state).estimate <= costs.get(state, math.inf) + 1e-9, (bound, written)
    if guidance.relaxed_plan:
        space = problem.guided_space(guidance.relaxed_plan, admissible=False)
        assert all(inspect(space, state).estimate < math.inf for state in states if state in costs), written
    return guidance, costs.get(begin(problem.open_space(informed=False)), math.inf), len(views) < most


@pytest.mark.parametrize("seed", range(40))
def test_no_derived_bound_overestimates_on_random_rules(seed, monkeypatch):
    monkeypatch.setattr("engine.paths.domains.described.planner.HEAD_START", 0)
    problem = random_puzzle(random.Random(seed))
    _, cheapest, is_whole = check_every_bound(problem, most=1_500)
    for found in (result(problem), result(problem, "a_star", DERIVED)) if is_whole else ():
        expected = ("optimal", pytest.approx(cheapest)) if cheapest < math.inf else ("infeasible", None)
        assert (found["outcome"], found["cost"]) == expected, problem


@pytest.mark.parametrize(
    "problem",
    [
        tiles([3, 1, 0, 2]),
        blocks([1, 2, 5, 4, 5], [5, 0, 3, 1, 5]),
        pancakes([3, 0, 5, 1, 4, 2]),
        *map(unguided, ["towers_of_hanoi", "water_jugs", "river_crossing", "missionaries_and_cannibals", "sokoban"]),
    ],
)
def test_the_usual_puzzles_get_a_bound(problem):
    guidance, _, _ = check_every_bound(problem)
    assert guidance.lower_bound is not None


@pytest.mark.parametrize(
    ("problem", "saving"),
    [
        (tiles([8, 0, 6, 5, 4, 7, 2, 3, 1]), 20),
        (blocks([1, 2, 3, 7, 5, 6, 7], [7, 4, 0, 6, 2, 7, 1]), 100),
        (pancakes([3, 7, 0, 5, 1, 4, 6, 2]), 10),
        (unguided("sokoban"), 3),
    ],
)
def test_the_derived_bound_saves_work(problem, saving):
    blind = solve(problem, "breadth_first")
    for algorithm in "ida_star", "anytime_a_star", "a_star":
        guided = solve(problem, algorithm, DERIVED)
        assert (guided["result"]["outcome"], guided["result"]["cost"]) == ("optimal", blind["result"]["cost"])
    assert saving * guided["stats"]["nodes"] < blind["stats"]["nodes"]


def test_rules_that_cannot_be_followed_are_searched_blind_with_a_warning():
    fill = {"name": "set", "params": {"c": "range(3)"}, "do": "row[0][c] = 1"}
    job = solve(
        puzzle(state={"row": [[0, 0, 0]]}, actions=[fill], goal="row[0][0] and line(row, 0, 0) == 3"), params=DERIVED
    )
    assert (job["result"]["outcome"], job["result"]["cost"]) == ("optimal", 3) and "rules/goal" in job["warnings"][0]


def test_the_planner_finds_a_plan_and_shortens_it():
    problem = tiles([14, 13, 15, 7, 11, 12, 9, 5, 6, 0, 2, 1, 4, 8, 10, 3])  # Korf's first, which takes 57 moves.
    job = solve(problem, nodes=300_000, time_ms=600_000)
    found, costs = job["result"], [cost for _, cost in job["stats"]["history"]]
    assert job["algorithm"] == "planner" and found["path"][-1]["board"] == list(range(16))
    assert 41 <= found["bound"] <= 57 <= found["cost"] == len(found["moves"]) == costs[-1] < min(costs[0], 90)


def test_the_planner_stacks_many_blocks_and_repeats_itself():
    problem = blocks([*range(1, 17)], [16, *range(15)])
    found = result(problem, nodes=8_000, time_ms=1_000_000)
    assert found["cost"] == 16 and found == result(problem, nodes=8_000, time_ms=1_000_000)


def test_the_distance_to_the_goal_guides_where_nothing_can_be_derived():
    moves = [{"name": "add", "params": {"i": "range(6)", "k": [1, -1, 1000]}, "do": "n[i] += k"}]
    problem = puzzle(state={"n": [0] * 6}, actions=moves, goal="all(v == 5003 for v in n)")
    assert result(problem, nodes=150_000, time_ms=600_000)["cost"] == 48


def test_a_fault_far_from_the_start_comes_with_its_moves(monkeypatch):
    monkeypatch.setattr("engine.paths.domains.described.planner.HEAD_START", 0)
    with pytest.raises(Fault) as caught:
        solve(puzzle(actions=[{"name": "go", "do": "n += 1 + 0 // (n - 2)"}], goal="n == 5 or n == 1000"))
    assert caught.value.reproduction == {"moves": ["go"] * 3}


def test_states_are_packed_to_their_ranges():
    assert read_problem(unguided("sokoban"), MemoryLibrary()).open_space(informed=False).words == 2
    wide = puzzle(state={"n": [0, -(2**31)]}, actions=[{"name": "go", "do": "n[0] = n[1] // -2"}], goal="n[0]")
    assert result(wide)["path"][-1] == {"n": [2**30, -(2**31)]}


def test_a_learnt_estimate_guides_and_proves_nothing():
    library, stack = MemoryLibrary(), [3, 6, 0, 5, 1, 4, 2]
    learnt = result(pancakes(sorted(stack)), "learn", library=library, nodes=150_000, time_ms=600_000)["model"]
    problem, params = pancakes(stack), {"model": learnt}
    problem["rules"]["goal"] += "  # A comment, like the opening, does not make it another puzzle."
    blind, guided = solve(problem, "breadth_first"), solve(problem, "a_star", params, library=library)
    assert guided["result"]["outcome"] == "feasible" and guided["result"]["cost"] <= blind["result"]["cost"] + 1
    assert 10 * guided["stats"]["nodes"] < blind["stats"]["nodes"]
    for algorithm in "auto", "best_first", "beam":
        assert result(problem, algorithm, params, library=library)["path"][-1] == {"s": sorted(stack)}
    assert "another puzzle" in refusal(tiles([0, 1, 2, 3]), params=params, library=library)[1]
    assert "of a puzzle" in refusal({"type": "game", "game": "tic_tac_toe"}, params=params, library=library)[1]


def test_only_a_puzzle_takes_a_derived_estimate():
    grid = {"type": "grid", "rows": [".."], "start": [0, 0], "goal": [1, 0]}
    assert refusal(grid, "a_star", DERIVED)[0] == "/params/heuristic"
    assert refusal(puzzle(), "planner", depth=3)[0] == "/budget/depth"

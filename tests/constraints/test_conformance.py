"""What every constraint problem, built in or described, must do for the algorithms."""

import itertools
import math
import random

import pytest

from engine import registry
from engine.constraints.model.evaluator import ConstraintEvaluator
from schemas.constraints import SCHEMAS
from schemas.library import MemoryLibrary
from schemas.problems import read_problem
from tests.support import result

RING = {"edges": [[n, (n + 1) % 5] for n in range(5)]}
SMALL = {
    "cryptarithm": {"type": "cryptarithm", "equation": "TO + GO = OUT"},
    "sudoku": {"type": "sudoku", "grid": "12343412214....."},
    "coloring": {"type": "coloring", **RING, "colors": 3},
    "fewest colours": {"type": "coloring", **RING},
    "constraints": {
        "type": "constraints",
        "variables": {"x": {"min": 0, "max": 4, "size": 3}, "y": {"min": -2, "max": 3}},
        "constraints": ["all_different(x)", "x[0] != x[1] + 1", "x[y] * y >= 2"],
    },
    "constraints with an objective": {
        "type": "constraints",
        "variables": {"x": {"min": 0, "max": 5, "size": 3}},
        "constraints": ["2 * x[0] + 3 * x[1] + x[2] <= 11"],
        "maximize": "x[0] * x[1] + x[2]",
    },
}
each_problem = pytest.mark.parametrize("written", SMALL.values(), ids=SMALL)


def built(written):
    return read_problem(written, MemoryLibrary())


def solutions_by_enumeration(problem):
    """Map each solution to its cost, by the exact evaluator alone: no propagation and no search."""
    domains = list(problem.model.builder.domains)
    for variable, value in problem.query(listing=True).fixed_values:
        domains[variable] = [value]
    assert math.prod(map(len, domains)) <= 100_000
    evaluator = ConstraintEvaluator(problem.model)
    return {values: cost for values in itertools.product(*domains) if (cost := evaluator.cost(values)) is not None}


def test_every_type_of_problem_is_covered():
    assert {written["type"] for written in SMALL.values()} == {schema.kind for schema in SCHEMAS}


@each_problem
def test_a_solution_reads_back_as_it_was_described(written):
    problem = built(written)
    solutions = solutions_by_enumeration(problem)
    for values in random.Random(1).choices(list(solutions), k=20):
        canonical = problem.canonical(values)
        assert solutions[canonical] <= solutions[values] and problem.admits(canonical)
        assert problem.canonical(tuple(problem.read(problem.describe(canonical)))) == canonical


@each_problem
def test_bounds_and_symmetry_breaking_keep_an_optimum(written):
    problem = built(written)
    solutions, fixed = solutions_by_enumeration(problem), problem.query(listing=False).fixed_values
    kept = [cost for values, cost in solutions.items() if all(values[index] == value for index, value in fixed)]
    assert min(kept) == min(solutions.values())
    if problem.has_objective and problem.least_cost() is not None:
        assert problem.least_cost() <= min(kept)


@each_problem
def test_every_algorithm_finds_an_optimum(written):
    problem = built(written)
    solutions = solutions_by_enumeration(problem)
    for algorithm in registry.FAMILIES["constraints"]:
        if algorithm.fits(problem):
            found = result(written, algorithm.name, nodes=20_000)
            assert solutions[tuple(problem.read(found["solution"]))] == min(solutions.values()), algorithm.name


@each_problem
def test_a_complete_list_has_every_solution(written):
    problem = built(written)
    if not problem.has_objective:
        found = result(written, "backtracking", {"solutions": 1_000}, nodes=10**6)
        expected = [problem.describe(values) for values in solutions_by_enumeration(problem)]
        assert found["complete"] and sorted(map(str, found["solutions"])) == sorted(map(str, expected))

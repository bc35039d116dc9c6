"""What every Landscape, built in or described, and each of its operators must do for the algorithms."""

import math
import random
from array import array

import pytest

from engine.budget import Budget
from engine.limits import Limits
from engine.optimisation.probe import LandscapeProbe
from engine.rng import Random
from schemas.library import MemoryLibrary
from schemas.optimisation import SCHEMAS
from schemas.problems import read_problem
from tests.optimisation import problems

RNG = random.Random(1)
MIXED = {
    "order": {"kind": "permutation", "size": 6},
    "n": {"min": -3, "max": 40, "size": 3},
    "x": {"kind": "real", "min": -1, "max": 2},
}
WRITTEN = {
    **{
        f"{ends} tour, {source}": problems.tour(RNG, 30, source, ends)
        for source in ("points", "asymmetric")
        for ends in ("closed", "open", "fixed")
    },
    "knapsack": problems.knapsack(RNG, 30),
    "assignment": problems.assignment(RNG, 9),
    "symmetric assignment": problems.assignment(RNG, 8, (True, True)),
    "sites": problems.sites(RNG, 25, 4),
    "mixed variables": {
        "type": "optimize",
        "variables": MIXED,
        "maximize": "sum(i * order[i] for i in range(6)) - sum(n) * x",
        "subject_to": ["sum(n) <= 70"],
    },
    "reals on equalities": {
        "type": "optimize",
        "variables": {"x": {"kind": "real", "min": 0, "size": [2, 3]}},
        "minimize": "sum(v * v for row in x for v in row)",
        "subject_to": ["all(sum(row) == 3 for row in x)", "x[0][0] == 2 * x[1][2]"],
    },
    "reals": {
        "type": "optimize",
        "variables": {"x": {"kind": "real", "min": -2, "max": 2, "size": 3}},
        "minimize": "(x[0] - 1) ** 2 + sin(x[1] * x[2])",
    },
}
DESCRIBED = {
    "mixed variables": lambda order, n, x: sum(i * place for i, place in enumerate(order)) - sum(n) * x,
    "reals on equalities": lambda x: sum(v * v for row in x for v in row),
    "reals": lambda x: (x[0] - 1) ** 2 + math.sin(x[1] * x[2]),
}


class Walk:
    """A landscape, and an independent check of wherever it is."""

    def __init__(self, name):
        self.name, self.rng = name, random.Random(name)
        self.problem = read_problem(WRITTEN[name], MemoryLibrary())
        self.problem.prepare()
        if self.problem.continuous:
            self.problem.prepare_gradients()
        self.probe = LandscapeProbe(self.problem, Budget(Limits(600_000, nodes=10**9)), Random(1))
        self.landscape = self.probe.landscape
        self.probe.start(at_random=False)

    def check(self):
        """A feasible solution must keep the caller's rules, and cost what the caller would work out."""
        solution = self.problem.decode(self.probe.save())
        if self.landscape.feasible:
            if self.name in DESCRIBED:
                expected = DESCRIBED[self.name](**solution)
            else:
                expected = problems.objective(WRITTEN[self.name], solution)
            assert self.problem.objective_of(self.landscape.cost) == pytest.approx(expected)
        return solution

    def moves(self, count):
        """Yield the deltas of random moves, each held by the probe."""
        while count:
            if (delta := self.probe.neighbour(self.rng.randrange(self.landscape.neighbourhood))) is not None:
                count -= 1
                yield delta


@pytest.fixture(params=WRITTEN)
def walk(request):
    return Walk(request.param)


def test_every_type_is_here():
    assert {written["type"] for written in WRITTEN.values()} == {
        schema.kind for schema in SCHEMAS if schema.interface == "Landscape"
    }


@pytest.mark.parametrize("at_random", [True, False])
def test_starts_are_valid_and_varied(walk, at_random):
    seen = set()
    for _ in range(10):
        walk.probe.start(at_random=at_random)
        seen.add(repr(walk.check()))
    assert len(seen) > 1


def test_a_move_changes_the_cost_by_its_delta_and_only_when_applied(walk):
    before = walk.probe.save(), walk.landscape.cost
    for delta in walk.moves(150):
        assert walk.probe.save() == before[0] and walk.landscape.cost == pytest.approx(before[1])
        walk.probe.apply()
        assert walk.landscape.cost == pytest.approx(before[1] + delta)
        walk.check()
        before = walk.probe.save(), walk.landscape.cost


def test_a_solution_survives_saving_and_the_callers_notation(walk):
    for _ in range(10):
        solution, cost = walk.check(), walk.landscape.cost
        walk.problem.check_solution(solution)
        walk.probe.start(at_random=True)
        walk.probe.load(walk.problem.encode(solution))
        assert walk.check() == solution and walk.landscape.cost == pytest.approx(cost)
        walk.probe.start(at_random=True)


def test_tabu_attributes_tell_moves_apart_and_leave_deltas_right(walk):
    operator, seen = walk.problem.tabu_attributes(walk.landscape), set()
    for _ in walk.moves(60):
        added, dropped = walk.probe.attributes(operator)
        seen.add((frozenset(added), frozenset(dropped)))
        walk.probe.apply()
        walk.check()
    assert len(seen) > 3


def test_a_child_is_valid(walk):
    operator, changed = walk.problem.crossover(walk.landscape), 0
    for _ in range(20):
        other = walk.probe.save()
        walk.probe.start(at_random=True)
        parent = walk.check()
        walk.probe.cross(operator, other)
        changed += walk.check() != parent
    assert changed


def test_a_rollback_undoes_a_kick_and_the_descent_after_it(walk):
    operator, descent = walk.problem.perturbation(walk.landscape), walk.problem.descent(walk.landscape)
    changed = 0
    for turn in range(20):
        before, cost = walk.check(), walk.landscape.cost
        walk.probe.kick(operator)
        changed += walk.check() != before
        if descent:
            kicked = walk.landscape.cost
            walk.probe.descend(descent)
            assert walk.check() and walk.landscape.cost <= kicked + 1e-9
        if turn % 2:
            walk.probe.rollback(operator)
            assert walk.check() == before and walk.landscape.cost == pytest.approx(cost)
    assert changed > 10


@pytest.mark.parametrize("name", ["sites", "reals"])
def test_the_gradient_is_the_slope_of_the_cost(name):
    walk = Walk(name)
    walk.probe.start(at_random=True)
    point, cost = array("d", walk.probe.save()), walk.landscape.cost
    for cell, slope in enumerate(walk.probe.gradient(walk.problem.gradient(walk.landscape))):
        nearby = array("d", point)
        nearby[cell] += 1e-7
        walk.probe.load(nearby.tobytes())
        assert (walk.landscape.cost - cost) / 1e-7 == pytest.approx(slope, abs=1e-4)

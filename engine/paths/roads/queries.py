"""Answers a graph's query with a `Router`: a route by way of some nodes, a table, or all that is within reach."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython
import numpy as np

from engine.paths.domains.graph.problem import GraphProblem
from engine.paths.domains.graph.query import TABLE_CELL_BYTES
from engine.paths.problem import EXACT_BELOW
from engine.paths.roads.alternatives import find_alternatives
from engine.paths.roads.dijkstra import ShortestPathTree
from engine.paths.roads.edge_finder import EdgeFinder
from engine.paths.roads.route import route_of
from engine.paths.roads.router import Router
from engine.result import Outcome, Result

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.native import INFINITY
    from engine.paths.roads.route import Route
    from engine.paths.solution_path import has_time_to_free
    from engine.paths.space import Space
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.native import INFINITY
    from cython.cimports.engine.paths.roads.route import Route
    from cython.cimports.engine.paths.solution_path import has_time_to_free
    from cython.cimports.engine.paths.space import Space

# What an answer takes in memory, as arrays and then as Python objects.
STEP_BYTES, REACHED_BYTES = 64, 160
FREE_BYTES = 1 << 20
ROUNDED = "A cost is 2^53 or more, so it is rounded to about 16 digits."


def answer(
    problem: GraphProblem, router: Router, budget: Budget, edges: bool, geometry: bool, alternatives: int
) -> Result:
    if problem.query.goals:
        return _route(problem, router, budget, edges, geometry, alternatives)
    return _table(problem, router, budget) if problem.query.sources else _reach(problem, budget)


@cython.cfunc
def _route(
    problem: GraphProblem, router: Router, budget: Budget, edges: bool, geometry: bool, alternatives: int
) -> Result:
    legs: list[Route] = []
    here = problem.start
    for goals in problem.stages:
        leg: Route | None = router.route(here, goals, budget)
        if leg is None:
            result = problem.unanswered()
            if not budget.ended():
                result.outcome, result.warnings = Outcome.INFEASIBLE, problem.explain_no_path()
            return result
        _reserve(budget, leg.count * STEP_BYTES * (1 + edges + 2 * geometry))
        legs.append(leg)
        here = goals[0]
    best: Route = legs[0]
    if len(legs) > 1:
        nodes = np.concatenate([best.nodes[:1]] + [each.nodes[1:] for each in legs])
        best = route_of(nodes, sum([each.cost for each in legs]))
    found = _describe(problem, best, edges, geometry)
    if alternatives:
        others = find_alternatives(problem, best, alternatives, budget)
        found["alternatives"] = [_describe(problem, other, edges, geometry) for other in others]
    return Result(Outcome.OPTIMAL, found, {}, [ROUNDED] if best.cost >= EXACT_BELOW else [])


@cython.cfunc
def _describe(problem: GraphProblem, route: Route, edges: bool, geometry: bool) -> dict[str, Any]:
    space: Space = problem.space
    state: cython.ulonglong
    path = []
    for at in range(route.count):
        state = route.path[at]
        path.append(space.label(cython.address(state)))
    found = {"path": path, "cost": route.cost}
    if edges:
        found["edges"] = problem.whole.edge_names(EdgeFinder(problem.whole, problem.changes).along(route.nodes)[0])
    if geometry:
        assert problem.whole.coordinates is not None
        found["geometry"] = problem.whole.coordinates[route.nodes].tolist()
    return found


def _table(problem: GraphProblem, router: Router, budget: Budget) -> Result:
    sources = problem.nodes_at(problem.query.sources)
    targets = problem.nodes_at(problem.query.targets) or sources
    _reserve(budget, len(sources) * len(targets) * TABLE_CELL_BYTES)
    if (table := router.table(sources, targets, budget)) is None:
        return problem.unanswered()
    costs: cython.double[:, ::1] = table
    began_ms = budget.elapsed_ms()
    largest: cython.double = 0
    rows: list[list[Any]] = []
    row: cython.Py_ssize_t
    column: cython.Py_ssize_t
    for row in range(costs.shape[0]):
        if row * costs.shape[1] * TABLE_CELL_BYTES > FREE_BYTES and not has_time_to_free(budget, began_ms):
            return problem.unanswered()
        cells: list[Any] = table[row].tolist()
        for column in range(costs.shape[1]):
            if costs[row, column] == INFINITY:
                cells[column] = None
            else:
                largest = max(largest, costs[row, column])
        rows.append(cells)
    return Result(Outcome.OPTIMAL, {"costs": rows}, {}, [ROUNDED] if largest >= EXACT_BELOW else [])


def _reach(problem: GraphProblem, budget: Budget) -> Result:
    assert problem.query.within is not None
    tree = ShortestPathTree(problem, problem.start, problem.query.within, budget)
    if budget.ended():
        return problem.unanswered()
    _reserve(budget, len(tree.nodes) * REACHED_BYTES)
    began_ms = budget.elapsed_ms()
    reached: list[list[Any]] = []
    for nodes in np.array_split(tree.nodes, 1 + len(tree.nodes) * REACHED_BYTES // FREE_BYTES):
        if reached and not has_time_to_free(budget, began_ms):
            return problem.unanswered()
        reached += [list(pair) for pair in zip(problem.names.names(nodes), tree.costs[nodes].tolist(), strict=True)]
    largest = tree.costs[tree.nodes].max()
    return Result(Outcome.OPTIMAL, {"reached": reached}, {}, [ROUNDED] if largest >= EXACT_BELOW else [])


@cython.cfunc
def _reserve(budget: Budget, size: cython.longlong) -> cython.void:
    if not budget.reserve(size):
        raise MemoryError

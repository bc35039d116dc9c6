"""The algorithms that answer a graph's every kind of query. On any other problem they are plain best-first search."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.budget import Budget
from engine.paths.algorithms import best_first
from engine.paths.algorithms.distances import UNLIMITED
from engine.paths.domains.graph import landmarks
from engine.paths.domains.graph.problem import GraphProblem
from engine.paths.domains.graph.space import GraphSpace
from engine.paths.problem import PathProblem, prepare_blind
from engine.paths.roads.dijkstra import BestFirstRouter
from engine.paths.roads.hierarchy import prepared
from engine.paths.roads.hierarchy.customised import CustomisedSearch
from engine.paths.roads.hierarchy.search import HierarchySearch
from engine.paths.roads.queries import answer
from engine.result import Outcome, Result
from engine.rng import Random

SEARCHES_WORTH_A_HIERARCHY = 300  # Building one takes about as long as this many searches of the whole graph.


def a_star(
    problem: PathProblem,
    budget: Budget,
    rng: Random,
    edges: bool,
    geometry: bool,
    alternatives: int,
    weight: float = 1,
    **options: Any,
) -> Result:
    if not isinstance(problem, GraphProblem) or (problem.query.is_plain and not (edges or geometry or alternatives)):
        return best_first.a_star(problem, budget, rng, weight, **options)
    router = BestFirstRouter(problem, weight)
    result = answer(problem, router, budget, edges, geometry, alternatives)
    if result.outcome is Outcome.OPTIMAL and not router.exact:
        result.outcome = Outcome.FEASIBLE
    if problem.query.sources and budget.ended() and prepared.comes_in_background(problem):
        if not prepared.was_declined(problem):
            problem.warn(
                "Tables on this graph are far quicker by `contraction_hierarchy`, as soon as that is prepared."
            )
    return result


def uniform_cost(problem: PathProblem, budget: Budget, rng: Random, **options: Any) -> Result:
    return a_star(problem, budget, rng, weight=0, **options)


def contraction_hierarchy(problem: GraphProblem, budget: Budget, rng: Random, **options: Any) -> Result:
    try:
        return answer(problem, problem.router, budget, **options)
    finally:
        _close(problem.router)


def prepare_uniform_cost(problem: PathProblem, **params: Any) -> None:
    prepare_blind(problem, **params)
    if isinstance(problem, GraphProblem) and problem.query.sources:
        prepared.request(problem)


def prepare_landmarks(problem: GraphProblem, **_: Any) -> None:
    landmarks.prepare(problem)
    prepared.request(problem)


def prepare_hierarchy(problem: GraphProblem, **_: Any) -> None:
    wait = not prepared.comes_in_background(problem)
    problem.router = _router(problem, wait)
    if isinstance(problem.router, BestFirstRouter):
        declined = wait or prepared.was_declined(problem)
        cause = "This graph is too unlike a road network for a hierarchy" if declined else "The hierarchy is not ready"
        problem.warn(f"{cause}, so the query was answered by uniform-cost search.")


def travel_table(problem: GraphProblem) -> NDArray[np.float64]:
    """Return the costs between a query's `sources`, as the preparation of another problem."""
    problem.find_nodes()
    nodes, places = np.unique(problem.nodes_at(problem.query.sources), return_inverse=True)
    router = _router(problem, wait=len(nodes) >= SEARCHES_WORTH_A_HIERARCHY)
    try:
        costs: NDArray[np.float64] | None = router.table(nodes.tolist(), nodes.tolist(), Budget(UNLIMITED))
    finally:
        _close(router)
    if costs is None:
        raise MemoryError
    return costs[np.ix_(places, places)]


def _router(problem: GraphProblem, wait: bool) -> Any:
    problem.find_nodes()
    if (hierarchy := prepared.obtain(problem, wait=wait)) is None:
        problem.space = problem.open_space(informed=False)
        return BestFirstRouter(problem)
    problem.space = GraphSpace(problem.whole, [problem.start], [], names=problem.names)  # It spells the path.
    if problem.query.changes:
        return CustomisedSearch(hierarchy, problem)
    return HierarchySearch(hierarchy.metric, hierarchy.forward, hierarchy.backward)


def _close(router: Any) -> None:
    if isinstance(router, CustomisedSearch):
        router.close()


def prefers_hierarchy(problem: GraphProblem) -> bool:
    """It is ready, or nothing else will make it and a table is so large that building it first is quicker."""
    if len(problem.names) < prepared.FEWEST_NODES:
        return False
    is_large_table = min(problem.query.table_shape) >= SEARCHES_WORTH_A_HIERARCHY
    return prepared.is_ready(problem) or (is_large_table and not prepared.comes_in_background(problem))

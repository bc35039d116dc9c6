"""Queries answered by best-first search on the graph itself, with nothing prepared."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython
import numpy as np
from numpy.typing import NDArray

from engine.paths.domains.graph.problem import GraphProblem
from engine.paths.domains.graph.space import GraphSpace
from engine.paths.roads.route import Route, route_of

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.native import INFINITY, nextafter
    from engine.paths.algorithms.best_first import BestFirst
    from engine.paths.tree import NO_NODE
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.native import INFINITY, nextafter
    from cython.cimports.engine.paths.algorithms.best_first import BestFirst
    from cython.cimports.engine.paths.tree import NO_NODE

TREE_BYTES_PER_NODE = 32


@cython.final
@cython.cclass
class BestFirstRouter:
    """A `Router` that uses the problem's heuristic times `h_weight`. It stays `exact` while its routes are proven."""

    problem: Any
    h_weight: cython.double
    exact = cython.declare(cython.bint, visibility="readonly")

    def __init__(self, problem: GraphProblem, h_weight: float = 0) -> None:
        self.problem, self.h_weight, self.exact = problem, h_weight, h_weight <= 1

    def route(self, start: int, goals: list[int], budget: Budget) -> Route | None:
        space = self.problem.space_between(start, goals)
        search: BestFirst = BestFirst(self.problem, budget, h_weight=self.h_weight, space=space)
        self.exact &= search.key_is_bound
        self.problem.warn(*search.warnings)
        with cython.nogil:
            goal = search.find_goal()
        if goal == NO_NODE:
            return None
        path, cost = search.path_to(goal), 0.0
        nodes = np.empty(len(path), np.int32)
        for at, index in enumerate(path):
            nodes[at] = search.tree.node(index).state[0]
            cost += search.tree.node(index).cost
        return route_of(nodes, cost)

    def table(self, sources: list[int], targets: list[int], budget: Budget) -> NDArray[np.float64] | None:
        """One search for each node on the shorter side, until it has settled all those on the other."""
        backwards = len(targets) < len(sources)
        origins, ends = (targets, sources) if backwards else (sources, targets)
        goals, columns = np.unique(ends, return_inverse=True)
        costs = np.empty((len(origins), len(ends)))
        for row, origin in enumerate(origins):
            space = GraphSpace(self.problem.graph, [origin], goals.tolist(), backwards=backwards)
            costs[row] = _costs_of_goals(BestFirst(self.problem, budget, space=space), goals)[columns]
            if budget.ended():
                return None
        return np.ascontiguousarray(costs.T) if backwards else costs


def _costs_of_goals(search: BestFirst, goals: cython.longlong[::1]) -> NDArray[np.float64]:
    costs: cython.double[::1] = np.full(len(goals), INFINITY)
    unsettled: cython.Py_ssize_t = len(goals)
    at: cython.Py_ssize_t
    with cython.nogil:
        search.begin()
        while unsettled and search.select() != NO_NODE:
            unsettled -= search.space.is_goal(search.here)
            search.expand()
        for at in range(goals.shape[0]):
            index = search.tree.find(cython.cast(cython.p_ulonglong, cython.address(goals[at])))
            if index != NO_NODE:
                costs[at] = search.tree.node(index).g
    return np.asarray(costs)


@cython.final
@cython.cclass
class ShortestPathTree:
    """The cheapest paths from a root, or `backwards` to it, that cost at most a limit.

    `nodes` are those reached, cheapest first. `costs` and `parents` are by node: infinity and -1 for the others.
    """

    nodes = cython.declare(object, visibility="readonly")
    costs = cython.declare(object, visibility="readonly")
    parents = cython.declare(object, visibility="readonly")

    def __init__(self, problem: GraphProblem, root: int, limit: float, budget: Budget, backwards: bool = False) -> None:
        size = len(problem.names)
        if not budget.reserve(TREE_BYTES_PER_NODE * size):
            raise MemoryError
        search: BestFirst = BestFirst(problem, budget, space=GraphSpace(problem.graph, [root], [], backwards=backwards))
        search.upper_bound = nextafter(limit, INFINITY)
        self.costs, self.parents = np.full(size, INFINITY), np.full(size, -1, np.int32)
        costs: cython.double[::1] = self.costs
        parents: cython.int[::1] = self.parents
        nodes: cython.int[::1] = np.empty(size, np.int32)
        count: cython.int = 0
        with cython.nogil:
            search.begin()
            while search.select() != NO_NODE:
                settled = search.tree.node(search.current)
                nodes[count], costs[settled.state[0]] = settled.state[0], settled.g
                if settled.parent != NO_NODE:
                    parents[settled.state[0]] = search.tree.node(settled.parent).state[0]
                count += 1
                search.expand()
        self.nodes = np.asarray(nodes)[:count]

    def path_to_root(self, node: cython.int) -> list[int]:
        parents: cython.int[::1] = self.parents
        path = []
        while node >= 0:
            path.append(node)
            node = parents[node]
        return path

    def cost_along(self, counted: cython.uchar[::1], unbroken: cython.bint = False) -> NDArray[np.float64]:
        """For each node, add up the arcs of its path that are `counted`, each going by its end away from the root.

        If `unbroken`, only those after the last arc that is not counted.
        """
        nodes: cython.int[::1] = self.nodes
        parents: cython.int[::1] = self.parents
        costs: cython.double[::1] = self.costs
        sums: cython.double[::1] = np.zeros(len(costs))
        at: cython.Py_ssize_t
        for at in range(1, len(nodes)):
            node, parent = nodes[at], parents[nodes[at]]
            if counted[node]:
                sums[node] = sums[parent] + (costs[node] - costs[parent])
            elif not unbroken:
                sums[node] = sums[parent]
        return np.asarray(sums)

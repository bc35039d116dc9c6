"""Alternative routes: the cheapest path to an arc, and the cheapest path on from it.

Of these, one with a long plateau, a stretch that lies in both trees of cheapest paths, has no needless detour.
Abraham, Delling, Goldberg and Werneck (2013), "Alternative Routes in Road Networks".
"""

import itertools

import numpy as np
from numpy.typing import NDArray

from engine.budget import Budget
from engine.paths.domains.graph.problem import GraphProblem
from engine.paths.roads.dijkstra import ShortestPathTree
from engine.paths.roads.edge_finder import EdgeFinder
from engine.paths.roads.route import Route, route_of

MOST_STRETCH = 1.4
MOST_SHARED = 0.8
MOST_REJECTED = 500  # Candidates that turn out to have a loop.


def find_alternatives(problem: GraphProblem, best: Route, wanted: int, budget: Budget) -> list[Route]:
    """Return up to so many, cheapest first: fewer if there are no more, or the budget ends."""
    start, goal, limit = int(best.nodes[0]), int(best.nodes[-1]), MOST_STRETCH * best.cost
    outward = ShortestPathTree(problem, start, limit, budget)
    inward = ShortestPathTree(problem, goal, limit, budget, backwards=True)
    if budget.ended():
        return []
    candidates = ViaArcs(problem, outward, inward, limit)
    edges = EdgeFinder(problem.whole, problem.changes)
    routes = [best]
    candidates.keep_apart_from(best)
    for _ in range(wanted + MOST_REJECTED):
        if len(routes) > wanted or not budget.alive() or (nodes := candidates.take_best()) is None:
            break
        route = route_of(nodes, edges.cost_of(nodes))
        if len(set(nodes.tolist())) == len(nodes) and route.cost <= limit:
            if all(_differ_enough(route, other, edges) for other in routes):
                routes.append(route)
                candidates.keep_apart_from(route)
    return sorted(routes[1:], key=lambda route: route.cost)


class ViaArcs:
    """The candidates that are left, each as the last arc of its path that is not in the `inward` tree."""

    def __init__(
        self, problem: GraphProblem, outward: ShortestPathTree, inward: ShortestPathTree, limit: float
    ) -> None:
        self.outward, self.inward = outward, inward
        arcs = problem.graph.arcs
        tails, heads = arcs.tails(), np.asarray(arcs.target)
        costs = outward.costs[tails] + np.asarray(arcs.weight) + inward.costs[heads]
        usable = np.flatnonzero(costs <= limit)
        tails, heads, costs = tails[usable], heads[usable], costs[usable]
        turns_back = (outward.parents[tails] == heads) | (inward.parents[heads] == tails) | (tails == heads)
        kept = ~turns_back & ((inward.parents[tails] != heads) | (tails == outward.nodes[0]))
        self.tails, self.heads, self.costs = tails[kept], heads[kept], costs[kept]
        on_plateau = inward.parents[outward.parents] == np.arange(len(outward.parents))
        self.scores = 2 * self.costs - outward.cost_along(on_plateau.view(np.uint8), unbroken=True)[self.tails]

    def keep_apart_from(self, route: Route) -> None:
        """Drop the candidates that share too much with a route, and make the others pay for what they share."""
        place = np.full(len(self.outward.costs), -2)
        place[route.nodes] = np.arange(len(route.nodes))

        def shared_in(tree: ShortestPathTree) -> NDArray[np.float64]:
            return tree.cost_along((np.abs(place - place[tree.parents]) == 1).view(np.uint8))

        shared = shared_in(self.outward)[self.tails] + shared_in(self.inward)[self.heads]
        self.scores += np.where(shared <= MOST_SHARED * np.maximum(self.costs, route.cost), shared, np.inf)

    def take_best(self) -> NDArray[np.int32] | None:
        if self.scores.min(initial=np.inf) == np.inf:
            return None
        at = self.scores.argmin()
        self.scores[at] = np.inf
        nodes = self.outward.path_to_root(self.tails[at])[::-1] + self.inward.path_to_root(self.heads[at])
        return np.array(nodes, np.int32)


def _differ_enough(route: Route, other: Route, edges: EdgeFinder) -> bool:
    """The dearer one may share at most `MOST_SHARED` of its cost with the cheaper, in either direction."""
    if np.array_equal(route.nodes, other.nodes):
        return False
    cheaper, dearer = sorted([route, other], key=lambda each: each.cost)
    roads = set(map(frozenset, itertools.pairwise(cheaper.nodes.tolist())))
    is_shared = [frozenset(step) in roads for step in itertools.pairwise(dearer.nodes.tolist())]
    return bool(edges.along(dearer.nodes)[1][is_shared].sum() <= MOST_SHARED * dearer.cost)

"""Best-first search: uniform-cost, greedy, A* and weighted A*, which differ only in the priority of a node.

Dijkstra (1959); Hart, Nilsson and Raphael (1968); Pohl (1970); Winston, Artificial Intelligence, chapters 4 and 5.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.paths.problem import PathProblem
from engine.result import Result

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.native import INFINITY
    from engine.paths.frontier import Frontier
    from engine.paths.search import PathSearch
    from engine.paths.space import same_state, with_rounding
    from engine.paths.tree import NO_NODE
    from engine.rng import Random
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.native import INFINITY
    from cython.cimports.engine.paths.frontier import Frontier
    from cython.cimports.engine.paths.search import PathSearch
    from cython.cimports.engine.paths.space import same_state, with_rounding
    from cython.cimports.engine.paths.tree import NO_NODE
    from cython.cimports.engine.rng import Random

OPEN = cython.declare(cython.const[cython.int], 0)
CLOSED = cython.declare(cython.const[cython.int], 1)


@cython.cclass
class BestFirst(PathSearch):
    """Expands the node with the lowest `g_weight * g + h_weight * h`, or with `rng` any node at random.

    If it `detects_duplicates`, it keeps only the cheapest path to each state; otherwise it prunes only cycles. Paths
    that cannot cost less than `upper_bound` are pruned too. `key_is_bound`: the lowest key bounds the optimal cost.
    """

    def __init__(
        self,
        problem: PathProblem,
        budget: Budget,
        g_weight: float = 1,
        h_weight: float = 0,
        detects_duplicates: bool = True,
        rng: Random | None = None,
        **options: Any,
    ) -> None:
        super().__init__(problem, budget, **options)
        self.g_weight, self.h_weight, self.detects_duplicates, self.rng = g_weight, h_weight, detects_duplicates, rng
        self.upper_bound = INFINITY
        self.frontier = Frontier(budget)
        self.limits_depth = budget.limits.depth is not None
        self.key_is_bound = g_weight > 0 and (h_weight == 0 or self.check_admissible())
        # Under a consistent estimate, weighted A* keeps its guarantee without reopening, and is much faster.
        self.reopens = g_weight > 0 and not (h_weight > 1 and self.space.consistent)

    def explore(self) -> None:
        with cython.nogil:
            goal = self.find_goal()
        if goal != NO_NODE:
            self.route = self.route_to(goal) or self.route
        elif not self.budget.ended():
            self.bound = self.upper_bound if self.key_is_bound or self.upper_bound == INFINITY else 0
            if self.upper_bound == INFINITY and not self.depth_limited:
                self.pruned_bound = INFINITY  # A cheaper way to a closed state leads nowhere new.

    def find_goal(self) -> cython.int:
        self.begin()
        while self.select() != NO_NODE:
            if self.space.is_goal(self.here):
                return self.current
            self.expand()
        return NO_NODE

    def begin(self) -> cython.void:
        i: cython.int
        for i in range(self.space.start_count):
            start = self.space.start + i * self.space.words
            index = self.add_root(start)
            if index != NO_NODE:
                self.tree.node(index).h = self.space.estimate(start) if self.h_weight else 0
                self.enqueue(index)

    def select(self) -> cython.int:
        """Close the best open node and return it, or `NO_NODE` if there is none or the budget has ended."""
        while self.frontier.count:
            key = self.frontier.lowest()
            index = self.frontier.pop()
            if self.tree.node(index).mark == CLOSED:
                continue  # It was queued again when a cheaper path turned up.
            if not self.visit_node(index):
                break
            self.tree.node(index).mark = CLOSED
            # Some open node is on a cheapest path, and its key is at most h_weight times that cost.
            if self.key_is_bound:
                self.bound = max(self.bound, key / max(self.h_weight, 1.0))
            return index
        return NO_NODE

    def expand(self) -> cython.void:
        node = self.tree.node(self.current)
        g_here, depth = node.g, node.depth
        least_cost = g_here + node.h if self.key_is_bound else g_here
        while self.next_successor():
            g = g_here + self.step.cost
            index = self.tree.find(self.step.state)
            if index != NO_NODE:
                node = self.tree.node(index)
                if not self.detects_duplicates:
                    if self.on_path():
                        continue
                elif g >= node.g or (node.mark == CLOSED and with_rounding(g) >= node.g) or not self.g_weight:
                    continue
                elif node.mark == CLOSED and not self.reopens:
                    self.pruned_bound = min(self.pruned_bound, g + node.h if self.key_is_bound else g)
                    continue
            if depth >= self.budget.max_depth and not self.may_deepen(depth, least_cost):
                return

            if index == NO_NODE:
                h = self.estimate_successor() if self.h_weight else 0.0
                index = self.tree.add(self.step.state)
            else:
                h = node.h
                index = self.node_for_duplicate(index)
            if index == NO_NODE:
                return
            self.link(index)
            self.tree.node(index).h = h
            self.enqueue(index)

    def node_for_duplicate(self, old: cython.int) -> cython.int:
        """Return the node that is to hold `step`, which leads to the state of `old`."""
        if not self.detects_duplicates:
            return self.tree.add_again(self.step.state)
        if not self.limits_depth:
            return old
        # The cheaper way may have more steps, and would take the paths that run through the old node past the limit.
        self.tree.node(old).mark = CLOSED
        return self.tree.add_instead(self.step.state, old)

    def least_open_cost(self) -> cython.double:
        """Return the lowest `g + h` of an open node. With a weight, that says more than the frontier's order does."""
        least: cython.double = INFINITY
        index: cython.int
        for index in range(self.tree.count):
            if index % 65536 == 65535 and not self.budget.alive():
                return 0
            if self.tree.node(index).mark == OPEN:
                least = min(least, self.tree.node(index).g + self.tree.node(index).h)
        return least

    def on_path(self) -> cython.bint:
        """Say whether the successor is on the path to the current node."""
        index = self.current
        while index != NO_NODE and not same_state(self.tree.node(index).state, self.step.state, self.space.words):
            index = self.tree.node(index).parent
        return index != NO_NODE

    def enqueue(self, index: cython.int) -> cython.void:
        node = self.tree.node(index)
        node.mark = OPEN
        if node.g + node.h < self.upper_bound:
            key = self.g_weight * node.g + self.h_weight * node.h if self.rng is None else self.rng.uniform()
            self.frontier.push(index, key, node.h)


def uniform_cost(problem: PathProblem, budget: Budget, rng: Random, **options: Any) -> Result:
    return BestFirst(problem, budget, **options).run()


def a_star(problem: PathProblem, budget: Budget, rng: Random, weight: float = 1, **options: Any) -> Result:
    return BestFirst(problem, budget, h_weight=weight, **options).run()


def greedy(problem: PathProblem, budget: Budget, rng: Random, **options: Any) -> Result:
    return BestFirst(problem, budget, g_weight=0, h_weight=1, **options).run()


def nondeterministic(problem: PathProblem, budget: Budget, rng: Random, **options: Any) -> Result:
    return BestFirst(problem, budget, g_weight=0, rng=rng, **options).run()


def branch_and_bound(
    problem: PathProblem, budget: Budget, rng: Random, underestimates: bool, dynamic_programming: bool, **options: Any
) -> Result:
    return BestFirst(
        problem, budget, h_weight=float(underestimates), detects_duplicates=dynamic_programming, **options
    ).run()

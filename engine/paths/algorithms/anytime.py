"""Weighted A*, started again with ever smaller weights. Richter, Thayer and Ruml (2010), "The Joy of Forgetting"."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.paths.problem import PathProblem
from engine.result import Result
from engine.rng import Random

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.native import INFINITY
    from engine.paths.algorithms.best_first import BestFirst
    from engine.paths.frontier import Frontier
    from engine.paths.tree import PathTree
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.native import INFINITY
    from cython.cimports.engine.paths.algorithms.best_first import BestFirst
    from cython.cimports.engine.paths.frontier import Frontier
    from cython.cimports.engine.paths.tree import PathTree

WEIGHTS = (8, 5, 3.8, 3, 2.4, 2, 1.75, 1.55, 1.4, 1.3, 1.2, 1.1, 1)


@cython.final
@cython.cclass
class RestartingWeightedAStar(BestFirst):
    """Each round looks only for a path that is cheaper than the best so far. The last is plain A*."""

    proven: cython.double  # The bound from the earlier rounds.

    def explore(self) -> None:
        self.proven = self.space.estimate(self.space.start) if self.key_is_bound else 0
        for weight in WEIGHTS:
            self.start_round(weight)
            BestFirst.explore(self)
            self.upper_bound = INFINITY if self.route is None else self.route.cost
            if self.key_is_bound and not self.budget.ended():
                least_open = self.least_open_cost()
                self.bound = max(self.bound, min(least_open, self.upper_bound))
            self.proven = max(self.proven, min(self.bound, self.pruned_bound))
            if self.proven >= self.upper_bound or self.budget.ended():
                break
        if self.proven >= self.upper_bound:
            self.pruned_bound = INFINITY
        self.bound = max(self.bound, self.proven)

    def start_round(self, weight: float) -> None:
        if self.tree.count:
            self.stats["states"] = max(self.stats.get("states", 0), self.tree.states)
            self.tree.nodes.discard()  # Makes room for the next.
            self.frontier.heap.discard()
            self.tree, self.frontier = PathTree(self.space, self.budget), Frontier(self.budget)
        self.h_weight, self.reopens = weight, weight == 1
        self.bound, self.pruned_bound, self.depth_limited = 0, INFINITY, False

    def result(self) -> Result:
        result = super().result()
        bound = min(
            max(self.proven, min(self.bound, self.pruned_bound)), INFINITY if self.route is None else self.route.cost
        )
        result.answer["bound"] = bound if bound < INFINITY else None
        result.stats["states"] = max(self.stats.get("states", 0), self.tree.states)
        return result


def anytime_a_star(problem: PathProblem, budget: Budget, rng: Random, **options: Any) -> Result:
    return RestartingWeightedAStar(problem, budget, h_weight=1, **options).run()

"""Searches a hierarchy under one query's `closed` and `weights`."""

import numpy as np
from numpy.typing import NDArray

from engine.budget import Budget
from engine.paths.domains.graph.problem import GraphProblem
from engine.paths.roads.edge_finder import EdgeFinder
from engine.paths.roads.hierarchy.metric import customise
from engine.paths.roads.hierarchy.prepared import Hierarchy
from engine.paths.roads.hierarchy.pruning import unpruned
from engine.paths.roads.hierarchy.search import HierarchySearch
from engine.paths.roads.route import Route

# Partial customisation is given up after about half the time that a full one takes: so many steps for each arc.
MOST_STEPS_PER_ARC = 1
STEPS_ALLOWED = 10_000
STEPS_PER_CHANGE = 2_000  # What one usually takes on a large map.


class CustomisedSearch:
    """A `Router` for one job. `close` gives the shared metric its own weights back."""

    def __init__(self, hierarchy: Hierarchy, problem: GraphProblem) -> None:
        self.hierarchy, self.problem = hierarchy, problem
        self.unchanged = HierarchySearch(hierarchy.metric, hierarchy.forward, hierarchy.backward)
        self.changed: HierarchySearch | None = None
        self.edges = EdgeFinder(problem.whole, problem.changes)
        self.only_dearer = problem.changes.least_ratio(problem.whole.edges) >= 1
        self.holds_lock = False

    def route(self, start: int, goals: list[int], budget: Budget) -> Route | None:
        if self.only_dearer:  # Then the usual route is still the cheapest, unless it has become dearer itself.
            usual = self.unchanged.route(start, goals, budget)
            if usual is None or self.edges.cost_of(usual.nodes) == usual.cost:
                return usual
        return search.route(start, goals, budget) if (search := self._customised(budget)) else None

    def table(self, sources: list[int], targets: list[int], budget: Budget) -> NDArray[np.float64] | None:
        return search.table(sources, targets, budget) if (search := self._customised(budget)) else None

    def close(self) -> None:
        if self.holds_lock:
            self.hierarchy.metric.restore()
            self.holds_lock, self.changed = False, None
            self.hierarchy.lock.release()

    def _customised(self, budget: Budget) -> HierarchySearch | None:
        if self.changed is None and not budget.ended():
            metric, edges, changed = self.hierarchy.metric, self.problem.whole.edges, self.problem.changes.edges
            self.holds_lock = self.hierarchy.lock.acquire()
            most_steps = MOST_STEPS_PER_ARC * len(metric.up) + STEPS_ALLOWED
            if STEPS_PER_CHANGE * len(changed) > most_steps or not metric.change(
                edges.sources[changed], edges.targets[changed], self.edges, most_steps, budget
            ):
                self.close()
                if not budget.reserve(2 * metric.up.nbytes):
                    raise MemoryError
                metric = customise(metric.graph, self.problem.graph.arcs, self.hierarchy.symmetric, budget)
            self.changed = HierarchySearch(metric, *unpruned(metric))
        return None if budget.ended() else self.changed

"""Customisation: each arc gets the cost of the cheapest path between its ends through lower nodes, each way."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython
import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.native import INFINITY
    from engine.paths.domains.graph.space import Arcs
    from engine.paths.frontier import Frontier
    from engine.paths.roads.edge_finder import EdgeFinder
    from engine.paths.roads.hierarchy.contraction import ShortcutGraph

    LowerTriangle: Any
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.native import INFINITY
    from cython.cimports.engine.paths.domains.graph.space import Arcs
    from cython.cimports.engine.paths.frontier import Frontier
    from cython.cimports.engine.paths.roads.edge_finder import EdgeFinder
    from cython.cimports.engine.paths.roads.hierarchy.contraction import ShortcutGraph


def customise(graph: ShortcutGraph, arcs: Arcs, symmetric: bool, budget: Budget) -> Metric:
    """Work out every weight. They are of no use if the budget has ended."""
    up = np.full(len(graph.head), INFINITY)
    metric: Metric = Metric(graph, up, up if symmetric else up.copy())
    by_level: cython.double[:, ::1] = np.empty((2, graph.height))
    node: cython.int
    with cython.nogil:
        for node in range(graph.size):
            for given in range(arcs.first[node], arcs.first[node + 1]):
                tail, head = graph.rank[node], graph.rank[arcs.target[given]]
                if tail != head:
                    weights = cython.address(metric.up[0]) if tail < head else cython.address(metric.down[0])
                    arc = graph.find(min(tail, head), max(tail, head))
                    weights[arc] = min(weights[arc], arcs.weight[given])
        for node in range(graph.size):
            if node % 64 == 0 and not budget.alive():
                break
            metric.relax_lower_triangles(node, cython.address(by_level[0, 0]), cython.address(by_level[1, 0]))
    return metric


@cython.final
@cython.cclass
class Metric:
    """Each arc's weight from its lower end `up`, and `down` again. In a symmetric graph the two are one array."""

    def __init__(self, graph: ShortcutGraph, up: NDArray[np.float64], down: NDArray[np.float64]) -> None:
        self.graph, self.up, self.down = graph, up, down
        self.journal: list[tuple[int, float, float]] = []

    def relax_lower_triangles(self, node: cython.int, up: cython.p_double, down: cython.p_double) -> cython.void:
        """Finish the arcs up from a node, those of lower nodes being done. `up` and `down` are scratch, by level."""
        first, level = cython.address(self.graph.first[0]), cython.address(self.graph.level[0])
        ups, downs = cython.address(self.up[0]), cython.address(self.down[0])
        for arc in range(first[node], first[node + 1]):
            up[level[arc]], down[level[arc]] = ups[arc], downs[arc]
        for below in range(self.graph.first_below[node], self.graph.first_below[node + 1]):
            to_lower = self.graph.arc_below[below]
            descent, ascent = downs[to_lower], ups[to_lower]
            for arc in range(to_lower + 1, first[self.graph.tail_below[below] + 1]):
                up[level[arc]] = min(up[level[arc]], descent + ups[arc])
                if ups != downs:
                    down[level[arc]] = min(down[level[arc]], downs[arc] + ascent)
        for arc in range(first[node], first[node + 1]):
            downs[arc] = down[level[arc]]
            ups[arc] = up[level[arc]]

    def triangle_of(self, lower: cython.int, arc: cython.int, upward: cython.bint) -> LowerTriangle:
        """Return the triangle that gives an arc its weight, with a `middle` of -1 if an edge does.

        Of equal ones the lowest is taken, so that no unpacked shortcut has a loop of zero weight.
        """
        for below in range(self.graph.first_below[lower], self.graph.first_below[lower + 1]):
            middle, to_lower = self.graph.tail_below[below], self.graph.arc_below[below]
            to_upper = self.graph.find_among(to_lower + 1, self.graph.first[middle + 1], self.graph.head[arc])
            if to_upper >= 0 and (
                self.down[to_lower] + self.up[to_upper] == self.up[arc]
                if upward
                else self.down[to_upper] + self.up[to_lower] == self.down[arc]
            ):
                return LowerTriangle(middle, to_lower, to_upper)
        return LowerTriangle(-1, -1, -1)

    # Partial customisation

    def change(
        self, tails: cython.int[::1], heads: cython.int[::1], edges: EdgeFinder, most_steps: int, budget: Budget
    ) -> bool:
        """Take up new weights between these pairs of nodes, until `restore`. Only the arcs that depend on them change.

        Return false if that takes more than `most_steps`, or the budget ends.
        """
        queue: Frontier = Frontier(budget)  # Lower ends, keyed by their arcs, which come after all that they rest on.
        pair: cython.Py_ssize_t
        for pair in range(len(tails)):
            tail, head = self.graph.rank[tails[pair]], self.graph.rank[heads[pair]]
            arc = self.graph.find(min(tail, head), max(tail, head))
            if arc >= 0:
                queue.push(min(tail, head), arc, 0)
        steps_left: cython.longlong = most_steps
        previous: cython.int = -1
        while queue.count and steps_left > 0:
            arc = cython.cast(cython.int, queue.lowest())
            lower = queue.pop()
            if arc == previous:
                continue
            if not budget.spend():
                break
            previous = arc
            old_up, old_down = self.up[arc], self.down[arc]
            low_node, high_node = self.graph.node[lower], self.graph.node[self.graph.head[arc]]
            up, down = edges.cheapest(low_node, high_node), edges.cheapest(high_node, low_node)
            steps_left -= self.recompute(lower, arc, up, down)
            if self.up[arc] != old_up or self.down[arc] != old_down:
                self.journal.append((arc, old_up, old_down))
                steps_left -= self.enqueue_dependents(queue, lower, arc, old_up, old_down)
        return not (queue.count or budget.ended())

    def restore(self) -> None:
        arc: cython.int
        while self.journal:
            arc, up, down = self.journal.pop()
            self.up[arc], self.down[arc] = up, down

    def recompute(self, lower: cython.int, arc: cython.int, up: cython.double, down: cython.double) -> cython.int:
        """`up` and `down` are the weights of the edges between its ends. Return the steps taken."""
        begin, end = self.graph.first_below[lower], self.graph.first_below[lower + 1]
        for below in range(begin, end):
            to_lower, last = self.graph.arc_below[below], self.graph.first[self.graph.tail_below[below] + 1]
            to_upper = self.graph.find_among(to_lower + 1, last, self.graph.head[arc])
            if to_upper >= 0:
                up = min(up, self.down[to_lower] + self.up[to_upper])
                down = min(down, self.down[to_upper] + self.up[to_lower])
        self.up[arc], self.down[arc] = up, down
        return 1 + end - begin

    def enqueue_dependents(
        self, queue: Frontier, lower: cython.int, arc: cython.int, old_up: cython.double, old_down: cython.double
    ) -> cython.int:
        """Queue the arcs that had their weight through this one, or now get a lower one so. Return the steps taken."""
        upper = self.graph.head[arc]
        for side in range(self.graph.first[lower], self.graph.first[lower + 1]):
            other = self.graph.head[side]
            if side != arc:
                top = self.graph.find(min(upper, other), max(upper, other))
                outward = self.up[top] if upper < other else self.down[top]
                inward = self.down[top] if upper < other else self.up[top]
                if affects(old_down + self.up[side], self.down[arc] + self.up[side], outward) or affects(
                    self.down[side] + old_up, self.down[side] + self.up[arc], inward
                ):
                    queue.push(min(upper, other), top, 0)
        return self.graph.first[lower + 1] - self.graph.first[lower]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def affects(old: cython.double, new: cython.double, weight: cython.double) -> cython.bint:
    return new < weight or (old == weight and new != old)

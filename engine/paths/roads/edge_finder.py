"""The cheapest edge between two nodes under one query's changes, found without a copy of the graph."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython
import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from engine.native import INFINITY
else:
    from cython.cimports.engine.native import INFINITY


@cython.final
@cython.cclass
class EdgeFinder:
    def __init__(self, graph: Any, changes: Any) -> None:
        self.arcs, self.arc_edges = graph.arcs, graph.arc_edges
        self.changed, self.new_weights = changes.edges, changes.weights

    def cheapest(self, tail: cython.int, head: cython.int) -> cython.double:
        """Return the least weight from one node to the other, or infinity, and leave the `edge` that has it."""
        least: cython.double = INFINITY
        for arc in range(self.arcs.first[tail], self.arcs.first[tail + 1]):
            if self.arcs.target[arc] == head and self.weight_of(arc) < least:
                least, self.edge = self.weight_of(arc), self.arc_edges[arc]
        return least

    def weight_of(self, arc: cython.int) -> cython.double:
        edge = self.arc_edges[arc]
        low: cython.Py_ssize_t = 0
        high: cython.Py_ssize_t = self.changed.shape[0]
        while low < high:
            middle = (low + high) // 2
            if self.changed[middle] == edge:
                return self.new_weights[middle]
            if self.changed[middle] < edge:
                low = middle + 1
            else:
                high = middle
        return self.arcs.weight[arc]

    def cost_of(self, nodes: cython.int[::1]) -> float:
        cost: cython.double = 0
        step: cython.Py_ssize_t
        for step in range(len(nodes) - 1):
            cost += self.cheapest(nodes[step], nodes[step + 1])
        return float(cost)

    def along(self, nodes: cython.int[::1]) -> tuple[NDArray[np.int32], NDArray[np.float64]]:
        """Return the edges of a path, and their weights."""
        edges: cython.int[::1] = np.zeros(len(nodes) - 1, np.int32)
        weights: cython.double[::1] = np.empty(len(nodes) - 1)
        step: cython.Py_ssize_t
        for step in range(len(edges)):
            weights[step] = self.cheapest(nodes[step], nodes[step + 1])
            edges[step] = self.edge
        return np.asarray(edges), np.asarray(weights)

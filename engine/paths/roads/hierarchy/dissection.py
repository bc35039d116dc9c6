"""Ranks a graph's nodes by nested dissection: a small separator comes last, after the parts that it leaves.

Separators are minimum vertex cuts between the two ends of a projection, as in Inertial Flow (Schild and Sommer, 2015).
The projections are differences of hop counts, so no coordinates are needed.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython
import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from engine.native import INFINITY, sqrt
else:
    from cython.cimports.engine.native import INFINITY, sqrt

NONE = cython.declare(cython.const[cython.int], -1)
SUPER_SOURCE = cython.declare(cython.const[cython.int], -2)
# Each end of a projection takes 12%, 22%, 32% and then 42% of the nodes, and the flow is kept from one to the next.
FIRST_PERCENT = cython.declare(cython.const[cython.int], 12)
SMALL_PART = cython.declare(cython.const[cython.int], 12)  # One projection is enough.
# A planar graph has a separator of a few times the root of its size. One that has none is not like a road network.
LARGEST_CUT_PER_ROOT = cython.declare(cython.const[cython.double], 4)
LARGEST_CUT_ALWAYS_TAKEN = cython.declare(cython.const[cython.int], 200)


def dissection_order(
    first: NDArray[np.int32], adjacent: NDArray[np.int32], most_steps: int
) -> NDArray[np.int32] | None:
    """Return the nodes from the least important up, or None if the graph has no small separators or takes too long."""
    dissection: Dissection = Dissection(first, adjacent, most_steps)
    with cython.nogil:
        done = dissection.run()
    return np.asarray(dissection.order) if done else None


@cython.final
@cython.cclass
class Subgraph:
    """The part being split, with its nodes numbered from 0."""

    size: cython.int
    first: cython.int[::1]
    adjacent: cython.int[::1]
    queue: cython.int[::1]
    steps_left: cython.longlong

    def __init__(self, nodes: int, arcs: int, most_steps: int) -> None:
        self.first, self.queue = np.zeros((2, nodes + 1), np.int32)
        self.adjacent = np.empty(arcs, np.int32)
        self.steps_left = most_steps

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def explore(self, start: cython.int, hops: cython.p_int, count: cython.int) -> cython.int:
        """Breadth-first search over the nodes without `hops`. It adds them to the `count` queued; return the sum."""
        at = count
        self.queue[count], hops[start] = start, 0
        count += 1
        while at < count:
            node = self.queue[at]
            at += 1
            for arc in range(self.first[node], self.first[node + 1]):
                other = self.adjacent[arc]
                if hops[other] == NONE:
                    self.queue[count], hops[other] = other, hops[node] + 1
                    count += 1
        return count

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def farthest_from(self, start: cython.int, hops: cython.p_int) -> cython.int:
        fill(hops, self.size, NONE)
        return self.queue[self.explore(start, hops, 0) - 1]


@cython.final
@cython.cclass
class VertexFlow:
    """A maximum flow in which each node carries at most one unit. A node has an entry, and an exit behind it."""

    graph: Subgraph
    value: cython.int
    feeder: cython.int[::1]  # Where each node's unit comes from, or `NONE`.
    entered_from: cython.int[::1]  # In the last search: the exit that led to each entry,
    left_by: cython.int[::1]  # and the entry that led to each exit.
    root: cython.int[::1]  # The source whose tree has each exit.
    spent: cython.int[::1]  # The sources whose trees have reached a sink.
    queued: cython.int

    def __init__(self, graph: Subgraph, nodes: int) -> None:
        self.graph = graph
        self.feeder, self.entered_from, self.left_by, self.root, self.spent = np.zeros((5, nodes + 1), np.int32)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def clear(self) -> cython.void:
        self.value = 0
        fill(cython.address(self.feeder[0]), self.graph.size, NONE)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def augment(self, line: cython.p_int, place: cython.p_int, terminals: cython.int) -> cython.bint:
        """Search the residual graph from the first `terminals` of the line to its last. Say whether the flow grew.

        The sources' trees are disjoint, so one search may augment along a path in each.
        """
        size, before = self.graph.size, self.value
        first, adjacent = cython.address(self.graph.first[0]), cython.address(self.graph.adjacent[0])
        self.graph.steps_left -= size + first[size]
        fill(cython.address(self.entered_from[0]), size, NONE)
        fill(cython.address(self.left_by[0]), size, NONE)
        self.queued = 0
        for at in range(terminals):
            self.spent[line[at]] = False
            self.enter(line[at], SUPER_SOURCE, line[at])
        at = 0
        while at < self.queued:
            node = self.graph.queue[at]
            at += 1
            root = self.root[node]
            if self.spent[root]:
                continue
            if place[node] >= size - terminals:
                self.spent[root] = True
                self.push_to(node)
                continue
            for arc in range(first[node], first[node + 1]):
                if self.entered_from[adjacent[arc]] == NONE:
                    self.enter(adjacent[arc], node, root)
            if self.entered_from[node] == NONE:  # Back through a node that carries a unit.
                self.enter(node, node, root)
        return self.value > before

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def enter(self, node: cython.int, origin: cython.int, root: cython.int) -> cython.void:
        """An entry has one way on: through its node if that is free, and else back to its feeder."""
        self.entered_from[node] = origin
        onward = node if self.feeder[node] == NONE else self.feeder[node]
        if onward >= 0 and self.left_by[onward] == NONE:
            self.left_by[onward], self.root[onward] = node, root
            self.graph.queue[self.queued] = onward
            self.queued += 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def push_to(self, node: cython.int) -> cython.void:
        self.value += 1
        while node != SUPER_SOURCE:
            entry = self.left_by[node]
            node = self.entered_from[entry]
            self.feeder[entry] = NONE if node == entry else node

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def is_cut(self, node: cython.int) -> cython.bint:
        """Valid after a search that did not augment."""
        return self.entered_from[node] != NONE and self.left_by[node] == NONE


@cython.final
@cython.cclass
class Dissection:
    """Each part that is still to be split is a range of `order`."""

    first: cython.int[::1]
    adjacent: cython.int[::1]
    order: cython.int[::1]
    position: cython.int[::1]
    parts: cython.int[:, ::1]
    part_count: cython.int
    graph: Subgraph
    flow: VertexFlow
    hops: cython.int[:, ::1]  # From four nodes on the rim: two opposite ones, and two across those.
    line: cython.int[::1]  # The nodes in the order of a projection,
    place: cython.int[::1]  # and each one's place there.
    counts: cython.int[::1]
    in_separator: cython.int[::1]
    best_ratio: cython.double

    def __init__(self, first: NDArray[np.int32], adjacent: NDArray[np.int32], most_steps: int) -> None:
        size = len(first) - 1
        self.first, self.adjacent = first, adjacent
        self.order, self.position = np.arange(size, dtype=np.int32), np.arange(size, dtype=np.int32)
        self.parts, self.hops = np.empty((size + 1, 2), np.int32), np.empty((4, size + 1), np.int32)
        self.line, self.place, self.in_separator = np.empty((3, size + 1), np.int32)
        self.counts = np.empty(4 * size + 2, np.int32)
        self.graph = Subgraph(size, len(adjacent), most_steps)
        self.flow = VertexFlow(self.graph, size)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def run(self) -> cython.bint:
        self.add_part(0, self.order.shape[0])
        while self.part_count:
            self.part_count -= 1
            begin = self.parts[self.part_count, 0]
            self.extract(begin, self.parts[self.part_count, 1])
            if not self.split_components(begin) and not self.split_by_separator(begin):
                return False
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def add_part(self, begin: cython.int, end: cython.int) -> cython.void:
        if end - begin > 2:
            self.parts[self.part_count, 0], self.parts[self.part_count, 1] = begin, end
            self.part_count += 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def extract(self, begin: cython.int, end: cython.int) -> cython.void:
        self.graph.size = end - begin
        count: cython.int = 0
        for at in range(begin, end):
            for arc in range(self.first[self.order[at]], self.first[self.order[at] + 1]):
                other = self.position[self.adjacent[arc]]
                if begin <= other < end:
                    self.graph.adjacent[count] = other - begin
                    count += 1
            self.graph.first[at - begin + 1] = count

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def rearrange(self, begin: cython.int, nodes: cython.p_int) -> cython.void:
        """Put the part in the order of `nodes`, which is overwritten."""
        for at in range(self.graph.size):
            nodes[at] = self.order[begin + nodes[at]]
        for at in range(self.graph.size):
            self.order[begin + at], self.position[nodes[at]] = nodes[at], begin + at

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def split_components(self, begin: cython.int) -> cython.bint:
        """Return false if the part is connected. The queue then ends with a node on its rim."""
        hops = cython.address(self.hops[0, 0])
        fill(hops, self.graph.size, NONE)
        count: cython.int = 0
        for node in range(self.graph.size):
            if hops[node] == NONE:
                before, count = count, self.graph.explore(node, hops, count)
                if count - before == self.graph.size:
                    return False
                self.add_part(begin + before, begin + count)
        self.rearrange(begin, cython.address(self.graph.queue[0]))
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def split_by_separator(self, begin: cython.int) -> cython.bint:
        size = self.graph.size
        self.count_hops()
        self.best_ratio = INFINITY
        self.try_projection(1, 0)
        if size > SMALL_PART:
            self.try_projection(0, 1)
            self.try_projection(1, 1)
            self.try_projection(1, -1)
        if self.best_ratio == INFINITY or self.graph.steps_left < 0:
            return False
        rest: cython.int = 0
        cut: cython.int = 0
        for node in range(size):
            cut += self.in_separator[node]
            self.line[size - cut if self.in_separator[node] else rest] = node
            rest += 1 - self.in_separator[node]
        self.rearrange(begin, cython.address(self.line[0]))
        self.add_part(begin, begin + rest)
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def count_hops(self) -> cython.void:
        graph_size = self.graph.size
        opposite = self.graph.farthest_from(self.graph.queue[graph_size - 1], cython.address(self.hops[0, 0]))
        self.graph.farthest_from(opposite, cython.address(self.hops[1, 0]))
        across: cython.int = 0
        for node in range(graph_size):
            if min(self.hops[0, node], self.hops[1, node]) > min(self.hops[0, across], self.hops[1, across]):
                across = node
        opposite = self.graph.farthest_from(across, cython.address(self.hops[2, 0]))
        self.graph.farthest_from(opposite, cython.address(self.hops[3, 0]))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def try_projection(self, along: cython.int, across: cython.int) -> cython.void:
        """Keep the cut that is smallest for the size of its smaller side."""
        size = self.graph.size
        largest_cut = max(LARGEST_CUT_ALWAYS_TAKEN, LARGEST_CUT_PER_ROOT * sqrt(size))
        line, place = cython.address(self.line[0]), cython.address(self.place[0])
        self.sort_by_projection(along, across)
        self.flow.clear()
        terminals: cython.int = 0
        percent: cython.longlong
        for percent in range(FIRST_PERCENT, 50, 10):
            if size * percent // 100 + 1 == terminals:
                continue
            terminals = min(size * percent // 100 + 1, size // 2)
            while self.flow.augment(line, place, terminals):
                hopeless: cython.bint = self.flow.value >= self.best_ratio * ((size - self.flow.value) // 2 + 0.5)
                if hopeless or self.flow.value > largest_cut or self.graph.steps_left < 0:
                    return
            ratio = self.flow.value / (min(self.flow.queued, size - self.flow.value - self.flow.queued) + 0.5)
            if ratio < self.best_ratio:
                self.best_ratio = ratio
                for node in range(size):
                    self.in_separator[node] = self.flow.is_cut(node)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def sort_by_projection(self, along: cython.int, across: cython.int) -> cython.void:
        """A counting sort, which uses `place` for the keys."""
        size = self.graph.size
        lowest: cython.int = 2 * size
        highest: cython.int = -2 * size
        for node in range(size):
            key = along * (self.hops[0, node] - self.hops[1, node]) + across * (self.hops[2, node] - self.hops[3, node])
            self.place[node], lowest, highest = key, min(lowest, key), max(highest, key)
        fill(cython.address(self.counts[0]), highest - lowest + 2, 0)
        for node in range(size):
            self.counts[self.place[node] - lowest + 1] += 1
        for slot in range(highest - lowest):
            self.counts[slot + 1] += self.counts[slot]
        for node in range(size):
            at = self.counts[self.place[node] - lowest]
            self.counts[self.place[node] - lowest] += 1
            self.line[at], self.place[node] = node, at


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def fill(items: cython.p_int, count: cython.int, value: cython.int) -> cython.void:
    for at in range(count):
        items[at] = value

"""Routes and tables. A search from either end visits just its ancestors in the elimination tree, with no queue."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython
import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.memory import Block
    from engine.native import INFINITY, prefetch
    from engine.paths.roads.hierarchy.contraction import ShortcutGraph
    from engine.paths.roads.hierarchy.metric import Metric
    from engine.paths.roads.hierarchy.pruning import Unpacking, UpwardGraph
    from engine.paths.roads.route import Route, blank_route
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import INFINITY, prefetch
    from cython.cimports.engine.paths.roads.hierarchy.contraction import ShortcutGraph
    from cython.cimports.engine.paths.roads.hierarchy.metric import Metric
    from cython.cimports.engine.paths.roads.hierarchy.pruning import Unpacking, UpwardGraph
    from cython.cimports.engine.paths.roads.route import Route, blank_route

# One ancestor of a search's origin: its rank, and the arc into it from the ancestor at the level `previous`.
Ancestor: Any = cython.struct(rank=cython.int, arc=cython.int, previous=cython.int)
# An arc of a path. `place` is the rank of its lower end, or for a pruned graph the number of hops before it.
PathArc: Any = cython.struct(arc=cython.int, upward=cython.bint, place=cython.int)
Hop: Any = cython.struct(weight=cython.double, node=cython.int)

FETCH_AHEAD = cython.declare(cython.const[cython.int], 12)  # Levels.
LINES_FETCHED = cython.declare(cython.const[cython.int], 4)
USUAL_HOPS = 1_024
NEGLIGIBLE_SHARE = cython.declare(cython.const[cython.double], 1e-11)  # Of a path's cost: rounding may hide such a hop.


@cython.final
@cython.cclass
class UpwardSearch:
    """The costs from one node up to its ancestors, by their depth."""

    tree: ShortcutGraph
    graph: UpwardGraph
    depth: cython.int
    block: Block
    costs: cython.p_double
    ancestors: cython.pointer[Ancestor]

    def __init__(self, tree: ShortcutGraph, graph: UpwardGraph) -> None:
        self.tree, self.graph, self.block = tree, graph, Block()
        self.block.require(tree.height * (cython.sizeof(cython.double) + cython.sizeof(Ancestor)))
        self.costs = cython.cast(cython.p_double, self.block.data)
        self.ancestors = cython.cast(cython.pointer[Ancestor], self.costs + tree.height)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def begin(self, rank: cython.int) -> cython.void:
        self.depth = self.tree.depth[rank]
        for level in range(self.depth, -1, -1):
            self.costs[level], self.ancestors[level].rank = INFINITY, rank
            prefetch(self.graph.first + rank)
            rank = self.tree.parent[rank]
        self.costs[self.depth] = 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def fetch(self, level: cython.int) -> cython.void:
        """Ask for the arcs of an ancestor before they are needed. A query finds the caches cold."""
        if 0 <= level <= self.depth:
            arc = self.graph.first[self.ancestors[level].rank]
            prefetch(self.graph.level + arc)
            for line in range(LINES_FETCHED):
                prefetch(self.graph.weight + arc + 8 * line)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def relax(self, level: cython.int, bound: cython.double) -> cython.void:
        costs, levels, weights = self.costs, self.graph.level, self.graph.weight
        here, rank = costs[level], self.ancestors[level].rank
        if here < bound:
            for arc in range(self.graph.first[rank], self.graph.first[rank + 1]):
                if here + weights[arc] < costs[levels[arc]]:
                    costs[levels[arc]] = here + weights[arc]
                    self.ancestors[levels[arc]].arc, self.ancestors[levels[arc]].previous = arc, level

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def measure(self, origin: cython.int) -> cython.void:
        """Find all the costs, but not the paths. That needs no branch that the processor could mispredict."""
        self.begin(origin)
        costs, levels, weights = self.costs, self.graph.level, self.graph.weight
        for level in range(self.depth, 0, -1):
            here, rank = costs[level], self.ancestors[level].rank
            self.fetch(level - FETCH_AHEAD)
            if here < INFINITY:
                for arc in range(self.graph.first[rank], self.graph.first[rank + 1]):
                    costs[levels[arc]] = min(costs[levels[arc]], here + weights[arc])


@cython.final
@cython.cclass
class HierarchySearch:
    """A `Router` over a pair of upward graphs. It is for one job, since it holds the state of a search."""

    metric: Metric
    tree: ShortcutGraph
    forward: UpwardSearch
    backward: UpwardSearch
    arcs: Block
    arc_count: cython.int
    hops: Block

    def __init__(self, metric: Metric, forward: UpwardGraph, backward: UpwardGraph) -> None:
        self.metric, self.tree = metric, metric.graph
        self.forward, self.backward = UpwardSearch(self.tree, forward), UpwardSearch(self.tree, backward)
        self.arcs, self.hops = Block(), Block()
        self.arcs.require(max(4 * self.tree.height, 2 * USUAL_HOPS) * cython.sizeof(PathArc))
        self.hops.require(USUAL_HOPS * cython.sizeof(Hop))

    # Routes

    def route(self, start: cython.int, goals: list[int], budget: Budget) -> Route | None:
        goal: cython.int = goals[0]
        if len(goals) > 1:
            if (costs := self.table([start], goals, budget)) is None:
                return None
            goal = goals[costs.argmin()]
        meeting = self.meet(self.tree.rank[start], self.tree.rank[goal])
        if not budget.spend_many(self.forward.depth + self.backward.depth + 2) or meeting < 0:
            return None
        self.list_arcs(meeting)
        count = self.unpack_by_table() if self.forward.graph.unpacking else self.unpack_by_triangles()
        hops = cython.cast(cython.pointer[Hop], self.hops.data)
        hops[0] = Hop(0, start)
        count = remove_loops(hops, count, self.forward.costs[meeting] + self.backward.costs[meeting])
        route: Route = blank_route(count)
        for at in range(count):
            route.path[at] = hops[at].node
            route.cost += hops[at].weight  # In the order of the path, as any other search adds them.
        budget.depth = max(budget.depth, count - 1)
        return route

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def meet(self, start: cython.int, goal: cython.int) -> cython.int:
        """Return the level of the highest node on a cheapest path, or -1."""
        self.forward.begin(start)
        self.backward.begin(goal)
        cheapest: cython.double = INFINITY
        meeting: cython.int = -1
        for level in range(max(self.forward.depth, self.backward.depth) + FETCH_AHEAD, -1, -1):
            self.forward.fetch(level - FETCH_AHEAD)
            self.backward.fetch(level - FETCH_AHEAD)
            if (
                level <= min(self.forward.depth, self.backward.depth)
                and self.forward.ancestors[level].rank == self.backward.ancestors[level].rank
                and self.forward.costs[level] + self.backward.costs[level] < cheapest
            ):
                cheapest, meeting = self.forward.costs[level] + self.backward.costs[level], level
            if level <= self.forward.depth:
                self.forward.relax(level, cheapest)
            if level <= self.backward.depth:
                self.backward.relax(level, cheapest)
        return meeting

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def list_arcs(self, meeting: cython.int) -> cython.void:
        """Write the arcs up to the meeting and down again, the last one first."""
        arcs = cython.cast(cython.pointer[PathArc], self.arcs.data)
        self.arc_count = 0
        self.follow(self.backward, meeting, False)
        for at in range(self.arc_count // 2):
            arcs[at], arcs[self.arc_count - 1 - at] = arcs[self.arc_count - 1 - at], arcs[at]
        self.follow(self.forward, meeting, True)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def follow(self, search: UpwardSearch, level: cython.int, upward: cython.bint) -> cython.void:
        arcs = cython.cast(cython.pointer[PathArc], self.arcs.data)
        while level != search.depth:
            arc, level = search.ancestors[level].arc, search.ancestors[level].previous
            arcs[self.arc_count] = PathArc(arc, upward, search.ancestors[level].rank)
            self.arc_count += 1

    @cython.cfunc
    def unpack_by_table(self) -> cython.int:
        """Write the hops after the start's, and return the count with it.

        Each arc knows where its hops go, so arcs can be taken breadth first, and many are fetched from memory at once.
        """
        tables = cython.declare(cython.pointer[Unpacking][2])
        tables[False], tables[True] = self.backward.graph.unpacking, self.forward.graph.unpacking
        weights = cython.declare(cython.p_double[2])
        weights[False], weights[True] = self.backward.graph.weight, self.forward.graph.weight
        arcs = cython.cast(cython.pointer[PathArc], self.arcs.data)
        count: cython.int = 1
        at: cython.int
        for at in range(self.arc_count - 1, -1, -1):
            arcs[at].place = count
            count += tables[arcs[at].upward][arcs[at].arc].hops
        arcs = cython.cast(cython.pointer[PathArc], self.arcs.require(2 * count * cython.sizeof(PathArc)))
        hops = cython.cast(cython.pointer[Hop], self.hops.require(count * cython.sizeof(Hop)))
        at, end = 0, self.arc_count
        while at < end:
            upward, place = arcs[at].upward, arcs[at].place
            parts = tables[upward][arcs[at].arc]
            if parts.hops == 1:
                hops[place] = Hop(weights[upward][arcs[at].arc], parts.upper if upward else parts.lower)
            else:
                arcs[end] = PathArc(parts.lower, not upward, place + (0 if upward else parts.hops - parts.lower_hops))
                arcs[end + 1] = PathArc(parts.upper, upward, place + (parts.lower_hops if upward else 0))
                prefetch(tables[not upward] + parts.lower)
                prefetch(tables[upward] + parts.upper)
                prefetch(weights[not upward] + parts.lower)
                prefetch(weights[upward] + parts.upper)
                end += 2
            at += 1
        return count

    @cython.cfunc
    def unpack_by_triangles(self) -> cython.int:
        """The same under weights that have no table. The arcs are a stack, which grows by at most the tree's height."""
        arcs = cython.cast(cython.pointer[PathArc], self.arcs.data)
        count: cython.int = 1
        top = self.arc_count - 1
        while top >= 0:
            arc, upward, lower = arcs[top].arc, arcs[top].upward, arcs[top].place
            triangle = self.metric.triangle_of(lower, arc, upward)
            if triangle.middle >= 0:
                arcs[top] = PathArc(triangle.to_upper if upward else triangle.to_lower, True, triangle.middle)
                arcs[top + 1] = PathArc(triangle.to_lower if upward else triangle.to_upper, False, triangle.middle)
                top += 1
                continue
            if not self.hops.make_room((count + 1) * cython.sizeof(Hop)):
                raise MemoryError
            hop = cython.cast(cython.pointer[Hop], self.hops.data) + count
            hop.weight = self.metric.up[arc] if upward else self.metric.down[arc]
            hop.node = self.tree.node[self.tree.head[arc] if upward else lower]
            count, top = count + 1, top - 1
        return count

    # Tables

    def table(self, sources: list[int], targets: list[int], budget: Budget) -> NDArray[np.float64] | None:
        """Bucket many-to-many (Knopp and others, 2007). With the targets in order of rank, those below a node are a
        range of them, so its bucket is a dense piece of the row for its level.
        """
        ranks = np.asarray(self.tree.rank)
        source_ranks: cython.int[::1] = ranks[sources]
        source_order: cython.longlong[::1] = np.argsort(source_ranks)  # Neighbours share most of their buckets.
        target_order: cython.longlong[::1] = np.argsort(ranks[targets])
        target_ranks: cython.int[::1] = np.sort(ranks[targets])
        width: cython.size_t = len(targets)
        block: Block = Block(budget)
        block.require((self.tree.height + 1) * width * cython.sizeof(cython.double))
        row = cython.cast(cython.p_double, block.data)
        buckets = row + width
        costs = np.empty((len(sources), width))
        cells: cython.double[:, ::1] = costs
        at: cython.Py_ssize_t
        with cython.nogil:
            for column in range(width):
                self.backward.measure(target_ranks[column])
                for level in range(self.backward.depth + 1):
                    buckets[level * width + column] = self.backward.costs[level]
                if not budget.spend_many(self.backward.depth + 1):
                    break
            for at in range(source_order.shape[0]):
                self.forward.measure(source_ranks[source_order[at]])
                if budget.ended() or not budget.spend_many(self.forward.depth + 1):
                    break
                self.scan_buckets(buckets, cython.address(target_ranks[0]), width, row)
                for column in range(width):
                    cells[source_order[at], target_order[column]] = row[column]
        return None if budget.ended() else costs

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def scan_buckets(
        self, buckets: cython.p_double, ranks: cython.p_int, width: cython.Py_ssize_t, row: cython.p_double
    ) -> cython.void:
        low: cython.Py_ssize_t = 0
        for column in range(width):
            row[column] = INFINITY
            low += ranks[column] < self.forward.ancestors[self.forward.depth].rank
        high = low
        for level in range(self.forward.depth, -1, -1):
            rank = self.forward.ancestors[level].rank
            while low and ranks[low - 1] >= self.tree.subtree_start[rank]:
                low -= 1
            while high < width and ranks[high] <= rank:
                high += 1
            if self.forward.costs[level] < INFINITY:
                relax_row(row + low, buckets + level * width + low, high - low, self.forward.costs[level])


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def relax_row(
    row: cython.p_double, bucket: cython.p_double, count: cython.Py_ssize_t, cost: cython.double
) -> cython.void:
    """Written four at a time, with the loads first, so that the C compiler uses vector instructions."""
    for _ in range(count // 4):
        a, b, c, d = bucket[0] + cost, bucket[1] + cost, bucket[2] + cost, bucket[3] + cost
        a, b, c, d = min(a, row[0]), min(b, row[1]), min(c, row[2]), min(d, row[3])
        row[0], row[1], row[2], row[3] = a, b, c, d
        row, bucket = row + 4, bucket + 4
    for at in range(count % 4):
        row[at] = min(row[at], bucket[at] + cost)


@cython.cfunc
def remove_loops(hops: cython.pointer[Hop], count: cython.int, cost: cython.double) -> cython.int:
    """Two shortcuts may cross at no cost. That takes two negligible hops in a row, so other nodes need no look-up."""
    negligible = NEGLIGIBLE_SHARE * cost
    kept: cython.int = 1
    run_start: cython.int = 0
    places: dict[int, int] = {}
    for at in range(1, count):
        hops[kept] = hops[at]
        if hops[kept].weight > negligible:
            run_start = kept
        elif kept - run_start > 1:
            places[hops[kept - 2].node], places[hops[kept - 1].node] = kept - 2, kept - 1
            earlier: cython.int = places.get(hops[kept].node, kept)
            if earlier < kept and hops[earlier].node == hops[kept].node:
                kept = earlier
        kept += 1
    return kept

"""Contracts the nodes in order: the higher neighbours of each become a clique. Weights play no part."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import cython
import numpy as np
from numpy.typing import NDArray

from engine.paths.roads.hierarchy.dissection import dissection_order

Indexes = NDArray[np.int32]

# Limits for each node and edge of the graph, and beside those an allowance that any small graph fits in.
MOST_STEPS_EACH, STEPS_ALLOWED = 4_000, 100_000_000
MOST_ARCS_EACH, ARCS_ALLOWED = 16, 100_000
MOST_TRIANGLES_EACH, TRIANGLES_ALLOWED = 2_000, 50_000_000
MOST_ARCS = 30_000_000
MOST_LEVELS = 2**16


@cython.final
@cython.cclass
class ShortcutGraph:
    """The edges and shortcuts, each as an arc from its lower end up. Nodes go by `rank`, and `node` undoes that.

    A node's `parent` in the elimination tree is its lowest higher neighbour, and all the others are its ancestors. So
    among the arcs of one node, the `level` of an arc, which is the `depth` of its head, names that head. Ranks are in
    postorder: the subtree of `u` is the ranks from `subtree_start[u]` to `u`.

    The arcs up from `u` are those from `first[u]`, by rising head. Those that end at `u` are listed from
    `first_below[u]`, by rising tail.
    """

    if TYPE_CHECKING:  # Inlined from contraction.pxd.
        find: Callable[[cython.int, cython.int], cython.int]
        find_among: Callable[[cython.int, cython.int, cython.int], cython.int]

    def __init__(self, arrays: dict[str, Any]) -> None:
        self.arrays = arrays
        self.rank, self.node, self.parent = arrays["rank"], arrays["node"], arrays["parent"]
        self.depth, self.subtree_start = arrays["depth"], arrays["subtree_start"]
        self.first, self.head, self.level = arrays["first"], arrays["head"], arrays["level"]
        self.first_below, self.arc_below = arrays["first_below"], arrays["arc_below"]
        self.tail_below = arrays["tail_below"]
        self.size, self.height = len(self.rank), arrays["depth"].max(initial=0) + 1


def contract(size: int, tails: Indexes, heads: Indexes) -> ShortcutGraph | None:
    """Return None if the graph is so unlike a road network that this would take too much time or memory."""
    distinct = tails != heads
    tails, heads = tails[distinct], heads[distinct]
    tails, heads = _sorted_pairs(np.concatenate([tails, heads]), np.concatenate([heads, tails]))
    extent = size + len(tails) // 2
    order = dissection_order(_offsets(tails, size), heads, MOST_STEPS_EACH * extent + STEPS_ALLOWED)
    if order is None:
        return None
    rank = _inverse(order)
    parent = _elimination_tree(size, *_upward_pairs(rank[tails], rank[heads]))
    renumbered, subtree_start, depth = _postorder(parent)
    rank, order = renumbered[rank], _inverse(renumbered)
    parent = np.where(parent < 0, -1, renumbered[parent])[order]
    subtree_start, depth = subtree_start[order], depth[order]

    high, low = _upward_pairs(rank[tails], rank[heads])
    low, high = _sorted_pairs(low, high)
    most_arcs = min(MOST_ARCS_EACH * extent + ARCS_ALLOWED, MOST_ARCS)
    filled = _fill_in(_offsets(low, size), high, subtree_start, most_arcs)
    if filled is None or depth.max(initial=0) >= MOST_LEVELS:
        return None
    first, heads = filled
    degrees = np.diff(first)
    if (degrees.astype(np.int64) ** 2).sum() // 2 > MOST_TRIANGLES_EACH * extent + TRIANGLES_ALLOWED:
        return None
    tails, heads = _sorted_pairs(np.repeat(np.arange(size, dtype=np.int32), degrees), heads)
    below = np.argsort(heads, kind="stable").astype(np.int32)
    tree = {"rank": rank, "node": _inverse(rank), "parent": parent, "depth": depth, "subtree_start": subtree_start}
    upward = {"first": first, "head": heads, "level": depth[heads].astype(np.uint16)}
    downward = {"first_below": _offsets(heads, size), "arc_below": below, "tail_below": tails[below]}
    return ShortcutGraph(tree | upward | downward)


def _sorted_pairs(firsts: Indexes, seconds: Indexes) -> tuple[Indexes, Indexes]:
    """Sort pairs of numbers, and drop repeats."""
    keys = np.sort(firsts.astype(np.int64) << 32 | seconds)
    keys = keys[np.diff(keys, prepend=-1) != 0]
    return (keys >> 32).astype(np.int32), keys.astype(np.int32)


def _upward_pairs(tails: Indexes, heads: Indexes) -> tuple[Indexes, Indexes]:
    """Return each edge once, as its higher and its lower end, by rising higher end."""
    return _sorted_pairs(heads[tails < heads], tails[tails < heads])


def _offsets(owners: Indexes, size: int) -> Indexes:
    return np.concatenate([[0], np.bincount(owners, minlength=size).cumsum()]).astype(np.int32)


def _inverse(permutation: Indexes) -> Indexes:
    inverse = np.empty_like(permutation)
    inverse[permutation] = np.arange(len(permutation))
    return inverse


def _elimination_tree(size: int, highs: cython.int[::1], lows: cython.int[::1]) -> Indexes:
    """Liu (1986): the root of each lower neighbour's tree so far becomes a child of the higher one."""
    parents = np.full(size, -1, np.int32)
    parent: cython.int[::1] = parents
    ancestor: cython.int[::1] = parents.copy()  # With compressed paths.
    edge: cython.Py_ssize_t
    for edge in range(len(highs)):
        node, high = lows[edge], highs[edge]
        while node != high:
            above, ancestor[node] = ancestor[node], high
            if above < 0:
                parent[node] = above = high
            node = above
    return parents


def _postorder(parent: cython.int[::1]) -> tuple[Indexes, Indexes, Indexes]:
    """Return each node's number in postorder, the lowest number in its subtree, and its depth."""
    count: cython.int = len(parent)
    sizes: cython.int[::1] = np.ones(count, np.int32)
    start: cython.int[::1] = np.zeros(count, np.int32)
    free: cython.int[::1] = np.zeros(count + 1, np.int32)  # The next number for a child of each node, or for a root.
    depth: cython.int[::1] = np.zeros(count, np.int32)
    node: cython.int
    for node in range(count):
        if parent[node] >= 0:
            sizes[parent[node]] += sizes[node]
    for node in range(count - 1, -1, -1):
        above = parent[node] if parent[node] >= 0 else count
        start[node] = free[node] = free[above]
        free[above] += sizes[node]
        depth[node] = depth[above] + 1 if above < count else 0
    return np.asarray(start) + np.asarray(sizes) - 1, np.asarray(start), np.asarray(depth)


def _fill_in(
    first_edge: cython.int[::1], edge_head: cython.int[::1], subtree_start: cython.int[::1], most_arcs: cython.int
) -> tuple[Indexes, Indexes] | None:
    """A node's higher neighbours are its own and those of its children. Return them unsorted, or None if too many."""
    size: cython.int = len(subtree_start)
    first: cython.int[::1] = np.zeros(size + 1, np.int32)
    heads: cython.int[::1] = np.empty(most_arcs + size, np.int32)
    listed_for: cython.int[::1] = np.full(size, -1, np.int32)
    count: cython.int = 0
    node: cython.int
    for node in range(size):
        listed_for[node] = node
        for arc in range(first_edge[node], first_edge[node + 1]):
            heads[count], listed_for[edge_head[arc]] = edge_head[arc], node
            count += 1
        child = node - 1
        while child >= subtree_start[node]:
            for arc in range(first[child], first[child + 1]):
                if listed_for[heads[arc]] != node:
                    heads[count], listed_for[heads[arc]] = heads[arc], node
                    count += 1
            child = subtree_start[child] - 1
        if count > most_arcs:
            return None
        first[node + 1] = count
    return np.asarray(first), np.asarray(heads)[:count]

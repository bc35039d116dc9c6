"""Perfect customisation: most arcs lie on no cheapest path under the graph's own weights, so searches skip them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython
import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from engine.paths.roads.hierarchy.contraction import ShortcutGraph
    from engine.paths.roads.hierarchy.metric import Metric

    Unpacking: Any
else:
    from cython.cimports.engine.paths.roads.hierarchy.contraction import ShortcutGraph
    from cython.cimports.engine.paths.roads.hierarchy.metric import Metric

UP = cython.declare(cython.const[cython.int], 0)
DOWN = cython.declare(cython.const[cython.int], 1)


@cython.final
@cython.cclass
class UpwardGraph:
    """The arcs that a search from one end follows, laid out as in a `ShortcutGraph`. A pruned one has `unpacking`."""

    def __init__(self, arrays: dict[str, Any]) -> None:
        self.arrays = arrays
        self.first = cython.cast(cython.p_int, address_of(arrays["first"]))
        self.level = cython.cast(cython.p_ushort, address_of(arrays["level"]))
        self.weight = cython.cast(cython.p_double, address_of(arrays["weight"]))
        self.unpacking = cython.NULL
        if "unpacking" in arrays:
            self.unpacking = cython.cast(cython.pointer[Unpacking], address_of(arrays["unpacking"]))


@cython.cfunc
def address_of(array: Any) -> cython.size_t:
    return array.ctypes.data


def unpruned(metric: Metric) -> tuple[UpwardGraph, UpwardGraph]:
    """Return the graphs for a search from the start and from the goal. They see later changes to the metric."""
    layout = {name: metric.graph.arrays[name] for name in ("first", "level")}
    forward, backward = layout | {"weight": np.asarray(metric.up)}, layout | {"weight": np.asarray(metric.down)}
    return UpwardGraph(forward), UpwardGraph(backward)


def pruned(metric: Metric, symmetric: bool) -> list[UpwardGraph]:
    """Return the graph for a search from the start and, unless that serves for both, the one from the goal."""
    weights = np.array([metric.up, metric.down])
    kept = (_true_costs(metric.graph, weights.copy()) == weights) & (weights < np.inf)
    if symmetric:
        kept[:] = kept.any(axis=0)
    triangles = _triangles(metric, kept.view(np.uint8), symmetric)
    numbers = np.pad(kept.cumsum(axis=1, dtype=np.int32), ((0, 0), (1, 0)))  # Of each arc among the kept ones.
    unpackings = _unpackings(metric.graph, kept.view(np.uint8), triangles, numbers)
    first, level = metric.graph.arrays["first"], metric.graph.arrays["level"]
    return [
        UpwardGraph(
            {
                "first": numbers[way][first],
                "level": level[kept[way]],
                "weight": weights[way][kept[way]],
                "unpacking": unpackings[way, : numbers[way, len(level)]].copy(),
            }
        )
        for way in range(1 if symmetric else 2)
    ]


def _true_costs(graph: ShortcutGraph, costs: cython.double[:, ::1]) -> NDArray[np.float64]:
    """Lower each arc's weights to the costs of the cheapest paths through any nodes, from the top down."""
    arc_at: cython.int[::1] = np.full(graph.height, -1, np.int32)  # By level, for the node in hand.
    node: cython.int
    for node in range(graph.size - 1, -1, -1):
        for near in range(graph.first[node], graph.first[node + 1]):
            arc_at[graph.level[near]] = near
        for near in range(graph.first[node], graph.first[node + 1]):
            for top in range(graph.first[graph.head[near]], graph.first[graph.head[near] + 1]):
                far = arc_at[graph.level[top]]
                if far >= 0:
                    costs[UP, far] = min(costs[UP, far], costs[UP, near] + costs[UP, top])
                    costs[DOWN, far] = min(costs[DOWN, far], costs[DOWN, top] + costs[DOWN, near])
                    costs[UP, near] = min(costs[UP, near], costs[UP, far] + costs[DOWN, top])
                    costs[DOWN, near] = min(costs[DOWN, near], costs[UP, top] + costs[DOWN, far])
        for near in range(graph.first[node], graph.first[node + 1]):
            arc_at[graph.level[near]] = -1
    return np.asarray(costs)


def _triangles(metric: Metric, kept: cython.uchar[:, ::1], symmetric: cython.bint) -> NDArray[np.int32]:
    """Return the two halves of each kept shortcut. They are kept too, even if rounding made one look needless."""
    graph: ShortcutGraph = metric.graph
    halves: cython.int[:, :, ::1] = np.empty((2, len(graph.head), 2), np.int32)
    node: cython.int
    way: cython.int
    for node in range(graph.size - 1, -1, -1):
        for arc in range(graph.first[node], graph.first[node + 1]):
            for way in range(2):
                if kept[way, arc]:
                    if way == UP or not symmetric:
                        triangle = metric.triangle_of(node, arc, way == UP)
                    halves[way, arc, 0], halves[way, arc, 1] = triangle.to_lower, triangle.to_upper
                    if triangle.middle >= 0:
                        kept[1 - way, triangle.to_lower] = kept[way, triangle.to_upper] = True
    return np.asarray(halves)


def _unpackings(
    graph: ShortcutGraph, kept: cython.uchar[:, ::1], halves: cython.int[:, :, ::1], numbers: cython.int[:, ::1]
) -> NDArray[np.int32]:
    rows: cython.int[:, :, ::1] = np.empty((2, np.asarray(numbers).max() + 1, 4), np.int32)
    node: cython.int
    way: cython.int
    for node in range(graph.size):
        for arc in range(graph.first[node], graph.first[node + 1]):
            for way in range(2):
                if kept[way, arc]:
                    row = cython.cast(cython.pointer[Unpacking], cython.address(rows[way, numbers[way, arc], 0]))
                    if halves[way, arc, 0] < 0:
                        row[0] = Unpacking(1, 0, graph.node[node], graph.node[graph.head[arc]])
                    else:
                        lower, upper = numbers[1 - way, halves[way, arc, 0]], numbers[way, halves[way, arc, 1]]
                        lower_hops = rows[1 - way, lower, 0]
                        row[0] = Unpacking(lower_hops + rows[way, upper, 0], lower_hops, lower, upper)
    return np.asarray(rows)

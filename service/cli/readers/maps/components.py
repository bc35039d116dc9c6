"""Finds the small parts of a road map that a car cannot both enter and leave, such as a yard behind a gate.

A place that snapped to one would have no route to anywhere.
"""

import numpy as np
from numpy.typing import NDArray

SMALLEST_MAIN_COMPONENT = 1_000  # Nodes. A map with no such part is kept as it is.
LARGEST_SMALL_COMPONENT = 200


def in_small_components(size: int, tails: NDArray[np.intp], heads: NDArray[np.intp]) -> NDArray[np.bool_]:
    """Say of each node whether its strongly connected component is small beside the largest."""
    # Kosaraju's algorithm: a second search, of the reversed graph, starts from the nodes that the first finished last.
    finished, _ = _search(tails, heads, list(range(size)))
    _, roots = _search(heads, tails, finished[::-1])
    sizes = np.bincount(roots)[roots]
    return np.asarray((sizes <= LARGEST_SMALL_COMPONENT) & (sizes.max() >= SMALLEST_MAIN_COMPONENT))


def _search(tails: NDArray[np.intp], heads: NDArray[np.intp], starts: list[int]) -> tuple[list[int], list[int]]:
    """Depth first from each start in turn. Return the nodes in the order finished, and the start that reached each."""
    order = np.argsort(tails, kind="stable")
    first = np.searchsorted(tails[order], np.arange(len(starts) + 1)).tolist()
    neighbours, cursor = heads[order].tolist(), first.copy()
    finished: list[int] = []
    roots = [-1] * len(starts)
    for start in starts:
        stack = [start] if roots[start] < 0 else []
        while stack:
            roots[node := stack[-1]] = start
            if cursor[node] == first[node + 1]:
                finished.append(stack.pop())
                continue
            if roots[neighbours[cursor[node]]] < 0:
                stack.append(neighbours[cursor[node]])
            cursor[node] += 1
    return finished, roots

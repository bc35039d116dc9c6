"""A graph's hierarchy as a prepared thing: made once, in the background if there is a service, and shared."""

import threading
from dataclasses import fields
from typing import Self

import numpy as np

from engine.budget import Budget
from engine.paths.algorithms.distances import UNLIMITED
from engine.paths.domains.graph.graph import EdgeTable
from engine.paths.domains.graph.problem import GraphProblem
from engine.paths.roads.hierarchy.contraction import ShortcutGraph, contract
from engine.paths.roads.hierarchy.metric import Metric, customise
from engine.paths.roads.hierarchy.pruning import UpwardGraph, pruned
from engine.prepared import PREPARED, Codec, Parts

CACHE_LINE = 64
KIND = "hierarchy"
FEWEST_NODES = 2_000  # On a smaller graph any search is quick.


class Hierarchy:
    """A query that changes the `metric` holds the `lock` until it has restored it."""

    def __init__(self, metric: Metric, searched: list[UpwardGraph]) -> None:
        self.metric, self.searched = metric, searched
        self.forward, self.backward, self.symmetric = searched[0], searched[-1], len(searched) == 1
        self.lock = threading.Lock()
        self.nbytes = sum(array.nbytes for array in self.parts().values())

    @classmethod
    def build(cls, size: int, edges: EdgeTable) -> Self | None:
        """Return None for a graph that is not like a road network."""
        arcs = edges.arcs(size)
        if (graph := contract(size, arcs.tails(), np.asarray(arcs.target))) is None:
            return None
        metric = customise(graph, arcs, edges.symmetric, Budget(UNLIMITED))
        return cls(metric, pruned(metric, edges.symmetric))

    def parts(self) -> Parts:
        weights = {"up": self.metric.up} | ({} if self.symmetric else {"down": self.metric.down})
        groups = {"graph": self.metric.graph.arrays, "metric": weights}
        groups |= {str(way): graph.arrays for way, graph in enumerate(self.searched)}
        return {f"{group}.{name}": np.asarray(array) for group in groups for name, array in groups[group].items()}

    @classmethod
    def from_parts(cls, parts: Parts) -> Self:
        groups: dict[str, Parts] = {}
        for key, array in _in_one_allocation(parts).items():
            group, name = key.split(".")
            groups.setdefault(group, {})[name] = array
        graph, weights = ShortcutGraph(groups.pop("graph")), groups.pop("metric")
        metric = Metric(graph, weights["up"], weights["down" if "down" in weights else "up"])
        return cls(metric, [UpwardGraph(groups[way]) for way in sorted(groups)])


def _in_one_allocation(arrays: Parts) -> Parts:
    """NumPy asks for huge pages for a large allocation, which spares a search most of its misses in the page table."""
    starts = np.cumsum([0, *(array.nbytes + -array.nbytes % CACHE_LINE for array in arrays.values())])
    memory = np.empty(starts[-1], np.uint8)
    moved = {}
    for start, (name, array) in zip(starts, arrays.items(), strict=False):
        moved[name] = memory[start : start + array.nbytes].view(array.dtype).reshape(array.shape)
        moved[name][...] = array
    return moved


CODEC = Codec(Hierarchy.parts, Hierarchy.from_parts)


def build_parts(inputs: Parts) -> Parts | None:
    """What the background process runs."""
    hierarchy = Hierarchy.build(inputs["size"], EdgeTable(*(inputs[field.name] for field in fields(EdgeTable))))
    return hierarchy.parts() if hierarchy else None


def is_ready(problem: GraphProblem) -> bool:
    return problem.ref is not None and PREPARED.has((KIND, problem.ref), CODEC)


def comes_in_background(problem: GraphProblem) -> bool:
    return problem.stored and PREPARED.background is not None and len(problem.names) >= FEWEST_NODES


def was_declined(problem: GraphProblem) -> bool:
    return problem.ref is not None and PREPARED.was_declined((KIND, problem.ref), CODEC)


def request(problem: GraphProblem) -> None:
    """Have the hierarchy of a large stored graph made, if it is missing."""
    if problem.ref is not None and comes_in_background(problem):
        inputs = vars(problem.whole.edges) | {"size": len(problem.names)}
        PREPARED.prepare_later((KIND, problem.ref), CODEC, f"{__name__}:{build_parts.__name__}", lambda: inputs)


def obtain(problem: GraphProblem, *, wait: bool) -> Hierarchy | None:
    """Return the hierarchy if it is ready. If not, build it here and `wait`, or request it and return None."""
    if problem.ref is not None and (found := PREPARED.find((KIND, problem.ref), CODEC)):
        return found
    if not wait or was_declined(problem):
        request(problem)
        return None
    built = Hierarchy.build(len(problem.names), problem.whole.edges)
    if problem.ref is not None and built:
        PREPARED.put((KIND, problem.ref), built, CODEC)
    elif problem.ref is not None:
        PREPARED.decline((KIND, problem.ref), CODEC)
    return built

"""Colouring a graph so that neighbours differ, with a given number of colours or the fewest."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.constraints.model.builder import ModelBuilder
from engine.constraints.model.model import ConstraintModel
from engine.constraints.model.operations import Op
from engine.constraints.model.query import Query
from engine.constraints.problem import ConstraintProblem, read_value
from engine.errors import Invalid, quote, within
from engine.paths.domains.graph.names import as_kept, quote_id

Name = str | int | list[Any]

CLIQUE_NODES = 2_000  # A clique is sought among this many nodes, those of the highest degrees.
CLIQUE_WORK = 60_000


class Coloring(ConstraintProblem):
    """The variables are the nodes by falling degree, which is the order in which a greedy colouring does best."""

    kind = "coloring"

    def __init__(self, names: Sequence[Name], edges: NDArray[np.int64], colors: int | None) -> None:
        """`edges` are rows of two indexes into `names`."""
        loops = edges[:, 0] == edges[:, 1]
        self.looped = names[edges[loops][0, 0]] if loops.any() else None
        edges = edges[~loops]
        count = len(names)
        codes = np.sort(np.minimum(*edges.T) * count + np.maximum(*edges.T))
        codes = codes[np.diff(codes, prepend=-1) > 0]  # Many times faster than `np.unique`, which hashes.
        edges = np.column_stack(np.divmod(codes, max(1, count)))
        degrees = np.bincount(edges.ravel(), minlength=count)
        order = np.argsort(-degrees, kind="stable")
        places = np.argsort(order)
        self.names, self.places = names, places.tolist()
        self.colors = colors
        self.clique = large_clique(places[edges], min(count, CLIQUE_NODES))

        # Welsh and Powell (1967): in this order, the greedy colouring needs no more than these.
        upper_bound = int(np.minimum(degrees[order] + 1, np.arange(1, count + 1)).max(initial=1))
        builder = ModelBuilder()
        builder.interchangeable = True
        palette = range(colors or upper_bound)
        nodes = [builder.variable(palette) for _ in names]
        builder.differ(places[edges])
        if colors is None:
            builder.minimise(builder.terms.total([(1, builder.terms.extreme(Op.MAX, nodes)), (1, 1)]) if nodes else 0)
        if self.looped is not None or len(self.clique) > (colors or count):
            builder.require(0)
        self.model = ConstraintModel(builder)

    def query(self, listing: bool) -> Query:
        """The nodes of a clique all differ, so unless colourings are being listed they may as well count from 0."""
        fixed_values = [] if listing else [(node, color) for color, node in enumerate(self.clique)]
        return Query(self.model, fixed_values, listing=listing)

    def least_cost(self) -> int:
        return len(self.clique)

    def canonical(self, values: tuple[int, ...]) -> tuple[int, ...]:
        if self.colors or len(used := set(values)) > max(values, default=-1):
            return values
        renamed = {color: rank for rank, color in enumerate(sorted(used))}
        return tuple(renamed[color] for color in values)

    def describe(self, values: Sequence[int]) -> list[list[Name]]:
        return [[name, values[place]] for name, place in zip(self.names, self.places, strict=True)]

    def read(self, solution: Any) -> list[int]:
        if not isinstance(solution, list) or len(solution) != len(self.names):
            raise Invalid(f"Expected a [node, color] for each of the {len(self.names):,} nodes, not {quote(solution)}.")
        unread = dict(zip(map(as_kept, self.names), self.places, strict=True))
        values = [0] * len(unread)
        for index, pair in enumerate(solution):
            if not isinstance(pair, list) or len(pair) != 2:
                raise Invalid(f"Expected [node, color], not {quote(pair)}.", index)
            try:
                place = unread.pop(None if isinstance(pair[0], bool) else as_kept(pair[0]))
            except (KeyError, TypeError):  # An object cannot be hashed.
                raise Invalid(f"{quote_id(pair[0])} is not a node, or comes twice.", index, 0) from None
            with within(index, 1):
                [values[place]] = read_value(pair[1], range(self.colors or len(values)))
        if self.colors or not values:
            return values
        values = list(self.canonical(tuple(values)))
        # The model has only as many colours as the greedy colouring needs, so that is better than one with more.
        return values if max(values) in self.model.builder.domains[0] else self._greedy()

    def _greedy(self) -> list[int]:
        earlier: list[list[int]] = [[] for _ in self.names]
        for a, b in np.sort(self.model.builder.pair_table()[:, :2]).tolist():
            earlier[b].append(a)
        values: list[int] = []
        for neighbours in earlier:
            taken = {values[neighbour] for neighbour in neighbours}
            values.append(next(color for color in itertools.count() if color not in taken))
        return values

    def infeasibility_warnings(self, conflict: Sequence[int]) -> list[str]:
        if self.looped is not None:
            return [f"An edge joins {quote_id(self.looped)} to itself."]
        if self.colors is None or len(self.clique) <= self.colors:
            return []
        clique = set(self.clique[: self.colors + 1])
        names = [quote_id(name) for name, place in zip(self.names, self.places, strict=True) if place in clique]
        return [f"These {len(names)} nodes are all neighbours of one another: {', '.join(names)}."]


def large_clique(edges: NDArray[np.int64], count: int) -> list[int]:
    """Grow a clique from each of the first `count` nodes in turn, adding the node that keeps the most candidates."""
    among = edges[(edges < count).all(axis=1)]
    matrix = np.zeros((count, count), dtype=bool)
    matrix[among[:, 0], among[:, 1]] = matrix[among[:, 1], among[:, 0]] = True
    neighbours = [int.from_bytes(row, "little") for row in np.packbits(matrix, axis=1, bitorder="little")]
    best: list[int] = []
    work = 0
    for first in range(count):
        clique, allowed = [first], neighbours[first]
        candidates: list[int] = np.flatnonzero(matrix[first]).tolist()
        while candidates and len(clique) + len(candidates) > len(best):
            work += len(candidates)
            kept = [(neighbours[node] & allowed).bit_count() for node in candidates]
            clique.append(candidates[kept.index(max(kept))])
            allowed &= neighbours[clique[-1]]
            candidates = [node for node in candidates if allowed >> node & 1]
        best = max(best, clique, key=len)
        if work > CLIQUE_WORK:
            break
    return best

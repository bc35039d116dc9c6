"""A puzzle as a planning task over finite domains. It has every move that the puzzle has, and perhaps more.

A cell's values are numbered from its lowest, and a set of them is a bit mask.
"""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

MOST_VARIANTS = 64  # An operator that copies from cells with no more combinations than this gets one for each.
MOST_OPERATORS = 30_000

Requirement = tuple[int, int]  # A cell, and the values that it may have.


def values_in(mask: int) -> Iterator[int]:
    while mask:
        yield (mask & -mask).bit_length() - 1
        mask &= mask - 1


def only_value(mask: int) -> int | None:
    return None if mask & (mask - 1) else mask.bit_length() - 1


@dataclass(slots=True)
class Operator:
    """A goal is an operator without effects. `requirements` are the conditions that `pre` is the intersection of."""

    pre: dict[int, int]
    requirements: Sequence[Requirement]
    effects: dict[int, int] = field(default_factory=dict)
    copies: dict[int, tuple[int, dict[int, int]]] = field(default_factory=dict)  # To a source, and a map of its values.
    cost: float = 0


@dataclass(frozen=True)
class PlanningTask:
    lows: Sequence[int]
    start: Sequence[int]
    domains: Sequence[int]  # The values that each cell can reach. One that is not tracked has only the first.
    arrays: Sequence[range]  # The cells of each variable.
    operators: Sequence[Operator]
    goals: Sequence[Operator]  # Any one of them will do.

    def varies(self, cell: int) -> bool:
        return only_value(self.domains[cell]) is None

    def required(self, cell: int) -> int:
        """Return the values that a cell may have in some goal."""
        allowed = 0
        for goal in self.goals:
            allowed |= goal.pre.get(cell, self.domains[cell])
        return allowed


class Reachability:
    """Finds the values and operators that can be reached if no value is ever lost.

    The cells that every operator pins, such as a porter's row and column, are followed jointly. One by one they would
    let him stand in a wall. A value beyond a cell's `sizes` is not followed, and its cell is noted in `escaped`.
    """

    def __init__(self, start: Sequence[int], sizes: Sequence[int], operators: Sequence[Operator]) -> None:
        self.sizes, self.operators = sizes, operators
        self.domains = [1 << value for value in start]
        self.escaped: set[int] = set()
        self.usable: set[int] = set()
        self.joint = [
            cell
            for cell in (operators[0].pre if operators else ())
            if all(only_value(each.pre.get(cell, 3)) is not None and cell not in each.copies for each in operators)
        ]
        self.waiting: dict[object, list[int]] = defaultdict(list)  # For a cell to grow, or for some joint values.
        for index, operator in enumerate(operators):
            self.waiting[tuple(only_value(operator.pre[cell]) for cell in self.joint)].append(index)
        self.pending = self.waiting.pop(tuple(start[cell] for cell in self.joint), [])
        while self.pending:
            self._try(self.pending.pop())

    def _try(self, index: int) -> None:
        operator, domains = self.operators[index], self.domains
        for cell, mask in operator.pre.items():
            if not domains[cell] & mask:
                self.waiting[cell].append(index)
                return
        self.usable.add(index)
        for cell, value in operator.effects.items():
            self._add(cell, value)
        for source in {source for source, _ in operator.copies.values()}:
            if index not in self.waiting[source]:
                self.waiting[source].append(index)
        for cell, (source, mapping) in operator.copies.items():
            for value in values_in(domains[source]):
                if value in mapping:
                    self._add(cell, mapping[value])
        after = tuple(operator.effects.get(cell, only_value(operator.pre[cell])) for cell in self.joint)
        self.pending += self.waiting.pop(after, ())

    def _add(self, cell: int, value: int) -> None:
        if not 0 <= value < self.sizes[cell]:
            self.escaped.add(cell)
        elif not self.domains[cell] >> value & 1:
            self.domains[cell] |= 1 << value
            self.pending += self.waiting.pop(cell, ())


def restricted(operators: Iterable[Operator], domains: Sequence[int]) -> list[Operator]:
    """Keep to reachable values, drop the conditions that always hold, and spell out small copies value by value."""
    kept = []
    for operator in operators:
        if all(mask & domains[cell] for cell, mask in operator.pre.items()):
            pre = {cell: mask & domains[cell] for cell, mask in operator.pre.items() if domains[cell] & ~mask}
            copies = {
                cell: (source, {old: new for old, new in mapping.items() if domains[source] >> old & 1})
                for cell, (source, mapping) in operator.copies.items()
            }
            kept.append(replace(operator, pre=pre, copies=copies))
    options = [
        {source: list(values_in(each.pre.get(source, domains[source]))) for source, _ in each.copies.values()}
        for each in kept
    ]
    counts = [math.prod(map(len, sources.values())) for sources in options]
    if sum(count for count in counts if count <= MOST_VARIANTS) > MOST_OPERATORS:
        return kept
    return [
        variant
        for operator, sources, count in zip(kept, options, counts, strict=True)
        for variant in (_variants(operator, sources) if sources and count <= MOST_VARIANTS else [operator])
    ]


def _variants(operator: Operator, sources: dict[int, list[int]]) -> Iterator[Operator]:
    for values in itertools.product(*sources.values()):
        chosen = dict(zip(sources, values, strict=True))
        if all(chosen[source] in mapping for source, mapping in operator.copies.values()):
            effects = {cell: mapping[chosen[source]] for cell, (source, mapping) in operator.copies.items()}
            pre = operator.pre | {cell: 1 << value for cell, value in chosen.items()}
            yield Operator(pre, operator.requirements, operator.effects | effects, {}, operator.cost)

"""What an expression comes to when the state is not known: a function of one cell, a sum of those, or anything."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

from engine.rules.semantics import Undefined, Value
from engine.rules.symbolic.executor import Symbol


class ValueTable:
    """A result for each value of a cell, or None where it faults. What is worked out from a table is kept with it."""

    __slots__ = ("derived", "false", "masks", "results", "true")

    def __init__(self, results: Sequence[Value | None]) -> None:
        self.results = results
        self.masks: dict[Value, int] = {}  # The cell's values that give each result.
        for value, result in enumerate(results):
            if result is not None:
                self.masks[result] = self.masks.get(result, 0) | 1 << value
        self.false = self.masks.get(0, 0)
        self.true = sum(self.masks.values()) - self.false
        self.derived: dict[Hashable, ValueTable] = {}


def tabulate(function: Callable[..., Value], columns: Sequence[Sequence[Value | None]]) -> ValueTable:
    def attempt(*arguments: Value | None) -> Value | None:
        try:
            return None if None in arguments else function(*arguments)
        except Undefined:
            return None

    return ValueTable(list(map(attempt, *columns)))


@dataclass(slots=True)
class CellFunction(Symbol):
    cell: int
    table: ValueTable


@dataclass(slots=True)
class CellSum(Symbol):
    """Kept apart, so that comparing it need not try every combination of its terms."""

    constant: int
    terms: Sequence[CellFunction]


UNKNOWN = Symbol()

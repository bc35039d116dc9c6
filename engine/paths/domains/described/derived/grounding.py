"""Turns a puzzle's code into operators with preconditions and effects, by symbolic execution.

Each move is run on a state whose cells are unknown. Where the code depends on one, the run is repeated for each way
that it can go, and what a way assumed of the cells is its operator's precondition. A run that faults gives no operator,
for it would fail the search. A cell with too many values is not tracked: a choice that depends on it may go both ways.
"""

import functools
import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from engine.paths.domains.described.derived.task import (
    MOST_OPERATORS,
    Operator,
    PlanningTask,
    Reachability,
    Requirement,
    only_value,
    restricted,
    values_in,
)
from engine.paths.domains.described.derived.values import UNKNOWN, CellFunction, CellSum, ValueTable, tabulate
from engine.paths.domains.described.rules import PuzzleRules
from engine.rules import semantics, tree
from engine.rules.checker.actions import Action
from engine.rules.semantics import Undefined
from engine.rules.symbolic.executor import Contradiction, Intractable, Symbol, SymbolicExecutor

MOST_VALUES = 256  # Of a cell that is tracked.
MOST_STEPS = 1_000_000
MOST_RUNS_OF_A_MOVE = 5_000
STEPS_PER_RUN = 10
GROWTH = 4
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")


class TooManyRuns(Intractable):
    pass


class Grounder(SymbolicExecutor):
    """`ranges` are proven bounds on the cells. `has_time` is asked now and then whether to go on."""

    def __init__(
        self, rules: PuzzleRules, start: bytes, ranges: Sequence[tuple[int, int]], has_time: Callable[[], bool]
    ) -> None:
        super().__init__()
        self.rules, self.has_time = rules, has_time
        self.start: list[int] = np.frombuffer(start, np.int32).tolist()
        self.cells = {variable: range(part.start, part.stop) for variable, part in rules.state.variables.values()}
        self.domains = {variable: self._first_domain(variable, ranges) for variable in self.cells}
        self.uses_invariant = True

    def _first_domain(self, variable: tree.Variable, ranges: Sequence[tuple[int, int]]) -> range | None:
        """Where no small range is proven, guess that the variable is an index. `task` widens the guess if it must."""
        low = min(ranges[cell][0] for cell in self.cells[variable])
        high = max(ranges[cell][1] for cell in self.cells[variable])
        if high - low >= MOST_VALUES:
            tables = [node.variable for node in tree.reachable(*self.rules.trees) if isinstance(node, tree.Read)]
            longest = max((side for table in tables for side in table.shape if side < MOST_VALUES), default=2)
            values = [self.start[cell] for cell in self.cells[variable]]
            low, high = min(0, *values), max(longest - 1, *values)
        return range(low, high + 1) if high - low < MOST_VALUES else None

    def task(self) -> PlanningTask:
        """Raises `Intractable` if the rules have too many ways to go."""
        while True:
            self._lay_out()
            operators = self._operators()
            start = [
                value - low if size > 1 else 0
                for value, low, size in zip(self.start, self.lows, self.sizes, strict=True)
            ]
            reach = Reachability(start, self.sizes, operators)
            if not reach.escaped and not self.lost:
                break
            for variable, cells in self.cells.items():
                if (domain := self.domains[variable]) and (
                    variable in self.lost or not reach.escaped.isdisjoint(cells)
                ):
                    size = min(MOST_VALUES, GROWTH * len(domain))
                    below = (size - len(domain)) // 4
                    is_hopeless = variable in self.lost or size == len(domain)
                    self.domains[variable] = None if is_hopeless else range(domain[0] - below, domain[0] - below + size)
        goal = self.rules.tests["goal"]
        goals = [Operator(self.masks, self.requirements) for _ in self._runs(goal, lambda: self.assume(goal))]
        usable = restricted([operators[index] for index in sorted(reach.usable)], reach.domains)
        arrays = list(self.cells.values())
        return PlanningTask(self.lows, start, reach.domains, arrays, usable, restricted(goals, reach.domains))

    def _lay_out(self) -> None:
        self.lows: list[int] = []
        self.sizes: list[int] = []
        self.unread: list[Any] = []  # What each cell holds before the run learns anything.
        self.lost: set[tree.Variable] = set()  # Variables that were given a value that is not tracked.
        for variable, cells in self.cells.items():
            domain = self.domains[variable]
            table = ValueTable(domain or ())
            for cell in cells:
                is_constant = variable not in self.rules.assigned
                self.lows.append(self.start[cell] if is_constant or not domain else domain[0])
                self.sizes.append(1 if is_constant or not domain else len(domain))
                self.unread.append(
                    self.start[cell] if is_constant else CellFunction(cell, table) if domain else UNKNOWN
                )

    # Operators

    def _operators(self) -> list[Operator]:
        operators: list[Operator] = []
        for action in self.rules.actions:
            variables = [parameter.variable for parameter in action.parameters]
            for values in itertools.product(*(parameter.values for parameter in action.parameters)):
                run = functools.partial(self._move, action, dict(zip(variables, values, strict=True)))
                try:
                    found = list(self._runs(action.when, run))
                except TooManyRuns:
                    if not self.uses_invariant:
                        raise
                    self.uses_invariant = False  # Without it there are only more moves.
                    found = list(self._runs(action.when, run))
                operators += [operator for operator in found if operator.effects or operator.copies]
                if len(operators) > MOST_OPERATORS:
                    raise TooManyRuns(action.when.at, f"The moves have over {MOST_OPERATORS:,} different outcomes.")
        return operators

    def _move(self, action: Action, arguments: dict[tree.Variable, int]) -> Operator:
        assert action.amount is not None
        self.bindings.update(arguments)
        self.assume(action.when)
        cost = self._simplified(self.value(action.amount))
        cost = 0 if cost is UNKNOWN else self._number(cost)
        self.perform(action.do)
        if action.after:
            self.assume(action.after)
        if self.uses_invariant:
            self.assume(self.rules.tests["invariant"])
        operator = Operator(self.masks, self.requirements, cost=max(0, cost))
        for cell, value in self.written.items():
            low, value = self.lows[cell], self._simplified(value)
            if not isinstance(value, CellFunction):
                if only_value(self._live(cell)) != value - low:
                    operator.effects[cell] = value - low
                continue
            results = ((old, value.table.results[old]) for old in values_in(self._live(value.cell)))
            mapping = {old: int(result) - low for old, result in results if result is not None}
            if value.cell != cell or any(old != new for old, new in mapping.items()):
                operator.copies[cell] = value.cell, mapping
        return operator

    def _runs(self, node: tree.Node, run: Callable[[], Any]) -> Iterator[Any]:
        """Yield what `run` returns for each way that it can go. A run replays the choices of the one before."""
        self.choices: list[list[int]] = []  # Each the option taken, and how many there are.
        for _ in range(MOST_RUNS_OF_A_MOVE):
            self.step(node, STEPS_PER_RUN)
            self.depth = 0
            self.bindings.clear()
            self.masks: dict[int, int] = {}
            self.requirements: list[Requirement] = []
            self.written: dict[int, Any] = {}
            try:
                yield run()
            except (Contradiction, Undefined):
                pass
            while self.choices and self.choices[-1][0] + 1 == self.choices[-1][1]:
                self.choices.pop()
            if not self.choices:
                return
            self.choices[-1][0] += 1
        raise TooManyRuns(node.at, "This depends on too many cells at once.")

    def _choose(self, count: int) -> int:
        if count <= 1:
            if not count:
                raise Contradiction
            return 0
        if self.depth == len(self.choices):
            self.choices.append([0, count])
        self.depth += 1
        return self.choices[self.depth - 1][0]

    def _live(self, cell: int) -> int:
        return self.masks.get(cell) or (1 << self.sizes[cell]) - 1

    def _narrow(self, cell: int, mask: int) -> None:
        live = self._live(cell)
        if not live & mask:
            raise Contradiction
        if live & ~mask:
            self.masks[cell] = live & mask
            self.requirements.append((cell, mask))

    def _options(self, value: CellFunction) -> list[tuple[Any, int]]:
        live = self._live(value.cell)
        if (only := only_value(live)) is not None:
            return [] if (result := value.table.results[only]) is None else [(result, live)]
        return [(result, mask) for result, mask in value.table.masks.items() if mask & live]

    def _number(self, value: Any, limit: int | None = None) -> Any:
        """Choose the number that a value other than `UNKNOWN` comes to."""
        if isinstance(value, CellSum):
            return value.constant + sum(map(self._number, value.terms))
        if not isinstance(value, CellFunction):
            return value
        options = [option for option in self._options(value) if limit is None or 0 <= option[0] < limit]
        result, mask = options[self._choose(len(options))]
        self._narrow(value.cell, mask)
        return result

    def _simplified(self, value: Any) -> Any:
        if isinstance(value, CellSum) or (isinstance(value, CellFunction) and len(self._options(value)) <= 1):
            return self._number(value)
        return value

    # The operations of `SymbolicExecutor`

    def load(self, variable: tree.Variable, cell: int) -> Any:
        cell += self.cells[variable].start
        if cell in self.written:
            return self.written[cell]
        if (mask := self.masks.get(cell)) and not mask & (mask - 1):
            return self.lows[cell] + mask.bit_length() - 1
        return self.unread[cell]

    def store(self, variable: tree.Variable, cell: int, value: Any) -> None:
        if self.domains[variable] is None:
            return
        if value is UNKNOWN:
            self.lost.add(variable)
            raise Contradiction
        self.written[self.cells[variable].start + cell] = self._number(value) if isinstance(value, CellSum) else value

    def operate(self, node: tree.Node, symbol: str, left: Any, right: Any) -> Any:
        if type(left) is CellFunction and type(right) is int and symbol != "**":  # By far the commonest.
            if (table := left.table.derived.get((symbol, right))) is not None:
                return CellFunction(left.cell, table)
        elif isinstance(left, CellSum) and symbol in COMPARISONS and not isinstance(right, Symbol):
            return self._compare_sum(left, symbol, right)
        if symbol == "**" and getattr(node, "kind", None) is tree.Kind.REAL:  # An integer has no negative powers.
            return self._lift(node, "real **", lambda a, b: semantics.operate("**", float(a), b), [left, right])
        return self._lift(node, symbol, functools.partial(semantics.operate, symbol), [left, right])

    def apply(self, node: tree.Node, function: str, arguments: Sequence[Any]) -> Any:
        return self._lift(node, f"{function}()", functools.partial(semantics.apply, function), arguments)

    def _lift(self, node: tree.Node, name: str, function: Callable[..., Any], arguments: Sequence[Any]) -> Any:
        """Apply a function. Its result may depend on one cell, so a value is chosen for each argument on another."""
        if any(argument is UNKNOWN for argument in arguments):
            return UNKNOWN
        functions = [each for each in arguments if isinstance(each, CellFunction)]
        kept = max(functions, key=lambda each: self._live(each.cell).bit_count()).cell if functions else None
        values = [
            each if isinstance(each, CellFunction) and each.cell == kept else self._number(each) for each in arguments
        ]
        if kept is None:
            return function(*values)
        first = next(each.table for each in values if isinstance(each, CellFunction))
        parts = [each.table if isinstance(each, CellFunction) else (each, type(each)) for each in values]
        key: Any = (name, values[1]) if len(values) == 2 and type(values[1]) is int else (name, *parts)
        if key not in first.derived:
            size = self.sizes[kept]
            self.step(node, size // 4)
            columns = [each.table.results if isinstance(each, CellFunction) else [each] * size for each in values]
            first.derived[key] = tabulate(function, columns)
        return CellFunction(kept, first.derived[key])

    def total(self, node: tree.Node, values: Sequence[Any]) -> Any:
        if getattr(node, "kind", None) is tree.Kind.REAL or any(value is UNKNOWN for value in values):
            return functools.reduce(lambda a, b: self._binary(node, "+", a, b), values, 0)
        sums = [value for value in values if isinstance(value, CellSum)]
        terms = [value for value in values if isinstance(value, CellFunction)]
        constant = sum(value for value in values if not isinstance(value, Symbol)) + sum(each.constant for each in sums)
        return CellSum(constant, [*terms, *(term for each in sums for term in each.terms)])

    def _compare_sum(self, total: CellSum, symbol: str, limit: float) -> Any:
        """Choose values for the terms only until their bounds settle the comparison."""
        ranges = []
        for term in total.terms:
            results = [result for result, _ in self._options(term)] or [0]
            ranges.append((min(results), max(results)))
        low, high = (total.constant + sum(bounds[side] for bounds in ranges) for side in (0, 1))
        for term, (least, greatest) in zip(total.terms, ranges, strict=True):
            if (
                not low <= limit <= high
                or (symbol in ("<", ">=") and low == limit)
                or (symbol in (">", "<=") and high == limit)
            ):
                break
            value = self._number(term)
            low, high = low + value - least, high + value - greatest
        return semantics.operate(symbol, low, limit)

    def decide(self, node: tree.Node, value: Symbol) -> bool:
        if isinstance(value, CellSum):
            return bool(self._compare_sum(value, "!=", 0))
        if not isinstance(value, CellFunction):
            return bool(self._choose(2))
        live, table = self._live(value.cell), value.table
        truth = bool(self._choose(2)) if live & table.true and live & table.false else bool(live & table.true)
        self._narrow(value.cell, table.true if truth else table.false)
        return truth

    def concretise(self, node: tree.Node, value: Symbol, limit: int | None) -> int:
        if value is not UNKNOWN:
            return int(self._number(value, limit))
        if limit is None:
            raise Intractable(node.at, f"This loop depends on a variable with over {MOST_VALUES} values.")
        return self._choose(limit)

    def constrain(self, node: tree.Node, value: Symbol, truth: bool) -> None:
        if isinstance(value, CellFunction):
            self._narrow(value.cell, value.table.true if truth else value.table.false)
        elif value is not UNKNOWN and self.decide(node, value) != truth:
            raise Contradiction

    def check(self, node: tree.Node) -> None:
        if self.steps > MOST_STEPS or not self.has_time():
            raise Intractable(node.at, "The rules take too long to analyse.")

"""Unrolls a checked expression of the rules language into terms."""

import functools
import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from engine.constraints.domains.described.globals import SIGNATURES
from engine.constraints.model.operations import Op
from engine.constraints.model.terms import Term, TermFactory, Value, is_safe
from engine.rules import decimals, semantics, tree
from engine.rules.checker.views import number, read

MOST_STEPS = 2_000_000
PROJECTED_STEPS_LIMIT = 10 * MOST_STEPS
STEPS_PER_TERM = 4  # Making a term takes about as long as this many steps among constants.

MOST_TASKS = 5_000  # The clock is not read while one constraint propagates, which takes the square of this.
LARGEST_AMOUNT = 2**51  # So that times and loads add up exactly in floats.

OPERATORS = {
    "*": Op.PRODUCT,
    "/": Op.DIVIDE,
    "//": Op.FLOOR_DIVIDE,
    "%": Op.MODULO,
    "**": Op.POWER,
    "&": Op.BIT_AND,
    "|": Op.BIT_OR,
    "^": Op.BIT_XOR,
    "<<": Op.SHIFT_LEFT,
    ">>": Op.SHIFT_RIGHT,
}
COMPARISONS = {"<": Op.LESS, "<=": Op.AT_MOST, "==": Op.EQUAL, "!=": Op.UNEQUAL, ">": Op.LESS, ">=": Op.AT_MOST}
FUNCTIONS = {"int": Op.TRUNCATE, "float": Op.TO_REAL} | {
    name: Op[name.upper()] for name in ("abs", "round", "floor", "ceil", "sqrt", "exp", "log", "sin", "cos", "tanh")
}
Iteration = tuple[Value, Value]  # Of a generator: whether its `if` clauses hold, and its element.


class Unroller:
    """What is constant comes out as a plain number. `cells` holds each variable's terms, row after row."""

    def __init__(self, terms: TermFactory, cells: Mapping[tree.Variable, Sequence[Value]]) -> None:
        self.terms = terms
        self.cells = dict(cells)
        self.bindings: dict[tree.Variable, Value] = {}
        self.arrays: dict[tuple[tree.Variable, int, int], Term] = {}
        self.steps_left = MOST_STEPS
        self.fault: str | None = None  # Why the latest part that always faults does so.
        self.readers: dict[type, Callable[[Any], Value]] = {
            tree.Number: lambda node: node.value,
            tree.Read: self._read,
            tree.Checked: self._checked,
            tree.Arithmetic: self._arithmetic,
            tree.Compare: self._compare,
            tree.Logic: self._logic,
            tree.Choice: self._choice,
            tree.Member: self._member,
            tree.Apply: self._apply,
            tree.Reduce: self._reduce,
        }

    def value(self, node: tree.Expression) -> Value:
        reader = self.readers.get(type(node))
        if reader is None:
            raise node.at.error("line is for the boards of games and puzzles, and cannot be used in a constraint.")
        value = reader(node)
        self._spend(node, STEPS_PER_TERM if type(value) is Term and value.operands else 1)
        return self.terms.to_real(value) if node.kind is tree.Kind.REAL else value

    def truth(self, node: tree.Expression) -> Value:
        """Return 1 where the expression counts as true, else 0."""
        if isinstance(node, tree.Logic):
            return self.terms.logic(Op.ANY if node.operator == "or" else Op.ALL, map(self.truth, node.operands))
        return self.terms.truth(self.value(node))

    def cases(self, node: tree.Expression) -> Iterator[Value]:
        """Yield the truth of each case of an outer `all(…)`, with its loop variables bound, or else of the whole."""
        if isinstance(node, tree.Reduce) and node.function == "all":
            for guard, value in self._iterations(node.clauses, functools.partial(self.truth, node.element), 1):
                yield self._implication(guard, value)
        else:
            yield self.truth(node)

    def _spend(self, node: tree.Node, steps: int) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise node.at.error(
                f"The model is too large to unroll: it takes more than {MOST_STEPS:,} steps. "
                "Loop over fewer combinations, or use all_different in place of pairs."
            )

    def _faulted(self, node: tree.Node, reason: str) -> Term:
        self.fault = node.at.describe(reason)
        return self.terms.fault

    # Reading

    def _read(self, node: tree.Read) -> Value:
        variable = node.variable
        if variable in self.bindings:
            return self.bindings[variable]
        if variable not in self.cells:
            assert variable.values is not None
            self.cells[variable] = variable.values.ravel().tolist()
        indexes = list(map(self.value, node.indexes))
        for index, length in zip(indexes, variable.shape, strict=True):
            if not length or (not isinstance(index, Term) and not 0 <= index < length):
                return self._faulted(node, semantics.outside_array(variable.name, length, index if length else 0))
        first, size = 0, len(self.cells[variable])
        for dimension, index in enumerate(indexes):
            if isinstance(index, Term):
                return self._look_up(node, first, indexes[dimension:], variable.shape[dimension:])
            size //= variable.shape[dimension]
            first += size * int(index)
        return self.cells[variable][first]

    def _checked(self, node: tree.Checked) -> Value:
        terms, value, limit = self.terms, self.value(node.value), self.value(node.limit)
        inside = terms.logic(Op.ALL, [terms.compare(Op.AT_MOST, 0, value), terms.compare(Op.LESS, value, limit)])
        if isinstance(inside, Term):
            return terms.choice(inside, value, terms.fault)
        return value if inside else self._faulted(node, node.detail.replace("{}", str(terms.term(value).low)))

    def _look_up(self, node: tree.Read, first: int, indexes: list[Value], shape: tuple[int, ...]) -> Value:
        """Read the part of an array that begins at cell `first`, by indexes that vary."""
        terms, size = self.terms, math.prod(shape)
        key = (node.variable, first, size)
        if key not in self.arrays:
            self._spend(node, size)
            self.arrays[key] = terms.array(self.cells[node.variable][first : first + size])
        parts: list[tuple[int, Value]] = []
        for index, length in zip(indexes, shape, strict=True):
            size //= length
            inside = terms.logic(
                Op.ALL, [terms.compare(Op.AT_MOST, 0, index), terms.compare(Op.AT_MOST, index, length - 1)]
            )
            parts.append((size, terms.choice(inside, index, terms.fault) if parts else index))
        return terms.element(self.arrays[key], terms.term(terms.total(parts)))

    # Operators

    def _arithmetic(self, node: tree.Arithmetic) -> Value:
        parts = [(1, self.value(node.operands[0]))]  # A run of additions is gathered into one sum.
        for symbol, operand in zip(node.operators, node.operands[1:], strict=True):
            right = self.value(operand)
            if len(parts) == 1 and not isinstance(left := parts[0][1], Term) and not isinstance(right, Term):
                try:
                    parts = [(1, decimals.operate(symbol, left, right))]
                except semantics.Undefined as reason:
                    if str(reason) == semantics.OVERFLOW and isinstance(left, int) and isinstance(right, int):
                        raise node.at.error(f"{left} {symbol} {right} is too large: integers have 64 bits.") from None
                    return self._faulted(node, str(reason))
            elif symbol in ("+", "-"):
                parts.append((1 if symbol == "+" else -1, right))
            else:
                parts = [(1, self.terms.apply(OPERATORS[symbol], self._total(parts), right))]
        return self._total(parts)

    def _total(self, parts: list[tuple[int, Value]]) -> Value:
        return parts[0][1] if len(parts) == 1 else self.terms.total(parts)

    def _compare(self, node: tree.Compare) -> Value:
        links = (
            self.terms.compare(COMPARISONS[symbol], *(pair[::-1] if ">" in symbol else pair))
            for symbol, pair in zip(node.operators, itertools.pairwise(map(self.value, node.operands)), strict=True)
        )
        return next(links) if len(node.operators) == 1 else self.terms.logic(Op.ALL, links)

    def _logic(self, node: tree.Logic) -> Value:
        values: list[Value] = []
        for operand in node.operands:
            values.append(value := self.value(operand))
            if not isinstance(value, Term) and bool(value) == (node.operator == "or"):
                break
        if all(self.terms.term(value).is_boolean for value in values):
            return self.terms.logic(Op.ANY if node.operator == "or" else Op.ALL, values)
        result = values.pop()
        for value in reversed(values):
            result = self.terms.choice(value, *((value, result) if node.operator == "or" else (result, value)))
        return result

    def _choice(self, node: tree.Choice) -> Value:
        test = self.truth(node.condition)
        if not isinstance(test, Term):
            return self.value(node.if_true if test else node.if_false)
        return self.terms.choice(test, self.value(node.if_true), self.value(node.if_false))

    def _member(self, node: tree.Member) -> Value:
        item, options = self.value(node.item), list(map(self.value, node.options))
        found = self.terms.logic(Op.ANY, [self.terms.compare(Op.EQUAL, item, option) for option in options])
        return self.terms.after([item, *options], found)

    def _apply(self, node: tree.Apply) -> Value:
        if node.function == "not":
            return self.terms.negation(self.truth(node.arguments[0]))
        if node.function in SIGNATURES:
            return self._global(node)
        values = list(map(self.value, node.arguments))
        match node.function:
            case "-":
                return self.terms.total([(-1, values[0])])
            case "min" | "max":
                return self.terms.extreme(Op[node.function.upper()], values)
            case "all_different":
                return self._distinct(node, [(1, value) for value in values])
        if node.function not in FUNCTIONS or len(values) != 1:
            raise node.at.error(f"{node.function} cannot be used like this in a constraint.")
        return self.terms.apply(FUNCTIONS[node.function], values[0])

    # Global constraints

    def _global(self, node: tree.Apply) -> Value:
        terms, roles = self.terms, SIGNATURES[node.function]
        capacity = self.value(node.arguments[3]) if "capacity" in roles else 1
        lists = list(map(self._list, node.arguments[:3]))
        guards = [guard for guard, _ in lists[0]]
        if len(guards) > MOST_TASKS:
            raise node.at.error(f"{node.function} takes up to {MOST_TASKS:,} {roles[0]}, not {len(guards):,}.")
        for role, argument, items in zip(roles, node.arguments, lists, strict=False):
            if len(items) != len(guards):
                raise argument.at.error(f"There are {len(guards):,} {roles[0]}, but {len(items):,} {role}.")
            if [guard for guard, _ in items] != guards:
                raise argument.at.error("An `if` that depends on a variable must be the same in each of the lists.")
        if node.function == "circuit":
            if any(isinstance(guard, Term) for guard in guards):
                raise node.at.error("The successors cannot be chosen by an `if` that depends on a variable.")
            return terms.circuit([value for _, value in lists[0]])

        # A task that an `if` leaves out uses nothing, and cannot fault.
        starts, durations = (
            [
                value if is_safe(value) and terms.term(value).low >= 0 else terms.choice(guard, value, 0)
                for guard, value in items
            ]
            for items in lists[:2]
        )
        amounts = [value for _, value in lists[2]] if "uses" in roles else [1] * len(guards)
        uses = [terms.choice(guard, amount, 0) for guard, amount in zip(guards, amounts, strict=True)]
        sizes = [terms.term(value).magnitude for value in (*starts, *durations, capacity)]
        if max(*sizes, sum(terms.term(use).magnitude for use in uses)) > LARGEST_AMOUNT:
            raise node.at.error(f"The times and amounts of {node.function} may not pass 2**51. Use a larger unit.")
        return terms.cumulative(starts, durations, uses, capacity)

    def _list(self, node: tree.Expression) -> list[Iteration]:
        if isinstance(node, tree.Reduce):
            return list(self._iterations(node.clauses, functools.partial(self.value, node.element), 1))
        assert isinstance(node, tree.Apply)
        return [(1, self.value(item)) for item in node.arguments]

    # Generators

    def _reduce(self, node: tree.Reduce) -> Value:
        terms = self.terms
        default = None if node.default is None else self.value(node.default)
        element = functools.partial(self.truth if node.function in ("all", "any") else self.value, node.element)
        iterations = self._iterations(node.clauses, element, 1)
        match node.function:
            case "all":
                return terms.logic(Op.ALL, (self._implication(guard, value) for guard, value in iterations))
            case "any":
                return terms.logic(Op.ANY, (terms.logic(Op.ALL, pair) for pair in iterations))
            case "sum":
                return terms.total([(1, terms.choice(guard, value, 0)) for guard, value in iterations])
            case "all_different":
                return self._distinct(node, list(iterations))
        return self._extreme(node, list(iterations), default)

    def _implication(self, guard: Value, value: Value) -> Value:
        return self.terms.logic(Op.ANY, [self.terms.negation(guard), value]) if isinstance(guard, Term) else value

    def _distinct(self, node: tree.Expression, iterations: list[Iteration]) -> Value:
        terms = self.terms
        if not any(isinstance(guard, Term) or terms.term(value).real for guard, value in iterations):
            return terms.distinct([value for _, value in iterations])
        self._spend(node, len(iterations) ** 2 * 2 * STEPS_PER_TERM)
        pairs = [
            terms.logic(Op.ANY, [terms.negation(a[0]), terms.negation(b[0]), terms.compare(Op.UNEQUAL, a[1], b[1])])
            for a, b in itertools.combinations(iterations, 2)
        ]
        return terms.after([terms.choice(guard, value, 0) for guard, value in iterations], terms.logic(Op.ALL, pairs))

    def _extreme(self, node: tree.Reduce, iterations: list[Iteration], default: Value | None) -> Value:
        terms, op = self.terms, Op[node.function.upper()]
        nothing = terms.fault if default is None else default
        if not iterations:
            return self._faulted(node, semantics.nothing_to_choose(node.function)) if default is None else default
        bounds = [terms.term(value) for _, value in iterations]
        neutral = max(term.high for term in bounds) if op is Op.MIN else min(term.low for term in bounds)
        if isinstance(neutral, float) and abs(neutral) < semantics.EXACT_INTEGERS:
            neutral = math.ceil(neutral) + 1 if op is Op.MIN else math.floor(neutral) - 1  # Whole, so it is exact.
        best = terms.extreme(op, [terms.choice(guard, value, neutral) for guard, value in iterations])
        some = terms.logic(Op.ANY, [guard for guard, _ in iterations])
        return terms.after([] if default is None else [default], terms.choice(some, best, nothing))

    def _iterations(
        self, clauses: tuple[tree.Clause, ...], element: Callable[[], Value], guard: Value
    ) -> Iterator[Iteration]:
        if not clauses:
            yield guard, element()
            return
        clause, inner = clauses[0], clauses[1:]
        if isinstance(clause, tree.Range):
            bounds = [self.value(bound) for bound in (clause.start, clause.stop, clause.step)]
            if clause.most_iterations is not None and isinstance(bounds[1], Term):
                yield from self._iterations((*_guarded(clause, clause.most_iterations), *inner), element, guard)
                return
            if any(isinstance(bound, Term) and not bound.fixed for bound in bounds):
                raise clause.at.error("A range in a constraint cannot depend on a variable. Loop over all, with an if.")
            if bounds[2] == 0 or any(isinstance(bound, Term) for bound in bounds):
                fault = self._faulted(clause, semantics.ZERO_STEP) if bounds[2] == 0 else self.terms.fault
                yield self.terms.logic(Op.ALL, [guard, fault]), 0
                return
            indexes = range(*bounds)  # type: ignore[arg-type]
            count = len(indexes[: MOST_STEPS + 1])
            self._spend(clause, count)
            before = self.steps_left
            for done, self.bindings[clause.variable] in enumerate(indexes, start=1):
                yield from self._iterations(inner, element, guard)
                # Give up early on a loop that, at its pace so far, would overrun many times over.
                if (
                    spent := before - self.steps_left
                ) > MOST_STEPS // 20 and spent * count > PROJECTED_STEPS_LIMIT * done:
                    self._spend(clause, MOST_STEPS)
            return

        if isinstance(clause, tree.Filter):
            test = self.truth(clause.condition)
        elif isinstance(clause, tree.Let):
            self.bindings[clause.variable] = value = self.value(clause.value)
            test = 1 if is_safe(value) else self.terms.compare(Op.EQUAL, value, value)
        else:
            raise clause.at.error("group is for the boards of games and puzzles, and cannot be used in a constraint.")
        if isinstance(test, Term):
            guard = self.terms.logic(Op.ALL, [guard, test])
            if not test.safe and inner:  # It faults even if the inner clauses then give nothing.
                yield self.terms.logic(Op.ALL, [guard, 0]), 0
        if isinstance(test, Term) or test:
            yield from self._iterations(inner, element, guard)


def _guarded(loop: tree.Range, longest: int) -> tuple[tree.Range, tree.Filter]:
    """Loop over a row whose length depends on a variable: as far as the longest row, with an `if`."""
    at = loop.at
    within_row = tree.Compare(at, tree.Kind.INTEGER, (read(at, loop.variable), loop.stop), ("<",))
    return tree.Range(at, loop.variable, loop.start, number(at, longest), loop.step), tree.Filter(at, within_row)

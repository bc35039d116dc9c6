"""The front end: a `Scope` holds the names of one problem, and checks its fields into typed trees.

    scope = Scope()
    scope.add_constants({"N": 8}, ("constants",))
    size = scope.constant_integer("N + 1", ("variables", "x", "size"))
    x = scope.declare(Variable("x", Kind.REAL, shape=(size,)), ("variables", "x"))
    scope.add_functions(["def square(v): return v * v"], ("functions",))
    objective = scope.expression("sum(square(v) for v in x)", ("minimize",))

Each `place` is the field's, from the problem's root. It is put on every `Invalid` raised, and on faults at run time.
A field is a string, a list of lines, or a number.
"""

import ast
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from engine.errors import Invalid, Place, quote, suggest, within
from engine.rules import syntax, tree
from engine.rules.arrays import read_numbers, read_ragged
from engine.rules.checker import lists
from engine.rules.checker.statements import StatementChecker
from engine.rules.checker.symbols import SymbolTable
from engine.rules.interpreter import Interpreter
from engine.rules.names import NameList, numbers_for_names
from engine.rules.semantics import FLOATS, ZERO_STEP, NumberSystem, Value

MOST_TEXT_BYTES = 64 << 10
MOST_CONSTANTS = 4_096
MOST_NAMES = 4_096


class Scope:
    def __init__(self, *, all_different: bool = False, arithmetic: NumberSystem = FLOATS) -> None:
        self.symbols = SymbolTable(all_different, arithmetic)
        self.interpreter = Interpreter(arithmetic=arithmetic)
        self.names: dict[str, NameList] = {}
        self._numbers_of_names: dict[str, int] = {}
        self._text_bytes = 0

    @property
    def nbytes(self) -> int:
        return sum(
            variable.values.nbytes for variable in self.symbols.variables.values() if variable.values is not None
        )

    # Declaring

    def declare(self, variable: tree.Variable, place: Place) -> tree.Variable:
        self.check_unused(variable.name, place)
        self.symbols.variables[variable.name] = variable
        return variable

    def check_unused(self, name: str, place: Place) -> None:
        syntax.check_name(name, *place)
        if taken := self.symbols.variables.get(name):
            raise Invalid(f"The name {quote(name)} is taken: it is already {taken.role.value}.", *place)

    def add_constants(self, constants: Mapping[str, Any], place: Place) -> None:
        if len(constants) > MOST_CONSTANTS:
            raise Invalid(f"There may be {MOST_CONSTANTS:,} constants. Gather some into an array.", *place)
        for name, value in constants.items():
            numbers = self.constant_data(value, (*place, name))
            with within(*place, name):
                values, lengths = read_ragged(numbers)
            self.declare(tree.constant(name, values, lengths), (*place, name))

    def add_names(self, written: Mapping[str, Any], place: Place) -> None:
        """Declare each name as its place in its list, and the list's own name as the range of them."""
        for title, members in written.items():
            here = (*place, title)
            if not isinstance(members, list) or not members:
                raise Invalid(f'Expected a list of names, such as ["rock", "paper"], not {quote(members)}.', *here)
            if len(members) + sum(len(each.members) for each in self.names.values()) > MOST_NAMES:
                raise Invalid(f"There may be {MOST_NAMES:,} names in all.", *here)
            self.declare(tree.constant(title, np.arange(len(members), dtype=np.int64)), here)
            for number, member in enumerate(members):
                if not isinstance(member, str):
                    raise Invalid(f"Expected a name, not {quote(member)}.", *here, number)
                if self._numbers_of_names.get(member) != number:  # Two lists may share a name at the same place.
                    self.declare(tree.constant(member, np.array(number, dtype=np.int64)), (*here, number))
                    self._numbers_of_names[member] = number
            self.names[title] = NameList(title, tuple(members))

    def name_list(self, title: object, place: Place) -> NameList:
        """Return the list that an `of` field names."""
        if not isinstance(title, str) or title not in self.names:
            raise Invalid(f"There is no list {quote(title)} in `names`. {suggest(title, self.names)}", *place)
        return self.names[title]

    def name_list_with(self, members: Sequence[object]) -> NameList | None:
        """Return the first list that has all of these, which are at least one."""
        known = self.names.values() if members and all(isinstance(each, str) for each in members) else ()
        return next((each for each in known if each.numbers.keys() >= set(members)), None)

    def add_functions(self, written: object, place: Place) -> None:
        """Check a block of `def`s. Declare the variables that they use first."""
        statements, source = syntax.parse_block(self._text(written, place), place)
        StatementChecker(self.symbols, source).define(statements)

    # Checking

    def expression(self, written: object, place: Place, parameters: Sequence[tree.Variable] = ()) -> tree.Expression:
        """Check an expression, which cannot change state."""
        parsed, source = self.parse_expression(written, place)
        return StatementChecker(self.symbols, source, parameters).number(parsed)

    def block(self, written: object, place: Place, parameters: Sequence[tree.Variable] = ()) -> tree.Block:
        """Check the statements of a `do`."""
        statements, source = syntax.parse_block(self._text(written, place), place)
        return StatementChecker(self.symbols, source, parameters, may_write_state=True).whole_block(statements)

    def constant(self, written: object, place: Place) -> Value:
        """Return the value of a number, or of an expression over constants."""
        if isinstance(written, bool):
            raise Invalid(f"Expected a number or an expression over constants, not {quote(written)}.", *place)
        if isinstance(written, int | float):
            with within(*place):
                value: Value = read_numbers(written).item()
            return value
        return self.interpreter.evaluate(self.expression(written, place))

    def constant_data(self, written: object, place: Place) -> Any:
        """Return a number or nested lists: those of an expression over constants, or those sent, names resolved."""
        if isinstance(written, str):
            parsed, source = self.parse_expression(written, place)
            return lists.evaluate(StatementChecker(self.symbols, source).built(parsed), self.interpreter)
        with within(*place):
            return numbers_for_names(written, self._numbers_of_names, "a name") if self.names else written

    def constant_integer(self, written: object, place: Place) -> int:
        value = self.constant(written, place)
        if value != int(value) or abs(value) >= 2**63:
            raise Invalid(f"Expected an integer, not {quote(value)}.", *place)
        return int(value)

    def constant_integers(self, written: object, place: Place) -> Sequence[int]:
        """Return the integers of `range(…)` over constants, or of a constant list. A range may be very long."""
        parsed, source = self.parse_expression(written, place)
        checker = StatementChecker(self.symbols, source)
        if isinstance(parsed, ast.Call) and checker.calls(parsed, "range"):
            start, stop, step = (int(self.interpreter.evaluate(bound)) for bound in checker.range_bounds(parsed))
            if step == 0:
                raise source.at(parsed).error(ZERO_STEP)
            return range(start, stop, step)
        values = lists.evaluate(checker.built(parsed), self.interpreter)
        if not isinstance(values, list) or not all(isinstance(value, int) for value in values):
            raise source.at(parsed).error("Expected range(…) or a constant list of integers.")
        return values

    # For a field that is not a plain expression, but has some in it

    def parse_expression(self, written: object, place: Place) -> tuple[ast.expr, syntax.SourceMap]:
        return syntax.parse_expression(self._text(written, place), place)

    def parsed_integer(
        self, node: ast.expr, source: syntax.SourceMap, parameters: Sequence[tree.Variable]
    ) -> tree.Expression:
        return StatementChecker(self.symbols, source, parameters).integer(node, "This")

    def _text(self, written: object, place: Place) -> str:
        text = syntax.text_of(written, place)
        self._text_bytes += max(1, len(text.encode(errors="replace")))
        if self._text_bytes > MOST_TEXT_BYTES:
            raise Invalid(f"The rules may have {MOST_TEXT_BYTES >> 10} kB of text in all, and here pass that.", *place)
        return text

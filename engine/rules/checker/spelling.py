"""An action's `notation`: text with expressions in braces, such as "{FILE[c]}{8 - r}"."""

import ast
import itertools
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from engine.errors import Invalid, Place, quote
from engine.rules import tree
from engine.rules.checker.scope import Scope
from engine.rules.names import NameList

LONGEST_NOTATION = 200
PIECE = re.compile(r"\{\{|\}\}|\{([^{}]*)\}|[^{}]+|[{}]")


@dataclass(frozen=True)
class Parameter:
    variable: tree.Variable
    values: Sequence[int]
    names: NameList | None = None

    def spell(self, value: int) -> str:
        return str(self.names.write(value) if self.names else value)


@dataclass(frozen=True)
class Tabulated:
    """An integer expression over an action's parameters, worked out for each combination of those that it uses."""

    uses: tuple[int, ...]
    table: Mapping[tuple[int, ...], int]

    @classmethod
    def of(cls, expression: tree.Expression, parameters: Sequence[Parameter], scope: Scope) -> "Tabulated":
        named = tree.variables_in(expression)
        used = {order: each for order, each in enumerate(parameters) if each.variable in named}
        variables = [each.variable for each in used.values()]
        table = {
            values: int(scope.interpreter.evaluate(expression, dict(zip(variables, values, strict=True))))
            for values in itertools.product(*(each.values for each in used.values()))
        }
        return cls(tuple(used), table)

    def at(self, values: Sequence[int]) -> int:
        return self.table[tuple(values[order] for order in self.uses)]


class Template:
    def __init__(self, text: str, parameters: Sequence[Parameter], scope: Scope, place: Place) -> None:
        if not text.strip() or len(text) > LONGEST_NOTATION or not text.isprintable():
            raise Invalid(f"A notation has 1 to {LONGEST_NOTATION} printable characters.", *place)
        self.place = place
        self._pieces: list[str | tuple[Tabulated, NameList | None]] = []
        for piece in PIECE.finditer(text):
            if piece[0] in ("{", "}"):
                raise Invalid(f"In {quote(text)}, a brace is not matched. For the brace itself, write two.", *place)
            if piece[1] is None:
                self._pieces.append(piece[0][0] if piece[0] in ("{{", "}}") else piece[0])
                continue
            parsed, source = scope.parse_expression(piece[1], place)
            expression = scope.parsed_integer(parsed, source, [each.variable for each in parameters])
            self._pieces.append((Tabulated.of(expression, parameters, scope), _names_of(parsed, parameters, scope)))

    def spell(self, values: Sequence[int]) -> str:
        words = []
        for piece in self._pieces:
            if isinstance(piece, str):
                words.append(piece)
            else:
                number, names = piece[0].at(values), piece[1]
                words.append(str(names.write(number) if names else number))
        return "".join(words)


def _names_of(node: ast.expr, parameters: Sequence[Parameter], scope: Scope) -> NameList | None:
    """A parameter over a list of names is written by name, and so is an item of such a list."""
    match node:
        case ast.Name(name):
            return next((each.names for each in parameters if each.variable.name == name), None)
        case ast.Subscript(ast.Name(name)):
            return scope.names.get(name)
    return None

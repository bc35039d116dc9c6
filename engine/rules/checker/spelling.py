"""An action's `notation`: text with expressions in braces, such as "{FILE[c]}{8 - r}"."""

import ast
import re
from collections.abc import Sequence
from dataclasses import dataclass

from engine.errors import Invalid, Place, quote
from engine.rules import tree
from engine.rules.checker.scope import Scope
from engine.rules.interpreter import Interpreter
from engine.rules.names import NameList

LONGEST_NOTATION = 200
MOST_STEPS = 200  # For one placeholder.
PIECE = re.compile(r"\{\{|\}\}|\{([^{}]*)\}|[^{}]+|[{}]")


@dataclass(frozen=True)
class Parameter:
    variable: tree.Variable
    values: Sequence[int]
    names: NameList | None = None

    def spell(self, value: int) -> str:
        return str(self.names.write(value) if self.names else value)


class Placeholder:
    """An integer expression in braces. It is worked out only for the moves that are spelt: others may be nonsense."""

    def __init__(self, text: str, parameters: Sequence[Parameter], scope: Scope, place: Place) -> None:
        parsed, source = scope.parse_expression(text, place)
        self._expression = scope.parsed_integer(parsed, source, [each.variable for each in parameters])
        for node in tree.reachable(self._expression):
            is_state = isinstance(node, tree.Read) and node.variable.role in (tree.Role.STATE, tree.Role.INPUT)
            if is_state or isinstance(node, tree.Call | tree.Line | tree.GroupLoop):
                raise node.at.error("Only constants and parameters can be used here: a move is always spelt alike.")
        named = tree.variables_in(self._expression)
        self._uses = {order: each.variable for order, each in enumerate(parameters) if each.variable in named}
        self._names = _names_of(parsed, parameters, scope)
        self._words: dict[tuple[int, ...], str] = {}

    def spell(self, values: Sequence[int]) -> str:
        used = tuple(values[order] for order in self._uses)
        if used not in self._words:
            bindings = dict(zip(self._uses.values(), used, strict=True))
            number = int(Interpreter(MOST_STEPS).evaluate(self._expression, bindings))
            self._words[used] = str(self._names.write(number) if self._names else number)
        return self._words[used]


class Template:
    def __init__(self, text: str, parameters: Sequence[Parameter], scope: Scope, place: Place) -> None:
        if not text.strip() or len(text) > LONGEST_NOTATION or not text.isprintable():
            raise Invalid(f"A notation has 1 to {LONGEST_NOTATION} printable characters.", *place)
        self.place = place
        self._pieces: list[str | Placeholder] = []
        for piece in PIECE.finditer(text):
            if piece[0] in ("{", "}"):
                raise Invalid(f"In {quote(text)}, a brace is not matched. For the brace itself, write two.", *place)
            if piece[1] is None:
                self._pieces.append(piece[0][0] if piece[0] in ("{{", "}}") else piece[0])
            else:
                self._pieces.append(Placeholder(piece[1], parameters, scope, place))

    def spell(self, values: Sequence[int]) -> str:
        """Raises `Invalid` if an expression has no value for them."""
        return "".join(piece if isinstance(piece, str) else piece.spell(values) for piece in self._pieces)


def _names_of(node: ast.expr, parameters: Sequence[Parameter], scope: Scope) -> NameList | None:
    """A parameter over a list of names is written by name, and so is an item of such a list."""
    match node:
        case ast.Name(name):
            return next((each.names for each in parameters if each.variable.name == name), None)
        case ast.Subscript(ast.Name(name)):
            return scope.names.get(name)
    return None

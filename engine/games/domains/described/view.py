"""A game's `view`: how the playground draws it, and which squares to click for a move."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from engine.errors import Fault, Invalid, Place, quote, suggest
from engine.rules import tree
from engine.rules.checker.actions import Action
from engine.rules.checker.scope import Scope
from engine.rules.checker.state import State
from engine.rules.interpreter import Interpreter

STEPS_PER_MOVE = 1_000

Square = tuple[tree.Expression, tree.Expression]


class GameView:
    """`drawing` is the view as callers get it: checked, and with cells' values as a position writes them."""

    def __init__(self, fields: Mapping[str, Any], scope: Scope, state: State, actions: Sequence[Action]) -> None:
        self._state, self._scope = state, scope
        self.drawing = {name: value for name, value in fields.items() if name != "clicks"}
        self._shape: tuple[int, ...] = ()
        for name in fields.get("labels", ()):
            self._variable(name, ("labels", name))
        if "board" in fields:
            self._check_board(fields)
        elif needless := sorted(fields.keys() & {"pieces", "outside", "rows", "columns", "walls", "clicks"}):
            raise Invalid("This is about the board, and the view names none. Add board.", "view", needless[0])
        by_name = {action.name: action for action in actions}
        self._clicks = {name: self._squares(name, each, by_name) for name, each in fields.get("clicks", {}).items()}

    def clicks(self, action: Action, move: int, cells: bytes) -> list[list[int]]:
        squares = self._clicks.get(action.name, [])
        values = np.frombuffer(cells, np.int32)
        interpreter = Interpreter(STEPS_PER_MOVE)
        interpreter.arrays = {each: values[where].reshape(each.shape) for each, where in self._state.variables.values()}
        bindings = dict(zip(action.variables, action.values_of(move), strict=True))
        clicked = [[int(interpreter.evaluate(index, bindings)) for index in square] for square in squares]
        for (row, _), place in zip(squares, clicked, strict=True):
            if not all(0 <= index < side for index, side in zip(place, self._shape, strict=True)):
                raise Fault(f"For {action.spell(move)} this is {place}, which is off the board.", *row.at.place[:-1])
        return clicked

    def _check_board(self, fields: Mapping[str, Any]) -> None:
        self._shape = self._grid(fields["board"], ("board",))
        for name, side in zip(("rows", "columns"), self._shape, strict=True):
            if name in fields and len(fields[name]) != side:
                raise Invalid(f"Expected a label for each of {side} {name}, not {len(fields[name])}.", "view", name)
        for direction, name in fields.get("walls", {}).items():
            self._grid(name, ("walls", direction))
        pieces = fields.get("pieces", {})
        self.drawing["pieces"] = {self._value(key, ("pieces", key)): piece for key, piece in pieces.items()}
        if "outside" in fields:
            self.drawing["outside"] = self._value(fields["outside"], ("outside",))

    def _value(self, written: str, place: Place) -> str:
        """Spell a value of the board's cells as a position does."""
        names = self._state.names.get(self.drawing["board"])
        if written.removeprefix("-").isdecimal() and len(written) < 12:
            return str(names.write(int(written)) if names else int(written))
        if names and written in names.numbers:
            return written
        hint = suggest(written, names.members) if names else ""
        raise Invalid(f"The board never holds {quote(written)}. {hint}".strip(), "view", *place)

    def _variable(self, name: str, place: Place) -> tree.Variable:
        if name not in self._state.variables:
            raise Invalid(f"The state has no {quote(name)}. {suggest(name, self._state.variables)}", "view", *place)
        return self._state.variables[name][0]

    def _grid(self, name: str, place: Place) -> tuple[int, ...]:
        if len(shape := self._variable(name, place).shape) != 2:
            raise Invalid(f"Expected a two-dimensional array, and {name} is not one.", "view", *place)
        return shape

    def _squares(self, name: str, written: Sequence[Sequence[Any]], actions: Mapping[str, Action]) -> list[Square]:
        place = "view", "clicks", name
        if name not in actions:
            raise Invalid(f"No player has an action {quote(name)}. {suggest(name, actions)}", *place)

        def index(text: object, *steps: int) -> tree.Expression:
            expression = self._scope.parsed_integer(
                *self._scope.parse_expression(text, (*place, *steps)), actions[name].variables
            )
            for node in tree.reachable(expression):
                is_input = isinstance(node, tree.Read) and node.variable.role is tree.Role.INPUT
                if is_input or isinstance(node, tree.Call | tree.Line | tree.GroupLoop):
                    raise node.at.error("A square to click is worked out from parameters, constants and state alone.")
            return expression

        return [(index(row, order, 0), index(column, order, 1)) for order, (row, column) in enumerate(written)]

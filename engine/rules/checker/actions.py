"""Actions, and the numbering and spelling of the moves that they stand for."""

import bisect
import contextlib
import functools
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from engine.errors import Invalid, Place, quote, suggest
from engine.rules import tree
from engine.rules.checker.scope import Scope
from engine.rules.checker.spelling import Parameter as Parameter
from engine.rules.checker.spelling import Template
from engine.rules.names import NameList

MOST_MOVES = 65_536
MOST_PARAMETERS = 16
NAME = re.compile(r"[^()\s][^()]{0,63}")
MOVE = re.compile(r"([^()]+)(?:\(([^()]*)\))?")
INTEGER = re.compile(r"[+-]?[0-9]{1,19}")

T = TypeVar("T")


@dataclass(frozen=True)
class Action:
    """Stands for the moves numbered from `first`, the last parameter changing fastest."""

    name: str
    first: int
    parameters: tuple[Parameter, ...]
    when: tree.Expression
    do: tree.Block
    amount: tree.Expression | None  # A weight for chance or for playouts, or a puzzle's cost.
    place: Place = ()
    requires: tuple[tuple[tree.Expression, str], ...] = ()  # With their reasons. They are the last operands of `when`.
    after: tree.Expression | None = None
    notation: Template | None = None

    @property
    def variables(self) -> list[tree.Variable]:
        return [parameter.variable for parameter in self.parameters]

    @functools.cached_property
    def count(self) -> int:
        return math.prod(len(parameter.values) for parameter in self.parameters)

    @functools.cached_property
    def strides(self) -> list[int]:
        """For each parameter, how far apart the moves are that differ by one step in it alone."""
        sizes = [len(parameter.values) for parameter in self.parameters]
        return [math.prod(sizes[index + 1 :]) for index in range(len(sizes))]

    def values_of(self, move: int) -> list[int]:
        pairs = zip(self.parameters, self.strides, strict=True)
        return [each.values[(move - self.first) // stride % len(each.values)] for each, stride in pairs]

    def spell(self, move: int) -> str:
        """A move for which the notation has no value, such as one that leaves the board, is spelt plainly."""
        if self.notation:
            with contextlib.suppress(Invalid):
                return self.notation.spell(self.values_of(move))
        return self.spell_plainly(move)

    def spell_plainly(self, move: int) -> str:
        values = self.values_of(move)
        words = map(Parameter.spell, self.parameters, values)
        return f"{self.name}({','.join(words)})" if values else self.name

    def number(self, words: Sequence[str]) -> int:
        """Return the move whose parameters have these numbers or names, or raise `Invalid`."""
        if len(words) != len(self.parameters):
            names = ",".join(parameter.variable.name for parameter in self.parameters)
            raise Invalid(f"Write this move as {self.name}{f'({names})' if names else ''}.")
        move = self.first
        for parameter, stride, word in zip(self.parameters, self.strides, words, strict=True):
            numbers = parameter.names.numbers if parameter.names else {}
            value = int(word) if INTEGER.fullmatch(word) else _look_up(word, numbers)
            if value is None or value not in parameter.values:
                allowed = suggest(word if value is None else "", map(parameter.spell, parameter.values))
                wrong = quote(word) if value is None else parameter.spell(value)
                raise Invalid(f"In {self.name}, {parameter.variable.name} cannot be {wrong}. {allowed}")
            move += stride * parameter.values.index(value)
        return move


class MoveTable:
    """All the moves of one game or puzzle, numbered from 0 in the order in which their actions were added."""

    def __init__(self, scope: Scope) -> None:
        self.count = 0
        self._scope = scope
        self._by_name: dict[str, Action] = {}
        self._in_order: list[Action] = []
        self._choices = 0  # The values of all parameters, bar the first of each.

    def add(self, written: Sequence[Mapping[str, Any]], place: Place, amount: str | None = None) -> list[Action]:
        """Check a list of actions, and return those that have moves. `amount` names a weight or a cost."""
        known = len(self._in_order)
        for index, fields in enumerate(written):
            self._add(fields, (*place, index), amount)
        return self._in_order[known:]

    def _add(self, fields: Mapping[str, Any], place: Place, amount: str | None) -> None:
        scope, name = self._scope, fields["name"]
        if not NAME.fullmatch(name) or not name.isprintable():
            rule = "up to 64 printable characters, without brackets"
            raise Invalid(f"{quote(name)} cannot name an action: a name has {rule}.", *place, "name")
        if squeezed(name) in self._by_name:
            raise Invalid(f"There is already a move called {quote(name)}.", *place, "name")
        parameters = tuple(self._parameters(fields["params"], (*place, "params")))
        variables = [parameter.variable for parameter in parameters]

        def check(written: object, *field: str | int) -> tree.Expression:
            return scope.expression(written, (*place, *field), variables)

        when = check(fields["when"], "when")
        requires = tuple(
            (check(each["when"], "requires", index, "when"), each["else"])
            for index, each in enumerate(fields.get("requires", ()))
        )
        if requires:
            conditions = when, *(condition for condition, _ in requires)
            when = tree.Logic(when.at, tree.common_kind(*conditions), "and", conditions)
        action = Action(
            name,
            self.count,
            parameters,
            when,
            scope.block(fields["do"], (*place, "do"), variables),
            check(fields[amount], amount) if amount and amount in fields else None,
            place,
            requires,
            check(fields["after"], "after") if "after" in fields else None,
            Template(fields["notation"], parameters, scope, (*place, "notation")) if "notation" in fields else None,
        )
        self._by_name[squeezed(name)] = action
        self.count += action.count
        if self.count > MOST_MOVES:
            raise _too_many_moves(place)
        if action.count:
            self._in_order.append(action)

    def _parameters(self, written: Mapping[str, Any], place: Place) -> Iterator[Parameter]:
        if len(written) > MOST_PARAMETERS:
            raise Invalid(f"An action may have {MOST_PARAMETERS} parameters, not {len(written):,}.", *place)
        for name, given in written.items():
            here = (*place, name)
            self._scope.check_unused(name, here)
            if not isinstance(given, str | list):
                raise Invalid(f'Expected a list of integers or a range, such as "range(7)", not {quote(given)}.', *here)
            values = self._scope.constant_integers(given, here) if isinstance(given, str) else given
            # Each choice makes a move at least, unless another parameter is empty. Reading it takes time even then.
            self._choices += len(values[1 : MOST_MOVES + 1])
            if self._choices >= MOST_MOVES:
                raise _too_many_moves(here)
            if isinstance(given, list):
                values = [self._scope.constant_integer(item, (*here, index)) for index, item in enumerate(given)]
            if len(set(values)) < len(values):
                raise Invalid("Each value of a parameter may be listed only once.", *here)
            variable = tree.Variable(name, tree.Kind.INTEGER, tree.Role.PARAMETER)
            yield Parameter(variable, _as_range_if_even(values), self._names_of(given))

    def _names_of(self, given: str | list[Any]) -> NameList | None:
        """A parameter is written by name if it runs over a list of names, a slice of one, or some of its members."""
        if isinstance(given, list):
            return self._scope.name_list_with(given)
        return self._scope.names.get(re.sub(r"\[[^\[\]]*:[^\[\]]*\]$", "", squeezed(given)))

    def action_of(self, move: int) -> Action:
        return self._in_order[bisect.bisect(self._in_order, move, key=lambda action: action.first) - 1]

    def spell(self, move: int) -> str:
        return self.action_of(move).spell(move)

    def read(self, text: str) -> int:
        """Return the move that some text spells, legal or not. Spaces never matter, and case only if it must."""
        found = MOVE.fullmatch(squeezed(text))
        if not found:
            raise Invalid(f"{quote(text)} is not a move. A move is written name, or name(1,2) with its parameters.")
        name, values = found.groups()
        action = _look_up(name, self._by_name)
        if action is None:
            raise Invalid(f"There is no action {quote(name)}. {suggest(name, self._by_name)}")
        return action.number(values.split(",") if values else [])

    def has_action(self, name: str) -> bool:
        return _look_up(squeezed(name), self._by_name) is not None

    @functools.cached_property
    def has_notation(self) -> bool:
        return any(action.notation for action in self._in_order)

    def written_as(self, text: str) -> list[int]:
        """List the moves, legal or not, that their action's `notation` spells so, whatever the spaces and the case."""
        return self._by_spelling.get(squeezed(text).casefold(), [])

    @functools.cached_property
    def _by_spelling(self) -> dict[str, list[int]]:
        moves: dict[str, list[int]] = {}
        for action in self._in_order:
            for move in range(action.first, action.first + action.count) if action.notation else ():
                moves.setdefault(squeezed(action.spell(move)).casefold(), []).append(move)
        return moves


def squeezed(text: str) -> str:
    return "".join(text.split())


def _look_up(word: str, known: Mapping[str, T]) -> T | None:
    if word in known:
        return known[word]
    return next((value for name, value in known.items() if name.casefold() == word.casefold()), None)


def _too_many_moves(place: Place) -> Invalid:
    detail = (
        f"There may be {MOST_MOVES:,} moves in all, counting each combination of parameters, and here there are more."
    )
    return Invalid(detail, *place)


def _as_range_if_even(values: Sequence[int]) -> Sequence[int]:
    """A range is computed, where a list has to be looked up."""
    if not values:
        return values
    step = values[1] - values[0] if len(values) > 1 else 1
    even = range(values[0], values[0] + step * len(values), step)
    return even if abs(step) < 2**63 and list(even) == list(values) else values

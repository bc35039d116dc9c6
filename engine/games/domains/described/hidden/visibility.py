"""Checks the fields that say what each player sees: `visible`, `seen_by` and `guess`. Places count from the rules."""

import ast
import copy
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from engine.errors import Invalid, Place, quote, suggest
from engine.games.domains.described.hidden.randomness import RandomWords
from engine.games.domains.described.rules import GameRules
from engine.rules import tree
from engine.rules.layout import Storage

MOST_VISIBLE = 256

Index = tree.Variable | int  # A name that runs over a dimension, or one place in it.


@dataclass(frozen=True)
class VisibleCells:
    """One entry of `visible`: the part of a variable that some leading indexes pick is seen if `condition` holds."""

    variable: tree.Variable
    first_cell: int
    indexes: tuple[Index, ...]
    condition: tree.Expression


def hides_something(fields: Mapping[str, Any]) -> bool:
    return bool(fields["visible"]) or any("seen_by" in action for action in [*fields["actions"], *fields["chance"]])


class Visibility:
    def __init__(self, rules: GameRules, fields: Mapping[str, Any]) -> None:
        self.rules, scope = rules, rules.scope
        if len(fields["visible"]) > MOST_VISIBLE:
            raise Invalid(f"There may be {MOST_VISIBLE} of these. Use indexes, as in hand[p].", "visible")
        if taken := scope.symbols.variables.get("viewer"):
            raise Invalid(f"Rules that hide something need the name 'viewer', and here it is {taken.role.value}.")
        self.viewer = tree.Variable("viewer", tree.Kind.INTEGER, tree.Role.PARAMETER)
        self.visible = [self._cells(key, written, ("visible", key)) for key, written in fields["visible"].items()]

        self.seen_by: dict[int, tree.Expression] = {}  # By the first move of the action.
        for action in [*rules.actions, *rules.chance]:
            field, index = action.place
            if (written := fields[str(field)][index].get("seen_by")) is not None:
                if any(variable.name == "viewer" for variable in action.variables):
                    raise Invalid("In an action with seen_by, 'viewer' is taken.", *action.place, "params", "viewer")
                parameters = [self.viewer, *action.variables]
                self.seen_by[action.first] = scope.expression(written, (*action.place, "seen_by"), parameters)

        # A guess runs on a copy of the frame, which the state of its random numbers follows.
        words = RandomWords(tree.Location(("guess",)))
        self.layout = copy.copy(rules.layout)
        self.layout.cells = dict(rules.layout.cells)
        self.layout.add(words.seed, Storage.INT32)
        self.seed_offset = self.layout.cells[words.seed].offset
        with words.declared_in(scope):
            self.guess = scope.block(fields["guess"], ("guess",), [self.viewer]) if "guess" in fields else None

    def _cells(self, key: str, written: object, place: Place) -> VisibleCells:
        scope, state = self.rules.scope, self.rules.state.variables
        node, _ = scope.parse_expression(key, place)
        subscripts: list[ast.expr] = []
        while isinstance(node, ast.Subscript):
            subscripts.insert(0, node.slice)
            node = node.value
        if not isinstance(node, ast.Name):
            raise Invalid(f"Expected cells of the state, such as hand[p][c], not {quote(key)}.", *place)
        if node.id not in state:
            raise Invalid(f"The state has no {quote(node.id)}. {suggest(node.id, state)}", *place)
        variable, where = state[node.id]
        if len(subscripts) > len(variable.shape):
            raise Invalid(f"{node.id} takes at most {len(variable.shape)} indexes, not {len(subscripts)}.", *place)
        indexes: list[Index] = []
        for subscript, length in zip(subscripts, variable.shape, strict=False):
            indexes.append(self._index(subscript, length, indexes, place))
        names = [self.viewer, *(index for index in indexes if isinstance(index, tree.Variable))]
        return VisibleCells(variable, where.start, tuple(indexes), scope.expression(written, place, names))

    def _index(self, node: ast.expr, length: int, earlier: Sequence[Index], place: Place) -> Index:
        """A new name runs over its dimension. Anything else must be a constant."""
        known = self.rules.scope.symbols.variables
        if isinstance(node, ast.Name) and (node.id not in known or known[node.id].role is not tree.Role.CONSTANT):
            if node.id in ["viewer", *known, *(index.name for index in earlier if isinstance(index, tree.Variable))]:
                detail = f"The name {quote(node.id)} is taken. Give this index a new one, and test it in the condition."
                raise Invalid(detail, *place)
            return tree.Variable(node.id, tree.Kind.INTEGER, tree.Role.PARAMETER)
        if isinstance(node, ast.Slice | ast.Tuple):
            raise Invalid("An index here is a new name or a constant, each in brackets of its own.", *place)
        index = self.rules.scope.constant_integer(ast.unparse(node), place)
        if not 0 <= index < length:
            raise Invalid(f"This index is from 0 to {length - 1}, so {index} names no cell.", *place)
        return index

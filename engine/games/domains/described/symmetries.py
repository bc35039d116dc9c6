"""Turns declared symmetries, such as {"height[c]": "height[6 - c]", "drop(c)": "drop(6 - c)"}, into permutations."""

import ast
import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.errors import Invalid, Place, quote, suggest
from engine.rules import syntax, tree
from engine.rules.checker.actions import Action
from engine.rules.checker.scope import Scope
from engine.rules.checker.state import State

MOST_SYMMETRIES = 48

Permutation = NDArray[np.int64]


@dataclass(frozen=True)
class IndexSpace:
    """The cells of a variable or the moves of an action, numbered from `first` with the last axis changing fastest."""

    first: int
    axes: Sequence[Sequence[int]]

    @property
    def size(self) -> int:
        return math.prod(map(len, self.axes))

    def numbers(self) -> dict[tuple[int, ...], int]:
        return {point: self.first + index for index, point in enumerate(itertools.product(*self.axes))}


class Symmetries:
    """Numbers the cells and then the slots in one row, so that a symmetry is one permutation."""

    def __init__(self, scope: Scope, state: State, actions: Sequence[Action], slot_count: int) -> None:
        self.scope = scope
        self.cell_count = len(state.opening)
        self.size = self.cell_count + slot_count
        self.grids = {
            f"{name}[]": IndexSpace(where.start, [range(side) for side in variable.shape])
            for name, (variable, where) in state.variables.items()
        } | {
            f"{action.name}()": IndexSpace(self.cell_count + action.first, [each.values for each in action.parameters])
            for action in actions
        }

    def generated_by(self, written: Sequence[Mapping[str, Any]], place: Place) -> list[tuple[list[int], list[int]]]:
        """Return the declared symmetries and their combinations, as `Features.symmetries` lists them."""
        if len(written) >= MOST_SYMMETRIES:
            raise _too_many(place)
        declared = [self._permutation(patterns, (*place, index)) for index, patterns in enumerate(written)]
        found = [np.arange(self.size)]
        seen = {found[0].tobytes()}
        for known in found:
            for step in declared:
                if (combined := step[known]).tobytes() not in seen:
                    seen.add(combined.tobytes())
                    found.append(combined)
            if len(found) > MOST_SYMMETRIES:
                raise _too_many(place)
        cells = self.cell_count
        return [(each[:cells].tolist(), (each[cells:] - cells).tolist()) for each in found[1:]]

    def _permutation(self, patterns: Mapping[str, Any], place: Place) -> Permutation:
        goes_to = list(range(self.size))
        for pattern, image in patterns.items():
            for old, new in self._pairs(pattern, image, (*place, pattern)):
                goes_to[old] = new
        if len(set(goes_to)) < self.size:
            raise Invalid("This is no symmetry: it sends two cells, or two moves, to the same one.", *place)
        return np.array(goes_to)

    def _pairs(self, pattern: str, image: object, place: Place) -> list[tuple[int, int]]:
        source, names, _ = self._reference(pattern, place)
        target, indexes, written_at = self._reference(image, place)
        if (source.first < self.cell_count) != (target.first < self.cell_count):
            raise Invalid("A cell goes to a cell, and a move to a move.", *place)
        if source.size != target.size:
            raise Invalid(f"This is no symmetry: it sends {source.size:,} cells or moves to {target.size:,}.", *place)
        variables = [
            tree.Variable(name.id, tree.Kind.INTEGER, tree.Role.PARAMETER)
            for name in names
            if isinstance(name, ast.Name)
        ]
        if len(variables) < len(names):
            raise Invalid("The key takes a name for each index or parameter, as in board[r][c] or drop(c).", *place)
        expressions = [self.scope.parsed_integer(index, written_at, variables) for index in indexes]
        pairs, numbers = [], target.numbers()
        for point, number in source.numbers().items():
            bindings = dict(zip(variables, point, strict=True))
            moved = tuple(int(self.scope.interpreter.evaluate(expression, bindings)) for expression in expressions)
            if moved not in numbers:
                raise Invalid(f"This sends {list(point)} to {list(moved)}, which does not exist.", *place)
            pairs.append((number, numbers[moved]))
        return pairs

    def _reference(self, written: object, place: Place) -> tuple[IndexSpace, list[ast.expr], syntax.SourceMap]:
        """Take `name[i][j]` or `name(i, j)` apart."""
        node, source = self.scope.parse_expression(written, place)
        brackets, indexes = "[]", list[ast.expr]()
        if isinstance(node, ast.Call) and not node.keywords:
            brackets, indexes, node = "()", node.args, node.func
        while isinstance(node, ast.Subscript) and brackets == "[]":
            indexes, node = [node.slice, *indexes], node.value
        name = node.id + brackets if isinstance(node, ast.Name) else ""
        if name not in self.grids:
            expected = f"Expected a cell such as board[r][c] or a move such as drop(c), not {quote(written)}."
            raise Invalid(f"{expected} {suggest(name, self.grids)}", *place)
        if len(indexes) != len(self.grids[name].axes):
            raise Invalid(f"{name} takes {len(self.grids[name].axes)} numbers, not {len(indexes)}.", *place)
        return self.grids[name], indexes, source


def _too_many(place: Place) -> Invalid:
    return Invalid(f"With their combinations, there may be {MOST_SYMMETRIES} symmetries.", *place)

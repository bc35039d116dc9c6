"""The state of a game or a puzzle: named integers and arrays, as 32-bit cells side by side."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.errors import Invalid, Place, quote, suggest, within
from engine.rules.arrays import MOST_DIMENSIONS, read_cells
from engine.rules.checker.scope import Scope
from engine.rules.layout import MemoryLayout, Storage
from engine.rules.names import NameList
from engine.rules.tree import Kind, Role, Variable

MOST_CELLS = 4_096
FIELDS = ("shape", "fill", "of")
TOO_MANY_CELLS = f"The state may have {MOST_CELLS:,} cells in all, and here passes that."


class State:
    """Declares the state in a scope, and adds it to a layout. `opening` holds all its cells."""

    def __init__(self, written: Mapping[str, Any], place: Place, scope: Scope, layout: MemoryLayout) -> None:
        self.variables: dict[str, tuple[Variable, slice]] = {}
        self.names: dict[str, NameList] = {}  # Of the variables that are written by name.
        cells: list[int] = []
        for name, value in written.items():
            here = (*place, name)
            scope.check_unused(name, here)
            if isinstance(value, dict):
                array = _filled(value, here, scope)
                names = None if value.get("of") is None else scope.name_list(value["of"], (*here, "of"))
            else:
                array = _listed(scope.constant_data(value, here), here)
                names = scope.name_list_with(np.array(value, dtype=object).ravel().tolist())
            if names:
                self.names[name] = names
            if len(cells) + array.size > MOST_CELLS:
                raise Invalid(TOO_MANY_CELLS, *here)
            variable = scope.declare(Variable(name, Kind.INTEGER, Role.STATE, array.shape), here)
            layout.add(variable, Storage.INT32)
            self.variables[name] = variable, slice(len(cells), len(cells) + array.size)
            cells += array.ravel().tolist()
        self.opening = np.array(cells, dtype=np.int32)

    def read(self, changes: Mapping[str, Any]) -> NDArray[np.int32]:
        """Return the cells of the opening, with some variables given other values."""
        cells = self.opening.copy()
        for name, value in changes.items():
            if name not in self.variables:
                raise Invalid(f"The state has no {quote(name)}. {suggest(name, self.variables)}", name)
            variable, where = self.variables[name]
            with within(name):
                array = _listed(self.names[name].read(value) if name in self.names else value, ())
            if array.shape != variable.shape:
                raise Invalid(f"Expected {_describe(variable.shape)}, not {_describe(array.shape)}.", name)
            cells[where] = array.ravel()
        return cells

    def describe(self, cells: bytes) -> dict[str, Any]:
        values = np.frombuffer(cells, dtype=np.int32)
        state = {name: values[where].reshape(each.shape).tolist() for name, (each, where) in self.variables.items()}
        return state | {name: names.write(state[name]) for name, names in self.names.items()}


def _listed(value: Any, place: Place) -> NDArray[np.int32]:
    with within(*place):
        array = read_cells(value)
    if not array.size:
        raise Invalid("An array of state needs at least one cell.", *place)
    return array


def _filled(written: dict[str, Any], place: Place, scope: Scope) -> NDArray[np.int32]:
    for name in written:
        if name not in FIELDS:
            raise Invalid(f"There is no field {quote(name)} here. {suggest(name, FIELDS)}", *place, name)
    sides = written.get("shape")
    if sides is None and written.get("of") is not None:
        return _listed(scope.constant_data(written.get("fill") or 0, (*place, "fill")), (*place, "fill"))
    if not isinstance(sides, list) or not 1 <= len(sides) <= MOST_DIMENSIONS:
        expected = f'a list of 1 to {MOST_DIMENSIONS} sides, such as [6, "COLUMNS"]'
        raise Invalid(f"Expected {expected}, not {quote(sides)}.", *place, "shape")
    shape = [scope.constant_integer(side, (*place, "shape", index)) for index, side in enumerate(sides)]
    if min(shape) < 1:
        raise Invalid(f"A side is at least 1, not {min(shape)}.", *place, "shape", shape.index(min(shape)))
    if math.prod(shape) > MOST_CELLS:
        raise Invalid(TOO_MANY_CELLS, *place, "shape")
    fill = written.get("fill") if written.get("fill") is not None else 0
    value = fill if isinstance(fill, bool) else scope.constant_integer(fill, (*place, "fill"))
    return np.full(shape, _listed(value, (*place, "fill")))


def _describe(shape: tuple[int, ...]) -> str:
    return f"an array with shape {list(shape)}" if shape else "an integer"

"""The symbol table: what the names of one problem stand for."""

import ast
from dataclasses import dataclass, field

from engine.rules import semantics, tree
from engine.rules.syntax import SourceMap

# A block is checked again when a local turns out to be a float, and a function for each mixture of kinds.
MOST_NODES_CHECKED = 150_000
MOST_GROUP_CELLS = 1 << 17  # Each use of `group` has a queue as long as its board, on the machine's stack.


@dataclass(frozen=True)
class ArrayView:
    """An array, or the part of it that some leading indexes pick."""

    at: tree.Location
    variable: tree.Variable
    indexes: tuple[tree.Expression, ...] = ()

    @property
    def shape(self) -> tuple[int, ...]:
        return self.variable.shape[len(self.indexes) :]

    def cell(self, *indexes: tree.Expression) -> tree.Read:
        return tree.Read(self.at, self.variable.kind, self.variable, self.indexes + indexes)

    def pinned(self) -> tuple[list[tree.Let], "ArrayView"]:
        """Return the same view through temporaries, so that its indexes are evaluated once."""
        lets: list[tree.Let] = []
        indexes: list[tree.Expression] = []
        for index in self.indexes:
            if not isinstance(index, tree.Number):
                lets.append(tree.Let(index.at, temporary(tree.Kind.INTEGER), index))
                index = read(index.at, lets[-1].variable)
            indexes.append(index)
        return lets, ArrayView(self.at, self.variable, tuple(indexes))


@dataclass
class SymbolTable:
    """Variables and functions are looked up apart, so state may be called `count` or `round`."""

    has_all_different: bool
    arithmetic: semantics.NumberSystem  # For folding constants.
    variables: dict[str, tree.Variable] = field(default_factory=dict)
    definitions: dict[str, tuple[ast.FunctionDef, SourceMap]] = field(default_factory=dict)
    functions: dict[tuple[str, tuple[tree.Kind, ...]], tree.Function] = field(default_factory=dict)
    being_checked: list[str] = field(default_factory=list)
    nodes_left: int = MOST_NODES_CHECKED
    group_cells_left: int = MOST_GROUP_CELLS


def temporary(kind: tree.Kind, name: str = "") -> tree.Variable:
    return tree.Variable(name, kind, tree.Role.BOUND)


def read(at: tree.Location, variable: tree.Variable) -> tree.Read:
    return tree.Read(at, variable.kind, variable)


def number(at: tree.Location, value: int | float) -> tree.Number:
    if isinstance(value, float):
        return tree.Number(at, tree.Kind.REAL, value)
    return tree.Number(at, tree.Kind.INTEGER, int(value))

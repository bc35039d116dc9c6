"""A caller's checked objective, with its variables and conditions."""

import functools
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from engine.algorithm import resolve
from engine.errors import Invalid
from engine.optimisation.domains.described.moves import list_moves
from engine.rules import semantics, tree
from engine.rules.code import Code

DecisionKind = Literal["integer", "real", "boolean", "permutation"]

KINKS = {"abs", "min", "max", "int", "round", "floor", "ceil", "//", "%"}
FEW_NODES = 3_000  # The gradient of so few is sure to compile, so it need not be tried before a job is accepted.
PENALTY_GROWTH = 4  # A condition's penalty has up to this many nodes for each of its own.


class CellKind(IntEnum):
    REAL, INTEGER, PERMUTED = range(3)


@dataclass(frozen=True)
class DecisionVariable:
    """A variable of the objective. A solution is the cells of all of them, in order, as doubles."""

    variable: tree.Variable
    kind: DecisionKind
    lowest: float
    highest: float

    @property
    def cell_kind(self) -> CellKind:
        return {"real": CellKind.REAL, "permutation": CellKind.PERMUTED}.get(self.kind, CellKind.INTEGER)


@dataclass(frozen=True, eq=False)
class ObjectiveModel:
    decisions: tuple[DecisionVariable, ...]
    objective: tree.Expression
    maximises: bool
    conditions: tuple[tree.Expression, ...]
    constant_bytes: int

    @property
    def size(self) -> int:
        return sum(decision.variable.size for decision in self.decisions)

    @property
    def nbytes(self) -> int:
        parts = (vars(self).get(name) for name in ("code", "smooth_code", "cells", "bounds", "moves"))
        return self.constant_bytes + sum(part.nbytes for part in parts if part is not None)

    @functools.cached_property
    def code(self) -> Code:
        code: Code = resolve(f"{__package__}.compiler:compile_plain")(self)
        return code

    @functools.cached_property
    def smooth_code(self) -> Code:
        code: Code = resolve(f"{__package__}.compiler:compile_smooth")(self)
        return code

    @functools.cached_property
    def undefined_sites(self) -> bytes:
        """For each place where `code` may fault, whether that is arithmetic without a value."""
        return bytes(semantics.is_undefined(site.detail) for site in self.code.sites)

    @property
    def has_integer_objective(self) -> bool:
        return self.objective.kind is tree.Kind.INTEGER

    @functools.cached_property
    def has_gradient(self) -> bool:
        """Whether `smooth_code`, which is many times the size of `code`, is within what may be compiled."""
        objective, conditions = (len(list(tree.reachable(*roots))) for roots in ([self.objective], self.conditions))
        try:
            return objective + PENALTY_GROWTH * conditions <= FEW_NODES or self.smooth_code is not None
        except Invalid:
            return False

    @functools.cached_property
    def cells(self) -> NDArray[np.intc]:
        """For each cell: its `CellKind`, and the first cell and the size of its variable."""
        sizes = [decision.variable.size for decision in self.decisions]
        kinds = [decision.cell_kind for decision in self.decisions]
        return np.repeat(np.column_stack([kinds, np.cumsum(sizes) - sizes, sizes]), sizes, axis=0).astype(np.intc)

    @functools.cached_property
    def bounds(self) -> NDArray[np.float64]:
        """The lowest value of each cell, and then the highest."""
        limits = np.array([(decision.lowest, decision.highest) for decision in self.decisions], np.float64)
        return np.ascontiguousarray(np.repeat(limits.T, [each.variable.size for each in self.decisions], axis=1))

    @functools.cached_property
    def moves(self) -> NDArray[np.intc]:
        return list_moves(self)

    @functools.cached_property
    def is_smooth(self) -> bool:
        """Whether the objective is differentiable in its real variables, so that its gradient is a guide."""
        return not any(map(_has_kink, tree.reachable(self.objective)))


def _has_kink(node: tree.Node) -> bool:
    match node:
        case tree.Apply(function=function) | tree.Reduce(function=function):
            sharp = function in KINKS
        case tree.Arithmetic(operators=operators):
            sharp = not KINKS.isdisjoint(operators)
        case _:
            sharp = isinstance(node, tree.Compare | tree.Member)
    return sharp and any(getattr(part, "kind", None) is tree.Kind.REAL for part in tree.children(node))

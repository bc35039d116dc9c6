"""A caller's checked objective, with its variables and conditions."""

import functools
import itertools
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from engine.algorithm import resolve
from engine.errors import Invalid
from engine.optimisation.domains.described.moves import list_moves
from engine.optimisation.linear.extraction import LinearExtractor, with_tolerance
from engine.optimisation.linear.program import TOLERANCE, LinearProgram, SparseRows
from engine.rules import semantics, tree
from engine.rules.code import Code
from engine.rules.names import NameList
from engine.rules.symbolic.executor import Intractable

DecisionKind = Literal["integer", "real", "boolean", "permutation"]

KINKS = {"abs", "min", "max", "int", "round", "floor", "ceil", "//", "%"}
FEW_NODES = 3_000  # The gradient of so few is sure to compile, so it need not be tried before a job is accepted.
PENALTY_GROWTH = 4  # A condition's penalty has up to this many nodes for each of its own.


class CellKind(IntEnum):
    REAL, INTEGER, PERMUTED = range(3)


@dataclass(frozen=True, eq=False)
class DecisionVariable:
    """A variable of the objective. A solution is the cells of all of them, in order, as doubles."""

    variable: tree.Variable
    kind: DecisionKind
    lowest: NDArray[np.float64]  # Of each cell. A real's may be infinite.
    highest: NDArray[np.float64]
    names: NameList | None = None

    @property
    def cell_kind(self) -> CellKind:
        return {"real": CellKind.REAL, "permutation": CellKind.PERMUTED}.get(self.kind, CellKind.INTEGER)


@dataclass(frozen=True)
class LinearEqualities:
    """The conditions' linear equalities on reals, onto which a search projects every point that it tries."""

    rows: SparseRows
    conditions: tuple[tree.Expression, ...]  # All of the model's, made to forgive the projection's rounding.
    exact: int | None  # An equality that is alone can be met to the last bit. This is its condition, left as written.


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
        parts = (vars(self).get(name) for name in ("code", "smooth_code", "cells", "bounds", "moves", "linear"))
        return self.constant_bytes + sum(getattr(part, "nbytes", 0) for part in parts)

    @functools.cached_property
    def first_cells(self) -> dict[tree.Variable, int]:
        variables = [decision.variable for decision in self.decisions]
        return dict(zip(variables, itertools.accumulate((each.size for each in variables), initial=0), strict=False))

    def cell_name(self, cell: int) -> str:
        variable, first = next(pair for pair in reversed(self.first_cells.items()) if pair[1] <= cell)
        return variable.name + "".join(f"[{index}]" for index in np.unravel_index(cell - first, variable.shape))

    @functools.cached_property
    def linear(self) -> LinearProgram | Intractable:
        """The model as a linear program, or the reason why it is none."""
        if any(decision.kind == "permutation" for decision in self.decisions):
            return Intractable(self.objective.at, "A permutation is not a linear variable.")
        extractor = LinearExtractor(self.first_cells, self.integer)
        try:
            return extractor.program(self.objective, -1 if self.maximises else 1, self.conditions, self.bounds)
        except Intractable as reason:
            return reason.with_traceback(None)

    @functools.cached_property
    def equalities(self) -> LinearEqualities | None:
        if self.integer.all():
            return None
        extractor = LinearExtractor(self.first_cells, self.integer)
        found = {at: some for at, condition in enumerate(self.conditions) if (some := extractor.equalities(condition))}
        if not found:
            return None
        rows = SparseRows([row for some in found.values() for _, row in some])
        if rows.count == 1:
            return LinearEqualities(rows, self.conditions, exact=min(found))
        tolerance = max(TOLERANCE, 1e-12 * np.abs(rows.lower).max())
        conditions = [
            with_tolerance(condition, {node for node, _ in found[at]}, tolerance) if at in found else condition
            for at, condition in enumerate(self.conditions)
        ]
        return LinearEqualities(rows, tuple(conditions), exact=None)

    @property
    def searched_conditions(self) -> tuple[tree.Expression, ...]:
        return self.equalities.conditions if self.equalities else self.conditions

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
        return np.hstack([(decision.lowest, decision.highest) for decision in self.decisions])

    @functools.cached_property
    def integer(self) -> NDArray[np.bool_]:
        return np.asarray(self.cells[:, 0] != CellKind.REAL)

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

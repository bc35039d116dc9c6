"""A caller's own variables and constraints, in the rules language."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from engine.constraints.domains.described.unroll import Unroller
from engine.constraints.model.builder import ModelBuilder
from engine.constraints.model.model import ConstraintModel
from engine.constraints.model.operations import Op
from engine.constraints.model.rational import RationalTermFactory, TooLarge
from engine.constraints.model.terms import is_real
from engine.constraints.problem import ConstraintProblem, read_value
from engine.errors import Invalid, quote, suggest, within
from engine.rules import tree

CP_SAT_START_MS = 50
CP_SAT_TERMS_PER_MS = 50  # What it can load and presolve.
TERMS_PER_CELL = 20
MOST_WARNINGS = 5


@dataclass(frozen=True)
class DeclaredVariable:
    """A variable as the caller declared it, which may be an array."""

    variable: tree.Variable
    values: Sequence[int]


class DescribedConstraints(ConstraintProblem):
    kind = "constraints"
    explains = True

    def __init__(
        self,
        variables: Sequence[DeclaredVariable],
        constraints: Sequence[tree.Expression],
        objective: tree.Expression | None,
        maximises: bool,
    ) -> None:
        self.variables, self.maximises = variables, maximises
        self.faults: dict[int, str] = {}  # Why a constraint may fail to hold. -1 is the objective.
        expressions = [*constraints] if objective is None else [*constraints, objective]
        has_reals = any(getattr(node, "kind", None) is tree.Kind.REAL for node in tree.reachable(*expressions))
        builder = ModelBuilder(RationalTermFactory() if has_reals else None)
        cells = {
            each.variable: [builder.variable(each.values) for _ in range(each.variable.size)] for each in variables
        }
        unroller = Unroller(builder.terms, cells)
        for index, constraint in enumerate(constraints):
            builder.origin = index + 1
            truth = unroller.truth(constraint)
            with within(*constraint.at.place):
                builder.require(truth)
            self._collect_warnings(unroller, index)
        if objective is not None:
            value = unroller.value(objective)
            if isinstance(builder.terms, RationalTermFactory) and is_real(value):
                value, self.cost_scale = builder.terms.scaled(value)
            with within(*objective.at.place):
                builder.minimise(builder.terms.total([(-1, value)]) if maximises else value)
            self._collect_warnings(unroller, -1)
        self.model = ConstraintModel(builder)

    def _collect_warnings(self, unroller: Unroller, index: int) -> None:
        """Keep what the caller should know of the expression that was just unrolled."""
        name, terms = "The objective" if index < 0 else f"Constraint {index}", unroller.terms
        if isinstance(terms, RationalTermFactory):
            if terms.rounds is TooLarge and len(self.warnings) < MOST_WARNINGS:
                self.warn(
                    f"{name} is worked out in floating point, because exact fractions would pass 64 bits, so "
                    "rounding may decide a close case. Use fewer decimal places or narrower variables."
                )
            elif terms.rounds and index >= 0:
                self.faults[index] = f"{name} is worked out in floating point, so rounding may be why it fails."
            terms.rounds = None
        if terms.may_overflow and len(self.warnings) < MOST_WARNINGS:
            self.warn(f"{name} may pass 64 bits. An assignment for which it does is not counted as a solution.")
        terms.may_overflow = False
        if unroller.fault:
            self.faults[index] = f"{name} has a part that always faults. {unroller.fault}"
            unroller.fault = None

    def describe(self, values: Sequence[int]) -> dict[str, Any]:
        cells = iter(values)
        return {declared.variable.name: _nested(cells, declared.variable.shape) for declared in self.variables}

    def read(self, solution: Any) -> list[int]:
        if not isinstance(solution, dict):
            raise Invalid(f"Expected an object with a value for each variable, not {quote(solution)}.")
        by_name = {declared.variable.name: declared for declared in self.variables}
        for name in solution:
            if name not in by_name:
                raise Invalid(f"There is no variable {quote(name)}. {suggest(name, by_name)}", name)
        values: list[int] = []
        for name, declared in by_name.items():
            if name not in solution:
                raise Invalid(f"The variable {quote(name)} needs a value.")
            with within(name):
                values += read_value(solution[name], declared.values, declared.variable.shape)
        return values

    def infeasibility_warnings(self, conflict: Sequence[int]) -> list[str]:
        return [self.faults[index] for index in (*conflict, -1) if index in self.faults]

    def cp_sat_start_ms(self) -> float:
        """Estimate how long CP-SAT takes to its first solution. It expands look-ups and groups value by value."""
        cells = sum(len(term.operands[0].operands) for term in self.model.numbers if term.op is Op.ELEMENT)
        values = sum(len(group.members) * group.span for group in self.model.builder.groups)
        return float(CP_SAT_START_MS + (self.model.node_count + values + TERMS_PER_CELL * cells) / CP_SAT_TERMS_PER_MS)


def _nested(cells: Iterator[int], shape: tuple[int, ...]) -> Any:
    if len(shape) > 1:
        return [_nested(cells, shape[1:]) for _ in range(shape[0])]
    return list(itertools.islice(cells, shape[0])) if shape else next(cells)

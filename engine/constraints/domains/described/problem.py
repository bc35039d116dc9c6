"""A caller's own variables and constraints, in the rules language."""

import itertools
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from engine.constraints.domains.described.unroll import Unroller
from engine.constraints.model.builder import ModelBuilder
from engine.constraints.model.evaluator import ConstraintEvaluator
from engine.constraints.model.model import ConstraintModel
from engine.constraints.model.operations import Op
from engine.constraints.model.rational import RationalTermFactory, TooLarge
from engine.constraints.model.terms import Term, Value, is_real
from engine.constraints.problem import ConstraintProblem, read_value
from engine.errors import Invalid, quote, suggest, within
from engine.rules import decimals, tree
from engine.rules.names import NameList

CP_SAT_START_MS = 50
CP_SAT_TERMS_PER_MS = 50  # What it can load and presolve.
TERMS_PER_CELL = 20
MOST_WARNINGS = 5
MOST_CASES_LISTED = 1_000
BYTES_PER_CASE = 300

LoopNames = Mapping[tree.Clause, Sequence[tuple[str, tree.Variable | None]]]


@dataclass(frozen=True)
class DeclaredVariable:
    """A variable as the caller declared it, which may be an array."""

    variable: tree.Variable
    values: Sequence[int]
    names: NameList | None = None


@dataclass(frozen=True)
class DeclaredConstraint:
    that: tree.Expression
    name: str | None = None
    weight: float | None = None  # Makes it soft.


@dataclass(frozen=True, slots=True)
class Case:
    """One iteration of a constraint's outer `all(…)`, or a whole constraint that has none."""

    constraint: int
    where: dict[str, float]


class DescribedConstraints(ConstraintProblem):
    """Each hard case has an origin of its own in the model: that of `cases[i]` is i + 1."""

    kind = "constraints"

    def __init__(
        self,
        variables: Sequence[DeclaredVariable],
        constraints: Sequence[DeclaredConstraint],
        objective: tree.Expression | None,
        maximises: bool,
        loop_names: LoopNames,
    ) -> None:
        self.variables, self.constraints, self.maximises = variables, constraints, maximises
        self.faults: dict[int, str] = {}  # Why a constraint may fail to hold. -1 is the objective.
        self.cases: list[Case] = []
        self.soft_cases: list[Case] = []  # Whether each is broken is among the builder's `observed` terms.
        weights = {index: each.weight for index, each in enumerate(constraints) if each.weight is not None}
        self.is_soft = bool(weights)
        expressions = [each.that for each in constraints] + ([] if objective is None else [objective])
        has_reals = any(getattr(node, "kind", None) is tree.Kind.REAL for node in tree.reachable(*expressions))
        builder = ModelBuilder(RationalTermFactory() if has_reals or any(map(is_real, weights.values())) else None)
        cells = {
            each.variable: [builder.variable(each.values) for _ in range(each.variable.size)] for each in variables
        }
        unroller = Unroller(builder.terms, cells)
        for index, constraint in enumerate(constraints):
            self._add_cases(builder, index, _named_cases(unroller, constraint.that, loop_names))
            self._collect_warnings(unroller, index)
        if objective is not None or weights:
            parts = [] if objective is None else [(-1 if maximises else 1, unroller.value(objective))]
            with within(*(objective.at.place if objective else ("constraints",))):
                self._set_cost(builder, parts, weights)
            self._collect_warnings(unroller, -1)
        self.model = ConstraintModel(builder)
        self.model.nbytes += BYTES_PER_CASE * (len(self.cases) + len(self.soft_cases))

    def _add_cases(self, builder: ModelBuilder, index: int, cases: Iterator[tuple[dict[str, float], Value]]) -> None:
        constraint, seen = self.constraints[index], set[Value]()
        for where, truth in cases:
            if constraint.weight is not None:
                self.soft_cases.append(Case(index, where))
                builder.observed.append(builder.terms.term(builder.terms.negation(truth)))
            elif truth not in seen:
                seen.add(truth)
                self.cases.append(Case(index, where))
                builder.origin = len(self.cases)
                with within(*constraint.that.at.place):
                    builder.require(truth)
                if truth == 0:
                    break

    def _set_cost(self, builder: ModelBuilder, parts: list[tuple[int, Value]], weights: dict[int, float]) -> None:
        terms = builder.terms
        pairs = zip(self.soft_cases, builder.observed, strict=True)
        for index, cases in itertools.groupby(pairs, lambda pair: pair[0].constraint):
            count = terms.total([(1, broken) for _, broken in cases])
            parts.append((1, terms.apply(Op.PRODUCT, weights[index], count)))
        cost = parts[0][1] if len(parts) == 1 and parts[0][0] == 1 else terms.total(parts)
        if isinstance(terms, RationalTermFactory) and is_real(cost):
            cost, self.cost_scale = terms.scaled(cost)
        builder.minimise(cost)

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
        solution = {}
        for declared in self.variables:
            value = _nested(cells, declared.variable.shape)
            solution[declared.variable.name] = declared.names.write(value) if declared.names else value
        return solution

    def details(self, values: Sequence[int] | None) -> dict[str, Any]:
        if not self.is_soft:
            return {}
        if values is None:
            return {"broken": None, "broken_cases": None}
        evaluator = ConstraintEvaluator(self.model)
        for variable, value in enumerate(values):
            evaluator.assign(variable, value)
        pairs = zip(self.soft_cases, self.model.builder.observed, strict=True)
        cases = [case for case, broken in pairs if evaluator.value(broken)]
        summary = []
        for index, count in Counter(case.constraint for case in cases).items():
            constraint = self.constraints[index]
            cost = decimals.operate("*", count, constraint.weight or 0)
            summary.append({"name": constraint.name or index, "count": count, "cost": cost + 0})
        return {"broken": summary, "broken_cases": self._listed(cases)}

    def origins_by_constraint(self) -> list[list[int]]:
        groups = itertools.groupby(range(1, len(self.cases) + 1), lambda origin: self.cases[origin - 1].constraint)
        return [list(origins) for _, origins in groups]

    def describe_conflict(self, origins: Sequence[int] | None) -> dict[str, Any]:
        if origins is None:
            return {"conflict": None, "conflict_cases": None}
        cases = [self.cases[origin - 1] for origin in origins]
        return {"conflict": sorted({case.constraint for case in cases}), "conflict_cases": self._listed(cases)}

    def _listed(self, cases: Sequence[Case]) -> list[dict[str, Any]]:
        return [
            {"constraint": case.constraint, "where": case.where}
            | ({"name": name} if (name := self.constraints[case.constraint].name) else {})
            for case in cases[:MOST_CASES_LISTED]
        ]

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
                value = declared.names.read(solution[name]) if declared.names else solution[name]
                values += read_value(value, declared.values, declared.variable.shape)
        return values

    def infeasibility_warnings(self, conflict: Sequence[int]) -> list[str]:
        return [self.faults[index] for index in (*conflict, -1) if index in self.faults]

    def cp_sat_start_ms(self) -> float:
        """Estimate how long CP-SAT takes to its first solution. It expands look-ups and groups value by value."""
        cells = sum(len(term.operands[0].operands) for term in self.model.numbers if term.op is Op.ELEMENT)
        values = sum(len(group.members) * group.span for group in self.model.builder.groups)
        values += sum(len(term.operands) ** 2 for term in self.model.numbers if term.op is Op.CIRCUIT)
        return float(CP_SAT_START_MS + (self.model.node_count + values + TERMS_PER_CELL * cells) / CP_SAT_TERMS_PER_MS)


def _named_cases(
    unroller: Unroller, constraint: tree.Expression, loop_names: LoopNames
) -> Iterator[tuple[dict[str, float], Value]]:
    """Yield where each case is, and its truth. A name that stands for a row or a variable is shown as its index."""
    is_loop = isinstance(constraint, tree.Reduce) and constraint.function == "all"
    loops = [clause for clause in getattr(constraint, "clauses", ()) if is_loop and isinstance(clause, tree.Range)]
    names = [(name, own or loop.variable, loop.variable) for loop in loops for name, own in loop_names.get(loop, ())]
    for truth in unroller.cases(constraint):
        if truth != 1:
            where: dict[str, Any] = {}
            for name, own, index in names:
                value = unroller.bindings.get(own, 0)
                where[name] = unroller.bindings[index] if isinstance(value, Term) else value + 0
            yield where, truth


def _nested(cells: Iterator[int], shape: tuple[int, ...]) -> Any:
    if len(shape) > 1:
        return [_nested(cells, shape[1:]) for _ in range(shape[0])]
    return list(itertools.islice(cells, shape[0])) if shape else next(cells)

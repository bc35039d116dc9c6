"""Writes a model in CP-SAT's terms, keeping Python's meaning: division rounds down, and a fault is no solution."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ortools.sat.python import cp_model

from engine.constraints.model.evaluator import ConstraintEvaluator
from engine.constraints.model.model import ConstraintModel
from engine.constraints.model.operations import Op
from engine.constraints.model.terms import COMPARISONS, Term
from engine.constraints.sat.no_overlap import no_overlap_sets
from engine.constraints.sat.plan import plan

OPPOSITES = {Op.LESS: lambda a, b: a >= b, Op.AT_MOST: lambda a, b: a > b}
OPPOSITES |= {Op.EQUAL: COMPARISONS[Op.UNEQUAL], Op.UNEQUAL: COMPARISONS[Op.EQUAL]}


class Interrupted(Exception):
    """The budget ended before the translation did."""


class Translation:
    """Each term gets a value, which is arbitrary where it faults, and if it may fault a literal for `defined`.

    Every helper variable is a function of the model's own, so that CP-SAT lists each solution once.
    """

    def __init__(
        self, model: ConstraintModel, disabled: Iterable[int] = (), alive: Callable[[], bool] = lambda: True
    ) -> None:
        self.model, builder = model, model.builder
        found = plan(self.model)
        assert found is not None
        self.plan = found
        self.alive = alive
        self.sat: Any = cp_model.CpModel()
        self.variables = [self._variable(values) for values in builder.domains]  # First, so they begin each solution.
        self.true = self.sat.new_constant(1)
        self.values: dict[Term, Any] = {}
        self.defined: dict[Term, Any] = {}
        self.literals: dict[Term, Any] = {}

        disabled = set(disabled)
        for x, y, offset, origin in builder.pair_table().tolist():
            if origin not in disabled:
                self._check_budget()
                self.sat.add(self.variables[x] != self.variables[y] + offset)
        for group in builder.groups:
            if group.origin not in disabled:
                self._check_budget()
                self.sat.add_all_different([self.variables[variable] + offset for variable, offset in group.members])
        conditions = [term for term, origin in builder.conditions if origin not in disabled]
        for term in conditions:
            self._post(term)
        for tasks in no_overlap_sets(conditions):
            self._check_budget()
            self.sat.add_no_overlap(
                [self.sat.new_fixed_size_interval_var(self.variables[start], length, "") for start, length in tasks]
            )
        self.cost = None if builder.cost is None else self._defined_value(builder.cost)

    def _check_budget(self) -> None:
        if not self.alive():
            raise Interrupted

    def _variable(self, values: Sequence[int]) -> Any:
        if isinstance(values, range):
            return self._integer(values[0], values[-1])
        return self.sat.new_int_var_from_domain(cp_model.Domain.from_values(values), "")

    def _integer(self, low: float, high: float) -> Any:
        return self.sat.new_int_var(int(low), int(high), "")

    # Constraints

    def _post(self, term: Term) -> None:
        if term in self.plan.tabulated or term.op not in (*COMPARISONS, Op.DISTINCT, Op.ANY):
            self.sat.add(self._defined_value(term) == 1)
        elif term.op is Op.DISTINCT:
            self.sat.add_all_different([self._defined_value(operand) for operand in term.operands])
        elif term.op in COMPARISONS:
            self.sat.add(COMPARISONS[term.op](*map(self._defined_value, term.operands)))
        elif term.safe:
            self._translate(term.operands)
            self.sat.add_bool_or(list(map(self._literal, term.operands)))
        else:
            self.sat.add(self._defined_value(term) == 1)

    def _defined_value(self, term: Term) -> Any:
        """Return the value of a term that is required not to fault."""
        self._translate([term])
        if not term.safe:
            self.sat.add_bool_or([self.defined[term]])
        return self.values[term]

    # Terms

    def _translate(self, roots: Sequence[Term]) -> None:
        pending = list(roots)
        while pending:
            self._check_budget()
            term = pending[-1]
            if term in self.values:
                pending.pop()
            elif term in self.plan.tabulated:
                self.values[term], self.defined[term] = self._table(term)
            elif missing := [operand for operand in term.operands if operand not in self.values]:
                pending += missing
            else:
                self.values[term], own = self._operation(term)
                self.defined[term] = self.true if term.safe else self._all([own, *self._operands_defined(term)])

    def _literal(self, term: Term) -> Any:
        if term not in self.literals:
            value = self.values[term]
            if isinstance(value, cp_model.IntVar) and value.is_boolean:
                self.literals[term] = value
            else:
                self.literals[term] = self._compare(Op.EQUAL, value, 1)
        return self.literals[term]

    def _operands_defined(self, term: Term) -> list[Any]:
        """List literals that together say that no operand faults, among those that are evaluated."""
        defined = [self.defined[operand] for operand in term.operands]
        if term.op is Op.CHOICE:
            test = self._literal(term.operands[0])
            return [defined[0], self._any([~test, defined[1]]), self._any([test, defined[2]])]
        if term.op not in (Op.ALL, Op.ANY):
            return defined
        rest = self.true
        for operand in reversed(term.operands):
            decides = self._literal(operand) if term.op is Op.ANY else ~self._literal(operand)
            rest = self._all([self.defined[operand], self._any([decides, rest])])
        return [rest]

    def _operation(self, term: Term) -> tuple[Any, Any]:
        """Return a term's value, and a literal that says that its own operation does not fault."""
        values = [self.values[operand] for operand in term.operands]
        match term.op:
            case Op.FAULT:
                return 0, ~self.true
            case Op.ELEMENT:
                return self._element(term, *values)
            case Op.FLOOR_DIVIDE | Op.MODULO:
                return self._division(term, *values)
        return self._total_operation(term, values), self.true

    def _total_operation(self, term: Term, values: list[Any]) -> Any:
        match term.op:
            case Op.CONSTANT:
                return term.number
            case Op.VARIABLE:
                return self.variables[term.number]
            case Op.ARRAY:
                return values
            case Op.SUM:
                return cp_model.LinearExpr.weighted_sum(values, term.factors) + term.number
            case Op.ALL | Op.ANY:
                literals = list(map(self._literal, term.operands))
                return self._all(literals) if term.op is Op.ALL else self._any(literals)
            case Op.DISTINCT:
                return self._all([self._compare(Op.UNEQUAL, *pair) for pair in itertools.combinations(values, 2)])
            case Op.LESS | Op.AT_MOST | Op.EQUAL | Op.UNEQUAL:
                return self._compare(term.op, *values)

        result = self._integer(term.low, term.high)
        if term.op is Op.CHOICE:
            test = self._literal(term.operands[0])
            for operand, taken in zip(term.operands[1:], (test, ~test), strict=True):
                value = int(term.low) if operand.op is Op.FAULT else self.values[operand]
                self.sat.add(result == value).only_enforce_if(taken)
        elif term.op is Op.ABS:
            self.sat.add_abs_equality(result, values[0])
        elif term.op is Op.PRODUCT:
            self.sat.add_multiplication_equality(result, list(map(self._as_variable, term.operands)))
        else:
            (self.sat.add_min_equality if term.op is Op.MIN else self.sat.add_max_equality)(result, values)
        return result

    def _as_variable(self, term: Term) -> Any:
        """Return a term's value as one variable, where CP-SAT takes no sum."""
        if not isinstance(self.values[term], int | cp_model.IntVar):
            variable = self._integer(term.low, term.high)
            self.sat.add(variable == self.values[term])
            self.values[term] = variable
        return self.values[term]

    def _guarded(self, term: Term, allowed: Any, default: int, low: float, high: float) -> Any:
        """Return a variable that equals the term where that is `allowed`, and `default` elsewhere."""
        result = self._integer(low, high)
        self.sat.add(result == self.values[term]).only_enforce_if(allowed)
        self.sat.add(result == default).only_enforce_if(~allowed)
        return result

    def _element(self, term: Term, array: list[Any], index: Any) -> tuple[Any, Any]:
        inside, last = self.true, len(array) - 1
        if term.partial:
            inside = self._all([self._compare(Op.AT_MOST, 0, index), self._compare(Op.AT_MOST, index, last)])
        index = (
            self._guarded(term.operands[1], inside, 0, 0, last) if term.partial else self._as_variable(term.operands[1])
        )
        result = self._integer(term.low, term.high)
        self.sat.add_element(index, array, result)
        return result, inside

    def _division(self, term: Term, dividend: Any, divisor: Any) -> tuple[Any, Any]:
        """CP-SAT's own division rounds towards zero, so state dividend = quotient * divisor + remainder instead."""
        a, b = term.operands
        nonzero = self.true
        if term.partial:
            nonzero = self._compare(Op.UNEQUAL, divisor, 0)
            divisor = self._guarded(b, nonzero, 1, min(b.low, 1), max(b.high, 1))
        quotient = self._integer(-a.magnitude, a.magnitude)
        remainder = self._integer(min(0, b.low + 1), max(0, b.high - 1))
        if isinstance(divisor, int):
            self.sat.add(dividend == quotient * divisor + remainder)
        else:
            divisor = divisor if term.partial else self._as_variable(b)
            product = self._integer(-a.magnitude - b.magnitude, a.magnitude + b.magnitude)
            self.sat.add_multiplication_equality(product, [quotient, divisor])
            self.sat.add(dividend == product + remainder)
            positive = self._compare(Op.LESS, 0, divisor)
            for sign, taken in ((1, positive), (-1, ~positive)):
                self.sat.add(sign * remainder >= 0).only_enforce_if(taken)
                self.sat.add(sign * remainder < sign * divisor).only_enforce_if(taken)
        result = self._integer(term.low, term.high)
        self.sat.add(result == (quotient if term.op is Op.FLOOR_DIVIDE else remainder)).only_enforce_if(nonzero)
        self.sat.add(result == int(term.low)).only_enforce_if(~nonzero)
        return result, nonzero

    def _table(self, term: Term) -> tuple[Any, Any]:
        scope, evaluator = term.scope(), ConstraintEvaluator(self.model)
        rows = []
        for values in itertools.product(*(self.model.builder.domains[variable] for variable in scope)):
            self._check_budget()
            for variable, value in zip(scope, values, strict=True):
                evaluator.assign(variable, value)
            result = evaluator.value(term)
            rows.append((*values, int(term.low if result is None else result), int(result is not None)))
        result, defined = self._integer(term.low, term.high), self.sat.new_bool_var("")
        self.sat.add_allowed_assignments([*(self.variables[variable] for variable in scope), result, defined], rows)
        return result, defined

    # Literals

    def _compare(self, op: Op, a: Any, b: Any) -> Any:
        self._check_budget()
        literal = self.sat.new_bool_var("")
        self.sat.add(COMPARISONS[op](a, b)).only_enforce_if(literal)
        self.sat.add(OPPOSITES[op](a, b)).only_enforce_if(~literal)
        return literal

    def _all(self, literals: list[Any]) -> Any:
        result = self.sat.new_bool_var("")
        self.sat.add_bool_and(literals).only_enforce_if(result)
        self.sat.add_bool_or([result, *(~literal for literal in literals)])
        return result

    def _any(self, literals: list[Any]) -> Any:
        result = self.sat.new_bool_var("")
        self.sat.add_bool_or(literals).only_enforce_if(result)
        self.sat.add_bool_and([~literal for literal in literals]).only_enforce_if(~result)
        return result

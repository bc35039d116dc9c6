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


MOST_ONE_HOT = 32  # A variable with up to this many values that is compared with one gets a literal for each.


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
        self.equalities: dict[tuple[Term, int], Any] = {}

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
        if term in self.plan.tabulated:
            self.sat.add(self._defined_value(term) == 1)
        elif term.op is Op.CUMULATIVE:
            self._post_cumulative(term)
        elif term.op is Op.CIRCUIT and len(term.operands) > 1:
            self._post_circuit(term)
        elif term.op is Op.DISTINCT:
            self.sat.add_all_different([self._defined_value(operand) for operand in term.operands])
        elif term.op in COMPARISONS:
            self.sat.add(COMPARISONS[term.op](*map(self._defined_value, term.operands)))
        elif term.op is Op.ANY and term.safe:
            self._translate(term.operands)
            self.sat.add_bool_or(list(map(self._literal, term.operands)))
        else:
            self.sat.add(self._defined_value(term) == 1)

    def _post_cumulative(self, term: Term) -> None:
        for operand in term.operands:
            self._defined_value(operand)
        tasks, capacity = _tasks(term), term.operands[-1]
        is_machine = capacity.low == capacity.high == 1 and all(
            duration.low > 0 and use.is_boolean for _, duration, use in tasks
        )
        intervals = []
        for start, duration, use in tasks:
            self._check_budget()
            present = self._literal(use) if is_machine and not use.low else self.true
            first = self._as_affine(start)
            if duration.low == duration.high:
                intervals.append(self.sat.new_optional_fixed_size_interval_var(first, int(duration.low), present, ""))
            else:
                size = self._not_negative(duration)
                end = self._integer(start.low, start.high + duration.high)
                self.sat.add(end == first + size)
                intervals.append(self.sat.new_optional_interval_var(first, size, end, present, ""))
        if is_machine:
            self.sat.add_no_overlap(intervals)
        else:
            self.sat.add_cumulative(
                intervals, [self._not_negative(use) for *_, use in tasks], self._not_negative(capacity)
            )

    def _post_circuit(self, term: Term) -> None:
        count, arcs = len(term.operands), []
        for node, successor in enumerate(term.operands):
            self._defined_value(successor)
            others = [other for other in range(count) if other != node and successor.low <= other <= successor.high]
            literals = [self._equals(successor, other) for other in others]
            self.sat.add_exactly_one(literals)
            arcs += [(node, other, literal) for other, literal in zip(others, literals, strict=True)]
        if arcs:
            self.sat.add_circuit(arcs)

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
            case Op.CUMULATIVE:
                return self._reified_cumulative(term)
            case Op.CIRCUIT:
                return self._reified_circuit(term)
            case Op.EQUAL | Op.UNEQUAL if sum(operand.op is Op.CONSTANT for operand in term.operands) == 1:
                constant, other = sorted(term.operands, key=lambda operand: operand.op is not Op.CONSTANT)
                literal = self._equals(other, constant.number)
                self.literals[term] = literal if term.op is Op.EQUAL else ~literal
                return self.literals[term]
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

    def _as_affine(self, term: Term) -> Any:
        """Return a term's value as at most one variable, times a factor and plus a constant."""
        return self.values[term] if term.as_view() else self._as_variable(term)

    def _not_negative(self, term: Term) -> Any:
        """Return an amount of a posted `cumulative`, which another condition keeps from being negative."""
        if term.low >= 0:
            return self._as_affine(term)
        amount = self._integer(0, max(0, term.high))
        self.sat.add(amount == self.values[term])
        return amount

    def _reified_cumulative(self, term: Term) -> Any:
        """The load is highest at the start of some task, so it is enough to test it there."""
        tasks, tests = _tasks(term), []
        for moment, _, _ in tasks:
            shares = []
            for start, duration, use in tasks:
                since = self.values[moment] - self.values[start]
                running = self._all(
                    [self._compare(Op.AT_MOST, 0, since), self._compare(Op.LESS, since, self.values[duration])]
                )
                shares.append(self._guarded(use, running, 0, min(0, use.low), use.high))
            tests.append(self._compare(Op.AT_MOST, sum(shares), self.values[term.operands[-1]]))
        return self._all(tests)

    def _reified_circuit(self, term: Term) -> Any:
        """A walk from 0 must first come back after as many steps as there are nodes."""
        last, tests, successors = len(term.operands) - 1, [], []
        for operand in term.operands:
            value = self.values[operand]
            tests.append(self._all([self._compare(Op.AT_MOST, 0, value), self._compare(Op.AT_MOST, value, last)]))
            successors.append(self._guarded(operand, tests[-1], 0, 0, last))
        here = successors[0]
        for _ in range(last):
            tests.append(self._compare(Op.UNEQUAL, here, 0))
            self.sat.add_element(here, successors, here := self._integer(0, last))
        return self._all([*tests, self._compare(Op.EQUAL, here, 0)])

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

    def _equals(self, term: Term, value: int) -> Any:
        """Return the one literal for a term's having a value, which all that compare it with that value share."""
        if (term, value) not in self.equalities:
            domain = self.model.builder.domains[term.number] if term.op is Op.VARIABLE else ()
            if term.is_boolean and term.safe and value == 0:
                self.equalities[term, value] = ~self._literal(term)
            elif 2 < len(domain) <= MOST_ONE_HOT and value in domain:
                literals = [self.sat.new_bool_var("") for _ in domain]
                self.sat.add_exactly_one(literals)
                self.sat.add(self.values[term] == cp_model.LinearExpr.weighted_sum(literals, list(domain)))
                self.equalities |= {(term, each): literal for each, literal in zip(domain, literals, strict=True)}
            else:
                self.equalities[term, value] = self._compare(Op.EQUAL, self.values[term], value)
        return self.equalities[term, value]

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


def _tasks(cumulative: Term) -> list[tuple[Term, Term, Term]]:
    """Return the start, duration and use of each task that can use anything."""
    operands, count = cumulative.operands, len(cumulative.operands) // 3
    tasks = zip(operands[:count], operands[count : 2 * count], operands[2 * count : 3 * count], strict=True)
    return [(start, duration, use) for start, duration, use in tasks if duration.high > 0 and use.high > 0]

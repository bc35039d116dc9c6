"""Builds a model. Each constraint is stored as the most specific kind that fits it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.constraints.model.operations import Op
from engine.constraints.model.terms import Term, TermFactory, Value
from engine.errors import Invalid

LARGEST_VALUE = 10**15  # A float holds it exactly.
WIDEST_DIFFERENCE = 1 << 18  # A difference needs a table over its values. A wider one stays a condition.
MOST_DEPTH = 500
MOST_WEIGHT = 20_000_000
MOST_WEIGHT_OF_ONE = 1_000_000  # The clock is not read within a condition.


@dataclass(frozen=True)
class AllDifferent:
    members: Sequence[tuple[int, int]]  # Variables and their offsets.
    low: int
    span: int
    origin: int


class ModelBuilder:
    """Constraints get the `origin` that is set when they are added. See `ConstraintModel` for the kinds."""

    def __init__(self, terms: TermFactory | None = None) -> None:
        self.terms = terms or TermFactory()
        self.domains: list[Sequence[int]] = []
        self.groups: list[AllDifferent] = []
        self.conditions: list[tuple[Term, int]] = []
        self.cost: Term | None = None
        self.observed: list[Term] = []  # To be evaluated in a solution, though they constrain nothing.
        self.origin = 0
        self.interchangeable = False  # Permuting the values of a solution gives another, and low ones cost no more.
        self._pairs: list[tuple[int, int, int, int]] = []
        self._pair_tables: list[NDArray[np.int64]] = []
        self._weight = 0

    def variable(self, values: Sequence[int]) -> Term:
        """Add a variable. Its values are a range, or else listed in increasing order; there is at least one."""
        self.domains.append(values)
        return self.terms.variable(len(self.domains) - 1, values[0], values[-1])

    def require(self, value: Value) -> None:
        truth = self.terms.truth(value)
        if not isinstance(truth, Term) and truth:
            return
        whole = self.terms.term(truth)
        for term in whole.operands if whole.op is Op.ALL else (whole,):
            if not (self._add_pairs(term) or self._add_group(term)):
                self.conditions.append((self._within_limits(term), self.origin))

    def minimise(self, value: Value) -> None:
        self.cost = self._within_limits(self.terms.term(value))

    def differ(self, pairs: NDArray[np.int64]) -> None:
        """Require the two variables of each row, which have narrow domains, to differ."""
        self._pair_tables.append(np.column_stack([pairs, np.tile([0, self.origin], (len(pairs), 1))]))

    def pair_table(self) -> NDArray[np.int64]:
        """Return rows (x, y, offset, origin), each saying that x is not y + offset."""
        return np.concatenate([*self._pair_tables, np.array(self._pairs, dtype=np.int64).reshape(-1, 4)])

    def _within_limits(self, term: Term) -> Term:
        self._weight += term.weight
        if term.depth > MOST_DEPTH:
            raise Invalid(f"This is too large to unroll: it chains more than {MOST_DEPTH} operations.")
        if term.weight > MOST_WEIGHT_OF_ONE or self._weight > MOST_WEIGHT:
            raise Invalid(
                f"This is too large to unroll: one condition may take {MOST_WEIGHT_OF_ONE:,} steps to evaluate, "
                f"and all together {MOST_WEIGHT:,}."
            )
        return term

    def _add_pairs(self, term: Term) -> bool:
        """Add a disequality for `x != y + c`, however it is arranged, or `abs(x - y) != c`."""
        if term.op is not Op.UNEQUAL or not term.safe or term.operands[0].real:
            return False
        left, right = term.operands
        sides: list[tuple[Value, Value]] = [(left, right.number if right.op is Op.CONSTANT else right)]
        if left.op is Op.CONSTANT:
            sides = [(right, left.number)]
        if left.op is Op.ABS and right.op is Op.CONSTANT and right.number >= 0:
            sides = [(left.operands[0], number) for number in {right.number, -right.number}]
        pairs = []
        for a, b in sides:
            gap = self.terms.total([(1, a), (-1, b)])
            if not isinstance(gap, Term) or not gap.safe or gap.factors not in ((1, -1), (-1, 1)):
                return False
            x, y = gap.operands[:: gap.factors[0]]
            if not all(v.op is Op.VARIABLE and v.high - v.low < WIDEST_DIFFERENCE for v in (x, y)):
                return False
            if gap.low <= 0 <= gap.high:
                pairs.append((x.number, y.number, -gap.number, self.origin))
        self._pairs += pairs
        return True

    def _add_group(self, term: Term) -> bool:
        if term.op is not Op.DISTINCT:
            return False
        members = [view for view in map(Term.as_view, term.operands) if view]
        low = int(min(operand.low for operand in term.operands))
        span = int(max(operand.high for operand in term.operands)) - low + 1
        if len(dict(members)) < len(term.operands) or span > WIDEST_DIFFERENCE or abs(low) > LARGEST_VALUE:
            return False
        if len(members) > span:
            self.require(0)
        else:
            self.groups.append(AllDifferent(members, low, span, self.origin))
        return True

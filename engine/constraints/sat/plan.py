"""Decides whether CP-SAT can take a model, without importing it."""

import math
from dataclasses import dataclass
from fractions import Fraction

from engine.constraints.model import Model
from engine.constraints.operations import Op
from engine.constraints.terms import Term, Terms, Value, in_order

LARGEST = 2**55
LARGEST_TOTAL = 2**61  # CP-SAT adds up the sizes of all its variables in 64 bits.
LARGEST_SMALL = 2**31 - 1
MOST_ROWS = 200_000
LARGEST_SCALE = 10**9
FOREIGN = (Op.POWER, Op.BIT_AND, Op.BIT_OR, Op.BIT_XOR, Op.SHIFT_LEFT, Op.SHIFT_RIGHT)


@dataclass(frozen=True)
class Plan:
    tabulated: frozenset[Term]  # What CP-SAT cannot say, so that it is given a table over the term's variables.
    cost: Term | None  # The model's cost in integers: a multiple of it, if it has decimals.
    small: bool  # Every value fits 32 bits.


def plan(model: Model) -> Plan | None:
    if "plan" not in model.derived:
        model.derived["plan"] = _plan(model)
    found: Plan | None = model.derived["plan"]
    return found


def _plan(model: Model) -> Plan | None:
    draft = model.draft
    cost = draft.cost
    if cost is not None and cost.real and (cost := _in_integers(cost)) is None:
        return None
    pending = [term for term, _ in draft.conditions] + ([] if cost is None else [cost])
    seen, tabulated = set(pending), set()
    total: float = sum(max(-values[0], values[-1]) for values in draft.domains)
    rows = 0
    while pending:
        term = pending.pop()
        if _is_native(term):
            total += 0 if term.fixed else 4 * term.magnitude
            pending += [operand for operand in term.operands if operand not in seen]
            seen.update(term.operands)
            continue
        tabulated.add(term)
        total += term.magnitude
        rows += math.prod(len(draft.domains[variable]) for variable in term.scope())
        if rows > MOST_ROWS or term not in model.numbers or not term.magnitude < LARGEST:
            return None
    return Plan(frozenset(tabulated), cost, small=total <= LARGEST_SMALL) if total < LARGEST_TOTAL else None


def _is_native(term: Term) -> bool:
    if term.op in FOREIGN or not all(not part.real and part.magnitude < LARGEST for part in (term, *term.operands)):
        return False
    if term.op is Op.SUM:
        parts = zip(term.factors, term.operands, strict=True)
        return sum(abs(factor) * max(1, operand.magnitude) for factor, operand in parts) < LARGEST
    return True


def _in_integers(cost: Term) -> Term | None:
    """Read a cost's floats as the decimals that they were written as, and multiply through by their denominator."""
    terms = Terms()
    scaled: dict[Term, tuple[Value, int]] = {}

    def together(operands: tuple[Term, ...]) -> tuple[list[Value], int]:
        scale = math.lcm(*(scaled[operand][1] for operand in operands))
        return [terms.total([(scale // scaled[operand][1], scaled[operand][0])]) for operand in operands], scale

    wanted, pending = set(), [cost]
    while pending:
        if (term := pending.pop()).real and term not in wanted:
            wanted.add(term)
            pending += term.operands
    for term in filter(wanted.__contains__, in_order([cost])):
        first, last = (term.operands[0], term.operands[-1]) if term.operands else (term, term)
        if term.op is Op.CONSTANT:
            scaled[term] = Fraction(repr(term.low)).as_integer_ratio()
        elif term.op is Op.TO_REAL:
            scaled[term] = first, 1
        elif term.op in (Op.ABS, Op.PRODUCT):
            factors, scales = zip(*(scaled[operand] for operand in term.operands), strict=True)
            scaled[term] = terms.apply(term.op, *factors), math.prod(scales)
        elif term.op is Op.DIVIDE and last.op is Op.CONSTANT and last.low:
            factor, divisor = (1 / Fraction(repr(last.low))).as_integer_ratio()
            scaled[term] = terms.total([(factor, scaled[first][0])]), scaled[first][1] * divisor
        elif term.op is Op.ELEMENT:
            scaled[term] = terms.element(terms.term(scaled[first][0]), last), scaled[first][1]
        elif term.op is Op.CHOICE:
            values, scale = together(term.operands[1:])
            scaled[term] = terms.choice(first, *values), scale
        elif term.op is Op.SUM:
            values, scale = together(term.operands)
            scaled[term] = terms.total(list(zip(term.factors, values, strict=True))), scale
        elif term.op in (Op.MIN, Op.MAX, Op.ARRAY):
            values, scale = together(term.operands)
            scaled[term] = terms.array(values) if term.op is Op.ARRAY else terms.extreme(term.op, values), scale
        else:
            return None
        if scaled[term][1] > LARGEST_SCALE or terms.term(scaled[term][0]).magnitude >= LARGEST:
            return None
        if scaled[term][0] is terms.fault:
            return None
    return terms.term(scaled[cost][0])

"""Decides whether CP-SAT can take a model, without importing it."""

import math
from dataclasses import dataclass

from engine.constraints.model.model import ConstraintModel
from engine.constraints.model.operations import Op
from engine.constraints.model.terms import Term

LARGEST = 2**55
LARGEST_TOTAL = 2**61  # CP-SAT adds up the sizes of all its variables in 64 bits.
LARGEST_SMALL = 2**31 - 1
MOST_ROWS = 200_000
GLOBALS = (Op.CUMULATIVE, Op.CIRCUIT)
MOST_REIFIED = 301  # Operands of one that is only a part of a condition, and is spelt out pair by pair.
UNSUPPORTED = (Op.POWER, Op.BIT_AND, Op.BIT_OR, Op.BIT_XOR, Op.SHIFT_LEFT, Op.SHIFT_RIGHT)


@dataclass(frozen=True)
class TranslationPlan:
    tabulated: frozenset[Term]  # Terms that CP-SAT has no constraint for. Each becomes a table over its variables.
    small: bool  # Every value fits 32 bits.


def plan(model: ConstraintModel) -> TranslationPlan | None:
    if "plan" not in model.derived:
        model.derived["plan"] = _plan(model)
    found: TranslationPlan | None = model.derived["plan"]
    return found


def _plan(model: ConstraintModel) -> TranslationPlan | None:
    builder = model.builder
    cost = builder.cost
    if cost is not None and cost.real:
        return None
    pending = [term for term, _ in builder.conditions] + ([] if cost is None else [cost])
    seen, tabulated = set(pending), set()
    total: float = sum(max(-values[0], values[-1]) for values in builder.domains)
    rows = 0
    while pending:
        term = pending.pop()
        nested = (term, *term.operands) if term is cost else term.operands
        if any(part.op in GLOBALS and len(part.operands) > MOST_REIFIED for part in nested):
            return None
        if term.op in GLOBALS:
            total += 4 * sum(operand.magnitude for operand in term.operands)
        if _is_native(term):
            total += 0 if term.fixed else 4 * term.magnitude
            pending += [operand for operand in term.operands if operand not in seen]
            seen.update(term.operands)
            continue
        tabulated.add(term)
        total += term.magnitude
        rows += math.prod(len(builder.domains[variable]) for variable in term.scope())
        if rows > MOST_ROWS or term not in model.numbers or not term.magnitude < LARGEST:
            return None
    return TranslationPlan(frozenset(tabulated), small=total <= LARGEST_SMALL) if total < LARGEST_TOTAL else None


def _is_native(term: Term) -> bool:
    if term.op in UNSUPPORTED or not all(not part.real and part.magnitude < LARGEST for part in (term, *term.operands)):
        return False
    if term.op is Op.SUM:
        parts = zip(term.factors, term.operands, strict=True)
        return sum(abs(factor) * max(1, operand.magnitude) for factor, operand in parts) < LARGEST
    return True

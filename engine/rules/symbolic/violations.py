"""Rewrites a condition as how far it is from holding, which gives a search a slope towards the feasible.

The rules are those of constraint-based local search: Van Hentenryck and Michel (2005). Whether a condition holds is
always decided by the condition as it was written.
"""

import itertools
from collections.abc import Sequence

from engine.rules import tree
from engine.rules.checker.views import read, temporary
from engine.rules.tree import Expression, Kind, Location

OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


class Violations:
    """With a `margin`, distances are squared so that they have a gradient, and begin that far inside an inequality."""

    def __init__(self, margin: tree.Variable | None = None) -> None:
        self.margin = margin

    def of(self, node: Expression, wanted: bool = True) -> Expression:
        """Return how far an expression is from being true, or from being false."""
        at = node.at
        match node:
            case tree.Compare():
                pairs = zip(itertools.pairwise(node.operands), node.operators, strict=True)
                parts = [self._comparison(at, a, sign if wanted else OPPOSITES[sign], b) for (a, b), sign in pairs]
                return _combine(at, parts, every=wanted)
            case tree.Member():
                return self._membership(node, wanted)
            case tree.Logic():
                parts = [self.of(operand, wanted) for operand in node.operands]
                return _combine(at, parts, every=(node.operator == "and") == wanted)
            case tree.Reduce(function="all" | "any"):
                element = self.of(node.element, wanted)
                if (node.function == "all") == wanted:
                    return tree.Reduce(at, Kind.REAL, "sum", node.clauses, element)
                return tree.Reduce(at, Kind.REAL, "min", node.clauses, element, default=_number(at, 1))
            case tree.Choice():
                branches = self.of(node.if_true, wanted), self.of(node.if_false, wanted)
                return tree.Choice(at, Kind.REAL, node.condition, *branches)
            case tree.Apply(function="not"):
                return self.of(node.arguments[0], not wanted)
        return self._comparison(at, node, "!=" if wanted else "==", tree.Number(at, Kind.INTEGER, 0))

    def _membership(self, node: tree.Member, wanted: bool) -> Expression:
        """The item is worked out once: a copy for each option would square the size of the code."""
        at, item = node.at, temporary(node.item.kind)
        parts = [self._comparison(at, read(at, item), "==" if wanted else "!=", each) for each in node.options]
        distance = _combine(at, parts or [_number(at, wanted)], every=not wanted)
        return tree.Reduce(at, Kind.REAL, "sum", (tree.Let(at, item, node.item),), distance)

    def _comparison(self, at: Location, left: Expression, sign: str, right: Expression) -> Expression:
        if sign == "!=":
            return _apply(at, "float", tree.Compare(at, Kind.INTEGER, (left, right), ("==",)))
        if sign in (">", ">="):
            left, right = right, left
        excess = _arithmetic(at, "-", _apply(at, "float", left), right)
        if sign == "==":
            distance = _apply(at, "abs", excess)
        else:
            if tree.common_kind(left, right) is Kind.INTEGER:
                excess = _arithmetic(at, "+", excess, _number(at, sign in ("<", ">")))
            elif self.margin:
                excess = _arithmetic(at, "+", excess, tree.Read(at, Kind.REAL, self.margin))
            distance = _apply(at, "max", _number(at, 0), excess)
        return _arithmetic(at, "**", distance, tree.Number(at, Kind.INTEGER, 2)) if self.margin else distance


class UnmetParts(Violations):
    """Counts the comparisons that would have to change, however far each is from holding."""

    def _comparison(self, at: Location, left: Expression, sign: str, right: Expression) -> Expression:
        return _apply(at, "float", tree.Compare(at, Kind.INTEGER, (left, right), (OPPOSITES[sign],)))


def _combine(at: Location, parts: Sequence[Expression], *, every: bool) -> Expression:
    """Add up the parts if every one must be repaired, and else take the nearest."""
    if len(parts) == 1:
        return parts[0]
    return _arithmetic(at, "+", *parts) if every else _apply(at, "min", *parts)


def _number(at: Location, value: float) -> Expression:
    return tree.Number(at, Kind.REAL, float(value))


def _apply(at: Location, function: str, *arguments: Expression) -> Expression:
    return tree.Apply(at, Kind.REAL, function, arguments)


def _arithmetic(at: Location, operator: str, *operands: Expression) -> Expression:
    return tree.Arithmetic(at, Kind.REAL, operands, (operator,) * (len(operands) - 1))

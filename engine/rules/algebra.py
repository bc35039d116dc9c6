"""Compares expressions as sums of terms, to see that two payoffs cancel or that a slice has a constant length."""

import dataclasses
from collections import defaultdict
from collections.abc import Hashable

from engine.rules import tree

# A sum of terms, each with its coefficient. A term is what is multiplied together, in a form that can be compared.
Sum = dict[tuple[Hashable, ...], float]

MOST_NODES = 2_000


def cancel(first: tree.Expression, second: tree.Expression) -> bool:
    """Say whether two expressions certainly add up to 0. False may only mean that it is not plain to see."""
    return _size(first) + _size(second) <= MOST_NODES and not _add(_terms(first), _terms(second), 1)


def constant_difference(first: tree.Expression, second: tree.Expression) -> int | None:
    """Return `first - second` for two integers, if that is plainly constant and evaluating them changes nothing."""
    if _size(first) + _size(second) > MOST_NODES or not all(map(tree.is_pure, (first, second))):
        return None
    difference = _add(_terms(first), _terms(second), -1)
    return int(difference.get((), 0)) if difference.keys() <= {()} else None


def _size(node: tree.Node) -> int:
    return 1 + sum(map(_size, tree.children(node)))


def _terms(node: tree.Expression) -> Sum:
    match node:
        case tree.Number():
            return _add({}, {(): 1}, node.value)
        case tree.Apply(function="-" | "float"):
            return _add({}, _terms(node.arguments[0]), -1 if node.function == "-" else 1)
        case tree.Choice():
            condition = _form(node.condition, {})
            return _times(_terms(node.if_true), ("if", condition)) | _times(_terms(node.if_false), ("else", condition))
        case tree.Arithmetic() if set(node.operators) <= set("+-*/"):
            total = _terms(node.operands[0])
            for symbol, operand in zip(node.operators, node.operands[1:], strict=True):
                total = _operate(total, symbol, operand)
            return total
    return {(_form(node, {}),): 1}


def _operate(left: Sum, symbol: str, operand: tree.Expression) -> Sum:
    right = _terms(operand)
    if symbol in "+-":
        return _add(left, right, 1 if symbol == "+" else -1)
    if right.keys() == {()}:
        return _add({}, left, right[()] if symbol == "*" else 1 / right[()])
    if symbol == "*" and left.keys() == {()}:
        return _add({}, right, left[()])
    return _times(left, (symbol, frozenset(right.items())))


def _add(left: Sum, right: Sum, scale: float) -> Sum:
    total = defaultdict(int, left)
    for term, coefficient in right.items():
        total[term] += scale * coefficient
    return {term: coefficient for term, coefficient in total.items() if coefficient}


def _times(terms: Sum, factor: Hashable) -> Sum:
    return {(*term, factor): coefficient for term, coefficient in terms.items()}


def _form(part: object, bound: dict[tree.Variable, int]) -> Hashable:
    """Return something that is equal for nodes that are written alike, whatever their own loop variables are called."""
    if isinstance(part, tree.Range | tree.Let):
        bound[part.variable] = len(bound)
    if isinstance(part, tree.GroupLoop):
        bound |= {part.row: len(bound), part.column: len(bound) + 1}
    if isinstance(part, tree.Node):
        fields = [getattr(part, field.name) for field in dataclasses.fields(part) if field.name != "at"]
        return type(part), *[_form(field, bound) for field in fields]
    if isinstance(part, tuple):
        return tuple([_form(item, bound) for item in part])
    return bound.get(part, part) if isinstance(part, tree.Variable) else part

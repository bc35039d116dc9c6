"""Rewrites a tree so that what is decided by decimals is decided exactly: 0.1 * n <= 0.3 holds for n = 3.

Sums and products of integers and decimals are multiplied through to whole floats, which are exact up to 2**53, and
divided once at the end. One division gives the nearest float, so equal numbers then compare equal. Whatever involves a
real variable, or a function such as `sqrt`, stays as it is.
"""

import dataclasses
import math
from dataclasses import dataclass
from typing import Any, cast

import numpy as np

from engine.rules import decimals, semantics, tree
from engine.rules.tree import Expression, Kind, Location, Role

LARGEST_SCALE = 10**15
MOST_NODES = 200_000  # A function is scaled once for each set of scales that it is called with.


@dataclass(frozen=True)
class Scaled:
    """The number `whole / scale`."""

    whole: Expression
    scale: int


class NotDecimal(Exception):
    """An expression cannot be multiplied through to a whole number."""


class Rescale(Exception):
    """A local needs a larger scale than it was given, so its block has to be done again."""


class Scaler:
    def __init__(self) -> None:
        self._tables: dict[tree.Variable, tuple[tree.Variable, int] | None] = {}
        self._exact_functions: dict[tree.Function, tree.Function] = {}
        self._scaled_functions: dict[tuple[tree.Function, tuple[int, ...]], tuple[tree.Function, int] | None] = {}
        self._scales: dict[tree.Variable | None, int] = {}  # Of the locals that are held scaled. None is the result.
        self._nodes_left = MOST_NODES

    def expression(self, node: Expression) -> Expression:
        """Make the comparisons and roundings in an expression exact."""
        return cast(Expression, self._copy(node))

    def block(self, block: tree.Block) -> tree.Block:
        return self._body(block, dict.fromkeys(_real_locals(block), 1), required=False)[0]

    def nearest(self, node: Expression) -> Expression:
        """Like `expression`, and make its own value the float nearest to the exact one."""
        if node.kind is Kind.INTEGER:
            return self.expression(node)
        try:
            match node:
                case tree.Number():
                    return node
                case tree.Arithmetic(operators=(*before, "/")):
                    dividend = tree.Arithmetic(node.at, Kind.REAL, node.operands[:-1], tuple(before))
                    (a, b), _ = _alike([self._scaled(dividend), self._scaled(node.operands[-1])])
                    return _arithmetic(node.at, a, "/", b)
            return _divided(self._scaled(node))
        except NotDecimal:
            return self.expression(node)

    def scale_of(self, node: Expression) -> int | None:
        """Return a number that makes every value of an expression whole, if one is known."""
        try:
            return self._scaled(node).scale
        except NotDecimal:
            return None

    # Copying

    def _copy(self, node: Any) -> Any:
        match node:
            case tuple():
                return tuple(map(self._copy, node))
            case tree.Read(variable=variable) if variable in self._scales:
                return _divided(Scaled(node, self._scales[variable]))
            case tree.Compare():
                return dataclasses.replace(node, operands=tuple(map(self.nearest, node.operands)))
            case tree.Member():
                options = tuple(map(self.nearest, node.options))
                return dataclasses.replace(node, item=self.nearest(node.item), options=options)
            case tree.Apply(function=function) if function == "not" or function in semantics.TO_INTEGER:
                return dataclasses.replace(node, arguments=tuple(map(self.nearest, node.arguments)))
            case tree.Let():
                return dataclasses.replace(node, value=self.nearest(node.value))
            case tree.Assign(target=target) if target.variable in self._scales:
                return dataclasses.replace(node, value=self._held(target.variable, node.value))
            case tree.Assign(target=target) if target.variable.shape or target.variable.role is Role.RESULT:
                return dataclasses.replace(node, target=self._copy(target), value=self.nearest(node.value))
            case tree.Return(value=tree.Expression() as value) if None in self._scales:
                return dataclasses.replace(node, value=self._held(None, value))
            case tree.Call():
                arguments = tuple(map(self.nearest, node.arguments))
                return dataclasses.replace(node, function=self._exact_function(node), arguments=arguments)
            case tree.Node():
                parts = {field.name: self._copy(getattr(node, field.name)) for field in dataclasses.fields(node)}
                return type(node)(**parts)
        return node

    def _exact_function(self, call: tree.Call) -> tree.Function:
        function = call.function
        if function not in self._exact_functions:
            own = _real_locals(function.body) - set(function.parameters)
            body, _ = self._body(function.body, dict.fromkeys(own, 1), required=False)
            self._exact_functions[function] = dataclasses.replace(function, body=body)
        return self._exact_functions[function]

    def _body(self, block: tree.Block, scales: dict[Any, int], *, required: bool) -> tuple[tree.Block, int]:
        """Copy a block with its real locals held scaled, or else unscaled. Also return the scale of its result."""
        outer, self._scales = self._scales, scales
        try:
            while True:
                try:
                    return self._copy(block), self._scales.get(None, 1)
                except Rescale:
                    continue
                except NotDecimal:
                    if required:
                        raise
                    self._scales = {}
        finally:
            self._scales = outer

    def _held(self, holder: tree.Variable | None, value: Expression) -> Expression:
        scaled, scale = self._scaled(value), self._scales[holder]
        if scale % scaled.scale:
            self._scales[holder] = _limited(math.lcm(scale, scaled.scale))
            raise Rescale
        return _at_scale(scaled, scale)

    # Scaling

    def _scaled(self, node: Expression) -> Scaled:
        if node.kind is Kind.INTEGER:
            return Scaled(self.expression(node), 1)
        self._nodes_left -= 1
        if self._nodes_left < 0:
            raise NotDecimal
        match node:
            case tree.Number():
                if (fraction := decimals.fraction_of(node.value)) is None:
                    raise NotDecimal
                return Scaled(_number(node.at, fraction.numerator), _limited(fraction.denominator))
            case tree.Read(variable=variable) if variable in self._scales:
                return Scaled(node, self._scales[variable])
            case tree.Read(variable=variable) if variable.role is Role.CONSTANT:
                table, scale = self._table(variable)
                return Scaled(tree.Read(node.at, Kind.REAL, table, self._copy(node.indexes)), scale)
            case tree.Arithmetic():
                return self._chain(node)
            case tree.Apply(function="-" | "abs" | "min" | "max" | "float"):
                arguments, scale = _alike(list(map(self._scaled, node.arguments)))
                return Scaled(dataclasses.replace(node, arguments=tuple(arguments)), scale)
            case tree.Logic():
                operands, scale = _alike(list(map(self._scaled, node.operands)))
                return Scaled(dataclasses.replace(node, operands=tuple(operands)), scale)
            case tree.Choice():
                (yes, no), scale = _alike([self._scaled(node.if_true), self._scaled(node.if_false)])
                return Scaled(tree.Choice(node.at, Kind.REAL, self.nearest(node.condition), yes, no), scale)
            case tree.Reduce():
                return self._reduce(node)
            case tree.Call():
                return self._call(node)
        raise NotDecimal

    def _table(self, constant: tree.Variable) -> tuple[tree.Variable, int]:
        if constant not in self._tables:
            self._tables[constant] = None
            assert constant.values is not None
            distinct, places = np.unique(constant.values, return_inverse=True)
            fractions, scale = [], 1
            for value in distinct.tolist():
                if (fraction := decimals.fraction_of(value)) is None:
                    raise NotDecimal
                fractions.append(fraction)
                scale = _limited(math.lcm(scale, fraction.denominator))
            wholes = np.array([_number(Location(()), int(fraction * scale)).value for fraction in fractions])
            self._tables[constant] = tree.constant(constant.name, wholes[places].reshape(constant.shape)), scale
        if (table := self._tables[constant]) is None:
            raise NotDecimal
        return table

    def _chain(self, node: tree.Arithmetic) -> Scaled:
        at, left = node.at, self._scaled(node.operands[0])
        for symbol, operand in zip(node.operators, node.operands[1:], strict=True):
            right = self._scaled(operand)
            constant = right.whole.value if isinstance(right.whole, tree.Number) else None
            if symbol == "*":
                left = Scaled(_arithmetic(at, left.whole, "*", right.whole), _limited(left.scale * right.scale))
            elif symbol == "/" and constant:
                whole = _arithmetic(at, left.whole, "*", _number(at, right.scale if constant > 0 else -right.scale))
                left = Scaled(whole, _limited(left.scale * abs(int(constant))))
            elif symbol == "**" and right.scale == 1 and constant and 0 < constant <= decimals.LARGEST_EXPONENT:
                left = Scaled(_arithmetic(at, left.whole, "**", right.whole), _limited(left.scale ** int(constant)))
            elif symbol in ("/", "**") and (symbol == "/" or Kind.REAL in (left.whole.kind, right.whole.kind)):
                raise NotDecimal
            else:
                (a, b), scale = _alike([left, right])
                left = Scaled(_arithmetic(at, a, symbol, b), 1 if symbol == "//" else scale)
        return left

    def _reduce(self, node: tree.Reduce) -> Scaled:
        outer, clauses = dict(self._scales), list[tree.Clause]()
        try:
            for clause in node.clauses:
                if isinstance(clause, tree.Let) and clause.value.kind is Kind.REAL:
                    value = self._scaled(clause.value)
                    self._scales[clause.variable] = value.scale
                    clauses.append(dataclasses.replace(clause, value=_as_real(value.whole)))
                else:
                    clauses.append(self._copy(clause))
            parts = [node.element] if node.default is None else [node.element, node.default]
            (element, *default), scale = _alike(list(map(self._scaled, parts)))
        finally:
            for variable in self._scales.keys() - outer.keys():
                del self._scales[variable]
        return Scaled(
            tree.Reduce(node.at, Kind.REAL, node.function, tuple(clauses), _as_real(element), *default), scale
        )

    def _call(self, node: tree.Call) -> Scaled:
        function, arguments = node.function, list(map(self._scaled, node.arguments))
        key = function, tuple(argument.scale for argument in arguments)
        if key not in self._scaled_functions:
            self._scaled_functions[key] = None
            given = {each: argument.scale for each, argument in zip(function.parameters, arguments, strict=True)}
            given = {each: scale for each, scale in given.items() if each.kind is Kind.REAL}
            scales = dict.fromkeys([None, *_real_locals(function.body)], 1) | given
            body, scale = self._body(function.body, scales, required=True)
            if all(scales[each] == given[each] for each in given):
                self._scaled_functions[key] = dataclasses.replace(function, body=body), scale
        if (found := self._scaled_functions[key]) is None:
            raise NotDecimal
        return Scaled(tree.Call(node.at, Kind.REAL, found[0], tuple(each.whole for each in arguments)), found[1])


def _real_locals(block: tree.Block) -> set[tree.Variable]:
    """Arrays and results are left out, since other functions may see them."""
    reals = (variable for variable in tree.assigned_in(block) if variable.kind is Kind.REAL)
    return {variable for variable in reals if not variable.shape and variable.role is not Role.RESULT}


def _limited(scale: int) -> int:
    if scale > LARGEST_SCALE:
        raise NotDecimal
    return scale


def _number(at: Location, whole: int) -> tree.Number:
    if abs(whole) > semantics.LARGEST_INTEGER:
        raise NotDecimal
    return tree.Number(at, Kind.REAL, float(whole))


def _as_real(node: Expression) -> Expression:
    return node if node.kind is Kind.REAL else tree.Apply(node.at, Kind.REAL, "float", (node,))


def _arithmetic(at: Location, left: Expression, symbol: str, right: Expression) -> Expression:
    """A chain is worked from the left, so it may be extended, which keeps a long sum shallow."""
    kind = Kind.REAL if symbol == "/" else tree.common_kind(left, right)
    if isinstance(left, tree.Arithmetic):
        return tree.Arithmetic(at, kind, (*left.operands, right), (*left.operators, symbol))
    return tree.Arithmetic(at, kind, (left, right), (symbol,))


def _at_scale(number: Scaled, scale: int) -> Expression:
    at = number.whole.at
    return (
        number.whole
        if scale == number.scale
        else _arithmetic(at, number.whole, "*", _number(at, scale // number.scale))
    )


def _alike(numbers: list[Scaled]) -> tuple[list[Expression], int]:
    scale = _limited(math.lcm(*(number.scale for number in numbers)))
    return [_at_scale(number, scale) for number in numbers], scale


def _divided(number: Scaled) -> Expression:
    at = number.whole.at
    return (
        _as_real(number.whole) if number.scale == 1 else _arithmetic(at, number.whole, "/", _number(at, number.scale))
    )

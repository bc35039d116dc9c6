"""Integers that vary between lanes, and the masks that comparing them gives."""

from __future__ import annotations

import hashlib
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

from engine.rules import semantics, tree
from engine.rules.bitboards.values import MIRRORED, Unsupported
from engine.rules.llvm import integers
from engine.rules.llvm.boards import compare_cells
from engine.rules.llvm.builder import DOUBLE, INT, LONG, POINTER, Value
from engine.rules.llvm.statements import Emitter

WIDEST_SPAN = 256  # Of the numbers in a table that is compared with a uniform one. There is a mask for each.
MOST_GATHERED = 32
LARGEST_OFFSET = 2**40  # So that no lane's sum can overflow unnoticed.


@dataclass(frozen=True)
class Known:
    """`table[lane] + offset`, where the offset is uniform."""

    table: NDArray[np.int64]
    offset: Value = None


@dataclass(frozen=True)
class Contiguous:
    """Cell `lane + shift` of the `size` cells at `base`."""

    base: Value
    cell_type: ir.Type
    size: int
    shift: int


@dataclass(frozen=True)
class Gathered:
    """A few numbers, each with the mask of the lanes that have it."""

    cases: Sequence[tuple[int, Value]]


@dataclass(frozen=True)
class Selected:
    """One of two, by a uniform condition."""

    condition: Value
    if_true: Any
    if_false: Any


@dataclass(frozen=True)
class Absolute:
    inner: Known


Varying = Known | Contiguous | Gathered | Selected | Absolute
Operand = Any  # A `Varying`, or a uniform `Value`.


def is_varying(operand: Operand) -> bool:
    return isinstance(operand, Varying)


class Lanes:
    """Operations on operands. They raise `Unsupported` for what has no quick form."""

    def __init__(self, emitter: Emitter, count: int) -> None:
        self.emitter, self.builder, self.count = emitter, emitter.builder, count
        self.kind = ir.IntType(64 * math.ceil(count / 64))
        self.possible = np.ones(count, bool)  # The others are certainly not active.

    def constant(self, holds: NDArray[np.bool_]) -> Value:
        return self.kind(_bits(holds))

    def everywhere(self, truth: Value) -> Value:
        return self.builder.sext(truth, self.kind)

    def any(self, mask: Value) -> Value:
        return self.builder.icmp_unsigned("!=", mask, self.kind(0))

    def require_none(self, mask: Value, at: tree.Location) -> None:
        self.builder.require(self.builder.not_(self.any(mask)), at, "")

    def known(self, operand: Operand) -> Known | None:
        if isinstance(operand, Known):
            return operand
        if is_varying(operand):
            return None
        least, most = self.builder.range_of(operand)
        if least == most and abs(least) <= LARGEST_OFFSET:
            return Known(np.full(self.count, least))
        return Known(np.zeros(self.count, np.int64), operand)

    # Arithmetic

    def operate(self, at: tree.Location, symbol: str, left: Operand, right: Operand) -> Operand:
        if not is_varying(left) and not is_varying(right):
            return integers.operate(self.builder, at, symbol, left, right)
        if isinstance(left, Gathered) and not is_varying(right):
            return self.each_case(left, lambda value: integers.operate(self.builder, at, symbol, value, right))
        if isinstance(right, Gathered) and not is_varying(left):
            return self.each_case(right, lambda value: integers.operate(self.builder, at, symbol, left, value))
        a, b = self.known(left), self.known(right)
        if a is None or b is None:
            raise Unsupported
        if a.offset is None and b.offset is None:
            return self.tabulate(lambda x, y: semantics.operate(symbol, x, y), a, b)
        if symbol not in ("+", "-"):
            raise Unsupported
        offset = a.offset
        if b.offset is not None:
            offset = integers.operate(self.builder, at, symbol, LONG(0) if offset is None else offset, b.offset)
        self.builder.require_between(offset, -LARGEST_OFFSET, LARGEST_OFFSET, at, "")
        return Known(_small(semantics.OPERATORS[symbol](a.table, b.table).tolist()), offset)

    def tabulate(self, function: Callable[..., semantics.Value], *operands: Operand) -> Known:
        known = [self.known(operand) for operand in operands]
        tables = [each.table.tolist() for each in known if each and each.offset is None]
        if len(tables) < len(operands):
            raise Unsupported
        try:
            return Known(_small([int(function(*numbers)) for numbers in zip(*tables, strict=True)]))
        except semantics.Undefined:
            raise Unsupported from None

    def each_case(self, operand: Gathered, function: Callable[[Value], Value]) -> Gathered:
        return Gathered([(lanes, function(value)) for lanes, value in operand.cases])

    # Memory

    def read(self, node: tree.Read, indexes: Sequence[Operand], active: Value) -> Operand:
        """An active lane whose index is out of bounds is a fault."""
        variable, memory = node.variable, self.emitter.memory
        if len(indexes) == 1 and isinstance(indexes[0], Gathered):
            return self.each_case(indexes[0], lambda index: memory.read(variable, [index], node.at))
        known = [each for index in indexes if (each := self.known(index))]
        if len(known) < len(indexes) or variable.role is tree.Role.LOCAL or not variable.size:
            raise Unsupported
        base, cell_type = memory.array(variable)
        if cell_type == DOUBLE:
            raise Unsupported

        inside = np.ones(self.count, bool)
        flat, offset = np.zeros(self.count, np.int64), LONG(0)
        for index, length in zip(known, variable.shape, strict=True):
            flat, offset = flat * length + index.table, self.builder.mul(offset, LONG(length))
            if index.offset is None:
                inside &= (index.table >= 0) & (index.table < length)
            else:
                self._require_inside(index, length, active, node.at)
                offset = self.builder.add(offset, index.offset)
        if (self.possible & ~inside).any():
            self.require_none(self.builder.and_(active, self.constant(~inside)), node.at)
        wanted = inside & self.possible
        moving = [index.offset is not None for index in known]
        if variable.values is not None and not any(moving):
            return Known(_small(variable.values.ravel()[np.where(inside, flat, 0)].tolist()))

        rows = max((order + 1 for order, moves in enumerate(moving) if moves), default=0)
        shifts, size = set((flat - np.arange(self.count))[wanted].tolist()), math.prod(variable.shape[rows:])
        if len(shifts) == 1 and size <= self.kind.width and not any(index.table.any() for index in known[:rows]):
            return Contiguous(self.builder.element(base, cell_type, offset), cell_type, size, shifts.pop())
        return self._gather(variable, flat, offset, wanted)

    def _require_inside(self, index: Known, length: int, active: Value, at: tree.Location) -> None:
        builder = self.builder
        if not index.table.any():
            builder.require_between(index.offset, 0, length - 1, at, "")
        else:
            outside = builder.or_(self.compare(at, "<", index, LONG(0)), self.compare(at, ">=", index, LONG(length)))
            self.require_none(builder.and_(active, outside), at)

    def _gather(self, variable: tree.Variable, flat: NDArray[Any], offset: Value, wanted: NDArray[Any]) -> Gathered:
        """A lane that is not active may point anywhere, so the address is clamped."""
        builder, (base, cell_type) = self.builder, self.emitter.memory.array(variable)
        if len(places := np.unique(flat[wanted]).tolist()) > MOST_GATHERED:
            raise Unsupported
        cases = []
        for place in places:
            cell = builder.intrinsic("umin", builder.add(offset, LONG(place)), LONG(variable.size - 1))
            value = builder.get(builder.element(base, cell_type, cell), cell_type)
            cases.append((_bits(wanted & (flat == place)), builder.widen(value) if cell_type == INT else value))
        return Gathered(cases)

    # Comparisons

    def compare(self, at: tree.Location, symbol: str, left: Operand, right: Operand) -> Value:
        builder = self.builder
        if is_varying(right) and (not is_varying(left) or isinstance(left, Known) > isinstance(right, Known)):
            symbol, left, right = MIRRORED[symbol], right, left
        match left:
            case Selected():
                masks = [self.compare(at, symbol, branch, right) for branch in (left.if_true, left.if_false)]
                return builder.select(left.condition, *masks)
            case Known() if isinstance(right, Known):
                return self.compare(at, symbol, self.operate(at, "-", left, right), LONG(0))
            case _ if is_varying(right):
                raise Unsupported
            case Known():
                return self._compare_known(at, symbol, left, right)
            case Absolute():
                return self._compare_absolute(at, symbol, left.inner, right)
            case Contiguous():
                if left.cell_type == INT:
                    builder.require_between(right, semantics.SMALLEST_CELL, semantics.LARGEST_CELL, at, "")
                cells = compare_cells(
                    builder, left.base, left.size, symbol, builder.trunc(right, left.cell_type), self.kind
                )
                return (builder.lshr if left.shift >= 0 else builder.shl)(cells, self.kind(abs(left.shift)))
            case Gathered():
                return self._compare_gathered(symbol, left, right)
        return self.everywhere(builder.icmp_signed(symbol, left, right))

    def _compare_known(self, at: tree.Location, symbol: str, left: Known, right: Value) -> Value:
        """Look the mask up in a table that has one for each number in the span, and for one beyond either end."""
        builder, holds = self.builder, semantics.OPERATORS[symbol]
        if left.offset is not None:
            right = integers.operate(builder, at, "-", right, left.offset)
        low, high = builder.range_of(right)
        if low == high:
            return self.constant(holds(left.table, low))
        least, most = int(left.table.min()) - 1, int(left.table.max()) + 1
        if most - least > WIDEST_SPAN:
            raise Unsupported
        masks = tuple(_bits(holds(left.table, number)) for number in range(least, most + 1))
        if symbol in ("==", "!="):  # Both ends are alike, so one unsigned comparison clamps it.
            row = builder.intrinsic("umin", builder.sub(right, LONG(least)), LONG(most - least))
        else:
            row = builder.sub(
                builder.intrinsic("smax", builder.intrinsic("smin", right, LONG(most)), LONG(least)), LONG(least)
            )
        return builder.get(builder.element(self._table(masks), self.kind, row), self.kind)

    def _compare_absolute(self, at: tree.Location, symbol: str, inner: Known, right: Value) -> Value:
        builder, negated = self.builder, integers.operate(self.builder, at, "-", LONG(0), right)
        positive = self.compare(at, ">=", inner, LONG(0))
        if symbol in ("<", "<="):
            return builder.and_(
                self.compare(at, symbol, inner, right), self.compare(at, MIRRORED[symbol], inner, negated)
            )
        above = builder.and_(positive, self.compare(at, symbol, inner, right))
        return builder.or_(
            above, builder.and_(builder.not_(positive), self.compare(at, MIRRORED[symbol], inner, negated))
        )

    def _compare_gathered(self, symbol: str, left: Gathered, right: Value) -> Value:
        """Word by word, since most cases have lanes in only one."""
        builder, mask = self.builder, self.kind(0)
        truths = [(lanes, builder.sext(builder.icmp_signed(symbol, value, right), LONG)) for lanes, value in left.cases]
        for first in range(0, self.kind.width, 64):
            word = LONG(0)
            for lanes, truth in truths:
                if bits := (lanes >> first) % 2**64:
                    word = builder.or_(word, builder.and_(builder.opaque(truth), LONG(bits)))
            mask = builder.or_(mask, builder.shl(builder.zext(word, self.kind), self.kind(first)))
        return mask

    def _table(self, masks: tuple[int, ...]) -> Value:
        module, name = (
            self.builder.module,
            f"masks.{self.kind.width}.{hashlib.sha256(repr(masks).encode()).hexdigest()[:24]}",
        )
        if name not in module.globals:
            kind = ir.ArrayType(self.kind, len(masks))
            table = ir.GlobalVariable(module, kind, name)
            table.linkage, table.global_constant, table.initializer = "private", True, kind(list(masks))
            table.type = POINTER
        return module.globals[name]


def _bits(holds: NDArray[np.bool_]) -> int:
    return int.from_bytes(np.packbits(holds, bitorder="little").tobytes(), "little")


def _small(numbers: list[int]) -> NDArray[np.int64]:
    if max(map(abs, numbers)) > semantics.LARGEST_CELL:
        raise Unsupported
    return np.array(numbers, np.int64)

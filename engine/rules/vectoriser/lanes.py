"""Integers that vary between lanes, and the masks that comparing them gives."""

from __future__ import annotations

import functools
import hashlib
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

from engine.rules import semantics, tree
from engine.rules.bitboards.values import MIRRORED, Unsupported
from engine.rules.layout import wrapped_size
from engine.rules.llvm import integers
from engine.rules.llvm.boards import compare_cells
from engine.rules.llvm.builder import BIT, DOUBLE, INT, LONG, POINTER, Value
from engine.rules.llvm.statements import Emitter

WIDEST_SPAN = 256  # Of the numbers in a table that is compared with a uniform one. There is a mask for each.
SHORT_TABLE = 32
MOST_GATHERED = 16  # Cells, as of the directions from a square. For more, a loop is as quick and far shorter.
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
class TableRow:
    """`rows[row][lane]`, from a constant. Comparing it with a number is one look-up; `cells` serves for the rest."""

    rows: NDArray[np.int64]
    row: Value
    cells: Contiguous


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


@dataclass
class Reach:
    """For each offset and dimension: the offset, and the least and most that a loop adds to it in each lane."""

    available: list[Value]  # Before the loop.
    may_be_outside: Value  # Points at a bit.
    spans: dict[tuple[int, int], tuple[Value, NDArray[np.int64], NDArray[np.int64]]] = field(default_factory=dict)


Varying = Known | Contiguous | TableRow | Gathered | Selected | Absolute
Operand = Any  # A `Varying`, or a uniform `Value`.


def is_varying(operand: Operand) -> bool:
    return isinstance(operand, Varying)


class Lanes:
    """Operations on operands. They raise `Unsupported` for what has no quick form."""

    def __init__(self, emitter: Emitter, count: int) -> None:
        self.emitter, self.builder, self.count = emitter, emitter.builder, count
        self.kind = ir.IntType(64 * math.ceil(count / 64))
        self.possible = np.ones(count, bool)  # The others are certainly not active.
        self._reach: Reach | None = None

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
        if offset is None and symbol == "+":
            offset = b.offset
        elif b.offset is not None:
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
            cells = Contiguous(self.builder.element(base, cell_type, offset), cell_type, size, shifts.pop())
            if variable.values is None or variable.size // size > WIDEST_SPAN:
                return cells
            table = variable.values.reshape(-1, size)[:, np.where(inside, flat, 0)]
            return TableRow(table, self.builder.udiv(offset, LONG(size)), cells)
        return self._gather(variable, flat, offset, wanted)

    def _require_inside(self, index: Known, length: int, active: Value, at: tree.Location) -> None:
        builder = self.builder
        if not index.table.any():
            builder.require_between(index.offset, 0, length - 1, at, "")
        else:
            with builder.if_then(self._may_be_outside(index, length), likely=False):
                self.require_none(builder.and_(active, builder.not_(self.between(index, 0, length - 1))), at)

    def _may_be_outside(self, index: Known, length: int) -> Value:
        """In an unrolled loop, one test of each lane's furthest indexes can stand for those of all iterations."""
        reach = self._reach
        if reach is None or not any(index.offset is value for value in reach.available):
            return BIT(1)
        empty = index.offset, np.zeros(self.count, np.int64), np.zeros(self.count, np.int64)
        _, least, most = reach.spans.setdefault((id(index.offset), length), empty)
        np.minimum(least, index.table, out=least, where=self.possible)
        np.maximum(most, index.table, out=most, where=self.possible)
        return self.builder.get(reach.may_be_outside, BIT)

    @contextmanager
    def hoisting_bounds_checks(self, active: Value, available: list[Value]) -> Iterator[None]:
        """The test is written last, when the indexes are known, into a block that comes first."""
        builder, outer = self.builder, self._reach
        self._reach = reach = Reach(available, builder.slot(BIT))
        builder.enter(before := builder.label())
        builder.position_at_end(body := builder.label())
        yield
        self._reach = outer
        with builder.goto_block(before):
            inside = self.kind(-1)
            for (_, length), (offset, least, most) in reach.spans.items():
                inside = builder.and_(inside, self.between(Known(least, offset), 0, length - 1))
                inside = builder.and_(inside, self.between(Known(most, offset), 0, length - 1))
            builder.store(self.any(builder.and_(active, builder.not_(inside))), reach.may_be_outside)
            builder.branch(body)

    def _gather(self, variable: tree.Variable, flat: NDArray[Any], offset: Value, wanted: NDArray[Any]) -> Gathered:
        """A lane that is not active may point anywhere, so the address is wrapped or clamped."""
        builder, (base, cell_type) = self.builder, self.emitter.memory.array(variable)
        if len(places := np.unique(flat[wanted]).tolist()) > MOST_GATHERED:
            raise Unsupported
        cases = []
        for place in places:
            cell = builder.add(offset, LONG(place))
            if variable.values is None:
                cell = builder.and_(cell, LONG(wrapped_size(variable) - 1))
            else:
                cell = builder.intrinsic("umin", cell, LONG(variable.size - 1))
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
            case TableRow():
                low, high = builder.range_of(right)
                if low < high:
                    return self.compare(at, symbol, left.cells, right)
                return self._look_up([_bits(semantics.OPERATORS[symbol](row, low)) for row in left.rows], left.row)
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

    def between(self, operand: Known, least: int, most: int) -> Value:
        return self._by_offset(operand, lambda values: (least <= values) & (values <= most), least, most)

    def _compare_known(self, at: tree.Location, symbol: str, left: Known, right: Value) -> Value:
        difference = self.operate(at, "-", left, right)
        return self._by_offset(difference, lambda values: semantics.OPERATORS[symbol](values, 0), 0, 0)

    def _by_offset(self, operand: Known, holds: Callable[[Any], Any], least: int, most: int) -> Value:
        """Look the mask up by the offset. `holds` is the same for all numbers below `least`, and all above `most`."""
        builder, offset = self.builder, operand.offset
        if offset is None:
            return self.constant(holds(operand.table))
        low, high = builder.range_of(offset)
        first, last = least - 1 - int(operand.table.max()), most + 1 - int(operand.table.min())
        is_bounded = high - low <= max(last - first, SHORT_TABLE)
        if is_bounded:
            first, last = low, high
        if last - first > WIDEST_SPAN:
            raise Unsupported
        masks = [_bits(holds(operand.table + number)) for number in range(first, last + 1)]
        row = builder.sub(offset, LONG(first))
        if not is_bounded:
            row = row if masks[0] == masks[-1] else builder.intrinsic("smax", row, LONG(0))
            row = builder.intrinsic("umin", row, LONG(last - first))
        return self._look_up(masks, row)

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
        builder = self.builder
        truths = [(lanes, builder.sext(builder.icmp_signed(symbol, value, right), LONG)) for lanes, value in left.cases]

        def word(first: int) -> Value:
            parts = [(truth, bits) for lanes, truth in truths if (bits := (lanes >> first) % 2**64)]
            return functools.reduce(builder.or_, (builder.and_(truth, LONG(bits)) for truth, bits in parts), LONG(0))

        return self._from_words(word)

    def _look_up(self, masks: Sequence[int], row: Value) -> Value:
        builder, words = self.builder, self.kind.width // 64
        numbers = [(mask >> 64 * word) % 2**64 for mask in masks for word in range(words)]
        name = f"masks.{hashlib.sha256(repr(numbers).encode()).hexdigest()[:24]}"
        if name not in builder.module.globals:
            kind = ir.ArrayType(LONG, len(numbers))
            table = ir.GlobalVariable(builder.module, kind, name)
            table.linkage, table.global_constant, table.initializer = "private", True, kind(numbers)
            table.type = POINTER
        start = builder.element(builder.module.globals[name], LONG, builder.mul(row, LONG(words)))
        return self._from_words(lambda first: builder.get(builder.element(start, LONG, first // 64)))

    def _from_words(self, word: Callable[[int], Value]) -> Value:
        """Behind a barrier, or LLVM would move wide masks to vector registers and back."""
        builder = self.builder
        if self.kind == LONG:
            return word(0)
        words = [
            (first, builder.zext(builder.opaque(word(first)), self.kind)) for first in range(0, self.kind.width, 64)
        ]
        return functools.reduce(builder.or_, (builder.shl(bits, self.kind(first)) for first, bits in words))


def _bits(holds: NDArray[np.bool_]) -> int:
    return int.from_bytes(np.packbits(holds, bitorder="little").tobytes(), "little")


def _small(numbers: list[int]) -> NDArray[np.int64]:
    if max(map(abs, numbers)) > semantics.LARGEST_CELL:
        raise Unsupported
    return np.array(numbers, np.int64)

"""Lines and groups of equal cells."""

import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from llvmlite import ir

from engine.rules.llvm.builder import BIT, INT, LONG, FunctionBuilder, Label, Value

DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))
LARGEST_BITBOARD = 64
CELLS_PRETESTED = 2


@dataclass(frozen=True)
class BoardEmitter:
    """A two-dimensional array of integers, and a cell that is known to be on it."""

    builder: FunctionBuilder
    base: Value
    cell_type: ir.IntType
    rows: int
    columns: int
    row: Value
    column: Value

    @property
    def size(self) -> int:
        return self.rows * self.columns

    def longest_line(self) -> Value:
        builder = self.builder
        sought = self._content(self._index(self.row, self.column))
        longest = LONG(1)
        for down, right in DIRECTIONS:
            length = builder.slot(LONG, LONG(1))
            for sign in 1, -1:
                self._walk(sought, sign * down, sign * right, length)
            longest = builder.intrinsic("smax", longest, builder.get(length))
        return longest

    def has_line(self, length: int) -> Value:
        """Say whether the longest line reaches `length`, with few branches: a walk mispredicts most of its own."""
        builder = self.builder
        if self.size <= LARGEST_BITBOARD:
            return self._has_line_of_bits(length)
        found = builder.slot(BIT, BIT(0))
        with builder.if_then(self._may_have_line(length)):
            builder.store(builder.icmp_signed(">=", self.longest_line(), LONG(length)), found)
        return builder.get(found, BIT)

    def _may_have_line(self, length: int) -> Value:
        """Half of a line at least lies on one side of the cell. Running over an edge only raises a false alarm."""
        builder = self.builder
        index = self._index(self.row, self.column)
        sought, some_side = self._content(index), BIT(0)
        for (down, right), sign in itertools.product(DIRECTIONS, (1, -1)):
            differences = self.cell_type(0)
            for distance in range(1, 1 + min(length // 2, CELLS_PRETESTED)):
                neighbour = builder.add(index, LONG(sign * distance * (down * self.columns + right)))
                content = self._content(builder.intrinsic("umin", neighbour, LONG(self.size - 1)))
                differences = builder.or_(differences, builder.xor(content, sought))
            some_side = builder.or_(some_side, builder.icmp_signed("==", differences, self.cell_type(0)))
        return some_side

    def _has_line_of_bits(self, length: int) -> Value:
        """Vector comparisons make a bitboard of the equal cells. Shifting it finds the runs, and then their cells."""
        builder = self.builder
        index = self._index(self.row, self.column)
        equal = compare_cells(builder, self.base, self.size, "==", self._content(index), LONG)
        in_a_line = LONG(0)
        for down, right in DIRECTIONS:
            first_cells = sum(
                1 << (row * self.columns + column)
                for row in range(self.rows - down * (length - 1))
                for column in range(self.columns)
                if 0 <= column + right * (length - 1) < self.columns
            )
            if first_cells:
                shifts = [LONG(cells * (down * self.columns + right)) for cells in _doublings(length)]
                runs = equal
                for shift in shifts:
                    runs = builder.and_(runs, builder.lshr(runs, shift))
                runs = builder.and_(runs, LONG(first_cells))
                for shift in shifts:
                    runs = builder.or_(runs, builder.shl(runs, shift))
                in_a_line = builder.or_(in_a_line, runs)
        return builder.trunc(builder.lshr(in_a_line, index), BIT)

    @contextmanager
    def group(self, steps: tuple[tuple[int, int], ...], done: Label) -> Iterator[tuple[Value, Value, Label]]:
        """Repeat what is written inside for each cell of the group, breadth first.

        Yields the row, the column and the loop latch. A cell's neighbours are read after its own iteration.
        """
        builder = self.builder
        words = ir.ArrayType(LONG, (self.size + 63) // 64)
        queue, seen = builder.slot(ir.ArrayType(INT, self.size)), builder.slot(words, words(None))
        taken, queued = builder.slot(LONG, LONG(0)), builder.slot(LONG, LONG(0))

        def visit(index: Value) -> None:
            word = builder.element(seen, LONG, builder.lshr(index, LONG(6)))
            bit = builder.shl(LONG(1), builder.and_(index, LONG(63)))
            with builder.if_then(builder.icmp_unsigned("==", builder.and_(builder.get(word), bit), LONG(0))):
                builder.store(builder.or_(builder.get(word), bit), word)
                builder.store(builder.trunc(index, INT), builder.element(queue, INT, builder.get(queued)))
                builder.increase(queued, LONG(1))

        first = self._index(self.row, self.column)
        sought = self._content(first)
        visit(first)
        top, latch = builder.label(), builder.label()
        builder.enter(top)
        builder.unless(builder.icmp_unsigned("<", builder.get(taken), builder.get(queued)), done)
        index = builder.zext(builder.get(builder.element(queue, INT, builder.get(taken)), INT), LONG)
        builder.increase(taken, LONG(1))
        row = builder.with_range(builder.udiv(index, LONG(self.columns)), 0, self.rows - 1)
        column = builder.with_range(builder.urem(index, LONG(self.columns)), 0, self.columns - 1)
        yield row, column, latch
        builder.enter(latch)
        for down, right in steps:
            passed = builder.label()
            visit(self._step(row, column, down, right, sought, passed)[2])
            builder.enter(passed)
        builder.branch(top)

    def equal_cells(self, kind: ir.IntType) -> Value:
        """Return the bitboard of the cells that hold what this one does."""
        return compare_cells(
            self.builder, self.base, self.size, "==", self._content(self._index(self.row, self.column)), kind
        )

    def flood(self, steps: tuple[tuple[int, int], ...], equal: Value, sought: Value, *, stops_early: bool) -> Value:
        """Return the group as a bitboard. It may be left incomplete if it cannot meet `sought`, or once it has."""
        builder, kind = self.builder, equal.type
        start = builder.shl(kind(1), builder.zext(self._index(self.row, self.column), kind))
        group, top, done = builder.slot(kind, start), builder.label(), builder.label()
        builder.unless(builder.icmp_unsigned("!=", sought, kind(0)), done)
        builder.enter(top)
        reached = grown = builder.get(group, kind)
        for right in dict.fromkeys(right for _, right in steps):
            columns = range(max(0, -right), min(self.columns, self.columns - right))
            sources = builder.and_(
                reached, kind(sum(1 << row * self.columns + c for row in range(self.rows) for c in columns))
            )
            for shift in (down * self.columns + right for down, across in steps if across == right):
                grown = builder.or_(grown, (builder.shl if shift >= 0 else builder.lshr)(sources, kind(abs(shift))))
        builder.store(grown := builder.and_(grown, equal), group)
        goes_on = builder.icmp_unsigned("!=", grown, reached)
        if stops_early:
            goes_on = builder.and_(goes_on, builder.icmp_unsigned("==", builder.and_(grown, sought), kind(0)))
        builder.cbranch(goes_on, top, done)
        builder.position_at_end(done)
        return builder.get(group, kind)

    def _index(self, row: Value, column: Value) -> Value:
        return self.builder.add(self.builder.mul(row, LONG(self.columns)), column)

    def _content(self, index: Value) -> Value:
        return self.builder.get(self.builder.element(self.base, self.cell_type, index), self.cell_type)

    def _step(
        self, row: Value, column: Value, down: int, right: int, sought: Value, otherwise: Label
    ) -> tuple[Value, Value, Value]:
        """Return the row, column and index of a neighbour, or jump if it is off the board or holds something else."""
        builder = self.builder
        if down:
            row = builder.add(row, LONG(down))
            builder.unless(builder.icmp_unsigned("<", row, LONG(self.rows)), otherwise)
        if right:
            column = builder.add(column, LONG(right))
            builder.unless(builder.icmp_unsigned("<", column, LONG(self.columns)), otherwise)
        index = self._index(row, column)
        builder.unless(builder.icmp_signed("==", self._content(index), sought), otherwise)
        return row, column, index

    def _walk(self, sought: Value, down: int, right: int, length: Value) -> None:
        builder = self.builder
        row, column = builder.slot(LONG, self.row), builder.slot(LONG, self.column)
        top, done = builder.label(), builder.label()
        builder.enter(top)
        next_row, next_column, _ = self._step(builder.get(row), builder.get(column), down, right, sought, done)
        builder.store(next_row, row)
        builder.store(next_column, column)
        builder.increase(length, LONG(1))
        builder.branch(top)
        builder.position_at_end(done)


def compare_cells(
    builder: FunctionBuilder, base: Value, size: int, symbol: str, other: Value, kind: ir.IntType
) -> Value:
    """Return a bitboard of the cells for which `cell symbol other` holds, comparing a vector of them at a time."""
    width = next(width for width in (16, 8, 4, 2, 1) if width <= size)
    vector, lanes = ir.VectorType(other.type, width), ir.VectorType(INT, width)
    first_lane = builder.insert_element(vector(ir.Undefined), other, INT(0))
    everywhere = builder.shuffle_vector(first_lane, first_lane, lanes(None))
    board = kind(0)
    for start in range(0, size, width):
        offset = min(start, size - width)  # The last piece overlaps the one before, to stay on the board.
        piece = builder.load(builder.element(base, other.type, offset), typ=vector, align=4)
        bits = builder.bitcast(builder.icmp_signed(symbol, piece, everywhere), ir.IntType(width))
        board = builder.or_(board, builder.shl(builder.zext(bits, kind), kind(offset)))
    return board


def _doublings(length: int) -> Iterator[int]:
    """Yield the steps by which a run of one cell grows to `length`, at most doubling each time."""
    reached = 1
    while reached < length:
        yield (step := min(reached, length - reached))
        reached += step

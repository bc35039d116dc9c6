"""Lines and groups of equal cells."""

import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from llvmlite import ir

from engine.rules.llvm.writer import BIT, INT, LONG, Label, Value, Writer

DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))
LARGEST_BITBOARD = 64
CELLS_GLANCED_AT = 2


@dataclass(frozen=True)
class Board:
    """A two-dimensional array of integers, and a cell that is known to be on it."""

    writer: Writer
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
        writer = self.writer
        sought = self._content(self._index(self.row, self.column))
        longest = LONG(1)
        for down, right in DIRECTIONS:
            length = writer.slot(LONG, LONG(1))
            for sign in 1, -1:
                self._walk(sought, sign * down, sign * right, length)
            longest = writer.intrinsic("smax", longest, writer.get(length))
        return longest

    def has_line(self, length: int) -> Value:
        """Say whether the longest line reaches `length`, with few branches: a walk mispredicts most of its own."""
        writer = self.writer
        if self.size <= LARGEST_BITBOARD:
            return self._has_line_of_bits(length)
        found = writer.slot(BIT, BIT(0))
        with writer.if_then(self._may_have_line(length)):
            writer.store(writer.icmp_signed(">=", self.longest_line(), LONG(length)), found)
        return writer.get(found, BIT)

    def _may_have_line(self, length: int) -> Value:
        """Half of a line at least lies on one side of the cell. Running over an edge only raises a false alarm."""
        writer = self.writer
        index = self._index(self.row, self.column)
        sought, some_side = self._content(index), BIT(0)
        for (down, right), sign in itertools.product(DIRECTIONS, (1, -1)):
            differences = self.cell_type(0)
            for distance in range(1, 1 + min(length // 2, CELLS_GLANCED_AT)):
                neighbour = writer.add(index, LONG(sign * distance * (down * self.columns + right)))
                content = self._content(writer.intrinsic("umin", neighbour, LONG(self.size - 1)))
                differences = writer.or_(differences, writer.xor(content, sought))
            some_side = writer.or_(some_side, writer.icmp_signed("==", differences, self.cell_type(0)))
        return some_side

    def _has_line_of_bits(self, length: int) -> Value:
        """Vector comparisons make a bitboard of the equal cells. Shifting it finds the runs, and then their cells."""
        writer = self.writer
        index = self._index(self.row, self.column)
        equal = compare_cells(writer, self.base, self.size, "==", self._content(index), LONG)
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
                    runs = writer.and_(runs, writer.lshr(runs, shift))
                runs = writer.and_(runs, LONG(first_cells))
                for shift in shifts:
                    runs = writer.or_(runs, writer.shl(runs, shift))
                in_a_line = writer.or_(in_a_line, runs)
        return writer.trunc(writer.lshr(in_a_line, index), BIT)

    @contextmanager
    def group(self, steps: tuple[tuple[int, int], ...], done: Label) -> Iterator[tuple[Value, Value, Label]]:
        """Repeat what is written inside for each cell of the group, breadth first.

        Yields the row, the column and the end of the turn. A cell's neighbours are looked at after its own turn.
        """
        writer = self.writer
        words = ir.ArrayType(LONG, (self.size + 63) // 64)
        queue, seen = writer.slot(ir.ArrayType(INT, self.size)), writer.slot(words, words(None))
        taken, queued = writer.slot(LONG, LONG(0)), writer.slot(LONG, LONG(0))

        def visit(index: Value) -> None:
            word = writer.element(seen, LONG, writer.lshr(index, LONG(6)))
            bit = writer.shl(LONG(1), writer.and_(index, LONG(63)))
            with writer.if_then(writer.icmp_unsigned("==", writer.and_(writer.get(word), bit), LONG(0))):
                writer.store(writer.or_(writer.get(word), bit), word)
                writer.store(writer.trunc(index, INT), writer.element(queue, INT, writer.get(queued)))
                writer.increase(queued, LONG(1))

        first = self._index(self.row, self.column)
        sought = self._content(first)
        visit(first)
        top, next_turn = writer.label(), writer.label()
        writer.enter(top)
        writer.unless(writer.icmp_unsigned("<", writer.get(taken), writer.get(queued)), done)
        index = writer.zext(writer.get(writer.element(queue, INT, writer.get(taken)), INT), LONG)
        writer.increase(taken, LONG(1))
        row = writer.spanning(writer.udiv(index, LONG(self.columns)), 0, self.rows - 1)
        column = writer.spanning(writer.urem(index, LONG(self.columns)), 0, self.columns - 1)
        yield row, column, next_turn
        writer.enter(next_turn)
        for down, right in steps:
            passed = writer.label()
            visit(self._step(row, column, down, right, sought, passed)[2])
            writer.enter(passed)
        writer.branch(top)

    def _index(self, row: Value, column: Value) -> Value:
        return self.writer.add(self.writer.mul(row, LONG(self.columns)), column)

    def _content(self, index: Value) -> Value:
        return self.writer.get(self.writer.element(self.base, self.cell_type, index), self.cell_type)

    def _step(
        self, row: Value, column: Value, down: int, right: int, sought: Value, otherwise: Label
    ) -> tuple[Value, Value, Value]:
        """Return the row, column and index of a neighbour, or jump if it is off the board or holds something else."""
        writer = self.writer
        if down:
            row = writer.add(row, LONG(down))
            writer.unless(writer.icmp_unsigned("<", row, LONG(self.rows)), otherwise)
        if right:
            column = writer.add(column, LONG(right))
            writer.unless(writer.icmp_unsigned("<", column, LONG(self.columns)), otherwise)
        index = self._index(row, column)
        writer.unless(writer.icmp_signed("==", self._content(index), sought), otherwise)
        return row, column, index

    def _walk(self, sought: Value, down: int, right: int, length: Value) -> None:
        writer = self.writer
        row, column = writer.slot(LONG, self.row), writer.slot(LONG, self.column)
        top, done = writer.label(), writer.label()
        writer.enter(top)
        next_row, next_column, _ = self._step(writer.get(row), writer.get(column), down, right, sought, done)
        writer.store(next_row, row)
        writer.store(next_column, column)
        writer.increase(length, LONG(1))
        writer.branch(top)
        writer.position_at_end(done)


def compare_cells(writer: Writer, base: Value, size: int, symbol: str, other: Value, kind: ir.IntType) -> Value:
    """Return a bitboard of the cells for which `cell symbol other` holds, comparing a vector of them at a time."""
    width = next(width for width in (16, 8, 4, 2, 1) if width <= size)
    vector, lanes = ir.VectorType(other.type, width), ir.VectorType(INT, width)
    first_lane = writer.insert_element(vector(ir.Undefined), other, INT(0))
    everywhere = writer.shuffle_vector(first_lane, first_lane, lanes(None))
    board = kind(0)
    for start in range(0, size, width):
        offset = min(start, size - width)  # The last piece overlaps the one before, to stay on the board.
        piece = writer.load(writer.element(base, other.type, offset), typ=vector, align=4)
        bits = writer.bitcast(writer.icmp_signed(symbol, piece, everywhere), ir.IntType(width))
        board = writer.or_(board, writer.shl(writer.zext(bits, kind), kind(offset)))
    return board


def _doublings(length: int) -> Iterator[int]:
    """Yield the steps by which a run of one cell grows to `length`, at most doubling each time."""
    reached = 1
    while reached < length:
        yield (step := min(reached, length - reached))
        reached += step

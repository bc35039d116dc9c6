"""Emits the formula for the legal moves, on integers with a bit for each move."""

from __future__ import annotations

from collections.abc import Callable

from llvmlite import ir

from engine.rules import semantics, tree
from engine.rules.bitboards.lockstep import Formula
from engine.rules.bitboards.sets import Combination, Compared, Faults, Holds, MoveSet
from engine.rules.llvm.boards import compare_cells
from engine.rules.llvm.statements import Emitter
from engine.rules.llvm.writer import BIT, INT, LONG, Label, Value, Writer


class BitboardEmitter:
    def __init__(self, emitter: Emitter, formula: Formula) -> None:
        self.emitter, self.writer, self.formula = emitter, emitter.writer, formula
        self.kind = ir.IntType(formula.width)
        self._sets: dict[MoveSet, Value] = {}
        self._faulted: dict[tree.Variable, Value] = {}
        self._boards: dict[tuple[tree.Variable, str, int | tree.Expression], Value] = {}

    def legal(self, in_doubt: Label) -> Value:
        """Return the legal moves. If a `when` may fault, jump: only testing the moves one by one can tell."""
        writer, formula = self.writer, self.formula
        writer.burn(formula.work, formula.at)
        for unknown in formula.unknowns:
            self._work_out(unknown)
        with writer.forgiving(in_doubt):
            for part in formula.parts:
                self._sets[part] = self._emit(part)
        if formula.doubtful:
            writer.unless(writer.icmp_unsigned("==", self._sets[formula.doubtful], self.kind(0)), in_doubt, rare=True)
        return self._sets[formula.legal]

    def _work_out(self, unknown: tree.Let) -> None:
        """An unknown that faults counts as 0, which is harmless where a guard keeps every move from it."""
        writer = self.writer
        result, faulted = writer.slot(LONG, LONG(0)), writer.slot(BIT, BIT(1))
        with writer.forgiving(done := writer.label()):
            self.emitter.begin(unknown.value)
            writer.store(value := self.emitter.value(unknown.value), result)
            writer.store(BIT(0), faulted)
        writer.enter(done)
        least, most = writer.span(value)
        self.emitter.memory.bound[unknown.variable] = writer.spanning(writer.get(result), min(least, 0), max(most, 0))
        self._faulted[unknown.variable] = writer.get(faulted, BIT)

    def _emit(self, part: MoveSet) -> Value:
        writer = self.writer
        match part:
            case Combination():
                left, right = self._sets[part.left], self._sets[part.right]
                if part.operator == "|":
                    return self._sealed(writer.or_(left, right))
                return self._sealed(writer.and_(left, writer.not_(right) if part.operator == "-" else right))
            case Holds():
                return writer.sext(self.emitter.truth(part.condition), self.kind)
            case Faults():
                return writer.sext(self._faulted[part.unknown], self.kind)
            case Compared():
                board, shift = self._board(part.cell.array, part.symbol, part.other), part.cell.shift
                return writer.lshr(board, self.kind(shift)) if shift >= 0 else writer.shl(board, self.kind(-shift))
        return self.kind(part.possible % 2**self.formula.width)

    def _board(self, array: tree.Variable, symbol: str, other: int | tree.Expression) -> Value:
        if (array, symbol, other) not in self._boards:
            writer = self.writer
            number = LONG(other) if isinstance(other, int) else self.emitter.value(other)
            writer.require_between(number, semantics.SMALLEST_CELL, semantics.LARGEST_CELL, self.formula.at, "")
            base, _ = self.emitter.memory.array(array)
            board = compare_cells(writer, base, array.size, symbol, writer.trunc(number, INT), self.kind)
            self._boards[array, symbol, other] = self._sealed(board)
        return self._boards[array, symbol, other]

    def _sealed(self, bits: Value) -> Value:
        return self.writer.sealed(bits) if self.kind == LONG else bits


def each_move(writer: Writer, moves: Value, found: Callable[[Value], None]) -> None:
    """Emit `found(move)` for each move of a set, in order."""
    words, left = writer.slot(moves.type, moves), writer.slot(LONG)
    with writer.counting(moves.type.width // 64) as (word, next_word):
        writer.store(writer.get(writer.element(words, LONG, word)), left)
        writer.enter(top := writer.label())
        bits = writer.get(left)
        writer.unless(writer.icmp_unsigned("!=", bits, LONG(0)), next_word)
        writer.store(writer.and_(bits, writer.sub(bits, LONG(1))), left)
        found(writer.add(writer.mul(word, LONG(64)), writer.cttz(bits, BIT(1))))
        writer.branch(top)


def count_moves(writer: Writer, moves: Value) -> Value:
    return writer.trunc(writer.ctpop(moves), LONG)


def nth_move(writer: Writer, moves: Value, rank: Value) -> Value:
    """Return the move that has `rank` others below it, by halving the set without a branch."""
    move, half = LONG(0), 1 << (moves.type.width - 1).bit_length() - 1
    while half:
        below = count_moves(writer, writer.and_(moves, moves.type(2**half - 1)))
        is_above = writer.icmp_unsigned(">=", rank, below)
        moves = writer.select(is_above, writer.lshr(moves, moves.type(half)), moves)
        moves = writer.trunc(moves, ir.IntType(max(half, 64)))
        rank = writer.select(is_above, writer.sub(rank, below), rank)
        move = writer.or_(move, writer.mul(writer.widen(is_above), LONG(half)))
        half //= 2
    return move

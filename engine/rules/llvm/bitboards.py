"""Emits the formula for the legal moves, on integers with a bit for each move."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from llvmlite import ir

from engine.rules import semantics, tree
from engine.rules.bitboards.lockstep import Formula
from engine.rules.bitboards.sets import Combination, Compared, Faults, Holds, MoveSet
from engine.rules.llvm import jit
from engine.rules.llvm.boards import compare_cells
from engine.rules.llvm.builder import BIT, INT, LONG, FunctionBuilder, Label, Value
from engine.rules.llvm.statements import Emitter


class BitboardEmitter:
    def __init__(self, emitter: Emitter, formula: Formula) -> None:
        self.emitter, self.builder, self.formula = emitter, emitter.builder, formula
        self.kind = ir.IntType(formula.width)
        self._sets: dict[MoveSet, Value] = {}
        self._faulted: dict[tree.Variable, Value] = {}
        self._boards: dict[tuple[tree.Variable, str, int | tree.Expression], Value] = {}

    def legal(self, slow_path: Label) -> Value:
        """Return the legal moves. If a `when` may fault, jump: only testing the moves one by one can tell."""
        builder, formula = self.builder, self.formula
        builder.burn(formula.work, formula.at)
        for unknown in formula.unknowns:
            self._evaluate_unknown(unknown)
        with builder.catching_faults(slow_path):
            for part in formula.parts:
                self._sets[part] = self._emit(part)
        if formula.may_fault:
            builder.unless(
                builder.icmp_unsigned("==", self._sets[formula.may_fault], self.kind(0)), slow_path, rare=True
            )
        return self._sets[formula.legal]

    def _evaluate_unknown(self, unknown: tree.Let) -> None:
        """An unknown that faults counts as 0, which is harmless where a guard keeps every move from it."""
        builder = self.builder
        result, faulted = builder.slot(LONG, LONG(0)), builder.slot(BIT, BIT(1))
        with builder.catching_faults(done := builder.label()):
            self.emitter.begin(unknown.value)
            builder.store(value := self.emitter.value(unknown.value), result)
            builder.store(BIT(0), faulted)
        builder.enter(done)
        least, most = builder.range_of(value)
        self.emitter.memory.bound[unknown.variable] = builder.with_range(
            builder.get(result), min(least, 0), max(most, 0)
        )
        self._faulted[unknown.variable] = builder.get(faulted, BIT)

    def _emit(self, part: MoveSet) -> Value:
        builder = self.builder
        match part:
            case Combination():
                left, right = self._sets[part.left], self._sets[part.right]
                if part.operator == "|":
                    return self._opaque(builder.or_(left, right))
                return self._opaque(builder.and_(left, builder.not_(right) if part.operator == "-" else right))
            case Holds():
                return builder.sext(self.emitter.truth(part.condition), self.kind)
            case Faults():
                return builder.sext(self._faulted[part.unknown], self.kind)
            case Compared():
                board, shift = self._board(part.cell.array, part.symbol, part.other), part.cell.shift
                return builder.lshr(board, self.kind(shift)) if shift >= 0 else builder.shl(board, self.kind(-shift))
        return self.kind(part.possible % 2**self.formula.width)

    def _board(self, array: tree.Variable, symbol: str, other: int | tree.Expression) -> Value:
        if (array, symbol, other) not in self._boards:
            builder = self.builder
            number = LONG(other) if isinstance(other, int) else self.emitter.value(other)
            builder.require_between(number, semantics.SMALLEST_CELL, semantics.LARGEST_CELL, self.formula.at, "")
            base, _ = self.emitter.memory.array(array)
            board = compare_cells(builder, base, array.size, symbol, builder.trunc(number, INT), self.kind)
            self._boards[array, symbol, other] = self._opaque(board)
        return self._boards[array, symbol, other]

    def _opaque(self, bits: Value) -> Value:
        return self.builder.opaque(bits) if self.kind == LONG else bits


@contextmanager
def set_bits(builder: FunctionBuilder, mask: Value) -> Iterator[tuple[Value, Label]]:
    """Repeat what is written inside for each bit that is set, lowest first. Yields its number and the loop latch."""
    words, left = builder.slot(mask.type, mask), builder.slot(LONG)
    with builder.counting(mask.type.width // 64) as (word, next_word):
        builder.store(builder.get(builder.element(words, LONG, word)), left)
        builder.enter(top := builder.label())
        bits = builder.get(left)
        builder.unless(builder.icmp_unsigned("!=", bits, LONG(0)), next_word)
        builder.store(builder.and_(bits, builder.sub(bits, LONG(1))), left)
        yield builder.add(builder.mul(word, LONG(64)), builder.cttz(bits, BIT(1))), top
        builder.leave(top)


def count_moves(builder: FunctionBuilder, moves: Value) -> Value:
    return builder.trunc(builder.ctpop(moves), LONG)


def nth_move(builder: FunctionBuilder, moves: Value, rank: Value) -> Value:
    """Return the move that has `rank` others below it, by halving the set without a branch."""
    move, half = LONG(0), 1 << (moves.type.width - 1).bit_length() - 1
    while half:
        if half < 64 and jit.has_fast_bit_deposit():
            return builder.or_(move, builder.cttz(_deposit(builder, builder.shl(LONG(1), rank), moves), BIT(0)))
        below = count_moves(builder, builder.and_(moves, moves.type(2**half - 1)))
        is_above = builder.icmp_unsigned(">=", rank, below)
        moves = builder.unpredictable_select(is_above, builder.lshr(moves, moves.type(half)), moves)
        moves = builder.trunc(moves, ir.IntType(max(half, 64)))
        rank = builder.unpredictable_select(is_above, builder.sub(rank, below), rank)
        move = builder.or_(move, builder.mul(builder.widen(is_above), LONG(half)))
        half //= 2
    return move


def _deposit(builder: FunctionBuilder, bits: Value, mask: Value) -> Value:
    name, module = "llvm.x86.bmi.pdep.64", builder.module
    function = module.globals.get(name) or ir.Function(module, ir.FunctionType(LONG, [LONG, LONG]), name)
    return builder.call(function, [bits, mask])

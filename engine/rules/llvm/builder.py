"""Builds one LLVM function: its basic blocks, its fault checks and its fuel metering."""

import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum
from typing import Any

from llvmlite import ir

from engine.errors import Invalid
from engine.rules import semantics
from engine.rules.code import FaultSite
from engine.rules.tree import Location

Value = Any  # llvmlite has no type hints.
Label = Any

BIT, BYTE, INT, LONG = (ir.IntType(bits) for bits in (1, 8, 32, 64))
DOUBLE = ir.DoubleType()
POINTER = ir.PointerType()
HALTED = -1
ANY_INTEGER = (semantics.SMALLEST_INTEGER, semantics.LARGEST_INTEGER)
PREPAID_FUEL = 256  # The work that an entry point may do without burning fuel.
MOST_BLOCKS = 50_000
TOO_LARGE = "This is too much to compile. Use loops and functions in place of repeated text."
TOO_SLOW = "The rules take too long to run."


class Context(IntEnum):
    """The fields of `Context` in machine.pxd."""

    FUEL, ITERATIONS, SITE, FAULT_VALUE, REFUEL, WORKSPACE = range(6)


def declare_function(module: ir.Module, name: str, *more_arguments: ir.Type) -> ir.Function:
    """Every function takes the context, the cells and where to put its output. It returns `HALTED`, or 0 or more."""
    function = ir.Function(module, ir.FunctionType(INT, [POINTER, POINTER, POINTER, *more_arguments]), name)
    function.attributes.add("nounwind")
    for argument in function.args:
        if argument.type == POINTER:
            argument.add_attribute("noalias")
    return function


class FunctionBuilder(ir.IRBuilder):  # type: ignore[misc]
    """An instruction builder that also tracks the range of each integer, so that needless checks are never emitted."""

    def __init__(self, function: ir.Function, sites: list[FaultSite]) -> None:
        self._slots = ir.IRBuilder(function.append_basic_block())
        self._start = function.append_basic_block()
        super().__init__(self._start)
        self.context, self.cells, self.out, *self.arguments = function.args
        self._sites = sites
        self._ranges: dict[int, tuple[int, int]] = {}
        self._handler: Label = None
        self._prepaid = PREPAID_FUEL
        self._faulted, self._halted = self.label(), self.label()
        with self.goto_block(self._faulted):
            self._site, self._fault_value = self.phi(LONG), self.phi(LONG)

    def finish(self) -> None:
        self._slots.branch(self._start)
        if self._site.incomings:
            self.position_at_end(self._faulted)
            self.store(self._site, self.field(Context.SITE))
            self.store(self._fault_value, self.field(Context.FAULT_VALUE))
            self.branch(self._halted)
        else:
            self.function.blocks.remove(self._faulted)
        self.position_at_end(self._halted)
        self.ret(INT(HALTED))

    # Memory

    def slot(self, kind: ir.Type, initial: Value = None) -> Value:
        """Return a pointer to a variable on the stack, setting it here if there is an `initial` value."""
        pointer = self._slots.alloca(kind)
        pointer.type = POINTER
        if initial is not None:
            self.store(initial, pointer)
        return pointer

    def flag(self) -> Value:
        """Return a pointer to a bit on the stack that is clear when the function starts."""
        pointer = self.slot(BIT)
        self._slots.store(BIT(0), pointer)
        return pointer

    def element(self, base: Value, kind: ir.Type, index: Value | int) -> Value:
        return self.gep(base, [LONG(index) if isinstance(index, int) else index], inbounds=True, source_etype=kind)

    def field(self, field: Context) -> Value:
        return self.element(self.context, LONG, int(field))

    def get(self, pointer: Value, kind: ir.Type = LONG) -> Value:
        return self.load(pointer, typ=kind)

    def increase(self, pointer: Value, amount: Value) -> Value:
        """Add to an integer in memory, and return the sum."""
        total = self.add(self.get(pointer, amount.type), amount)
        self.store(total, pointer)
        return total

    def intrinsic(self, name: str, *arguments: Value, returns: ir.Type | None = None) -> Value:
        kind = arguments[0].type
        full_name = f"llvm.{name}.{kind.intrinsic_name}"
        signature = ir.FunctionType(returns or kind, [argument.type for argument in arguments])
        return self.call(
            self.module.globals.get(full_name) or ir.Function(self.module, signature, full_name), arguments
        )

    def copy(self, target: Value, source: Value, size: int) -> None:
        name, signature = "llvm.memcpy.p0.p0.i64", ir.FunctionType(ir.VoidType(), [POINTER, POINTER, LONG, BIT])
        function = self.module.globals.get(name) or ir.Function(self.module, signature, name)
        self.call(function, [target, source, LONG(size), BIT(0)])

    def unpredictable_select(self, condition: Value, if_true: Value, if_false: Value) -> Value:
        """A `select` that LLVM will not turn into a branch."""
        chosen = self.select(condition, if_true, if_false)
        chosen.set_metadata("unpredictable", self.module.add_metadata([]))
        return chosen

    def opaque(self, word: Value) -> Value:
        """An optimisation barrier. LLVM would otherwise take bitboards apart, for slower code or a slow compile."""
        return self.asm(ir.FunctionType(LONG, [LONG]), "", "=r,0", [word], side_effect=False)

    # What is known of integers

    def range_of(self, value: Value) -> tuple[int, int]:
        if isinstance(value, ir.Constant):
            return value.constant, value.constant
        return self._ranges.get(id(value), ANY_INTEGER)

    def with_range(self, value: Value, least: int, most: int) -> Value:
        self._ranges[id(value)] = least, most
        return value

    def narrowed(self, value: Value, least: int, most: int) -> Value:
        """Return a copy of a value, for use only where a check has shown it to be within these bounds."""
        return self.with_range(self.add(value, LONG(0)), least, most)

    def widen(self, value: Value) -> Value:
        """Make 64 bits of a truth value or a 32-bit integer."""
        if value.type == BIT:
            return self.with_range(self.zext(value, LONG), 0, 1)
        return self.with_range(self.sext(value, LONG), semantics.SMALLEST_CELL, semantics.LARGEST_CELL)

    # Control

    def label(self) -> Label:
        if len(self.function.blocks) > MOST_BLOCKS:
            raise Invalid(TOO_LARGE, *self._sites[0].at.place)
        return self.function.append_basic_block()

    def enter(self, label: Label) -> None:
        """Go on writing at `label`, falling into it if the last block is still open."""
        self.leave(label)
        self.position_at_end(label)

    def leave(self, label: Label) -> None:
        if not self.block.is_terminated:
            self.branch(label)

    def unless(self, condition: Value, otherwise: Label, *, rare: bool = False) -> None:
        """Fall through if `condition` holds, and else jump."""
        onward = self.label()
        jump = self.cbranch(condition, onward, otherwise)
        if rare:
            jump.set_weights([2_000, 1])
        self.position_at_end(onward)

    @contextmanager
    def counting(self, count: int, first: Value = None) -> Iterator[tuple[Value, Label]]:
        """Repeat what is written inside for each index up to `count`. Yields the index and the loop latch."""
        counter = self.slot(LONG, LONG(0) if first is None else first)
        top, latch, done = self.label(), self.label(), self.label()
        self.enter(top)
        index = self.get(counter)
        self.unless(self.icmp_unsigned("<", index, LONG(count)), done)
        yield self.with_range(index, 0, max(0, count - 1)), latch
        self.enter(latch)
        self.increase(counter, LONG(1))
        self.branch(top)
        self.position_at_end(done)

    def invoke(self, function: ir.Function, out: Value, *arguments: Value, cells: Value = None) -> Value:
        """Call another function of the rules, and halt if it does."""
        answer = self.call(function, [self.context, self.cells if cells is None else cells, out, *arguments])
        self.unless(self.icmp_signed("!=", answer, INT(HALTED)), self._handler or self._halted, rare=True)
        return answer

    # Faults and fuel

    def require(self, condition: Value, at: Location, detail: str, fault_value: Value = None) -> None:
        """Fault unless `condition` holds."""
        if not self._handler:
            self._site.add_incoming(self._new_site(at, detail), self.block)
            self._fault_value.add_incoming(LONG(ir.Undefined) if fault_value is None else fault_value, self.block)
        self.unless(condition, self._handler or self._faulted, rare=True)

    def require_between(self, value: Value, least: int, most: int, at: Location, detail: str) -> None:
        low, high = self.range_of(value)
        if least > most:
            self.require(BIT(0), at, detail, value)
        elif low < least or high > most:
            offset = self.sub(value, LONG(least)) if least else value
            self.require(self.icmp_unsigned("<=", offset, LONG(most - least)), at, detail, value)

    @contextmanager
    def catching_faults(self, label: Label) -> Iterator[None]:
        """Make a fault in what is written inside jump to `label`."""
        outer, self._handler = self._handler, label
        try:
            yield
        finally:
            self._handler = outer

    @contextmanager
    def tentatively(self) -> Iterator[None]:
        """If what is written inside raises an exception, take it all back. Its faults must be caught."""
        before, kept, start = self.block, len(self.function.blocks), self.label()
        self.position_at_end(start)
        try:
            yield
        except BaseException:
            del self.function.blocks[kept:]
            self.position_at_end(before)
            raise
        with self.goto_block(before):
            self.branch(start)

    def is_reached(self, label: Label) -> bool:
        """Say whether a block that was made after `label` jumps to it."""
        later = itertools.takewhile(lambda block: block is not label, reversed(self.function.blocks))
        return any(label is target for block in later if block.terminator for target in block.terminator.operands)

    def pay(self, fuel: int, at: Location) -> None:
        """Like `burn`, for work that is done once in a call. The first little of it is paid for by the caller."""
        if fuel <= self._prepaid:
            self._prepaid -= fuel
        else:
            self.burn(fuel, at)

    def burn(self, fuel: int, at: Location) -> None:
        """Account for work, and when the fuel runs out ask the caller whether to go on."""
        empty, onward = self.label(), self.label()
        left = self.increase(self.field(Context.FUEL), LONG(-fuel))
        self.cbranch(self.icmp_signed(">=", left, LONG(0)), onward, empty).set_weights([2_000, 1])
        self.position_at_end(empty)
        self.store(self._new_site(at, TOO_SLOW), self.field(Context.SITE))
        refuel = self.get(self.field(Context.REFUEL), ir.FunctionType(INT, [POINTER]).as_pointer())
        self.cbranch(self.icmp_signed("!=", self.call(refuel, [self.context]), INT(0)), onward, self._halted)
        self.position_at_end(onward)

    def _new_site(self, at: Location, detail: str) -> Value:
        self._sites.append(FaultSite(at, detail))
        return LONG(len(self._sites) - 1)

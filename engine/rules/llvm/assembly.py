"""The back end's door: an `Assembly` gathers entry points over one layout, and compiles them together.

assembly = Assembly(layout)
assembly.expression("objective", objective)
machine = Machine(assembly.compile(), budget)
entry = machine.entry("objective")
if machine.run(entry, cells, cython.address(value), 0) == HALTED: ...  # Without the GIL.
"""

import dataclasses
from collections.abc import Iterator
from contextlib import contextmanager

from llvmlite import ir

from engine.errors import Invalid, Place
from engine.rules import tree
from engine.rules.code import Code, Site
from engine.rules.cost import Costs
from engine.rules.layout import Layout
from engine.rules.llvm import jit
from engine.rules.llvm.boards import Board
from engine.rules.llvm.memory import Tables
from engine.rules.llvm.reals import Reals
from engine.rules.llvm.statements import Emitter
from engine.rules.llvm.writer import INT, LONG, TOO_LARGE, TOO_SLOW, Writer, declare_function

PLAIN = Reals()
MOST_INSTRUCTIONS = 300_000
LARGEST_INLINED = 250  # Instructions.
ENGINE_BYTES = 512 << 10
BYTES_PER_INSTRUCTION = 200

Variant = tuple[tree.Function, Reals, bool]


class Assembly:
    """`place` is what is blamed if there is too much to compile."""

    def __init__(self, layout: Layout, place: Place = ()) -> None:
        self.layout, self.place = layout, place
        self.module = ir.Module()
        self.tables = Tables(self.module)
        self.costs = Costs()
        self.entries: dict[str, ir.Function] = {}
        self._sites = [Site(tree.Position(place), TOO_SLOW)]
        self._functions: dict[Variant, ir.Function] = {}
        self._unwritten: list[Variant] = []
        self.instructions = 0

    def expression(self, name: str, expression: tree.Expression) -> None:
        """Add an entry point that writes an expression's value to `out`, as a double."""
        with self.entry(name) as emitter:
            emitter.writer.store(emitter.reals.double(emitter.evaluate(expression)), emitter.writer.out)

    @contextmanager
    def entry(self, name: str, reals: Reals = PLAIN, *, inline: bool = False) -> Iterator[Emitter]:
        """Add an entry point, `int name(context, cells, out, argument)`. It returns 0 unless it says otherwise.

        `cells` and `out` must not overlap. With `inline`, a small one is also copied into other entries that call it.
        """
        self.entries[name] = function = declare_function(self.module, f"entry.{name}", LONG)
        writer = Writer(function, self._sites)
        yield Emitter(self, writer, reals)
        if not writer.block.is_terminated:
            writer.ret(INT(0))
        if self._finish(writer) <= LARGEST_INLINED and inline:
            function.attributes.add("alwaysinline")

    def function(self, function: tree.Function, reals: Reals, counts_turns: bool) -> ir.Function:
        """Return a caller's function, which is written later: a long chain of calls then needs no deep recursion."""
        variant = function, reals, counts_turns and self.costs.function(function).turns > 0
        if variant not in self._functions:
            kinds = (LONG if each.kind is tree.Kind.INTEGER else reals.type for each in function.parameters)
            self._functions[variant] = declare_function(self.module, f"def.{len(self._functions)}", *kinds)
            self._functions[variant].linkage = "internal"
            self._unwritten.append(variant)
        return self._functions[variant]

    def line_finder(self, board: Board, length: int | None) -> ir.Function:
        """Return a function of a board's address, a row and a column: the longest line, or whether it has `length`."""
        name = f"line.{board.cell_type}.{board.rows}.{board.columns}.{length}"
        if name not in self.module.globals:
            writer = Writer(declare_function(self.module, name, LONG, LONG), self._sites)
            writer.function.linkage = "internal"
            row, column = writer.arguments
            board = dataclasses.replace(board, writer=writer, base=writer.cells, row=row, column=column)
            found = board.longest_line() if length is None else writer.widen(board.has_line(length))
            writer.ret(writer.trunc(found, INT))
            self._finish(writer)
        return self.module.globals[name]

    def compile(self) -> Code:
        while self._unwritten:
            function, reals, counts_turns = variant = self._unwritten.pop()
            writer = Writer(self._functions[variant], self._sites)
            Emitter(self, writer, reals).define(function, counts_turns)
            self._finish(writer)
        engine = jit.compile_module(self.module, self.instructions)
        addresses = {name: engine.address(function.name) for name, function in self.entries.items()}
        constants = list(self.tables.addresses)
        nbytes = ENGINE_BYTES + BYTES_PER_INSTRUCTION * self.instructions + 8 * sum(each.size for each in constants)
        return Code(addresses, self._sites, nbytes, owner=(engine, constants))

    def _finish(self, writer: Writer) -> int:
        writer.finish()
        size = sum(len(block.instructions) for block in writer.function.blocks)
        self.instructions += size
        if self.instructions > MOST_INSTRUCTIONS:
            raise Invalid(TOO_LARGE, *self.place)
        return size

"""A compilation unit: what the functions of one LLVM module share."""

import dataclasses
from collections.abc import Iterator
from contextlib import contextmanager

from llvmlite import ir

from engine.errors import Invalid, Place
from engine.rules import tree
from engine.rules.code import FaultSite
from engine.rules.cost import Costs
from engine.rules.layout import MemoryLayout
from engine.rules.llvm.boards import BoardEmitter
from engine.rules.llvm.builder import INT, LONG, POINTER, TOO_LARGE, TOO_SLOW, FunctionBuilder, declare_function
from engine.rules.llvm.reals import Reals
from engine.rules.llvm.variables import ConstantPool

MOST_INSTRUCTIONS = 300_000

Variant = tuple[tree.Function, Reals, bool]  # The last says whether it counts its loop iterations.


class CompilationUnit:
    """`place` is the field that an error names if there is too much to compile."""

    def __init__(self, layout: MemoryLayout, place: Place = ()) -> None:
        self.layout, self.place = layout, place
        self.module = ir.Module()
        self.tables = ConstantPool(self.module)
        self.costs = Costs()
        self.entries: dict[str, ir.Function] = {}
        self.instructions = 0
        self._sites = [FaultSite(tree.Location(place), TOO_SLOW)]
        self._functions: dict[Variant, ir.Function] = {}
        self._undefined: list[Variant] = []

    def function(self, function: tree.Function, reals: Reals, counts_iterations: bool) -> ir.Function:
        """Declare a caller's function. Its body is emitted later, so a long chain of calls needs no deep recursion."""
        variant = function, reals, counts_iterations and self.costs.function(function).iterations > 0
        if variant not in self._functions:
            kinds = (LONG if each.kind is tree.Kind.INTEGER else reals.type for each in function.parameters)
            shared = [POINTER] * len(function.borrowed + function.results)
            self._functions[variant] = declare_function(self.module, f"def.{len(self._functions)}", *kinds, *shared)
            self._functions[variant].linkage = "internal"
            self._undefined.append(variant)
        return self._functions[variant]

    def line_finder(self, board: BoardEmitter, length: int | None) -> ir.Function:
        """Return a function of a board's address, a row and a column: the longest line, or whether it has `length`."""
        name = f"line.{board.cell_type}.{board.rows}.{board.columns}.{length}"
        if name not in self.module.globals:
            with self.internal_function(name, LONG, LONG) as builder:
                row, column = builder.arguments
                board = dataclasses.replace(board, builder=builder, base=builder.cells, row=row, column=column)
                found = board.longest_line() if length is None else builder.widen(board.has_line(length))
                builder.ret(builder.trunc(found, INT))
        return self.module.globals[name]

    @contextmanager
    def internal_function(self, name: str, *more_arguments: ir.Type) -> Iterator[FunctionBuilder]:
        builder = FunctionBuilder(declare_function(self.module, name, *more_arguments), self._sites)
        builder.function.linkage = "internal"
        yield builder
        self._finish(builder)

    def _finish(self, builder: FunctionBuilder) -> int:
        builder.finish()
        size = sum(len(block.instructions) for block in builder.function.blocks)
        self.instructions += size
        if self.instructions > MOST_INSTRUCTIONS:
            raise Invalid(TOO_LARGE, *self.place)
        return size

"""A compilation unit: what the functions of one LLVM module share."""

import dataclasses
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from llvmlite import ir

from engine.errors import Invalid, Place
from engine.rules import tree
from engine.rules.code import FaultSite
from engine.rules.cost import Costs
from engine.rules.layout import MemoryLayout, WriteLog
from engine.rules.llvm.boards import BoardEmitter
from engine.rules.llvm.builder import INT, LONG, POINTER, TOO_LARGE, TOO_SLOW, FunctionBuilder, declare_function
from engine.rules.llvm.reals import Reals
from engine.rules.llvm.variables import ConstantPool

MOST_INSTRUCTIONS = 300_000


class Variant(NamedTuple):
    """A function is compiled once for each way in which it is called."""

    function: tree.Function
    reals: Reals
    counts_iterations: bool
    log: WriteLog | None


class CompilationUnit:
    """`place` is the field that an error names if there is too much to compile."""

    def __init__(self, layout: MemoryLayout, place: Place = ()) -> None:
        self.layout, self.place = layout, place
        self.module = ir.Module()
        self.tables = ConstantPool(self.module)
        self.costs = Costs()
        self.entries: dict[str, ir.Function] = {}
        self.instructions = 0
        # Emits whatever a `do` expects to find besides the state, given the builder and the action.
        self.begin_move: Callable[[FunctionBuilder, Any], None] = lambda builder, action: None
        self._sites = [FaultSite(tree.Location(place), TOO_SLOW)]
        self._functions: dict[Variant, ir.Function] = {}
        self._undefined: list[Variant] = []

    def function(self, variant: Variant) -> ir.Function:
        """Declare a caller's function. Its body is emitted later, so a long chain of calls needs no deep recursion."""
        function, reals, counts_iterations, log = variant
        counts_iterations = counts_iterations and self.costs.function(function).iterations > 0
        variant = Variant(function, reals, counts_iterations, log if function.writes_state else None)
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

    def discard(self, function: ir.Function) -> None:
        """Drop an internal function that nothing calls."""
        del self.module.globals[function.name]
        self.instructions -= sum(len(block.instructions) for block in function.blocks)

    def _finish(self, builder: FunctionBuilder) -> int:
        builder.finish()
        size = sum(len(block.instructions) for block in builder.function.blocks)
        self.instructions += size
        if self.instructions > MOST_INSTRUCTIONS:
            raise Invalid(TOO_LARGE, *self.place)
        return size

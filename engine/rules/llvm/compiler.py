"""The back end: a `Compiler` gathers entry points over one memory layout, and compiles them together.

compiler = Compiler(layout)
compiler.expression("objective", objective)
machine = Machine(compiler.compile(), budget)
entry = machine.entry("objective")
if machine.run(entry, cells, cython.address(value), 0) == HALTED: ...  # Without the GIL.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from engine.rules import tree
from engine.rules.code import Code
from engine.rules.llvm import jit
from engine.rules.llvm.builder import INT, LONG, FunctionBuilder, declare_function
from engine.rules.llvm.reals import Reals
from engine.rules.llvm.statements import Emitter
from engine.rules.llvm.unit import CompilationUnit

PLAIN = Reals()
LARGEST_INLINED = 250  # Instructions.
BYTES_PER_INSTRUCTION = 60  # Of the tree and the fault sites that are kept beside the code.


class Compiler(CompilationUnit):
    emitter_type = Emitter

    def expression(self, name: str, expression: tree.Expression) -> None:
        """Add an entry point that writes an expression's value to `out`, as a double."""
        with self.entry(name) as emitter:
            emitter.builder.store(emitter.reals.double(emitter.evaluate(expression)), emitter.builder.out)

    @contextmanager
    def entry(self, name: str, reals: Reals = PLAIN, *, inline: bool = False) -> Iterator[Emitter]:
        """Add an entry point, `int name(context, cells, out, argument)`. It returns 0 unless it says otherwise.

        `cells` and `out` must not overlap. With `inline`, a small one is also copied into other entries that call it.
        """
        self.entries[name] = function = declare_function(self.module, f"entry.{name}", LONG)
        builder = FunctionBuilder(function, self._sites)
        yield self.emitter_type(self, builder, reals)
        if not builder.block.is_terminated:
            builder.ret(INT(0))
        if self._finish(builder) <= LARGEST_INLINED and inline:
            function.attributes.add("alwaysinline")

    def compile(self) -> Code:
        while self._undefined:
            variant = self._undefined.pop()
            builder = FunctionBuilder(self._functions[variant], self._sites)
            self.emitter_type(self, builder, variant.reals).define(variant)
            self._finish(builder)
        loaded = jit.LoadedCode(jit.object_code(self.module, self.instructions), self.tables.external)
        addresses = {name: loaded.address(function.name) for name, function in self.entries.items()}
        return Code(addresses, self._sites, loaded.nbytes + BYTES_PER_INSTRUCTION * self.instructions, owner=loaded)

"""Compiles a model into the entry points that an `ObjectiveEvaluator` calls. Each writes a double to `out`."""

from engine.optimisation.domains.described.model import ObjectiveModel
from engine.optimisation.domains.described.tape import TapedReals
from engine.rules import tree
from engine.rules.code import Code
from engine.rules.layout import MemoryLayout, Storage
from engine.rules.llvm.builder import LONG
from engine.rules.llvm.compiler import Compiler
from engine.rules.symbolic.violations import Violations

MARGIN = tree.Variable("margin", tree.Kind.REAL)  # Kept in the cell after the caller's.


def compile_plain(model: ObjectiveModel) -> Code:
    compiler = Compiler(_layout(model))
    with compiler.entry("objective") as emitter:
        builder, value = emitter.builder, emitter.evaluate(model.objective)
        builder.store(emitter.reals.double(value), builder.out)
        if value.type == LONG:  # The double may be rounded, so the integer follows it.
            builder.store(value, builder.element(builder.out, LONG, 1))
    for index, condition in enumerate(model.searched_conditions):
        compiler.expression(f"holds.{index}", condition)
        compiler.expression(f"violation.{index}", Violations().of(condition))
    return compiler.compile()


def compile_smooth(model: ObjectiveModel) -> Code:
    """A taped entry also writes, after its value, the number of that value's node."""
    layout = _layout(model)
    compiler, reals = Compiler(layout), TapedReals(layout)

    def add_taped(name: str, expression: tree.Expression) -> None:
        with compiler.entry(name, reals) as emitter:
            builder, real = emitter.builder, emitter.reals.of(emitter.evaluate(expression))
            builder.store(reals.primal(builder, real), builder.out)
            builder.store(reals.node(builder, real), builder.element(builder.out, LONG, 1))

    add_taped("taped_objective", model.objective)
    for index, condition in enumerate(model.searched_conditions):
        penalty = Violations(MARGIN).of(condition)
        compiler.expression(f"penalty.{index}", penalty)
        add_taped(f"taped_penalty.{index}", penalty)
    return compiler.compile()


def _layout(model: ObjectiveModel) -> MemoryLayout:
    layout = MemoryLayout()
    for variable in (*(decision.variable for decision in model.decisions), MARGIN):
        layout.add(variable, Storage.DOUBLE)
    return layout

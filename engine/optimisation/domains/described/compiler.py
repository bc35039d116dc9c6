"""Compiles a model into the entry points that a `Judge` calls. Each writes a double to `out`."""

from engine.optimisation.domains.described.model import Model
from engine.optimisation.domains.described.tape import TapedReals
from engine.optimisation.domains.described.violations import Violations
from engine.rules import tree
from engine.rules.code import Code
from engine.rules.layout import Layout, Storage
from engine.rules.llvm.assembly import Assembly
from engine.rules.llvm.writer import LONG

MARGIN = tree.Variable("margin", tree.Kind.REAL)  # Kept in the cell after the caller's.


def compile_plain(model: Model) -> Code:
    assembly = Assembly(_layout(model))
    with assembly.entry("objective") as emitter:
        writer, value = emitter.writer, emitter.evaluate(model.objective)
        writer.store(emitter.reals.double(value), writer.out)
        if value.type == LONG:  # The double may be rounded, so the integer follows it.
            writer.store(value, writer.element(writer.out, LONG, 1))
    for index, condition in enumerate(model.conditions):
        assembly.expression(f"holds.{index}", condition)
        assembly.expression(f"violation.{index}", Violations().of(condition))
    return assembly.compile()


def compile_smooth(model: Model) -> Code:
    """A taped entry also writes, after its value, the number of that value's node."""
    layout = _layout(model)
    assembly, reals = Assembly(layout), TapedReals(layout)

    def add_taped(name: str, expression: tree.Expression) -> None:
        with assembly.entry(name, reals) as emitter:
            writer, real = emitter.writer, emitter.reals.of(emitter.evaluate(expression))
            writer.store(reals.primal(writer, real), writer.out)
            writer.store(reals.node(writer, real), writer.element(writer.out, LONG, 1))

    add_taped("taped_objective", model.objective)
    for index, condition in enumerate(model.conditions):
        penalty = Violations(MARGIN).of(condition)
        assembly.expression(f"penalty.{index}", penalty)
        add_taped(f"taped_penalty.{index}", penalty)
    return assembly.compile()


def _layout(model: Model) -> Layout:
    layout = Layout()
    for variable in (*(decision.variable for decision in model.decisions), MARGIN):
        layout.add(variable, Storage.DOUBLE)
    return layout

"""Checks and compiles the fields of a described puzzle. Places are counted from the root of the rules."""

import dataclasses
import functools
import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.rules import tree
from engine.rules.checker.actions import Action, MoveTable
from engine.rules.checker.fingerprint import SourceDigest
from engine.rules.checker.scope import Scope
from engine.rules.checker.state import State
from engine.rules.code import Code
from engine.rules.decimals import DECIMALS
from engine.rules.layout import MemoryLayout
from engine.rules.llvm.actions import ActionEmitter
from engine.rules.llvm.builder import INT, Value
from engine.rules.llvm.compiler import Compiler
from engine.rules.llvm.statements import Emitter
from engine.rules.scaling import Scaler
from engine.rules.semantics import EXACT_INTEGERS, LARGEST_CELL, SMALLEST_CELL
from engine.rules.symbolic.ranges import Bounds, value_ranges
from engine.rules.symbolic.violations import UnmetParts, Violations


class PuzzleRules:
    def __init__(self, fields: Mapping[str, Any]) -> None:
        scope, self.layout = Scope(arithmetic=DECIMALS), MemoryLayout()
        scope.add_names(fields["names"], ("names",))
        scope.add_constants(fields["constants"], ("constants",))
        self.state = State(fields["state"], ("state",), scope, self.layout)
        scope.add_functions(fields["functions"], ("functions",))
        self.moves = MoveTable(scope)
        actions, scaler = self.moves.add(fields["actions"], ("actions",), amount="cost"), Scaler()
        self.actions = [_with_exact_decimals(action, scaler) for action in actions]
        self.tests = {name: scaler.nearest(scope.expression(fields[name], (name,))) for name in ("goal", "invariant")}
        scales = [scaler.scale_of(action.amount) or 0 for action in actions if action.amount]
        self.cost_scale = math.lcm(*scales)  # Makes every cost whole, or is 0.
        self.has_heuristic = "heuristic" in fields
        self.heuristic = scope.expression(fields.get("heuristic", 0), ("heuristic",))
        self.admissible: bool = fields["admissible"] or not self.has_heuristic
        costs = {action.amount.value if isinstance(action.amount, tree.Number) else None for action in self.actions}
        self.uniform = len(costs) <= 1 and None not in costs
        self.code = self._compile()
        self._fields, self._scope = fields, scope
        self.nbytes = self.code.nbytes + scope.nbytes

    @functools.cached_property
    def identity(self) -> str:
        """Names the puzzle in a model. The opening and the heuristic do not count."""
        source, fields = SourceDigest(self._scope), self._fields
        parts: list[object] = [(name, variable.shape) for name, (variable, _) in self.state.variables.items()]
        parts += [(each.variable.name, list(each.values)) for action in self.actions for each in action.parameters]
        for action in fields["actions"]:
            conditions = [action["when"], *(each["when"] for each in action.get("requires", ()))]
            parts += map(source.expression, [*conditions, action.get("after", True), action["cost"]])
            parts.append(source.block(action["do"]))
        return f"puzzle {source.of([parts, source.expression(fields['goal']), source.expression(fields['invariant'])])}"

    @functools.cached_property
    def trees(self) -> list[tree.Node]:
        """All the code that decides which moves there are, and what they do."""
        parts = [part for action in self.actions for part in (action.when, *action.do, action.after, action.amount)]
        return [part for part in (*parts, *self.tests.values()) if part]

    @functools.cached_property
    def assigned(self) -> set[tree.Variable]:
        return {node.target.variable for node in tree.reachable(*self.trees) if isinstance(node, tree.Assign)}

    def cell_ranges(self, start: NDArray[np.int32]) -> list[tuple[int, int]]:
        """Return the lowest and highest value that each cell can take, in any state that a start leads to."""
        variables = self.state.variables.values()
        known: dict[tree.Variable, Bounds] = {
            variable: (int(start[cells].min()), int(start[cells].max())) for variable, cells in variables
        }
        for action in self.actions:
            known |= {each.variable: (min(each.values), max(each.values)) for each in action.parameters}
        bounds = value_ranges([statement for action in self.actions for statement in action.do], known)
        ranges: list[tuple[int, int]] = []
        for variable, cells in variables:
            low, high = bounds[variable]
            if variable in self.assigned:
                ranges += [(int(max(low, SMALLEST_CELL)), int(min(high, LARGEST_CELL)))] * variable.size
            else:
                ranges += [(value, value) for value in start[cells].tolist()]
        return ranges

    @functools.cached_property
    def goal_code(self) -> Code:
        compiler = Compiler(self.layout)
        compiler.expression("unmet", UnmetParts().of(self.tests["goal"]))
        compiler.expression("distance", Violations().of(self.tests["goal"]))
        return compiler.compile()

    def _compile(self) -> Code:
        compiler = Compiler(self.layout)
        with compiler.entry("next_move") as emitter:
            self._next_move(emitter)
        with compiler.entry("cost") as emitter:
            ActionEmitter(emitter, self.actions).amount("A cost")
        with compiler.entry("apply") as emitter:
            for action in ActionEmitter(emitter, self.actions).dispatch(emitter.builder.arguments[0]):
                emitter.perform(action.do)
        for name, condition in self.tests.items():
            with compiler.entry(name) as emitter:
                emitter.require_true(condition, fails := emitter.builder.label())
                emitter.builder.ret(INT(1))
                emitter.builder.position_at_end(fails)
        compiler.expression("heuristic", self.heuristic)
        return compiler.compile()

    def _next_move(self, emitter: Emitter) -> None:
        """Write the first legal move from the argument on to `out` and return 1, or return 0."""
        builder = emitter.builder

        def give(move: Value, is_legal: Value) -> None:
            with builder.if_then(is_legal):
                builder.store(builder.trunc(move, INT), builder.out)
                builder.ret(INT(1))

        ActionEmitter(emitter, self.actions).scan(give, start=builder.arguments[0])


def _with_exact_decimals(action: Action, scaler: Scaler) -> Action:
    assert action.amount is not None
    _refuse_rounded_cost(action.amount)
    when, do, amount = scaler.nearest(action.when), scaler.block(action.do), scaler.nearest(action.amount)
    after = scaler.nearest(action.after) if action.after else None
    return dataclasses.replace(action, when=when, do=do, amount=amount, after=after)


def _refuse_rounded_cost(cost: tree.Expression) -> None:
    """Searches add costs as floats."""
    values: list[float] = []
    match cost:
        case tree.Number():
            values = [cost.value]
        case tree.Read(variable=tree.Variable(values=table)) if table is not None:
            values = table[abs(table) > EXACT_INTEGERS].tolist()
        case tree.Choice():
            _refuse_rounded_cost(cost.if_true)
            _refuse_rounded_cost(cost.if_false)
    for value in values:
        if float(value) != value:
            raise cost.at.error(f"The cost {value} would be rounded: costs are exact up to 2**53. Use a larger unit.")

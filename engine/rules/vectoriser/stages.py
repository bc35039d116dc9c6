"""Plans the search for an action's legal moves: which parameters to take together, and which tests to make as masks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from llvmlite import ir

from engine.rules import tree
from engine.rules.bitboards.values import Unsupported
from engine.rules.checker.actions import Action
from engine.rules.llvm.actions import FEWEST_MOVES_TO_SPECULATE, Conjunct, schedule
from engine.rules.llvm.builder import INT, LONG
from engine.rules.llvm.reals import Reals
from engine.rules.llvm.statements import Emitter
from engine.rules.llvm.unit import CompilationUnit
from engine.rules.vectoriser.masks import MaskEmitter, lane_tables

FEWEST_LANES = 8
PREFERRED_LANES = 128  # More are taken only where no test can be a mask with fewer.
MOST_LANES = 512
LARGEST_MASKED = 12_000  # Instructions.


@dataclass(frozen=True)
class Stage:
    """Parameters `first` up to `end`, and the tests to make once they are known.

    `function` takes the earlier parameters. It writes the mask of the lanes that pass the `masked` conditions and
    returns 1, or returns 0 if they may fault. They are among `tests` only if it can.
    """

    first: int
    end: int
    lanes: int
    tests: Sequence[Conjunct]
    function: ir.Function | None = None
    masked: frozenset[tree.Expression] = frozenset()
    may_fault: bool = False

    @property
    def instructions(self) -> int:
        return sum(len(block.instructions) for block in self.function.blocks) if self.function else 0

    @property
    def kind(self) -> ir.IntType:
        return ir.IntType(64 * math.ceil(self.lanes / 64))


@dataclass(frozen=True)
class Plan:
    action: Action
    guard: Sequence[Conjunct]
    stages: Sequence[Stage]
    deferred: Sequence[Conjunct]  # The last tests, from the first that searches. A playout draws a move before them.

    @property
    def has_late_tests(self) -> bool:
        return bool(self.deferred or self.action.after)


def plan_for(action: Action, unit: CompilationUnit, *, masks: bool = True) -> Plan:
    levels = schedule(action)
    last = levels[-1]
    cut = next((order for order, test in enumerate(last) if _searches(test.condition)), len(last))
    levels[-1], deferred = last[:cut], last[cut:]
    stages: list[Stage] = []
    while (first := stages[-1].end if stages else 0) < len(action.parameters):
        stages.append(stage := _best_stage(action, first, levels, unit if masks else None))
        if not stage.may_fault:  # Later copies of a test that was made early are then needless.
            levels = [[test for test in tests if test.condition not in stage.masked] for tests in levels]
    return Plan(action, levels[0], stages, deferred)


def _searches(condition: tree.Expression) -> bool:
    return any(isinstance(node, tree.While | tree.GroupLoop | tree.Allocate) for node in tree.reachable(condition))


def _best_stage(action: Action, first: int, levels: list[list[Conjunct]], unit: CompilationUnit | None) -> Stage:
    sizes = [len(parameter.values) for parameter in action.parameters]
    best = Stage(first, first + 1, sizes[first], levels[first + 1])
    for end in range(first + 1, len(sizes) + 1):
        lanes = math.prod(sizes[first:end])
        if not unit or unit.instructions > LARGEST_MASKED or lanes > (PREFERRED_LANES if best.function else MOST_LANES):
            break
        if lanes >= FEWEST_LANES and levels[end]:
            tests = [test for level in levels[first + 1 : end + 1] for test in level]
            other = _masked_stage(action, Stage(first, end, lanes, tests), unit)
            if len(other.masked) > len(best.masked):
                best, other = other, best
            if other.function:
                unit.discard(other.function)
    return best


def _masked_stage(action: Action, stage: Stage, unit: CompilationUnit) -> Stage:
    earlier, own = action.parameters[: stage.first], action.parameters[stage.first : stage.end]
    masked: set[tree.Expression] = set()
    with unit.internal_function(unit.module.get_unique_name("mask"), *[LONG] * len(earlier)) as builder:
        outer = Emitter(unit, builder, Reals())
        for parameter, value in zip(earlier, builder.arguments, strict=True):
            outer.memory.bound[parameter.variable] = builder.with_range(
                value, min(parameter.values), max(parameter.values)
            )
        tables = lane_tables({parameter.variable: parameter.values for parameter in own})
        passing, slow_path = stage.kind(2**stage.lanes - 1), builder.label()
        for condition in dict.fromkeys(test.condition for test in stage.tests):
            try:
                with builder.tentatively(), builder.catching_faults(slow_path):
                    builder.pay(outer.begin(condition), condition.at)
                    passing = MaskEmitter(outer, tables).joined([condition], passing, every=True)
                masked.add(condition)
            except Unsupported:
                if action.count < FEWEST_MOVES_TO_SPECULATE:
                    break
        builder.store(passing, builder.out)
        builder.ret(INT(1))
        builder.position_at_end(slow_path)
        builder.ret(INT(0))
        may_fault = builder.is_reached(slow_path)
    tests = [test for test in stage.tests if may_fault or test.condition not in masked]
    return Stage(stage.first, stage.end, stage.lanes, tests, builder.function, frozenset(masked), may_fault)

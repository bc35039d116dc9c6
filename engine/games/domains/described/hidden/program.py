"""Compiles a game's `Visibility` into the entry points that `Observer` calls. Their `cells` are a frame."""

import math
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

from engine.games.domains.described.hidden.observations import UNSEEN
from engine.games.domains.described.hidden.visibility import Visibility, VisibleCells
from engine.games.domains.described.rules import STATE_OFFSET
from engine.rules.code import Code
from engine.rules.llvm.actions import ActionEmitter, schedule
from engine.rules.llvm.builder import BYTE, INT, LONG
from engine.rules.llvm.compiler import Compiler
from engine.rules.llvm.statements import Emitter


@dataclass(frozen=True)
class HiddenCode:
    """What all the jobs on one set of rules share."""

    compiled: Code
    seed_offset: int | None  # Where a guess finds its random seed, from the start of the frame. None without a guess.
    opening: Callable[[], Any]  # Makes a game at the opening.


def compile_visibility(visibility: Visibility) -> Code:
    compiler = Compiler(visibility.layout)
    with compiler.entry("view") as emitter:
        _view(emitter, visibility)
    with compiler.entry("witnesses") as emitter:
        _witnesses(emitter, visibility)
    with compiler.entry("failed_tests") as emitter:
        _failed_tests(emitter, visibility)
    with compiler.entry("guess") as emitter:
        emitter.memory.bound[visibility.viewer] = emitter.builder.arguments[0]
        emitter.perform(visibility.guess or ())
    return compiler.compile()


def _view(emitter: Emitter, visibility: Visibility) -> None:
    """Write the state to `out` as the player in the argument sees it: 64 bits for each cell, which may be `UNSEEN`."""
    builder = emitter.builder
    state = builder.element(builder.cells, BYTE, STATE_OFFSET)
    with builder.counting(len(visibility.rules.state.opening)) as (cell, _):
        value = builder.widen(builder.get(builder.element(state, INT, cell), INT))
        builder.store(value, builder.element(builder.out, LONG, cell))
    emitter.memory.bound[visibility.viewer] = builder.with_range(builder.arguments[0], 0, visibility.rules.players - 1)
    for cells in visibility.visible:
        _hide(emitter, cells)


def _hide(emitter: Emitter, cells: VisibleCells) -> None:
    builder, shape = emitter.builder, cells.variable.shape
    parts = math.prod(length for index, length in zip(cells.indexes, shape, strict=False) if not isinstance(index, int))
    work = int(emitter.unit.costs.of(cells.condition).work) + 1
    builder.burn(cells.variable.size + parts * work, cells.condition.at)
    first = LONG(cells.first_cell)
    with ExitStack() as loops:
        for depth, index in enumerate(cells.indexes):
            place = LONG(index) if isinstance(index, int) else loops.enter_context(builder.counting(shape[depth]))[0]
            if not isinstance(index, int):
                emitter.memory.bound[index] = place
            first = builder.add(first, builder.mul(place, LONG(math.prod(shape[depth + 1 :]))))
        emitter.begin(cells.condition)
        is_seen = emitter.truth(cells.condition)
        with builder.counting(math.prod(shape[len(cells.indexes) :])) as (offset, _):
            target = builder.element(builder.out, LONG, builder.add(first, offset))
            builder.store(builder.select(is_seen, builder.get(target), LONG(UNSEEN)), target)


def _witnesses(emitter: Emitter, visibility: Visibility) -> None:
    """Return a bit for each player who would see the parameters of the move in the argument.

    The first move of its action, which is what the others see, goes to `out`.
    """
    builder, rules = emitter.builder, visibility.rules
    players = builder.slot(LONG, LONG((1 << rules.players) - 1))
    for action in ActionEmitter(emitter, [*rules.actions, *rules.chance]).dispatch(builder.arguments[0]):
        builder.store(INT(action.first), builder.out)
        if (condition := visibility.seen_by.get(action.first)) is not None:
            builder.store(LONG(0), players)
            with builder.counting(rules.players) as (viewer, _):
                emitter.memory.bound[visibility.viewer] = viewer
                builder.burn(emitter.begin(condition) + 1, condition.at)
                builder.increase(players, builder.shl(builder.widen(emitter.truth(condition)), viewer))
    builder.ret(builder.trunc(builder.get(players), INT))


def _failed_tests(emitter: Emitter, visibility: Visibility) -> None:
    """Count the operands of the `and` in a move's `when` that fail or fault, so that repair can mend one at a time."""
    builder, rules = emitter.builder, visibility.rules
    passed = builder.slot(LONG, LONG(0))
    tested = builder.slot(LONG, LONG(0))
    for action in ActionEmitter(emitter, [*rules.actions, *rules.chance]).dispatch(builder.arguments[0]):
        tests = [test.condition for level in schedule(action) for test in level if not test.is_speculative]
        builder.store(LONG(len(tests) * (len(tests) > 1)), tested)
        for test in tests if len(tests) > 1 else ():
            builder.burn(emitter.begin(test) + 1, test.at)
            with builder.catching_faults(failed := builder.label()):
                emitter.test(test, failed)
            builder.increase(passed, LONG(1))
            builder.enter(failed)
    builder.ret(builder.trunc(builder.sub(builder.get(tested), builder.get(passed)), INT))

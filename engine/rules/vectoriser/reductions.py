"""Emits `any`, `all` and counts over the cells of a board, or over a `group`, without a loop over the cells."""

import itertools
import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from engine.rules import semantics, tree
from engine.rules.bitboards.values import Unsupported
from engine.rules.cost import trip_count
from engine.rules.llvm.builder import LONG, Context, Value
from engine.rules.llvm.compiler import Compiler
from engine.rules.llvm.statements import Emitter
from engine.rules.vectoriser.masks import MaskEmitter, lane_tables

FEWEST_LANES, MOST_LANES = 12, 256
LARGEST_VECTORISED = 20_000  # Instructions. Beyond them little is optimised anyway.

Tables = dict[tree.Variable, NDArray[np.int64]]


class VectorisingEmitter(Emitter):
    """Where masks may fault, the plain loop follows as their slow path."""

    def value(self, node: tree.Expression) -> Value:
        if not (isinstance(node, tree.Reduce) and self._suits(node)):
            return super().value(node)
        builder = self.builder
        result, slow_path, done = builder.slot(LONG), builder.label(), builder.label()
        try:
            with builder.tentatively(), builder.catching_faults(slow_path):
                builder.store(self._vectorised(node), result)
        except Unsupported:
            builder.branch(slow_path)
            is_needed = True
        else:
            is_needed = builder.is_reached(slow_path)
            builder.branch(done)
        builder.position_at_end(slow_path)
        if is_needed:
            builder.store(super().value(node), result)
        builder.enter(done)
        return builder.with_range(builder.get(result), 0, MOST_LANES if node.function == "sum" else 1)

    def _suits(self, node: tree.Reduce) -> bool:
        counts = node.function == "sum" and _is_zero_or_one(node.element)
        if not (counts or node.function in ("any", "all")) or self.unit.instructions > LARGEST_VECTORISED:
            return False
        _, loops, rest = _split(node.clauses)
        if any(isinstance(clause, tree.Range | tree.GroupLoop) for clause in rest):
            return False
        return FEWEST_LANES <= math.prod(map(_size, loops)) <= MOST_LANES and tree.is_pure(node)

    def _vectorised(self, node: tree.Reduce) -> Value:
        builder = self.builder
        lets, loops, rest = _split(node.clauses)
        for let in lets:
            self.memory.bound[let.variable] = self.value(let.value)
        masks = MaskEmitter(self, _tables(loops))
        kind, group = masks.lanes.kind, loops[0] if isinstance(loops[0], tree.GroupLoop) else None
        members = masks.lanes.constant(masks.lanes.possible)
        if group:
            board = self._board(group.cell)
            members = board.equal_cells(kind)
        (lanes,) = masks.iterations(rest, builder.slot(kind, members), kind(-1))
        holds = masks.mask(node.element, lanes)
        sought = builder.and_(lanes, builder.not_(holds) if node.function == "all" else holds)
        if group:
            sought = builder.and_(sought, board.flood(group.steps, members, sought, stops_early=node.function != "sum"))
        self._meter(loops, masks.lanes.count if node.function == "sum" and not group else 1)
        if node.function == "sum":
            return builder.trunc(builder.ctpop(sought), LONG)
        return builder.widen(builder.icmp_unsigned("==" if node.function == "all" else "!=", sought, kind(0)))

    def _meter(self, loops: Sequence[tree.Clause], iterations: int) -> None:
        builder = self.builder
        if charge := sum(self.unit.costs.charges.get(loop, 0) for loop in loops):
            builder.burn(charge + MOST_LANES, loops[0].at)
        if self.counts_iterations:
            left = builder.increase(builder.field(Context.ITERATIONS), LONG(-iterations))
            builder.require(builder.icmp_signed(">=", left, LONG(0)), loops[0].at, semantics.TOO_MANY_ITERATIONS)


class VectorisingCompiler(Compiler):
    emitter_type = VectorisingEmitter


def _is_zero_or_one(node: tree.Expression) -> bool:
    match node:
        case tree.Compare() | tree.Member() | tree.Apply(function="not") | tree.Reduce(function="any" | "all"):
            return True
        case tree.Logic():
            return all(map(_is_zero_or_one, node.operands))
    return isinstance(node, tree.Number) and node.kind is tree.Kind.INTEGER and node.value == 1


def _split(clauses: Sequence[tree.Clause]) -> tuple[list[tree.Let], list[tree.Clause], Sequence[tree.Clause]]:
    """Return the leading lets, the loops whose iterations become the lanes, and the clauses after them."""
    lets = [
        clause
        for clause in itertools.takewhile(lambda each: isinstance(each, tree.Let), clauses)
        if isinstance(clause, tree.Let)
    ]
    rest = clauses[len(lets) :]
    if rest and isinstance(rest[0], tree.GroupLoop):
        return lets, [rest[0]], rest[1:]
    loops = list(itertools.takewhile(lambda each: _values(each) is not None, rest))
    return lets, loops, rest[len(loops) :]


def _values(loop: tree.Clause) -> range | None:
    match loop:
        case tree.Range(
            start=tree.Number(value=int(a)), stop=tree.Number(value=int(b)), step=tree.Number(value=int(c))
        ):
            return range(a, b, c) if c else None
    return None


def _size(loop: tree.Clause) -> float:
    if isinstance(loop, tree.GroupLoop):
        return math.prod(loop.cell.variable.shape[-2:])
    return trip_count(loop) if isinstance(loop, tree.Range) else 1


def _tables(loops: Sequence[tree.Clause]) -> Tables:
    axes: dict[tree.Variable, Sequence[int]] = {}
    for loop in loops:
        if isinstance(loop, tree.GroupLoop):
            axes[loop.row], axes[loop.column] = map(range, loop.cell.variable.shape[-2:])
        elif isinstance(loop, tree.Range):
            axes[loop.variable] = _values(loop) or ()
    return lane_tables(axes)

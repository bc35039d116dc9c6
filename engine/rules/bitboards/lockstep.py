"""Partial evaluation: runs a `when` for all moves in lockstep, which leaves a formula for the legal ones.

The parameters of each move are known, so loops unroll and indexes become numbers. Both sides of a branch are run, each
for its own set of moves. Only the state is left unknown.
"""

import functools
import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from engine.rules import tree
from engine.rules.bitboards.sets import ANY_MOVE, NO_MOVES, Compared, Fixed, Holds, MoveSet, parts
from engine.rules.bitboards.values import CaseOperations, Cases, Term, Unsupported, gather, numbers
from engine.rules.checker.actions import Action
from engine.rules.cost import Costs
from engine.rules.tree import Kind, Role

FEWEST_MOVES = 12
WIDEST = 512  # Bits, for the moves and for any array that is compared.
MOST_OPERATIONS = 2_000
CELLS_FOR_AN_OPERATION = 4  # In making a bitboard of an array.
ZERO: Cases = {0: ANY_MOVE}


@dataclass
class CallFrame:
    """One call: every assignment to each variable, oldest first, and what has been returned."""

    assignments: dict[tree.Variable, list[tuple[MoveSet, Cases]]] = field(default_factory=dict)
    returned: list[tuple[Term, MoveSet]] = field(default_factory=list)

    def assign(self, variable: tree.Variable, value: Cases, active: MoveSet) -> None:
        self.assignments.setdefault(variable, []).append((active, value))


@dataclass
class Exits:
    """The moves that have left a loop by `break`, and this iteration of it by `continue`."""

    broken: MoveSet = NO_MOVES
    continued: MoveSet = NO_MOVES


@dataclass(frozen=True)
class Formula:
    """`legal` is right only while `may_fault`, the moves whose `when` may fault, is empty."""

    at: tree.Location
    legal: MoveSet
    may_fault: MoveSet
    unknowns: Sequence[tree.Let]  # The numbers that it needs from the state.
    parts: Sequence[MoveSet]  # In topological order.
    width: int  # In bits, a whole number of words.
    work: int


def formula_for(actions: Sequence[Action], costs: Costs) -> Formula | None:
    """Return a formula for actions whose moves are numbered from 0, or None if testing each move is the better way."""
    count = sum(action.count for action in actions)
    if not FEWEST_MOVES <= count <= WIDEST or any(action.after for action in actions):
        return None
    lockstep, legal = Lockstep(costs), NO_MOVES
    try:
        for action in actions:
            legal |= lockstep.legal(action)
    except (Unsupported, RecursionError):
        return None
    may_fault, unknowns = lockstep.values.may_fault(), lockstep.values.unknowns
    needed = parts(legal, may_fault)
    boards = {(part.cell.array, part.symbol, part.other) for part in needed if isinstance(part, Compared)}
    sizes = [array.size for array, _, _ in boards]
    words = math.ceil(max([count, *sizes]) / 64)
    operations = words * (len(needed) + sum(sizes) // CELLS_FOR_AN_OPERATION)
    one_by_one = len(unknowns) + sum(isinstance(part, Holds) for part in needed)
    if 64 * words > WIDEST or operations > MOST_OPERATIONS or one_by_one > count // 2:
        return None
    work = operations + int(costs.of(*unknowns).work)
    return Formula(actions[0].when.at, legal, may_fault, unknowns, needed, 64 * words, work)


class Lockstep:
    """Each answer is for the `active` moves, and means nothing for the others."""

    def __init__(self, costs: Costs) -> None:
        self.values = CaseOperations()
        self.frame = CallFrame()
        self._cost_of = functools.cache(costs.of)
        self._variables: dict[tree.Node, set[tree.Variable]] = {}

    def legal(self, action: Action) -> MoveSet:
        moves = Fixed((1 << action.count) - 1 << action.first)
        self.frame = CallFrame()
        for parameter, stride in zip(action.parameters, action.strides, strict=True):
            values = (parameter.values[move // stride % len(parameter.values)] for move in range(action.count))
            cases = gather((value, Fixed(1 << move)) for move, value in enumerate(values, action.first))
            self.frame.assign(parameter.variable, cases, moves)
        return moves & self.truth(action.when, moves)

    # Expressions

    def truth(self, node: tree.Expression, active: MoveSet) -> MoveSet:
        self.values.step()
        if not active:
            return NO_MOVES
        compare = self.values.compare
        match node:
            case tree.Logic(operator="and"):
                holds = ANY_MOVE
                for operand in node.operands:
                    holds &= self.truth(operand, active & holds)
                return holds
            case tree.Logic():
                found = NO_MOVES
                for operand in node.operands:
                    found |= self.truth(operand, active - found)
                return found
            case tree.Apply(function="not"):
                return ANY_MOVE - self.truth(node.arguments[0], active)
            case tree.Compare() if self._varies(node):
                left, holds = self.value(node.operands[0], active), ANY_MOVE
                for symbol, operand in zip(node.operators, node.operands[1:], strict=True):
                    active &= holds
                    holds &= compare(node.at, symbol, left, left := self.value(operand, active), active)
                return holds
            case tree.Member() if self._varies(node):
                item, found = self.value(node.item, active), NO_MOVES
                for option in node.options:
                    found |= compare(node.at, "==", item, self.value(option, active), active)
                return found
            case tree.Reduce(function="any" | "all") if self._varies(node):
                # No move stops early, so the iterations are independent. At worst, more moves may fault.
                found = NO_MOVES
                for inner in self._iterations(node.clauses, active):
                    holds = self.truth(node.element, inner)
                    found |= inner & holds if node.function == "any" else inner - holds
                return found if node.function == "any" else ANY_MOVE - found
        return compare(node.at, "!=", self.value(node, active), ZERO, active)

    def value(self, node: tree.Expression, active: MoveSet) -> Cases:
        values = self.values
        values.step()
        if not active:
            return {}
        if node.kind is Kind.REAL:
            raise Unsupported
        match node:
            case tree.Number(value=int(number)):
                return {number: ANY_MOVE}
            case tree.Call() if node.function.results or node.function.borrowed:
                raise Unsupported
            case _ if not self._varies(node):
                cost = self._cost_of(node)
                values.step(cost.work + cost.metered)
                return {values.unknown(node, active): ANY_MOVE}
            case tree.Read(indexes=()):
                return self._lookup(node.variable, active)
            case tree.Read() if node.variable.role not in (Role.LOCAL, Role.RESULT):
                return values.read(node, [self.value(index, active) for index in node.indexes], active)
            case tree.Arithmetic():
                result = self.value(node.operands[0], active)
                for symbol, operand in zip(node.operators, node.operands[1:], strict=True):
                    result = values.operate(node.at, symbol, result, self.value(operand, active), active)
                return result
            case tree.Compare() | tree.Member() | tree.Apply(function="not") | tree.Reduce(function="any" | "all"):
                holds = self.truth(node, active)
                return gather([(1, active & holds), (0, active - holds)])
            case tree.Apply():
                return values.apply(node, [self.value(argument, active) for argument in node.arguments], active)
            case tree.Choice():
                holds = self.truth(node.condition, active)
                return gather([*self._only(node.if_true, active & holds), *self._only(node.if_false, active - holds)])
            case tree.Logic():
                return self._logic(node, active)
            case tree.Checked():
                value, limit = self.value(node.value, active), self.value(node.limit, active)
                inside = values.compare(node.at, ">=", value, ZERO, active) & values.compare(
                    node.at, "<", value, limit, active
                )
                values.mark_may_fault(active - inside)
                return value
            case tree.Reduce(is_let=True):
                return next((self.value(node.element, inner) for inner in self._iterations(node.clauses, active)), {})
            case tree.Reduce(function="sum"):
                return self._sum(node, active)
            case tree.Call():
                return self._call(node, active)
        raise Unsupported

    def _varies(self, node: tree.Expression) -> bool:
        """Say whether an expression may differ from move to move."""
        named = tree.variables_in(node, self._variables)
        return any(
            variable.role in (Role.LOCAL, Role.RESULT) or variable in self.frame.assignments for variable in named
        )

    def _only(self, node: tree.Expression, active: MoveSet) -> list[tuple[Term, MoveSet]]:
        """Like `value`, but the cases hold no other move."""
        return self.values.restrict(self.value(node, active), active)

    def _lookup(self, variable: tree.Variable, active: MoveSet) -> Cases:
        cases: list[tuple[Term, MoveSet]] = []
        for moves, value in reversed(self.frame.assignments.get(variable, [])):
            if active.lies_within(moves):
                return gather([*cases, *self.values.restrict(value, active)]) if cases else value
            cases += self.values.restrict(value, active & moves)
            active -= moves
        self.values.mark_may_fault(active)  # Read before it is set.
        return gather(cases)

    def _logic(self, node: tree.Logic, active: MoveSet) -> Cases:
        cases: list[tuple[Term, MoveSet]] = []
        for operand in node.operands[:-1]:
            value = self.value(operand, active)
            settles = self.values.compare(node.at, "==" if node.operator == "and" else "!=", value, ZERO, active)
            cases += self.values.restrict(value, active & settles)
            active -= settles
        return gather([*cases, *self._only(node.operands[-1], active)])

    def _sum(self, node: tree.Reduce, active: MoveSet) -> Cases:
        total = ZERO
        for inner in self._iterations(node.clauses, active):
            term = gather([*self._only(node.element, inner), (0, active - inner)])
            total = self.values.operate(node.at, "+", total, term, active)
        return total

    def _call(self, node: tree.Call, active: MoveSet) -> Cases:
        caller, callee = self.frame, CallFrame()
        for parameter, argument in zip(node.function.parameters, node.arguments, strict=True):
            callee.assign(parameter, self.value(argument, active), active)
        self.frame = callee
        self.values.mark_may_fault(self._block(node.function.body, active, Exits()))  # It ended without a number.
        self.frame = caller
        return gather(callee.returned)

    # Loops and statements

    def _iterations(self, clauses: Sequence[tree.Clause], active: MoveSet) -> Iterator[MoveSet]:
        """Yield the moves that take each iteration of the clauses, with its variables set."""
        if not active:
            return
        if not clauses:
            yield active
            return
        match clause := clauses[0]:
            case tree.Filter():
                yield from self._iterations(clauses[1:], active & self.truth(clause.condition, active))
            case tree.Let():
                self.frame.assign(clause.variable, self.value(clause.value, active), active)
                yield from self._iterations(clauses[1:], active)
            case tree.Range():
                for inner in self._range_iterations(clause, active):
                    yield from self._iterations(clauses[1:], inner)
            case tree.GroupLoop():
                raise Unsupported

    def _range_iterations(self, loop: tree.Range, active: MoveSet) -> Iterator[MoveSet]:
        """Each move has a range of its own. Yield those that have a first iteration, a second, and so on."""
        bounds = [self.value(bound, active) for bound in (loop.start, loop.stop, loop.step)]
        ranges = []
        for terms, moves in self.values.combinations(bounds, active):
            if (known := numbers(terms)) is None:
                raise Unsupported
            if known[-1] == 0:
                self.values.mark_may_fault(active & moves)
            else:
                ranges.append((range(*known), moves))
        for order in itertools.count():
            self.values.step(len(ranges))
            ranges = [(indexes, moves) for indexes, moves in ranges if indexes[order:]]
            if not ranges:
                return
            going = NO_MOVES
            for _, moves in ranges:
                going |= moves
            self.frame.assign(loop.variable, gather((indexes[order], moves) for indexes, moves in ranges), active)
            yield active & going

    def _block(self, block: tree.Block, active: MoveSet, exits: Exits) -> MoveSet:
        """Return the moves that reach the end."""
        for node in block:
            self.values.step()
            if not active:
                break
            match node:
                case tree.Assign() if node.target.kind is Kind.INTEGER and not node.target.indexes:
                    self.frame.assign(node.target.variable, self.value(node.value, active), active)
                case tree.If():
                    active = self._if(node, active, exits)
                case tree.For():
                    active = self._for(node, active)
                case tree.Break():
                    exits.broken, active = exits.broken | active, NO_MOVES
                case tree.Continue():
                    exits.continued, active = exits.continued | active, NO_MOVES
                case tree.Return(value=tree.Expression() as value):
                    self.frame.returned += self._only(value, active)
                    active = NO_MOVES
                case _:
                    raise Unsupported
        return active

    def _if(self, node: tree.If, active: MoveSet, exits: Exits) -> MoveSet:
        onward = NO_MOVES
        for condition, body in node.branches:
            holds = self.truth(condition, active)
            onward |= self._block(body, active & holds, exits)
            active -= holds
        return onward | self._block(node.otherwise, active, exits)

    def _for(self, node: tree.For, active: MoveSet) -> MoveSet:
        left = NO_MOVES
        for iterating in self._iterations(node.clauses, active):
            exits = Exits()
            left |= active - iterating
            active = self._block(node.body, active & iterating, exits) | exits.continued
            left |= exits.broken
            if not active:
                break
        return left | active

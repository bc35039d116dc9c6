"""A number that depends on the move, as the few forms that it takes and the moves for which it takes each."""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence

from engine.rules import semantics, tree
from engine.rules.bitboards.sets import ANY_MOVE, NO_MOVES, Compared, Faults, Fixed, Holds, MoveSet, ShiftedCell

Term = int | ShiftedCell | tree.Read  # The last is one of the `unknowns`, and is the same for every move.
Cases = dict[Term, MoveSet]

MOST_STEPS = 20_000
MOST_TESTS = 500
MIRRORED = {"==": "==", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}


class Unsupported(Exception):
    """Bitboards cannot say this, or would not be quicker."""


def gather(cases: Iterable[tuple[Term, MoveSet]]) -> Cases:
    """Join the moves that have the same term. Where there is only one term, they need not be told apart."""
    joined: Cases = {}
    for term, moves in cases:
        if moves:
            joined[term] = joined.get(term, NO_MOVES) | moves
    return dict.fromkeys(joined, ANY_MOVE) if len(joined) == 1 else joined


def numbers(terms: Sequence[Term]) -> list[int] | None:
    known = [term for term in terms if isinstance(term, int)]
    return known if len(known) == len(terms) else None


class CaseOperations:
    """Operations on cases. Each is asked for the `active` moves, and its answer means nothing for the others."""

    def __init__(self) -> None:
        self.unknowns: list[tree.Let] = []
        self._named: dict[tree.Expression, tree.Read] = {}
        self._users: dict[tree.Variable, MoveSet] = {}
        self._may_fault = NO_MOVES
        self._steps = self._tests = 0

    def step(self, count: float = 1) -> None:
        """Bound the time that compiling takes."""
        self._steps += int(min(count, MOST_STEPS + 1))
        if self._steps > MOST_STEPS or self._tests > MOST_TESTS:
            raise Unsupported

    def mark_may_fault(self, moves: MoveSet) -> None:
        self._may_fault |= moves

    def unknown(self, node: tree.Expression, active: MoveSet) -> tree.Read:
        """Name an expression on the state alone. It is worked out once, before any move is known to need it."""
        if node not in self._named:
            self._tests += 1
            variable = tree.Variable("", tree.Kind.INTEGER, tree.Role.BOUND)
            self._named[node] = tree.Read(node.at, node.kind, variable)
            self.unknowns.append(tree.Let(node.at, variable, node))
        name = self._named[node]
        self._users[name.variable] = self._users.get(name.variable, NO_MOVES) | active
        return name

    def may_fault(self) -> MoveSet:
        """Return the moves for which something may fault."""
        found = self._may_fault
        for unknown, users in self._users.items():
            found |= users & Faults(-1, unknown)
        return found

    def restrict(self, cases: Cases, active: MoveSet) -> list[tuple[Term, MoveSet]]:
        """Return cases that hold no other moves than the active ones."""
        self.step(len(cases))
        return [(term, active & moves) for term, moves in cases.items()]

    def combinations(self, operands: Sequence[Cases], active: MoveSet) -> Iterator[tuple[list[Term], MoveSet]]:
        """Yield each choice of a term from every operand that some active move may have."""
        self.step(math.prod(map(len, operands)))
        for choice in itertools.product(*(cases.items() for cases in operands)):
            possible = active.possible
            for _, moves in choice:
                possible &= moves.possible
            if possible:
                together: MoveSet = Fixed(possible)
                for _, moves in choice:
                    together = together if isinstance(moves, Fixed) else together & moves
                yield [term for term, _ in choice], together

    def operate(self, at: tree.Location, symbol: str, left: Cases, right: Cases, active: MoveSet) -> Cases:
        return self._compute(
            [left, right],
            active,
            lambda a, b: semantics.operate(symbol, a, b),
            lambda terms: tree.Arithmetic(at, tree.Kind.INTEGER, _expressions(at, terms), (symbol,)),
        )

    def apply(self, node: tree.Apply, arguments: Sequence[Cases], active: MoveSet) -> Cases:
        return self._compute(
            arguments,
            active,
            lambda *known: semantics.apply(node.function, *known),
            lambda terms: tree.Apply(node.at, node.kind, node.function, _expressions(node.at, terms)),
        )

    def _compute(
        self,
        operands: Sequence[Cases],
        active: MoveSet,
        now: Callable[..., semantics.Value],
        later: Callable[[list[Term]], tree.Expression],
    ) -> Cases:
        results: list[tuple[Term, MoveSet]] = []
        for terms, moves in self.combinations(operands, active):
            try:
                known = numbers(terms)
                results.append(
                    (self.unknown(later(terms), active & moves) if known is None else int(now(*known)), moves)
                )
            except semantics.Undefined:
                self.mark_may_fault(active & moves)
        return gather(results)

    def read(self, node: tree.Read, indexes: Sequence[Cases], active: MoveSet) -> Cases:
        """Where many moves look at cells in step with their own numbers, that is one shifted bitboard."""
        array = node.variable
        singly: list[tuple[Term, MoveSet]] = []
        cells: list[tuple[int, MoveSet]] = []
        for terms, moves in self.combinations(indexes, active):
            if (known := numbers(terms)) is None:
                singly.append((self._cell_at(node, terms, active & moves), moves))
            elif (cell := _flatten(known, array.shape)) is None:
                self.mark_may_fault(active & moves)
            else:
                cells.append((cell, moves))
        if array.values is not None:
            return gather([*singly, *((int(array.values.flat[cell]), moves) for cell, moves in cells)])
        if all(isinstance(moves, Fixed) and moves.possible.bit_count() == 1 for _, moves in cells):
            shifted = gather(
                (ShiftedCell(array, cell + 1 - moves.possible.bit_length()), moves) for cell, moves in cells
            )
            if len(shifted) < len(cells) and not singly:
                return shifted
        singly += [(self._cell_at(node, _unflatten(cell, array.shape), NO_MOVES), moves) for cell, moves in cells]
        return gather(singly)

    def _cell_at(self, node: tree.Read, indexes: Sequence[Term], at_risk: MoveSet) -> tree.Read:
        return self.unknown(tree.Read(node.at, node.kind, node.variable, _expressions(node.at, indexes)), at_risk)

    def compare(self, at: tree.Location, symbol: str, left: Cases, right: Cases, active: MoveSet) -> MoveSet:
        found = NO_MOVES
        for (a, b), moves in self.combinations([left, right], active):
            holds = self._compare_terms(at, symbol, a, b)
            found |= holds if active.lies_within(moves) else holds & moves
        return found

    def _compare_terms(self, at: tree.Location, symbol: str, left: Term, right: Term) -> MoveSet:
        if isinstance(left, int) and isinstance(right, int):
            return ANY_MOVE if semantics.operate(symbol, left, right) else NO_MOVES
        self._tests += 1
        if isinstance(left, ShiftedCell) and not isinstance(right, ShiftedCell):
            return Compared(-1, left, symbol, right)
        if isinstance(right, ShiftedCell) and not isinstance(left, ShiftedCell):
            return Compared(-1, right, MIRRORED[symbol], left)
        return Holds(-1, tree.Compare(at, tree.Kind.INTEGER, _expressions(at, [left, right]), (symbol,)))


def _expressions(at: tree.Location, terms: Sequence[Term]) -> tuple[tree.Expression, ...]:
    def expression(term: Term) -> tree.Expression:
        if isinstance(term, ShiftedCell):
            raise Unsupported  # A bitboard tells how a cell compares with a number, and no more.
        return tree.Number(at, tree.Kind.INTEGER, term) if isinstance(term, int) else term

    return tuple(map(expression, terms))


def _flatten(indexes: Sequence[int], shape: Sequence[int]) -> int | None:
    cell = 0
    for index, length in zip(indexes, shape, strict=True):
        if not 0 <= index < length:
            return None
        cell = cell * length + index
    return cell


def _unflatten(cell: int, shape: Sequence[int]) -> list[int]:
    return [cell // math.prod(shape[axis + 1 :]) % length for axis, length in enumerate(shape)]

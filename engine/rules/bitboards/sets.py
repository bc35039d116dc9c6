"""Formulas for sets of moves, with a bit for each move. Constant parts are folded."""

from __future__ import annotations

from dataclasses import dataclass
from graphlib import TopologicalSorter

from engine.rules import tree

MOST_SUPERSETS = 64  # Remembering them all would take memory in the square of a long formula.


@dataclass(frozen=True, eq=False)
class MoveSet:
    possible: int  # No other bit is ever set.

    def __bool__(self) -> bool:
        return self.possible != 0

    def __and__(self, other: MoveSet) -> MoveSet:
        possible = self.possible & other.possible
        if not possible or (isinstance(self, Fixed) and isinstance(other, Fixed)):
            return Fixed(possible)
        if self.lies_within(other):
            return self
        if other.lies_within(self):
            return other
        return Combination(possible, "&", self, other, self.supersets | other.supersets)

    def __or__(self, other: MoveSet) -> MoveSet:
        possible = self.possible | other.possible
        if isinstance(self, Fixed) and isinstance(other, Fixed):
            return Fixed(possible)
        if self.lies_within(other):
            return other
        if other.lies_within(self):
            return self
        return Combination(possible, "|", self, other, self.supersets & other.supersets)

    def __sub__(self, other: MoveSet) -> MoveSet:
        if isinstance(other, Fixed):
            return self & Fixed(~other.possible)
        if self.lies_within(other):
            return NO_MOVES
        if not self.possible & other.possible:
            return self
        return Combination(self.possible, "-", self, other, self.supersets)

    def lies_within(self, other: MoveSet) -> bool:
        """Say whether that is plain from the formulas. It may hold even when this says no."""
        if isinstance(other, Fixed):
            return not self.possible & ~other.possible
        return not self or other in self.supersets

    @property
    def supersets(self) -> frozenset[MoveSet]:
        return frozenset([self])


@dataclass(frozen=True, eq=False)
class Fixed(MoveSet):
    """Exactly the `possible` moves."""


@dataclass(frozen=True, eq=False)
class Holds(MoveSet):
    """Every move if a condition on the state alone holds, and else none."""

    condition: tree.Expression


@dataclass(frozen=True, eq=False)
class Faults(MoveSet):
    """Every move if working out an unknown faults, and else none."""

    unknown: tree.Variable


@dataclass(frozen=True)
class ShiftedCell:
    """For move `m`, cell `m + shift` of an array, counted row after row."""

    array: tree.Variable
    shift: int


@dataclass(frozen=True, eq=False)
class Compared(MoveSet):
    """The moves for which `cell symbol other` holds."""

    cell: ShiftedCell
    symbol: str
    other: int | tree.Expression


@dataclass(frozen=True, eq=False)
class Combination(MoveSet):
    operator: str  # `&`, `|` or `-`.
    left: MoveSet
    right: MoveSet
    larger: frozenset[MoveSet]

    @property
    def supersets(self) -> frozenset[MoveSet]:
        return self.larger | {self} if len(self.larger) < MOST_SUPERSETS else frozenset([self])


NO_MOVES: MoveSet = Fixed(0)
ANY_MOVE: MoveSet = Fixed(-1)


def parts(*wholes: MoveSet) -> list[MoveSet]:
    """List the sets that these are made from, and themselves, each after its own parts."""
    needs: dict[MoveSet, tuple[MoveSet, ...]] = {}
    pending = list(wholes)
    while pending:
        if (part := pending.pop()) not in needs:
            needs[part] = (part.left, part.right) if isinstance(part, Combination) else ()
            pending += needs[part]
    return list(TopologicalSorter(needs).static_order())

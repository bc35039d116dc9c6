"""The ways to change a model's variables: reals, integers and permutations."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import cython
import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from engine.native import INFINITY, ceil, fabs, floor, pow
    from engine.optimisation.domains.described.evaluator import ObjectiveEvaluator
    from engine.rng import Random

    Move: Any
    REAL: cython.int
    PERMUTED: cython.int
    ROTATE: cython.int
    STEP: cython.int
    REDRAW: cython.int
    PAIR: cython.int
    SWAP: cython.int
    REVERSE: cython.int
    INSERT: cython.int
    ASSIGN: cython.int
    CellType: Any
    Listing: Any
else:
    from cython.cimports.engine.native import INFINITY, ceil, fabs, floor, pow
    from cython.cimports.engine.optimisation.domains.described.evaluator import ObjectiveEvaluator
    from cython.cimports.engine.rng import Random

ANY = cython.declare(cython.const[cython.int], 0)
FEW_VALUES = 8  # With no more than these, every other value of an integer is a neighbour.
FEW_PLACES = 64  # With no more than these, so is every swap in a permutation.
BANDS = cython.declare(cython.const[cython.int], 8)  # Of the lengths of a real's steps.
BAND_RATIO = cython.declare(cython.const[cython.double], 0.03)
SMALLEST_SHARE = cython.declare(cython.const[cython.double], 1e-15)
WIDEST_SPAN = cython.declare(cython.const[cython.double], 1e98)
REPAIR_STEPS = cython.declare(cython.const[cython.int], 8)
REPAIR_PROBE = cython.declare(cython.const[cython.double], 1e-7)


def list_moves(model: Any) -> NDArray[np.intc]:
    """Return a `Listing` for each move of a model."""
    rows, first = [], 0
    for decision in model.decisions:
        size = decision.variable.size
        kinds = np.array(list(_kinds_of_move(decision, len(model.conditions) > 0)))
        rows.append(np.column_stack([np.arange(first, first + size).repeat(len(kinds)), np.tile(kinds, (size, 1))]))
        first += size
    return np.vstack(rows).astype(np.intc)


def _kinds_of_move(decision: Any, has_conditions: bool) -> Iterator[tuple[int, int]]:
    size, span = decision.variable.size, (decision.highest - decision.lowest).max()
    if decision.kind == "permutation":
        for offset in range(1, size // 2 + 1) if size <= FEW_PLACES else [ANY] * 8:
            yield SWAP, offset
        yield from [(REVERSE, ANY), (INSERT, ANY)] * (1 + min(size, FEW_PLACES) // 32)
        return
    if decision.kind != "real" and span < FEW_VALUES:
        for offset in range(1, int(span) + 1):
            yield ROTATE, offset
    else:
        for detail in range(2 * BANDS if decision.kind == "real" else 4):
            yield STEP, detail
        yield REDRAW, ANY
    yield from [(PAIR, ANY)] * ((4 if decision.kind == "real" else 1) * (2 if has_conditions else 1))
    if size > 1:
        yield SWAP, ANY


@cython.final
@cython.cclass
class VariableMoves:
    """Changes an evaluator's cells."""

    def __init__(self, model: Any, evaluator: ObjectiveEvaluator, rng: Random) -> None:
        self.model = model  # It owns the arrays.
        self.evaluator = evaluator
        self.rng = rng
        self.size = evaluator.size
        self.cells = evaluator.cells
        self.types = cython.cast(cython.pointer[CellType], cython.cast(cython.size_t, model.cells.ctypes.data))
        self.listings = cython.cast(cython.pointer[Listing], cython.cast(cython.size_t, model.moves.ctypes.data))
        self.lower = cython.cast(cython.p_double, cython.cast(cython.size_t, model.bounds.ctypes.data))
        self.upper = self.lower + self.size

    # New values

    def span(self, cell: cython.int) -> cython.double:
        """Return the width of a cell's range. One that lacks a bound goes by the size of its value instead."""
        span = self.upper[cell] - self.lower[cell]
        return span if span < INFINITY else min(10 * (1 + fabs(self.cells[cell])), WIDEST_SPAN)

    def draw(self, cell: cython.int) -> cython.double:
        span = self.upper[cell] - self.lower[cell]
        if span == INFINITY:  # Near zero or its one bound, at any of several orders of magnitude.
            distance = pow(10, 4 * self.rng.uniform() - 1) * (2 * self.rng.uniform() - 1)
            origin = self.clip(cell, 0)
            return self.clip(cell, origin + (distance if self.clip(cell, origin + distance) != origin else -distance))
        if self.types[cell].kind == REAL:
            return self.clip(cell, self.lower[cell] + self.rng.uniform() * span)
        return self.clip(cell, self.lower[cell] + floor(self.rng.uniform() * (span + 1)))

    def step(self, cell: cython.int, detail: cython.int) -> cython.double:
        """Steps come in all orders of magnitude, because nothing tells how finely the objective varies."""
        span, band = self.span(cell), detail // 2
        if self.types[cell].kind == REAL:
            step = span * pow(BAND_RATIO, band + self.rng.uniform())
        else:
            step = ceil(pow(span, self.rng.uniform())) if band == 0 else 1
        return self.clip(cell, self.cells[cell] + (-step if detail % 2 else step))

    def clip(self, cell: cython.int, value: cython.double) -> cython.double:
        return min(max(value, self.lower[cell], -100 * WIDEST_SPAN), self.upper[cell], 100 * WIDEST_SPAN)

    def partner(self, cell: cython.int, offset: cython.int) -> cython.int:
        """Return the cell of the same array that is `offset` places on, round its end, or else `ANY` other."""
        cell_type = self.types[cell]
        steps = 1 + self.rng.below(cell_type.size - 1) if offset == ANY else offset
        return cell_type.first + (cell - cell_type.first + steps) % cell_type.size

    # Large changes

    def draw_all(self) -> cython.void:
        for cell in range(self.size):
            cell_type = self.types[cell]
            if cell_type.kind == PERMUTED:  # Fisher and Yates's shuffle, from the inside out.
                other = cell_type.first + self.rng.below(cell - cell_type.first + 1)
                self.cells[cell] = self.cells[other]
                self.cells[other] = cell - cell_type.first
            else:
                self.cells[cell] = self.draw(cell)

    def draw_close_together(self) -> cython.void:
        """Draw from the same small part of each range: `log` of thirty variables needs all thirty positive."""
        self.draw_all()
        centre, width = self.rng.uniform(), pow(SMALLEST_SHARE, self.rng.uniform() ** 2)
        near_zero: cython.bint = self.rng.below(2)
        for cell in range(self.size):
            span = self.upper[cell] - self.lower[cell]
            if span == INFINITY:
                value = self.clip(cell, 0) + 10 * width * (self.rng.uniform() - floor(3 * centre) / 2)
            elif near_zero:
                value = self.clip(cell, 0) + width * span * (self.rng.uniform() - floor(3 * centre) / 2)
            else:
                value = self.lower[cell] + span * (centre + width * (self.rng.uniform() - centre))
            if self.types[cell].kind != PERMUTED:
                self.cells[cell] = self.clip(cell, value if self.types[cell].kind == REAL else floor(value + 0.5))

    def approach(self, other: cython.pointer[cython.const[cython.double]]) -> cython.void:
        """Go halfway to another solution."""
        for cell in range(self.size):
            if self.types[cell].kind == REAL:
                self.cells[cell] = self.clip(cell, self.cells[cell] / 2 + other[cell] / 2)
            elif self.types[cell].kind == PERMUTED or self.rng.below(2):
                self.cells[cell] = other[cell]

    def mutate(self) -> cython.void:
        cell = self.rng.below(self.size)
        if self.types[cell].kind == PERMUTED:
            other = self.partner(cell, ANY)
            self.cells[cell], self.cells[other] = self.cells[other], self.cells[cell]
        else:
            self.cells[cell] = self.draw(cell) if self.rng.below(2) else self.step(cell, self.rng.below(2))

    # Neighbours

    def describe(self, index: cython.int, move: cython.pointer[Move]) -> cython.bint:
        """Fill in a listed move, bar its delta, or return false if it would change nothing."""
        listing = self.listings[index]
        a = move.a = move.b = listing.cell
        move.kind = listing.kind if listing.kind > SWAP else ASSIGN
        if listing.kind == PAIR:
            return self.describe_pair(move)
        if listing.kind >= SWAP:
            move.b = self.partner(a, listing.detail)
            move.x, move.y = self.clip(a, self.cells[move.b]), self.clip(move.b, self.cells[a])
            return move.x != self.cells[a] or move.y != self.cells[move.b]
        if listing.kind == ROTATE:
            if listing.detail > self.upper[a] - self.lower[a]:  # The cells of an array may differ in range.
                return False
            value = self.cells[a] + listing.detail
            value -= self.upper[a] - self.lower[a] + 1 if value > self.upper[a] else 0
        else:
            value = self.draw(a) if listing.kind == REDRAW else self.step(a, listing.detail)
        move.x = move.y = value
        return value != self.cells[a]

    def describe_pair(self, move: cython.pointer[Move]) -> cython.bint:
        """Move one cell. If that breaks a condition, repair it with another, so as to follow its boundary."""
        a, b = move.a, self.rng.below(self.size)
        if self.types[b].kind == PERMUTED:
            return False
        detail = self.rng.below(2 * BANDS)
        old_a, old_b = self.cells[a], self.cells[b]
        self.cells[a] = self.step(a, detail)
        first = self.rng.below(self.evaluator.count)
        broken: cython.int = -1
        for turn in range(self.evaluator.count):
            if self.evaluator.violation((first + turn) % self.evaluator.count) >= 0:
                broken = (first + turn) % self.evaluator.count
                break
        if broken >= 0:
            self.repair(broken, b)
        else:
            self.cells[b] = self.step(b, detail ^ self.rng.below(2))
        move.b, move.x, move.y = b, self.cells[a], self.cells[b]
        self.cells[a], self.cells[b] = old_a, old_b
        return move.x != old_a or move.y != old_b

    def make(self, move: cython.pointer[cython.const[Move]]) -> Move:
        """Make a move, and return the one that undoes it."""
        undoing: Move = move[0]
        cells, a, b = self.cells, move.a, move.b
        step = 1 if a < b else -1
        if move.kind == ASSIGN:
            undoing.x, undoing.y = cells[a], cells[b]
            cells[a], cells[b] = move.x, move.y
        elif move.kind == REVERSE:
            while (b - a) * step > 0:
                cells[a], cells[b] = cells[b], cells[a]
                a, b = a + step, b - step
        else:
            undoing.a, undoing.b = b, a
            while a != b:
                cells[a], cells[a + step] = cells[a + step], cells[a]
                a += step
        return undoing

    def repair(self, condition: cython.int, cell: cython.int) -> cython.void:
        """Bring a broken condition as near to holding as one cell can, by the chord method, down to the last bit."""
        whole: cython.bint = self.types[cell].kind != REAL
        value, distance = self.cells[cell], self.evaluator.violation(condition)
        probe = 1 if whole else REPAIR_PROBE * self.span(cell)
        self.cells[cell] = self.clip(cell, value + probe)
        above = max(0.0, self.evaluator.violation(condition)) - distance
        self.cells[cell] = self.clip(cell, value - probe)
        below = distance - max(0.0, self.evaluator.violation(condition))
        self.cells[cell] = value
        rise = above if fabs(above) > fabs(below) else below  # The other may be cut short by a bound or the edge.
        if not 0 < fabs(rise) < INFINITY:
            return
        rate = -probe / rise
        for _ in range(REPAIR_STEPS):
            length = ceil(distance * fabs(rate)) if whole else distance * fabs(rate)
            length = max(length, 1 if whole else 2.3e-16 * fabs(value))
            self.cells[cell] = self.clip(cell, value + (length if rate > 0 else -length))
            nearer = self.evaluator.violation(condition)
            if nearer < 0:
                return
            if nearer < distance:
                value, distance = self.cells[cell], nearer
            else:
                rate = -rate
        self.cells[cell] = value

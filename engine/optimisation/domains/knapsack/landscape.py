"""Knapsacks as a landscape. No move overfills the sack."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.memory import Block
    from engine.native import memcpy, memset
    from engine.optimisation.landscape import Landscape
    from engine.rng import Random

    Move: Any
    NO_ITEM: cython.int
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import memcpy, memset
    from cython.cimports.engine.optimisation.landscape import Landscape
    from cython.cimports.engine.rng import Random

FLIP = cython.declare(cython.const[cython.int], 0)  # Take an item, or put it back.
# Exchange it for one of about the same value for its weight.
SWAP_WITH_SIMILAR = cython.declare(cython.const[cython.int], 1)
MOVES_PER_ITEM = cython.declare(cython.const[cython.int], 4)  # The rest exchange it for any other.
SIMILAR = cython.declare(cython.const[cython.int], 16)


@cython.final
@cython.cclass
class KnapsackLandscape(Landscape):
    """A saved solution has a byte for each item. A move flips item `a`, and item `b` if there is one."""

    if TYPE_CHECKING:
        take_if_it_fits: Callable[[cython.int], cython.void]  # Inlined from landscape.pxd.

    def __init__(self, problem: Any, budget: Budget, rng: Random) -> None:
        size = len(problem.items)
        super().__init__(budget, rng, size=size, neighbourhood=size * MOVES_PER_ITEM, solution_bytes=size)
        self.values, self.weights, self.capacity = problem.values, problem.weights, problem.capacity
        self.problem, self.safe_weight = problem, problem.safe_weight
        self.block = Block(budget)
        self.taken = cython.cast(cython.p_uchar, self.block.require(size))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def save(self, solution: cython.p_void) -> cython.void:
        memcpy(solution, self.taken, self.size)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def load(self, solution: cython.pointer[cython.const[cython.void]]) -> cython.void:
        memcpy(self.taken, solution, self.size)
        self.recompute()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def recompute(self) -> cython.void:
        value: cython.double = 0
        weight: cython.double = 0
        for item in range(self.size):
            value += self.taken[item] * self.values[item]
            weight += self.taken[item] * self.weights[item]
        self.cost, self.weight, self.feasible = -value, weight, weight <= self.safe_weight
        if self.safe_weight < weight <= self.capacity:
            with cython.gil:
                self.feasible = self.problem.fits(cython.cast(cython.p_char, self.taken)[: self.size])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def randomise(self) -> cython.void:
        self.empty()
        for _ in range(2 * self.size):
            self.take_if_it_fits(self.rng.below(self.size))
        self.recompute()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def construct(self) -> cython.void:
        """Fill greedily, passing over a few items at random."""
        self.empty()
        for item in range(self.size):
            if self.rng.below(self.size + 2) >= 2:
                self.take_if_it_fits(item)
        self.recompute()

    def empty(self) -> cython.void:
        memset(self.taken, 0, self.size)
        self.weight = 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def neighbour(self, index: cython.int, move: cython.pointer[Move]) -> cython.bint:
        if self.size == 0:
            return False
        a, kind = index // MOVES_PER_ITEM, index % MOVES_PER_ITEM
        value, weight = self.values[a], self.weights[a]
        b = NO_ITEM
        if kind != FLIP:
            b = (
                a - SIMILAR + self.rng.below(2 * SIMILAR + 1)
                if kind == SWAP_WITH_SIMILAR
                else self.rng.below(self.size)
            )
            if not 0 <= b < self.size or self.taken[a] == self.taken[b]:
                return False
            value, weight = value - self.values[b], weight - self.weights[b]
        move.a, move.b = a, b
        move.delta, move.x = (value, -weight) if self.taken[a] else (-value, weight)
        return self.weight + move.x <= self.capacity

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def apply(self, move: cython.pointer[cython.const[Move]]) -> cython.void:
        self.taken[move.a] ^= 1
        if move.b != NO_ITEM:
            self.taken[move.b] ^= 1
        self.cost += move.delta
        self.weight += move.x
        self.feasible = True

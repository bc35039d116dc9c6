"""Saved solutions with their costs, for the methods that keep several."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.memory import Block
    from engine.optimisation.landscape import Landscape
else:
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.optimisation.landscape import Landscape


@cython.final
@cython.cclass
class Population:
    def __init__(self, landscape: Landscape) -> None:
        self.landscape = landscape
        self.block = Block(landscape.budget)
        # A cost, then a solution.
        self.stride = cython.sizeof(cython.double) * (1 + (landscape.solution_bytes + 7) // 8)

    def reserve(self, count: cython.int) -> cython.bint:
        """Make room for `count` members, or return false."""
        return self.block.grow(count * self.stride)

    def solution(self, member: cython.int) -> cython.p_void:
        return cython.cast(cython.p_char, self.block.data) + member * self.stride + cython.sizeof(cython.double)

    def cost(self, member: cython.int) -> cython.double:
        return (cython.cast(cython.p_double, self.solution(member)) - 1)[0]

    def save(self, member: cython.int) -> cython.void:
        """Make the landscape's current solution a member."""
        self.landscape.save(self.solution(member))
        (cython.cast(cython.p_double, self.solution(member)) - 1)[0] = self.landscape.cost

    def load(self, member: cython.int) -> cython.void:
        self.landscape.load(self.solution(member))

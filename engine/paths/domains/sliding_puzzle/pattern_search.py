"""Fills one pattern's table, by breadth-first search back from the goal.

Only moves of the pattern's own tiles count, which is what lets the patterns be added up. The blank wanders among the
other tiles for nothing, so a state is a placement of the pattern and the region of free cells that holds the blank.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython
import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from engine.native import lowest_bit
else:
    from cython.cimports.engine.native import lowest_bit


@cython.final
@cython.cclass
class PatternSearch:
    """Sets of cells are bits. For each placement, `seen` holds the cells where the blank has been, and `arrivals` those
    where it arrives on the level being made. Each level is one sweep of the table, which the processor's cache likes.
    """

    width: cython.int
    cells: cython.int
    tile_count: cython.int
    strides: cython.int[8]
    adjacent: cython.uint[25]
    not_first_column: cython.uint
    not_last_column: cython.uint
    moves: cython.uchar[::1]
    seen: cython.uint[::1]

    def __init__(self, table: NDArray[np.uint8], height: int, width: int, tile_count: int) -> None:
        self.width, self.cells, self.tile_count = width, height * width, tile_count
        self.moves = table
        self.seen = np.zeros(len(table), np.uint32)
        self.not_first_column = sum(2**cell for cell in range(height * width) if cell % width != 0)
        self.not_last_column = sum(2**cell for cell in range(height * width) if cell % width != width - 1)
        for tile in range(tile_count):
            self.strides[tile] = (height * width) ** tile
        cell_number: cython.int
        for cell_number in range(self.cells):
            self.adjacent[cell_number] = self.spread(1 << cell_number) & ((1 << self.cells) - 1)

    def run(self, goal: int, blank: int) -> None:
        levels = np.zeros((2, len(self.seen)), np.uint32)
        levels[0, goal] = 1 << blank
        arrivals: cython.uint[:, ::1] = levels
        size: cython.int = len(self.seen)
        level: cython.int = 0
        entry: cython.int
        grew: cython.bint = True
        with cython.nogil:
            while grew:
                grew = False
                now, following = cython.address(arrivals[level & 1, 0]), cython.address(arrivals[~level & 1, 0])
                for entry in range(size):
                    if now[entry]:
                        fresh = now[entry] & ~self.seen[entry]
                        now[entry] = 0
                        if fresh:
                            self.expand(entry, fresh, level, following)
                            grew = True
                level += 1

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def expand(
        self, entry: cython.int, region: cython.uint, level: cython.int, following: cython.p_uint
    ) -> cython.void:
        places = cython.declare(cython.int[8])
        free: cython.uint = (1 << self.cells) - 1
        rest: cython.uint = entry
        base: cython.uint = self.cells
        tile: cython.int
        for tile in range(self.tile_count):
            places[tile] = rest % base
            rest //= base
            free ^= 1 << places[tile]
        wider: cython.uint = self.spread(region) & free
        while wider & ~region:
            region |= wider
            wider = self.spread(region) & free

        if not self.seen[entry]:
            self.moves[entry] = level
        self.seen[entry] |= region
        for tile in range(self.tile_count):
            targets: cython.uint = self.adjacent[places[tile]] & region
            while targets:
                following[entry + (lowest_bit(targets) - places[tile]) * self.strides[tile]] |= 1 << places[tile]
                targets &= targets - 1

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def spread(self, cells: cython.uint) -> cython.uint:
        """Return the cells beside these, and perhaps some below the board."""
        sideways = (cells & self.not_last_column) << 1 | (cells & self.not_first_column) >> 1
        return sideways | cells << self.width | cells >> self.width


def fill_pattern(table: NDArray[np.uint8], height: int, width: int, pattern: list[int], blank: int) -> None:
    """Write, for each placement of the pattern's tiles, the fewest moves of them that bring them home."""
    table[:] = 0
    goal = sum(cell * (height * width) ** power for power, cell in enumerate(pattern))
    PatternSearch(table, height, width, len(pattern)).run(goal, blank)

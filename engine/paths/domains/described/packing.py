"""Packs a state's cells into as few bits as their ranges need."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.memory import Block
    from engine.native import lowest_bit

    BitField: Any
else:
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import lowest_bit


@cython.final
@cython.cclass
class StatePacking:
    """Each cell is a bit field that holds its value less its lowest. Both ways, only cells that differ are touched."""

    def __init__(self, ranges: Sequence[tuple[int, int]]) -> None:
        self.size = len(ranges)
        self.block = Block()
        most_words: cython.int = self.size // 2 + 1
        self.block.require(self.size * cython.sizeof(BitField) + 64 * most_words * cython.sizeof(cython.int))
        self.fields = cython.cast(cython.pointer[BitField], self.block.data)
        self.owners = cython.cast(cython.p_int, self.fields + self.size)  # The cell of each bit.
        used: cython.int = 0
        cell: cython.int
        place: cython.int
        for cell, (low, high) in enumerate(ranges):
            width: cython.int = (high - low).bit_length()
            if used % 64 + width > 64:
                used += 64 - used % 64
            field = self.fields + cell
            field.word, field.shift = (used // 64, used % 64) if width else (0, 0)
            field.low, field.mask = low, (cython.cast(cython.ulonglong, 1) << width) - 1
            for place in range(used, used + width):
                self.owners[place] = cell
            used += width
        self.words = max(1, (used + 63) // 64)

    def unpack(
        self, state: cython.pointer[cython.const[cython.ulonglong]], held: cython.p_ulonglong, cells: cython.p_int
    ) -> cython.void:
        """Bring `cells`, whose packed form is `held`, up to date with `state`."""
        word: cython.int
        for word in range(self.words):
            differing: cython.ulonglong = state[word] ^ held[word]
            held[word] = state[word]
            while differing:
                cell = self.owners[64 * word + lowest_bit(differing)]
                field = self.fields + cell
                cells[cell] = field.low + cython.cast(cython.longlong, state[word] >> field.shift & field.mask)
                differing &= ~(field.mask << field.shift)

    def repack(
        self,
        before: cython.pointer[cython.const[cython.int]],
        after: cython.pointer[cython.const[cython.int]],
        state: cython.p_ulonglong,
    ) -> cython.bint:
        """Turn the packed form of `before` into that of `after`. Both are padded to a multiple of four cells.

        Return false if a cell is outside its range.
        """
        old, new = cython.cast(cython.p_ulonglong, before), cython.cast(cython.p_ulonglong, after)
        fits: cython.bint = True
        quad: cython.int
        cell: cython.int
        for quad in range((self.size + 3) // 4):
            if (old[2 * quad] ^ new[2 * quad]) | (old[2 * quad + 1] ^ new[2 * quad + 1]):
                for cell in range(4 * quad, 4 * quad + 4):
                    if before[cell] != after[cell]:
                        field = self.fields + cell
                        bits = cython.cast(cython.ulonglong, after[cell] - field.low)
                        fits = fits and bits <= field.mask
                        state[field.word] = state[field.word] & ~(field.mask << field.shift) | bits << field.shift
        return fits

"""A sliding puzzle as a Space.

Cells are numbered as the `SlidingBoard` says, and a tile is known by the cell where it belongs. A state has a byte
for each tile, the blank included: the cell where it is now.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.native import memset
    from engine.paths.space import Space, Step, same_state
else:
    from cython.cimports.engine.native import memset
    from cython.cimports.engine.paths.space import Space, Step, same_state

MOVES = "UDLR"  # A move's number and that of its opposite differ in the last bit.
NOWHERE = cython.declare(cython.const[cython.int], 127)
EVERY_BYTE = cython.declare(cython.const[cython.ulonglong], 0x0101_0101_0101_0101)


@cython.cclass
class SlidingSpace(Space):
    """Its estimate adds up `penalties[tile][cell]`, which is how both misplaced tiles and Manhattan distance work."""

    board: Any
    cells: cython.int
    blank: cython.int
    neighbours: cython.schar[100]  # Four for each cell.
    penalties: cython.uchar[625]  # 25 for each tile.
    solved: cython.ulonglong[4]

    def __init__(self, board: Any, places: list[int], penalties: list[list[int]] | None = None) -> None:
        label_bytes = 100 + 110 * board.rows
        words = (board.cells + 7) // 8
        super().__init__(words=words, label_bytes=label_bytes, names_moves=True, tree_like=True, uniform=True)
        self.board, self.cells, self.blank = board, board.cells, board.blank
        self.consistent = penalties is not None
        memset(self.start, NOWHERE, 8 * self.words)
        memset(self.solved, NOWHERE, 8 * self.words)
        for tile in range(board.cells):
            cython.cast(cython.p_uchar, self.start)[tile] = places[tile]
            cython.cast(cython.p_uchar, self.solved)[tile] = tile
            for move in range(4):
                self.neighbours[4 * tile + move] = board.neighbours[tile][move]
            for cell, penalty in enumerate(penalties[tile] if penalties else ()):
                self.penalties[25 * tile + cell] = penalty

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def advance(self, state: cython.p_ulonglong, step: cython.pointer[Step]) -> cython.bint:
        gap: cython.int = cython.cast(cython.p_uchar, state)[self.blank]
        move: cython.int
        for move in range(step.move + 1, 4):
            cell: cython.int = self.neighbours[4 * gap + move]
            if cell >= 0 and move != step.arrival ^ 1:
                word: cython.int
                for word in range(self.words):  # The bytes that hold either of the two cells change to the other.
                    swapped = bytes_equal(state[word], gap) | bytes_equal(state[word], cell)
                    step.state[word] = state[word] ^ swapped * (gap ^ cell)
                step.move = move
                step.cost = 1
                return True
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def is_goal(self, state: cython.p_ulonglong) -> cython.bint:
        return same_state(state, self.solved, self.words)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def estimate(self, state: cython.p_ulonglong) -> cython.double:
        places = cython.cast(cython.p_uchar, state)
        total: cython.int = 0
        tile: cython.int
        for tile in range(self.cells):
            total += self.penalties[25 * tile + places[tile]]
        return total

    @cython.cfunc
    def label(self, state: cython.p_ulonglong) -> Any:
        numbers, positions = self.board.numbers, self.board.positions
        rows = [[0] * self.board.columns for _ in range(self.board.rows)]
        tile: cython.int
        for tile in range(self.cells):
            row, column = positions[cython.cast(cython.p_uchar, state)[tile]]
            rows[row][column] = numbers[tile]
        return rows

    def move_name(self, move: int) -> str:
        return MOVES[move]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def bytes_equal(word: cython.ulonglong, value: cython.ulonglong) -> cython.ulonglong:
    """Return a word with 1 in each byte that equals `value`, and 0 in the others. No byte is above 127."""
    return (~((word ^ value * EVERY_BYTE) + 127 * EVERY_BYTE) >> 7) & EVERY_BYTE


@cython.final
@cython.cclass
class PatternSpace(SlidingSpace):
    """Its estimate adds up one entry for each pattern, and the same for the mirror image, if the goal has one.

    Korf and Felner (2002), "Disjoint Pattern Database Heuristics".
    """

    table: cython.uchar[::1]
    pattern_count: cython.int
    ends: cython.int[8]  # Where each pattern's tiles end in `tiles`.
    bases: cython.int[8]  # Where its entries begin in `table`.
    tiles: cython.int[25]
    strides: cython.int[25]
    mirror: cython.int[25]

    def __init__(self, board: Any, places: list[int], database: Any) -> None:
        super().__init__(board, places)
        self.table, self.pattern_count = database.table, len(database.patterns)
        at = base = 0
        for number, pattern in enumerate(database.patterns):
            for power, tile in enumerate(pattern):
                self.tiles[at], self.strides[at] = tile, board.cells**power
                at += 1
            self.ends[number], self.bases[number] = at, base
            base += board.cells ** len(pattern)
        for cell in range(board.cells):
            self.mirror[cell] = board.mirror[cell]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def estimate(self, state: cython.p_ulonglong) -> cython.double:
        places = cython.cast(cython.p_uchar, state)
        total: cython.int = 0
        mirrored_total: cython.int = 0
        at: cython.int = 0
        pattern: cython.int
        for pattern in range(self.pattern_count):
            entry = mirrored_entry = self.bases[pattern]
            while at < self.ends[pattern]:
                entry += self.strides[at] * places[self.tiles[at]]
                mirrored_entry += self.strides[at] * self.mirror[places[self.mirror[self.tiles[at]]]]
                at += 1
            total += self.table[entry]
            mirrored_total += self.table[mirrored_entry]
        return max(total, mirrored_total)

"""The board of an m,n,k-game, with a word of bits for each player on each row, column and diagonal.

A window is k points in a line. It is open to a player while the other has no stone in it. Counting the open windows by
the stones that they hold tells of wins, threats and prospects alike.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.native import highest_bit, lowest_bit, memcpy, popcount, scramble
    from engine.rng import Random

    VACANT: cython.int
    LINES: cython.int
    SMALL_BOARD: cython.int
else:
    from cython.cimports.engine.native import highest_bit, lowest_bit, memcpy, popcount, scramble
    from cython.cimports.engine.rng import Random

# What filling a point of an open window is worth, by the points that the window then still lacks.
WORTH = (5000, 100, 24, 5)


@cython.final
@cython.cclass
class MnkBoard:
    """Points are numbered in reading order. `stones` lists the filled ones in the order played."""

    if TYPE_CHECKING:  # Arrays, declared in mnk_board.pxd.
        stones: Any
        owner: Any
        lines: Any
        open_windows: Any
        worth: Any
        crossings: Any

    def __init__(self, rows: cython.int, columns: cython.int, k: cython.int) -> None:
        self.rows, self.columns, self.k, self.size = rows, columns, k, rows * columns
        self.count = self.key = 0
        for stones in range(k):
            self.worth[stones] = WORTH[k - 1 - stones] if k - 1 - stones < len(WORTH) else 1
        lengths = cython.declare(cython.int[4])
        point: cython.int
        way: cython.int
        for point in range(self.size):
            row, column = point // columns, point % columns
            self.owner[point] = VACANT
            at = cython.address(self.crossings[point])
            at.line[0], at.place[0], lengths[0] = row, column, columns
            at.line[1], at.place[1], lengths[1] = 19 + column, row, rows
            at.line[2], at.place[2] = 56 + row - column, min(row, column)
            at.line[3], at.place[3] = 75 + row + column, min(row, columns - 1 - column)
            lengths[2] = at.place[2] + min(rows - row, columns - column)
            lengths[3] = at.place[3] + min(rows - row, column + 1)
            for way in range(4):
                at.first[way] = max(0, at.place[way] - k + 1)
                at.last[way] = min(at.place[way], lengths[way] - k)
                self.open_windows[0][0] += at.last[way] == at.place[way]
        self.open_windows[1][0] = self.open_windows[0][0]

    def put(self, point: cython.int, player: cython.int) -> cython.void:
        self.recount(point, player, 1)
        self.owner[point] = player
        self.stones[self.count] = point
        self.count += 1

    def take_last(self) -> cython.void:
        self.count -= 1
        point = self.stones[self.count]
        self.recount(point, self.owner[point], -1)
        self.owner[point] = VACANT

    def recount(self, point: cython.int, player: cython.int, change: cython.int) -> cython.void:
        """Add a stone to the lines and counts, or with a `change` of -1 take it away."""
        at = cython.address(self.crossings[point])
        window: cython.uint = (1 << self.k) - 1
        own_open: cython.p_int = self.open_windows[player]
        other_open: cython.p_int = self.open_windows[1 - player]
        way: cython.int
        start: cython.int
        for way in range(4):
            stone: cython.uint = 1 << at.place[way]
            own, other = self.lines[player][at.line[way]], self.lines[1 - player][at.line[way]]
            self.lines[player][at.line[way]] = own ^ stone
            own &= ~stone
            for start in range(at.first[way], at.last[way] + 1):
                ours, theirs = popcount(own >> start & window), popcount(other >> start & window)
                if theirs == 0:
                    own_open[ours] -= change
                    own_open[ours + 1] += change
                if ours == 0:
                    other_open[theirs] -= change
        self.key ^= scramble(2 * point + player + 1)

    def has_line(self, player: cython.int) -> cython.bint:
        return self.open_windows[player][self.k] > 0

    def is_in_every_line(self, point: int) -> bool:
        """Say whether the owner of a stone would have no k in a row without it."""
        player = self.owner[point]
        self.recount(point, player, -1)
        needed = not self.has_line(player)
        self.recount(point, player, 1)
        return needed

    def winning_point(self, player: cython.int) -> cython.int:
        """Return a point that would complete a line, or -1."""
        if self.open_windows[player][self.k - 1] == 0:
            return -1
        window: cython.uint = (1 << self.k) - 1
        index: cython.int
        way: cython.int
        start: cython.int
        for index in range(self.count - 1, -1, -1):  # The latest stone is the likeliest to be part of it.
            point: cython.int = self.stones[index]
            at = cython.address(self.crossings[point])
            for way in range(4 if self.owner[point] == player else 0):
                own, other = self.lines[player][at.line[way]], self.lines[1 - player][at.line[way]]
                for start in range(at.first[way], at.last[way] + 1):
                    if other >> start & window == 0 and popcount(own >> start & window) == self.k - 1:
                        step: cython.int = 1 if way == 0 else self.columns + (way == 2) - (way == 3)
                        return point + step * (start + lowest_bit(~own >> start) - at.place[way])
        return 0  # One stone makes a line, and the board is empty.

    def is_near_a_stone(self, point: cython.int) -> cython.bint:
        """Say whether a stone stands within two steps along a line."""
        at = cython.address(self.crossings[point])
        near: cython.uint = 0
        way: cython.int
        for way in range(4):
            near |= (self.lines[0][at.line[way]] | self.lines[1][at.line[way]]) << 2 >> at.place[way]
        return near & 31 != 0

    def makes_a_threat(self, point: cython.int, player: cython.int) -> cython.bint:
        """Say whether a stone here would leave a window one short."""
        at = cython.address(self.crossings[point])
        window: cython.uint = (1 << self.k) - 1
        way: cython.int
        start: cython.int
        for way in range(4):
            own, other = self.lines[player][at.line[way]], self.lines[1 - player][at.line[way]]
            if popcount(own) >= self.k - 2:
                for start in range(at.first[way], at.last[way] + 1):
                    if popcount(own >> start & window) == self.k - 2 and other >> start & window == 0:
                        return True
        return False

    def threat_score(self, point: cython.int, player: cython.int) -> cython.int:
        """Weigh the windows that a stone here would add to and, a little less, those that it would close."""
        at = cython.address(self.crossings[point])
        window: cython.uint = (1 << self.k) - 1
        attack: cython.int = 0
        defence: cython.int = 0
        way: cython.int
        start: cython.int
        for way in range(4):
            own, other = self.lines[player][at.line[way]], self.lines[1 - player][at.line[way]]
            for start in range(at.first[way], at.last[way] + 1):
                ours, theirs = popcount(own >> start & window), popcount(other >> start & window)
                attack += self.worth[ours] * (theirs == 0 and ours > 0)
                defence += self.worth[theirs] * (ours == 0 and theirs > 0)
        return attack + 3 * defence // 4

    def forced_point(self) -> cython.int:
        """Return a point that wins at once, or else one that stops the other player from doing so, or else -1."""
        point = self.winning_point(self.count & 1)
        return point if point >= 0 else self.winning_point(1 - (self.count & 1))

    def move_priority(self, point: cython.int) -> cython.int:
        """Return a point's threat score, or 0 if it is far from all stones. On an empty board the middle is best."""
        if self.count == 0:
            across = abs(2 * (point % self.columns) + 1 - self.columns)
            down = abs(2 * (point // self.columns) + 1 - self.rows)
            return 64 >> min(across + down, 8)
        return self.threat_score(point, self.count & 1) if self.is_near_a_stone(point) else 0

    def winner_at_random(self, rng: Random) -> cython.int:
        """Fill a copy of the lines at random, and return who first has k in a row, or -1."""
        lines = cython.declare(cython.uint[224])
        memcpy(lines, self.lines, cython.sizeof(self.lines))
        vacant = cython.declare(cython.short[362])
        left: cython.int = 0
        point: cython.int
        for point in range(self.size):
            vacant[left] = point
            left += self.owner[point] == VACANT
        player: cython.int = self.count & 1
        way: cython.int
        while left:
            index = rng.below(left)
            at = cython.address(self.crossings[vacant[index]])
            left -= 1
            vacant[index] = vacant[left]
            for way in range(4):
                line = lines + LINES * player + at.line[way]
                stone: cython.uint = 1 << at.place[way]
                line[0] |= stone
                upwards: cython.uint = line[0] & ~(line[0] + stone)  # The carry runs up to the first gap.
                run_starts: cython.uint = line[0] & ~(line[0] << 1) & (2 * stone - 1)
                if highest_bit(upwards) - highest_bit(run_starts) + 1 >= self.k:
                    return player
            player ^= 1
        return -1

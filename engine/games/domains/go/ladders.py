"""Reads whether a chain that is kept in atari gets away."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.games.domains.go.board import EDGE, NEIGHBOURS, PASS, GoBoard
    from engine.native import popcount
else:
    from cython.cimports.engine.games.domains.go.board import EDGE, NEIGHBOURS, PASS, GoBoard
    from cython.cimports.engine.native import popcount


@cython.final
@cython.cclass
class LadderReader:
    """Follows one line on a copy of `board`: the attacker always takes the liberty that would give the most room."""

    def __init__(self, board: GoBoard) -> None:
        self.board, self.scratch = board, GoBoard(board.size)

    def escapes(self, stone: cython.int) -> cython.bint:
        """Say whether a chain in atari gets away if its owner is to move."""
        self.scratch.copy_from(self.board)
        return self.runs_free(stone)

    def catches(self, stone: cython.int, atari: cython.int) -> cython.bint:
        """Say whether a chain with two liberties is lost if the other player takes this one."""
        if not self.board.allows(atari, 1 - self.board.colour[stone]):
            return False
        self.scratch.copy_from(self.board)
        self.scratch.play(atari, 1 - self.board.colour[stone])
        return not self.runs_free(stone)

    def runs_free(self, stone: cython.int) -> cython.bint:
        colour: cython.int = self.scratch.colour[stone]
        liberties = cython.declare(cython.int[2])
        for _ in range(2 * self.scratch.size):
            escape = self.scratch.last_liberty(stone)
            if escape == PASS or self.scratch.capture_beside(stone) != PASS:
                return True
            if not self.scratch.allows(escape, colour):
                return False
            self.scratch.play(escape, colour)
            if not self.scratch.find_two_liberties(stone, liberties):
                return self.scratch.last_liberty(stone) == PASS
            chosen: cython.int = room_at(self.scratch, liberties[1], stone) > room_at(self.scratch, liberties[0], stone)
            if not self.scratch.allows(liberties[chosen], 1 - colour):
                return True
            self.scratch.play(liberties[chosen], 1 - colour)
        return True


def room_at(board: GoBoard, point: cython.int, stone: cython.int) -> cython.int:
    """Rate what a chain would gain by extending to a liberty. Of two that are alike, the inner is better."""
    room: cython.int = 2 * board.vacant_neighbours(point) - popcount(board.ways_to(point, EDGE) & NEIGHBOURS)
    way: cython.int
    for way in range(4):
        beside = point + board.steps[way]
        is_friend: cython.int = board.colour[beside] == board.colour[stone]
        room += 3 * (is_friend & (board.points[beside].head != board.points[stone].head))
    return room

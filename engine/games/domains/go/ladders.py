"""Reads whether a chain that is kept in atari gets away."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.games.domains.go.board import EDGE, PASS, VACANT, GoBoard
else:
    from cython.cimports.engine.games.domains.go.board import EDGE, PASS, VACANT, GoBoard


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
        liberties = cython.declare(cython.int[3])
        for _ in range(2 * self.scratch.size):
            escape = self.scratch.last_liberty(stone)
            if escape == PASS or self.scratch.capture_beside(stone) != PASS:
                return True
            if not self.scratch.allows(escape, colour):
                return False
            self.scratch.play(escape, colour)
            count = self.scratch.liberties(stone, liberties, 3)
            if count != 2:
                return count > 2
            chosen: cython.int = self.room_at(liberties[1], stone) > self.room_at(liberties[0], stone)
            if not self.scratch.allows(liberties[chosen], 1 - colour):
                return True
            self.scratch.play(liberties[chosen], 1 - colour)
        return True

    def room_at(self, point: cython.int, stone: cython.int) -> cython.int:
        """Rate what the chain would gain by extending to a liberty. Of two that are alike, the inner is better."""
        room: cython.int = 0
        way: cython.int
        for way in range(4):
            beside = point + self.scratch.steps[way]
            if self.scratch.colour[beside] == VACANT:
                room += 2
            elif self.scratch.colour[beside] == EDGE:
                room -= 1
            elif self.scratch.colour[beside] == self.scratch.colour[stone]:
                room += 3 * (self.scratch.points[beside].head != self.scratch.points[stone].head)
        return room

"""What each player sees of a described game as it is played.

Stored strategies find their information sets by the hashes made here, so these must never change.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython
import numpy as np
from numpy.typing import NDArray

from engine.games.domains.described.hidden.observations import PLY, Observations
from engine.rules.code import Code

if TYPE_CHECKING:
    from engine.games.domains.described.game import DescribedGame
    from engine.games.game import MAX_PLAYERS
    from engine.memory import Block
    from engine.native import memcpy, scramble
    from engine.rules.machine import HALTED, Machine

    Entry: Any
    SeenPly: Any
else:
    from cython.cimports.engine.games.domains.described.game import DescribedGame
    from cython.cimports.engine.games.game import MAX_PLAYERS
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import memcpy, scramble
    from cython.cimports.engine.rules.machine import HALTED, Machine

FACTORS = cython.declare(cython.ulonglong[4096])  # One for each cell of the largest state.
for _cell in range(4096):
    FACTORS[_cell] = scramble(_cell + 1) | 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def fold(seen: cython.ulonglong, news: cython.longlong) -> cython.ulonglong:
    return scramble(scramble(seen + FACTORS[0]) + news)


@cython.final
@cython.cclass
class Observer:
    """Each method is about the position that `game` is in when asked. `seen` has a hash for each player."""

    def __init__(self, game: DescribedGame, code: Code) -> None:
        self.game, self.machine = game, Machine(code, game.budget)
        self.view_entry, self.witnesses_entry = self.machine.entry("view"), self.machine.entry("witnesses")
        self.cell_count, self.block = len(game.rules.state.opening), Block()
        self.view = cython.cast(cython.p_longlong, self.block.require(8 * self.cell_count))

    def run(self, entry: Entry, frame: cython.p_void, out: cython.p_void, argument: cython.longlong) -> cython.int:
        answer = self.machine.run(entry, frame, out, argument)
        if answer == HALTED and self.machine.faulted() and not self.game.quiet:
            with cython.gil:
                self.game.report(self.machine.fault())
        return answer

    def look(self, viewer: cython.int) -> cython.void:
        self.run(self.view_entry, self.game.frame, self.view, viewer)

    def witnesses(self, move: cython.int, first: cython.p_int) -> cython.int:
        """Return a bit for each player who would see a move whole, and write the first move of its action."""
        first[0] = move
        if move == self.game.pass_move:
            return -1
        mover: cython.int = self.game.frame.mover
        return self.run(self.witnesses_entry, self.game.frame, first, move) | (1 << mover if mover >= 0 else 0)

    def legal_hash(self) -> cython.ulonglong:
        total: cython.ulonglong = 0
        index: cython.int
        for index in range(self.game.moves(self.game.scratch_moves)):
            total += scramble(self.game.scratch_moves[index] + 1)
        return total

    def with_position(self, seen: cython.ulonglong, viewer: cython.int) -> cython.ulonglong:
        """Add to a hash the state as a player sees it, who is to move, and the player's own legal moves."""
        self.look(viewer)
        total: cython.ulonglong = 0
        cell: cython.int
        for cell in range(self.cell_count):
            total += self.view[cell] * FACTORS[cell]
        seen = fold(fold(seen, total), self.game.frame.mover * MAX_PLAYERS + self.game.frame.player)
        return fold(seen, self.legal_hash()) if self.game.frame.mover == viewer else seen

    def begin(self, seen: cython.p_ulonglong) -> cython.void:
        player: cython.int
        for player in range(self.game.players):
            seen[player] = self.with_position(player, player)

    def note_move(self, move: cython.int, seen: cython.p_ulonglong) -> cython.void:
        """Call it before the move is played, and `note_position` after."""
        first: cython.int = 0
        witnesses = self.witnesses(move, cython.address(first))
        player: cython.int
        for player in range(self.game.players):
            seen[player] = fold(seen[player], move if witnesses >> player & 1 else -1 - first)

    def note_position(self, seen: cython.p_ulonglong) -> cython.void:
        player: cython.int
        for player in range(self.game.players):
            seen[player] = self.with_position(seen[player], player)

    # For Python

    def view_of(self, viewer: int) -> NDArray[np.int64]:
        self.look(viewer)
        self.game.raise_fault()
        return np.frombuffer(cython.cast(cython.p_char, self.view)[: 8 * self.cell_count], np.int64)

    def sees(self, viewer: int, move: int) -> bool:
        first: cython.int = 0
        witnesses = self.witnesses(move, cython.address(first))
        self.game.raise_fault()
        return bool(witnesses >> viewer & 1)

    def record(self, moves: list[int], viewer: cython.int, *, from_opening: bool) -> Observations:
        """Play some moves for good, and return what one player saw."""
        plies, views = np.zeros(len(moves) + 1, PLY), np.empty((len(moves) + 1, self.cell_count), np.int64)
        ply_bytes: cython.uchar[::1] = plies.view(np.uint8)
        view_cells: cython.longlong[::1] = views.reshape(-1)
        seen: cython.ulonglong = viewer
        index: cython.int
        for index in range(len(moves) + 1):
            ply = cython.cast(cython.pointer[SeenPly], cython.address(ply_bytes[0])) + index
            seen = self.with_position(seen, viewer)
            memcpy(cython.address(view_cells[index * self.cell_count]), self.view, 8 * self.cell_count)
            ply.mover, ply.player = self.game.frame.mover, self.game.frame.player
            ply.legal = self.legal_hash() if ply.mover == viewer else 0
            if index < len(moves):
                move: cython.int = moves[index]
                if self.witnesses(move, cython.address(ply.first)) >> viewer & 1:
                    ply.first, ply.count, seen = move, 1, fold(seen, move)
                else:
                    ply.count, seen = self.game.rules.moves.action_of(move).count, fold(seen, -1 - ply.first)
                self.game.advance(move)
            self.game.raise_fault()
        return Observations(viewer, plies, views, int(seen) if from_opening else None)

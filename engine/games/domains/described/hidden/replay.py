"""Replays a candidate history, and compares it with what one player has seen."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython
import numpy as np

from engine.games.domains.described.hidden import observations as seen_data
from engine.rules.code import Code

if TYPE_CHECKING:
    from engine.games.domains.described.game import DescribedGame
    from engine.games.domains.described.hidden.observer import Observer
    from engine.games.game import CHANCE, OVER
    from engine.memory import Block
    from engine.native import log, memcmp, memset
    from engine.rng import Random

    CONFLICTS_PER_PLY: cython.int
    SUSPECTS: cython.int
    UNDECIDED: cython.int
    SeenPly: Any
else:
    from cython.cimports.engine.games.domains.described.game import DescribedGame
    from cython.cimports.engine.games.domains.described.hidden.observer import Observer
    from cython.cimports.engine.games.game import CHANCE, OVER
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import log, memcmp, memset
    from cython.cimports.engine.rng import Random

UNSEEN = cython.declare(cython.longlong, seen_data.UNSEEN)


@cython.final
@cython.cclass
class Replay:
    """Its game must be attached to a budget, and to replay a history must have started at the opening."""

    def __init__(self, game: DescribedGame, code: Code, observations: seen_data.Observations) -> None:
        assert game.budget is not None
        self.budget = game.budget
        self.game, self.observer, self.observations = game, Observer(game, code), observations
        self.length, self.viewer = len(observations.plies) - 1, observations.viewer
        ply_bytes: cython.uchar[::1] = observations.plies.view(np.uint8)
        view_cells: cython.longlong[::1] = observations.views.reshape(-1)
        self.plies = cython.cast(cython.pointer[SeenPly], cython.address(ply_bytes[0]))
        self.views = cython.address(view_cells[0])
        self.failed_tests = self.observer.machine.entry("failed_tests")
        self.block = Block(self.budget)
        self.conflicts = cython.cast(
            cython.p_int,
            self.block.require(4 * (CONFLICTS_PER_PLY + SUSPECTS) * (self.length + 1) + game.pass_move + 1),
        )
        self.suspects = self.conflicts + CONFLICTS_PER_PLY * (self.length + 1)
        self.is_used = cython.cast(cython.p_uchar, self.suspects + SUSPECTS * (self.length + 1))
        self.columns = seen_data.last_indexes(game.rules.state)

    def count_conflicts(
        self, history: cython.p_int, most: cython.int, thorough: cython.bint, rng: Random
    ) -> cython.int:
        """Count what does not fit, as far as `most` + 1: illegal moves, and views that differ from those seen.

        It goes on past each as if it had fitted, so that one wrong choice makes one conflict. Only a `thorough` replay
        lists moves, which takes most of the time: it also compares who is to move and the viewer's legal moves, and
        sets `log_weight`.
        """
        self.game.rewind()
        self.log_weight = 0
        count: cython.int = 0
        index: cython.int
        for index in range(self.length):
            ply = self.plies + index
            if history[index] == UNDECIDED:
                history[index] = self.draw(ply, history, rng)
            move = history[index]
            fits: cython.bint = move == self.game.pass_move or self.game.is_legal(move)
            if fits and thorough:
                likelihood = self.likelihood(ply, move)
                self.log_weight += log(likelihood) if likelihood > 0 else 0
                fits = likelihood > 0
            if not fits:
                failed = self.observer.run(self.failed_tests, self.game.frame, cython.NULL, move) if most else 1
                for _ in range(max(1, min(failed, CONFLICTS_PER_PLY - 2))):
                    self.conflicts[count] = index
                    count += 1
            self.game.frame.mover = ply.mover
            # If the rules cannot go on, each ply that is left counts against this one.
            if not (self.game.step(move) if thorough else self.game.step_unlogged(move)):
                for _ in range(index, self.length):
                    self.conflicts[count] = index
                    count += 1
                break
            self.conflicts[count] = index
            memset(self.suspects + SUSPECTS * index, -1, 4 * SUSPECTS)
            if not self.same_view(index + 1):
                self.correct_view(index + 1)
                count += 1
            self.conflicts[count] = index
            if thorough:
                self.game.resolve(1)
                count += not self.same_turn(index + 1)
            if count > most:
                break
        return count

    def draw(self, ply: cython.pointer[SeenPly], history: cython.p_int, rng: Random) -> cython.int:
        """Draw a legal move of a ply's action. One that is made elsewhere is a last resort: a card is dealt once."""
        memset(self.is_used + ply.first, 0, ply.count)
        index: cython.int
        for index in range(self.length):
            if history[index] != UNDECIDED:
                self.is_used[history[index]] = True
        chosen: cython.int = ply.first + rng.below(ply.count)
        total: cython.double = 0
        move: cython.int
        for move in range(ply.first, ply.first + ply.count):
            if self.game.is_legal(move):
                weight: cython.double = 1e-6 if self.is_used[move] else 1.0
                total += weight
                chosen = move if rng.uniform() * total < weight else chosen
        return chosen

    def list_candidates(self, ply: cython.pointer[SeenPly], out: cython.p_int) -> cython.int:
        """List the legal moves that would look like a ply. `out` needs room for all the legal moves."""
        count: cython.int = 0
        index: cython.int
        for index in range(self.game.moves(out)):
            out[count] = out[index]
            count += ply.first <= out[index] < ply.first + ply.count
        return count

    def likelihood(self, ply: cython.pointer[SeenPly], move: cython.int) -> cython.double:
        """Chance's moves count by their probability, and a player's hidden choices alike. The rest say nothing."""
        if self.game.frame.mover != ply.mover:
            return 0
        if ply.mover == CHANCE:
            return self.game.probability(move)
        if ply.count == 1 and move != self.game.pass_move:
            return 1
        candidates = self.list_candidates(ply, self.game.scratch_moves)
        return 1.0 / candidates if candidates else 0

    def same_turn(self, index: cython.int) -> cython.bint:
        ply, frame = self.plies + index, self.game.frame
        if frame.mover != ply.mover or frame.mover == OVER:
            return False
        return ply.mover != self.viewer or self.observer.legal_hash() == ply.legal

    def same_view(self, index: cython.int) -> cython.bint:
        cells: cython.int = self.observer.cell_count
        self.observer.look(self.viewer)
        same: cython.bint = memcmp(self.observer.view, self.views + index * cells, 8 * cells) == 0
        return same and self.game.frame.player == self.plies[index].player

    def correct_view(self, index: cython.int) -> cython.void:
        """Set the cells that were seen to what they were. Suspect a wrong value, and the wrong cells' indexes."""
        cells = self.game.cells()
        view = self.views + index * self.observer.cell_count
        cell: cython.int
        suspects = self.suspects + SUSPECTS * (index - 1)
        is_first: cython.bint = True
        for cell in range(self.observer.cell_count):
            if view[cell] != self.observer.view[cell]:
                if is_first:
                    suspects[0], suspects[1], is_first = cells[cell], self.columns[cell], False
                suspects[2] = self.columns[cell]
                cells[cell] = cells[cell] if view[cell] == UNSEEN else view[cell]
        self.game.frame.player = self.plies[index].player

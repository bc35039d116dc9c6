"""Lists every history that fits a player's observations, with its probability, where they are few."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython
import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from engine.games.domains.described.hidden.replay import Replay
    from engine.memory import Block
    from engine.native import log, memcpy
else:
    from cython.cimports.engine.games.domains.described.hidden.replay import Replay
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import log, memcpy

MOST_MOVES_KEPT = 1 << 20  # In all the histories together.
# From then on, it gives up on a tree that looks far too large.
TRIAL_STEPS = cython.declare(cython.const[cython.int], 1_000)
OPTIMISM = cython.declare(cython.const[cython.double], 20)


@cython.final
@cython.cclass
class Enumeration:
    """A depth-first search over the hidden moves, which drops a line as soon as it would have looked different."""

    replay: Replay
    steps: cython.longlong
    most_steps: cython.longlong
    failed: cython.bint
    count: cython.int
    most: cython.int
    histories: Block
    log_weights: Block
    stack: Block

    def __init__(self, replay: Replay) -> None:
        self.replay, self.count, self.most = replay, 0, MOST_MOVES_KEPT // max(1, replay.length)
        self.histories, self.log_weights, self.stack = (Block(replay.budget) for _ in range(3))

    def run(self, steps: int) -> tuple[NDArray[np.int32], NDArray[np.float64]] | None:
        """Return the histories and their probabilities, or None if they take more than so many steps to find."""
        length: cython.int = self.replay.length
        if length + 2 > self.replay.game.horizon:
            return None
        self.steps, self.most_steps, self.failed = -length, steps, False
        self.stack.require(4 * length)  # The history so far, and above it each ply's candidates.
        with cython.nogil:
            self.replay.game.rewind()
            self.extend(0, 0, 1, length)
        if self.failed or self.count == 0:
            return None
        histories = cython.cast(cython.p_char, self.histories.data)[: 4 * self.count * length]
        log_weights = np.frombuffer(cython.cast(cython.p_char, self.log_weights.data)[: 8 * self.count])
        weights = np.exp(log_weights - log_weights.max())
        return np.frombuffer(bytearray(histories), np.int32).reshape(self.count, length), weights / weights.sum()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def extend(
        self, index: cython.int, log_weight: cython.double, width: cython.double, top: cython.int
    ) -> cython.void:
        """`width` is how many more lines like this one there may be."""
        if index == self.replay.length:
            self.keep(log_weight)
            return
        if not self.stack.make_room(4 * (top + self.replay.game.max_moves)):
            self.failed = True
            return
        ply = self.replay.plies + index
        count = self.replay.list_candidates(ply, cython.cast(cython.p_int, self.stack.data) + top)
        place: cython.int
        for place in range(top, top + count):
            self.steps += 1
            hopeless: cython.bint = self.steps > TRIAL_STEPS and width > OPTIMISM * self.most_steps
            if self.failed or hopeless or self.steps > self.most_steps or self.replay.budget.ended():
                self.failed = True
                return
            stack = cython.cast(cython.p_int, self.stack.data)
            move: cython.int = stack[place]
            stack[index] = move
            likelihood: cython.double = self.replay.likelihood(ply, move) if ply.mover < 0 else 1.0 / count
            self.replay.game.play(move)
            if self.replay.same_view(index + 1) and self.replay.same_turn(index + 1):
                self.extend(index + 1, log_weight + log(likelihood), width * (top + count - place), top + count)
            self.replay.game.undo()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def keep(self, log_weight: cython.double) -> cython.void:
        size: cython.size_t = 4 * self.replay.length
        if not (
            self.count < self.most
            and self.histories.make_room((self.count + 1) * size + 1)
            and self.log_weights.make_room(8 * (self.count + 1))
        ):
            self.failed = True
            return
        memcpy(cython.cast(cython.p_char, self.histories.data) + self.count * size, self.stack.data, size)
        cython.cast(cython.p_double, self.log_weights.data)[self.count] = log_weight
        self.count += 1

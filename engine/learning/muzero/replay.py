"""A replay buffer that gives short lines of play, for unrolling the dynamics."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.learning.mlp.backpropagation import NO_SLOT
from engine.learning.mlp.encoding import Encoding, Floats
from engine.learning.mlp.replay import Examples, ReplayBuffer

UNROLLED_STEPS = 3


@dataclass(frozen=True)
class Lines:
    """Each array is indexed by step and then by line. `actions` and `turns` lead from one step to the next."""

    inputs: Floats
    values: Floats
    policies: Floats  # Over all slots; zero once the game is over.
    going: NDArray[np.bool_]
    actions: NDArray[Any]
    turns: NDArray[Any]


class LineBuffer(ReplayBuffer):
    """The end of a game is absorbing: any move leads from it to the same payoffs, seen from the next seat."""

    def __init__(
        self,
        storage: Examples,
        encoding: Encoding,
        symmetries: list[tuple[list[int], list[int]]],
        seed: int,
        slot_count: int,
        players: int,
    ) -> None:
        super().__init__(storage, encoding, symmetries, seed)
        self.slot_count, self.players = slot_count, players
        self.rows_after = np.zeros(len(storage), np.int16)  # In the same game.

    def add(self, examples: Examples) -> None:
        self.rows_after[(self.added + np.arange(len(examples))) % len(self.storage)] = np.arange(len(examples))[::-1]
        super().add(examples)

    def sample_lines(self, size: int, window: int) -> Lines:
        first = self.draw_rows(size, window)
        steps = np.arange(UNROLLED_STEPS + 1)[:, None]
        beyond = np.maximum(steps - self.rows_after[first], 0)  # How far past the game's last move.
        going = beyond == 0
        drawn = self.storage[(first + steps - beyond) % len(self.storage)]
        self.augment(drawn)

        seats = np.arange(drawn.values.shape[-1])
        if len(seats) == self.players:
            values = np.take_along_axis(drawn.values, (seats + beyond[..., None]) % self.players, axis=-1)
        else:
            values = np.where(beyond[..., None] % 2, -drawn.values, drawn.values)
        policies = np.zeros((*going.shape, self.slot_count), np.float32)
        step, line, column = np.nonzero((drawn.slots != NO_SLOT) & going[..., None])
        np.add.at(policies, (step, line, drawn.slots[step, line, column]), drawn.shares[step, line, column])
        actions = np.where(going, drawn.slots[..., 0], self.random.integers(self.slot_count, size=going.shape))
        turns = np.where(going[1:], np.diff(drawn.cells[..., -1], axis=0) % self.players, self.players)
        inputs = self.encoding.inputs(drawn.cells.reshape(going.size, -1)).reshape(*going.shape, -1)
        return Lines(inputs, values, policies, going, actions[:-1], turns)

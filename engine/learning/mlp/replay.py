"""The replay buffer: the latest positions played, to be drawn at random for training."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.learning.mlp.backpropagation import NO_SLOT, Minibatch
from engine.learning.mlp.encoding import Encoding, Floats


@dataclass(frozen=True)
class Examples:
    """Positions and their training targets, a row for each. See `Minibatch` for the fields."""

    cells: NDArray[np.int32]
    values: Floats
    slots: NDArray[np.int32]
    shares: Floats

    @classmethod
    def empty(cls, rows: int, cells: int, values: int, moves: int) -> "Examples":
        return cls(
            np.zeros((rows, cells), np.int32),
            np.zeros((rows, values), np.float32),
            np.zeros((rows, moves), np.int32),
            np.zeros((rows, moves), np.float32),
        )

    def columns(self) -> tuple[NDArray[Any], ...]:
        return self.cells, self.values, self.slots, self.shares

    def __len__(self) -> int:
        return len(self.cells)

    def __getitem__(self, rows: Any) -> "Examples":
        return Examples(*(column[rows] for column in self.columns()))


class ReplayBuffer:
    def __init__(
        self, storage: Examples, encoding: Encoding, symmetries: list[tuple[list[int], list[int]]], seed: int
    ) -> None:
        self.storage, self.encoding = storage, encoding
        self.added = 0
        self.random = np.random.default_rng(seed)
        viewpoint = storage.cells.shape[1] - 1
        # Each as the cell that every cell comes from, and the slot that every slot goes to; NO_SLOT indexes the last.
        self.symmetries = [
            (np.argsort([*cells, viewpoint]), np.array([*slots, NO_SLOT], np.int32)) for cells, slots in symmetries
        ]

    def add(self, examples: Examples) -> None:
        rows = (self.added + np.arange(len(examples))) % len(self.storage)
        for kept, new in zip(self.storage.columns(), examples.columns(), strict=True):
            kept[rows] = new
        self.added += len(examples)

    def sample(self, size: int, window: int) -> Minibatch:
        """Sample from the latest `window` positions, augmented by the game's symmetries."""
        drawn = self.storage[self.draw_rows(size, window)]
        self.augment(drawn)
        return Minibatch(self.encoding.inputs(drawn.cells), drawn.values, drawn.slots, drawn.shares)

    def draw_rows(self, size: int, window: int) -> NDArray[np.int64]:
        ages = self.random.integers(min(window, self.added, len(self.storage)), size=size)
        return (self.added - 1 - ages) % len(self.storage)

    def augment(self, drawn: Examples) -> None:
        """Turn the examples along the last axis but one by each symmetry in turn."""
        views = len(self.symmetries) + 1
        for view, (cell_sources, slot_targets) in enumerate(self.symmetries, start=1):
            drawn.cells[..., view::views, :] = drawn.cells[..., view::views, :][..., cell_sources]
            drawn.slots[..., view::views, :] = slot_targets[drawn.slots[..., view::views, :]]

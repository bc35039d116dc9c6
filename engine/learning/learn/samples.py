"""One thread's replay buffer: the latest positions that its searches expanded, as lists of inputs."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import cython
import numpy as np

from engine.learning.nnue.architecture import Architecture

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.games.features import Features
    from engine.learning.nnue.kernels import input_of
    from engine.memory import Block

    POLICY_CHOICES: cython.int
    InputField: Any
    Sample: Any
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.learning.nnue.kernels import input_of

FEWEST_SAMPLES = 2048


@cython.final
@cython.cclass
class SampleBuffer:
    """A ring. Samples are numbered in the order of `add`, and the last `capacity` of them are kept."""

    if TYPE_CHECKING:
        at: Callable[[int], Any]  # Returns the sample of that number. Inlined from the .pxd.

    def __init__(self, architecture: Architecture, most_samples: int, most_bytes: int, budget: Budget) -> None:
        self.field_table, self.rows = architecture.layout.table, architecture.rows
        self.cells = np.zeros(len(architecture.layout.first_field), np.int32)
        self.stride = (cython.sizeof(Sample) + 2 * self.field_table.shape[0] + 63) // 64 * 64
        self.capacity = max(FEWEST_SAMPLES, min(most_samples, most_bytes // self.stride))
        self.storage = Block(budget)
        self.storage.require(self.capacity * self.stride)
        self.added = 0

    def add(self, features: Features) -> cython.pointer[Sample]:
        """Record the game's position. The caller fills in the targets and the slots before anything trains on it."""
        sample = self.at(self.added)
        self.added += 1
        features.cells(cython.address(self.cells[0]))
        fields = cython.cast(cython.pointer[InputField], cython.address(self.field_table[0, 0]))
        inputs: cython.p_ushort = sample.inputs
        count: cython.int = 0
        field: cython.int
        for field in range(self.field_table.shape[0]):
            inputs[count] = input_of(fields + field, self.cells[fields[field].cell])
            count += self.rows[0, inputs[count]] != 0
        sample.viewpoint, sample.input_count, sample.slot_count = features.viewpoint(), count, 0
        return sample

"""A small network that says how likely a search is to choose a move, cheaply enough to ask inside the search.

The features of a context, such as a position or a point's surroundings, switch on one layer of units. A move's own
features say how much each unit counts for it. tools/move_networks.py fits the weights.
"""

from __future__ import annotations

from importlib import resources
from typing import TYPE_CHECKING, Any, NamedTuple

import cython
import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    MOVE_UNITS: cython.int
    activate_units: Any
    read_out: Any

WIDTH = MOVE_UNITS
ONE = 512  # What 1 is among the integer weights.
PER_PRODUCT = cython.declare(cython.float, ONE**-2)


class MoveWeights(NamedTuple):
    inputs: NDArray[np.int16]  # By a context's feature, and unit.
    readouts: NDArray[np.int16]  # By a move's feature, and unit.


def load_weights(package: str, name: str, context_features: int, move_features: int) -> MoveWeights:
    with (resources.files(package) / name).open("rb") as file:
        weights = MoveWeights(**np.load(file))
    shapes = (context_features, WIDTH), (move_features, WIDTH)
    if (weights.inputs.shape, weights.readouts.shape) != shapes:  # The kernels check no index.
        raise ValueError(f"{name} is for other features. Its arrays must have the shapes {shapes}.")
    return weights


@cython.cclass
class MoveNetwork:
    if TYPE_CHECKING:
        units: Any

    def __init__(self, weights: MoveWeights) -> None:
        self.inputs, self.readouts = weights

    def set_context(self, features: cython.p_short, count: cython.int) -> cython.void:
        """The logits that follow are of moves in this context."""
        activate_units(self.units, cython.address(self.inputs[0, 0]), features, count)

    def logit(self, features: cython.p_short, count: cython.int) -> cython.float:
        return PER_PRODUCT * read_out(self.units, cython.address(self.readouts[0, 0]), features, count)


@cython.final
@cython.cclass
class FeatureRecorder(MoveNetwork):
    """For learning: stands in for a network, and keeps each list of features that it is shown, as bytes."""

    def __init__(self) -> None:
        self.contexts: list[bytes] = []
        self.moves: list[bytes] = []

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def set_context(self, features: cython.p_short, count: cython.int) -> cython.void:
        with cython.gil:
            self.contexts.append(cython.cast(cython.p_char, features)[: 2 * count])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def logit(self, features: cython.p_short, count: cython.int) -> cython.float:
        with cython.gil:
            self.moves.append(cython.cast(cython.p_char, features)[: 2 * count])
        return 0

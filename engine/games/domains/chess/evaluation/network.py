"""The network that `python -m tools.train_chess` learns. It adds what a sum misses: how terms bear on each other.

Its inputs are the terms themselves. Each side sums a row for each of its terms, one hidden layer combines the two sums,
and the output is tapered like the terms. kernels.h has the arithmetic.
"""

from importlib import resources
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

WIDTH, ONE = 128, 1024  # As in kernels.h.


class TermNetwork(NamedTuple):
    rows: NDArray[np.int16]  # By term and unit, times `ONE`.
    output_weights: NDArray[np.int16]  # By phase and unit, in centipawns.


class ListedPosition(NamedTuple):
    own: bytes  # The mover's terms, as pairs of int16: a term, and how often it counts.
    other: bytes
    mover: int
    phase: float  # The middlegame's share.


with (resources.files(__package__) / "network.npz").open("rb") as _file:
    SHIPPED = TermNetwork(**np.load(_file))

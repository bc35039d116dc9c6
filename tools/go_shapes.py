"""Learns how readily Go's playouts play each 3 by 3 shape: by how the search likes it, other things being equal."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, special

from engine.games.domains.go.priors import STARTS
from engine.games.domains.go.shapes import EYE, SHAPE_COUNT
from engine.learning.mlp.encoding import Floats
from engine.learning.training.adam import Adam
from tools.move_networks import Choices, softmax

STEPS, RATE = 60, 0.2
PULL, PULL_AS_REPLY = 1, 4  # Of each weight towards 0, in positions.
# In logits above the average move's: where a reply is played half the time, and from where any point is accepted.
REPLY_THRESHOLD, ELSEWHERE_THRESHOLD = 0.5, 1.7


def features_of(batch: Choices) -> Any:
    """Return each move's shape, the same again if it is beside the last move, and its tactics and distances.

    Ownership and lines are left out: a playout knows neither, so the shapes must stand for them.
    """
    contexts = batch.contexts.matrix(np.arange(STARTS["end"], dtype=np.int32))
    shapes, others = contexts[:, STARTS["shape"] :], contexts[:, STARTS["near_last"] : STARTS["cells"]]
    return sparse.hstack([shapes, shapes.multiply(others[:, :4].sum(axis=1)[:, None]), others], "csr")


def fit_logits(data: list[Choices]) -> Floats:
    """Return the logit of each shape as a reply and elsewhere, less that of the average move."""
    moves = sparse.vstack([features_of(batch) for batch in data], "csr")
    moves.eliminate_zeros()
    counts, shares = (np.concatenate(each) for each in zip(*((b.move_counts, b.shares) for b in data), strict=True))
    pulls = np.full(moves.shape[1], PULL, np.float32)
    pulls[SHAPE_COUNT : 2 * SHAPE_COUNT] = PULL_AS_REPLY
    optimiser = Adam({"all": np.zeros_like(pulls)})
    weights = optimiser.weights["all"]
    for step in range(STEPS):
        gradient = moves.T @ (softmax(moves @ weights, counts) - shares) + pulls * weights
        optimiser.step({"all": gradient}, RATE * (1 - step / STEPS))
    shapes, as_reply = weights[: 2 * SHAPE_COUNT].reshape(2, -1)
    met, met_as_reply = moves.sum(axis=0)[: 2 * SHAPE_COUNT].reshape(2, -1)
    tables = (shapes + as_reply, met_as_reply), (shapes, met)
    return np.array([logits - np.average(logits, weights=times) for logits, times in tables])


def chances(logits: Floats) -> NDArray[np.uint8]:
    as_reply = 255 * special.expit(4 * (logits[0] - REPLY_THRESHOLD))
    elsewhere = np.clip(255 * np.exp(2 * (logits[1] - ELSEWHERE_THRESHOLD)), 1, 255)
    tables = np.array([as_reply, elsewhere]).astype(np.uint8)
    tables[:, EYE] = 0
    return tables

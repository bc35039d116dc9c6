"""The network's losses and their gradients, in NumPy."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.learning.mlp.encoding import Floats
from engine.learning.mlp.model import Weights

NO_SLOT = -1


@dataclass(frozen=True)
class Minibatch:
    inputs: Floats
    values: Floats  # The value head's targets.
    slots: NDArray[np.int32]  # Each position's legal moves, padded with NO_SLOT.
    shares: Floats  # The share of the search's visits that each of them got.


@dataclass(frozen=True)
class Losses:
    """Both are cross-entropies: a payoff from -1 to 1 is read as a probability of winning."""

    value: float
    policy: float


def losses_and_gradients(weights: Weights, batch: Minibatch) -> tuple[Losses, Weights]:
    """Return the losses, and the gradient of their sum with respect to each array."""
    size = len(batch.inputs)
    first = np.maximum(batch.inputs @ weights["first"] + weights["first_bias"], 0)
    second = np.maximum(first @ weights["second"] + weights["second_bias"], 0)

    # Under squared error, a saturated tanh would get almost no gradient, however wrong it is.
    sums = second @ weights["value"].T + weights["value_bias"]
    value_loss = float((np.logaddexp(sums, -sums) - batch.values * sums).sum()) / size
    to_value = (np.tanh(sums) - batch.values) / size
    policy_loss, to_policy = _policy_loss(weights, second, batch)

    to_second = (to_value @ weights["value"] + to_policy @ weights["policy"]) * (second > 0)
    to_first = (to_second @ weights["second"].T) * (first > 0)
    gradients = {
        "first": batch.inputs.T @ to_first,
        "first_bias": to_first.sum(axis=0),
        "second": first.T @ to_second,
        "second_bias": to_second.sum(axis=0),
        "value": to_value.T @ second,
        "value_bias": to_value.sum(axis=0),
        "policy": to_policy.T @ second,
        "policy_bias": to_policy.sum(axis=0),
    }
    return Losses(value_loss, policy_loss), gradients


def _policy_loss(weights: Weights, second: Floats, batch: Minibatch) -> tuple[float, Floats]:
    """Return the cross-entropy of a softmax over the legal moves, and its gradient with respect to every logit."""
    logits = second @ weights["policy"].T + weights["policy_bias"]
    to_logits = np.zeros_like(logits)
    legal = batch.slots != NO_SLOT
    if not legal.any():
        return 0.0, to_logits
    chosen = np.where(legal, np.take_along_axis(logits, batch.slots, axis=1), -1e9)
    chosen -= chosen.max(axis=1, keepdims=True)
    log_policy = chosen - np.log(np.exp(chosen).sum(axis=1, keepdims=True))
    to_chosen = (np.exp(log_policy) - batch.shares) / len(logits)
    np.add.at(to_logits, (np.nonzero(legal)[0], batch.slots[legal]), to_chosen[legal])
    return -float((batch.shares * log_policy).sum()) / len(logits), to_logits

"""MuZero's losses and their gradients, through the unrolled dynamics, in NumPy."""

import numpy as np

from engine.learning.mlp.backpropagation import Losses
from engine.learning.mlp.encoding import Floats
from engine.learning.mlp.model import Weights
from engine.learning.muzero.model import LARGEST_UNIT
from engine.learning.muzero.replay import Lines

UNROLLED_WEIGHT = 0.5  # Of each imagined step's losses, beside the root's.
# An imagined state should equal the representation of the real position, which is held fixed: the consistency loss of
# Ye et al. (2021), "Mastering Atari Games with Limited Data".
CONSISTENCY_WEIGHT = 0.03


def losses_and_gradients(weights: Weights, lines: Lines) -> tuple[Losses, Weights]:
    """Return the root's losses, and the gradient of the weighted sum of all losses with respect to each array."""
    steps, size = lines.going.shape
    first = np.maximum(_rows(lines.inputs) @ weights["first"] + weights["first_bias"], 0)
    real = np.maximum(first @ weights["second"] + weights["second_bias"], 0).reshape(steps, size, -1)
    states, hidden = real.copy(), []
    for step, actions in enumerate(lines.actions):
        hidden.append(np.maximum(states[step] @ weights["dynamics"] + weights["action"][actions], 0))
        states[step + 1] = np.clip(hidden[step] @ weights["next"] + weights["next_bias"], 0, LARGEST_UNIT)

    sums, logits, turns = (
        (_rows(states) @ weights[head].T + weights[f"{head}_bias"]).reshape(steps, size, -1)
        for head in ("value", "policy", "turn")
    )
    log_policy = _log_softmax(logits)
    value_loss = float((np.logaddexp(sums[0], -sums[0]) - lines.values[0] * sums[0]).sum()) / size
    losses = Losses(value_loss, -float((lines.policies[0] * log_policy[0]).sum()) / size)

    scale = np.full((steps, 1, 1), UNROLLED_WEIGHT / size, np.float32)
    scale[0] = 1 / size
    to_turns = np.zeros_like(turns)
    to_turns[1:] = np.exp(_log_softmax(turns[1:])) - np.eye(turns.shape[-1], dtype=np.float32)[lines.turns]
    to_heads = {
        "value": np.tanh(sums) - lines.values,
        "policy": np.exp(log_policy) * lines.policies.sum(axis=-1, keepdims=True) - lines.policies,
        "turn": to_turns,
    }
    gradients: Weights = {}
    to_states = (states - real) * (CONSISTENCY_WEIGHT * scale * lines.going[..., None])
    for head, to_head in to_heads.items():
        scaled = _rows(to_head * scale)
        gradients[head], gradients[f"{head}_bias"] = scaled.T @ _rows(states), scaled.sum(axis=0)
        to_states += np.dot(scaled, weights[head]).reshape(states.shape)

    to_hidden = np.empty((steps - 1, *hidden[0].shape), np.float32)
    for step in reversed(range(steps - 1)):
        to_states[step + 1] *= (states[step + 1] > 0) & (states[step + 1] < LARGEST_UNIT)
        to_hidden[step] = (to_states[step + 1] @ weights["next"].T) * (hidden[step] > 0)
        to_states[step] += to_hidden[step] @ weights["dynamics"].T
    taken, places = np.unique(lines.actions.ravel(), return_inverse=True)
    gradients["action"] = np.zeros_like(weights["action"])
    gradients["action"][taken] = (np.arange(len(taken))[:, None] == places).astype(np.float32) @ _rows(to_hidden)

    to_second = to_states[0] * (states[0] > 0)
    to_first = (to_second @ weights["second"].T) * (first[:size] > 0)
    return losses, gradients | {
        "next": np.concatenate(hidden).T @ _rows(to_states[1:]),
        "next_bias": _rows(to_states[1:]).sum(axis=0),
        "dynamics": _rows(states[:-1]).T @ _rows(to_hidden),
        "second": first[:size].T @ to_second,
        "second_bias": to_second.sum(axis=0),
        "first": lines.inputs[0].T @ to_first,
        "first_bias": to_first.sum(axis=0),
    }


def _rows(array: Floats) -> Floats:
    return array.reshape(-1, array.shape[-1])


def _log_softmax(logits: Floats) -> Floats:
    shifted = logits - logits.max(axis=-1, keepdims=True)
    result: Floats = shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return result

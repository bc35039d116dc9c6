"""MuZero's losses and their gradients, through the unrolled dynamics, in NumPy."""

import numpy as np

from engine.learning.mlp.backpropagation import Losses
from engine.learning.mlp.encoding import Floats
from engine.learning.mlp.model import Weights
from engine.learning.muzero.replay import Lines

UNROLLED_WEIGHT = 0.5  # Of each imagined step's losses, beside the root's.
# An imagined state should equal the representation of the real position, which is held fixed: the consistency loss of
# Ye et al. (2021), "Mastering Atari Games with Limited Data".
CONSISTENCY_WEIGHT = 20
TURN_WEIGHT = 3  # A search is only as good as its sight of the end of the game.


def losses_and_gradients(weights: Weights, lines: Lines) -> tuple[Losses, Weights]:
    """Return the root's losses, and the gradient of the weighted sum of all losses with respect to each array.

    The representation learns from the root's losses alone. The others would have it forget what is hard to predict.
    """
    steps, size = lines.going.shape
    real = (_rows(lines.inputs) @ weights["representation"]).reshape(steps, size, -1)
    states, hidden = real.copy(), []
    for step, actions in enumerate(lines.actions):
        hidden.append(np.maximum(states[step] @ weights["dynamics"] + weights["action"][actions], 0))
        states[step + 1] = states[step] @ weights["skip"] + hidden[step] @ weights["next"] + weights["next_bias"]

    scale = np.full((steps, size, 1), UNROLLED_WEIGHT / size, np.float32)
    scale[0] = 1 / size
    scale[1:] *= lines.going[:-1, :, None]  # Nothing is learnt beyond the end of the game.
    losses, gradients, to_states = _prediction(weights, lines, states, scale)
    to_states += (states - real) * (CONSISTENCY_WEIGHT * scale * lines.going[..., None])

    to_hidden = np.empty((steps - 1, *hidden[0].shape), np.float32)
    for step in reversed(range(steps - 1)):
        to_hidden[step] = (to_states[step + 1] @ weights["next"].T) * (hidden[step] > 0)
        if step:
            to_states[step] += to_hidden[step] @ weights["dynamics"].T + to_states[step + 1] @ weights["skip"].T
    taken, places = np.unique(lines.actions.ravel(), return_inverse=True)
    gradients["action"] = np.zeros_like(weights["action"])
    gradients["action"][taken] = (np.arange(len(taken))[:, None] == places).astype(np.float32) @ _rows(to_hidden)
    return losses, gradients | {
        "next": np.concatenate(hidden).T @ _rows(to_states[1:]),
        "skip": _rows(states[:-1]).T @ _rows(to_states[1:]),
        "next_bias": _rows(to_states[1:]).sum(axis=0),
        "dynamics": _rows(states[:-1]).T @ _rows(to_hidden),
        "representation": lines.inputs[0].T @ to_states[0],
    }


def _prediction(weights: Weights, lines: Lines, states: Floats, scale: Floats) -> tuple[Losses, Weights, Floats]:
    """Return the root's losses, and the gradients of the prediction's arrays and of the states."""
    steps, size = lines.going.shape
    first = np.maximum(_rows(states) @ weights["first"] + weights["first_bias"], 0)
    second = np.maximum(first @ weights["second"] + weights["second_bias"], 0)
    sums, logits, turns = (
        (second @ weights[head].T + weights[f"{head}_bias"]).reshape(steps, size, -1)
        for head in ("value", "policy", "turn")
    )
    log_policy = _log_softmax(logits)
    value_loss = float((np.logaddexp(sums[0], -sums[0]) - lines.values[0] * sums[0]).sum()) / size
    losses = Losses(value_loss, -float((lines.policies[0] * log_policy[0]).sum()) / size)

    to_turns = np.zeros_like(turns)
    to_turns[1:] = np.exp(_log_softmax(turns[1:])) - np.eye(turns.shape[-1], dtype=np.float32)[lines.turns]
    to_heads = {
        "value": np.tanh(sums) - lines.values,
        "policy": np.exp(log_policy) * lines.policies.sum(axis=-1, keepdims=True) - lines.policies,
        "turn": TURN_WEIGHT * to_turns,
    }
    gradients: Weights = {}
    to_second = np.zeros_like(second)
    for head, to_head in to_heads.items():
        scaled = _rows(to_head * scale)
        gradients[head], gradients[f"{head}_bias"] = scaled.T @ second, scaled.sum(axis=0)
        to_second += np.dot(scaled, weights[head])
    to_second *= second > 0
    to_first = (to_second @ weights["second"].T) * (first > 0)
    gradients["second"], gradients["second_bias"] = first.T @ to_second, to_second.sum(axis=0)
    gradients["first"], gradients["first_bias"] = _rows(states).T @ to_first, to_first.sum(axis=0)
    return losses, gradients, (to_first @ weights["first"].T).reshape(states.shape)


def _rows(array: Floats) -> Floats:
    return array.reshape(-1, array.shape[-1])


def _log_softmax(logits: Floats) -> Floats:
    shifted = logits - logits.max(axis=-1, keepdims=True)
    result: Floats = shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return result

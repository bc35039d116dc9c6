import numpy as np
import pytest

from engine.learning.mlp.backpropagation import NO_SLOT, Minibatch, losses_and_gradients
from engine.learning.mlp.encoding import Encoding
from engine.learning.mlp.model import weight_shapes
from engine.learning.mlp.replay import Examples, ReplayBuffer
from engine.learning.training.adam import Adam


def random_problem(values, slots):
    random = np.random.default_rng(5)
    weights = {name: random.normal(0, 0.5, shape) for name, shape in weight_shapes(6, 8, 5, values, slots).items()}
    legal = np.array([random.permutation(slots)[:3] for _ in range(7)], np.int32)
    shares = random.random(legal.shape)
    if slots:
        legal[0, 2], shares[0, 2] = NO_SLOT, 0
        shares /= shares.sum(axis=1, keepdims=True)
        legal[1], shares[1] = NO_SLOT, 0  # A chance node has no policy.
    return weights, Minibatch(random.normal(size=(7, 6)), random.uniform(-1, 1, (7, values)), legal, shares)


def total_loss(weights, batch):
    losses, _ = losses_and_gradients(weights, batch)
    return losses.value + losses.policy


@pytest.mark.parametrize(("values", "slots"), [(1, 5), (3, 5), (1, 0)])
def test_gradients_match_finite_differences(values, slots):
    weights, batch = random_problem(values, slots)
    _, gradients = losses_and_gradients(weights, batch)
    for name, array in weights.items():
        for index in np.ndindex(array.shape):
            array[index] += 1e-6
            above = total_loss(weights, batch)
            array[index] -= 2e-6
            below = total_loss(weights, batch)
            array[index] += 1e-6
            assert gradients[name][index] == pytest.approx((above - below) / 2e-6, abs=1e-6), (name, index)


def test_adam_fits_a_small_batch():
    weights, batch = random_problem(1, 5)
    optimiser = Adam({name: np.abs(array) / 4 for name, array in weights.items()})  # No unit starts dead.
    for _ in range(2000):
        losses, gradients = losses_and_gradients(optimiser.weights, batch)
        optimiser.step(gradients, 0.01)
    entropy = -(batch.shares * np.log(batch.shares + 1e-30)).sum() / 7
    wins = (1 + batch.values) / 2
    assert losses.value == pytest.approx(-(wins * np.log(wins) + (1 - wins) * np.log(1 - wins)).mean(), abs=0.01)
    assert losses.policy == pytest.approx(entropy, abs=0.03)


def test_wide_counts_share_levels_and_unseen_values_are_clipped():
    encoding = Encoding.fit(np.array([[0, -1, 0], [159, 1, 0]], np.int32), players=3)
    assert encoding.levels.tolist() == [16, 3, 3]
    cells = np.array([[9, 0, 2], [10, 5, 0], [-(2**31), 2**31 - 1, 1]], np.int32)
    assert encoding.levels_of(cells).tolist() == [[0, 1, 2], [1, 2, 0], [0, 2, 1]]


def test_a_symmetry_moves_cells_and_slots_together():
    """A rotation is not its own inverse, so this tells where a cell goes from where it comes from."""
    encoding = Encoding.fit(np.array([[0, 0, 0, 0], [1, 1, 1, 0]], np.int32), players=2)
    replay = ReplayBuffer(Examples.empty(4, 4, 1, 2), encoding, [([1, 2, 0], [1, 2, 0])], seed=1)
    replay.add(Examples(np.array([[1, 0, 0, 0]]), np.ones((1, 1)), np.array([[0, NO_SLOT]]), np.array([[1, 0]])))
    batch = replay.sample(2, window=4)
    assert batch.slots.tolist() == [[0, NO_SLOT], [1, NO_SLOT]]
    assert (batch.inputs == encoding.inputs(np.array([[1, 0, 0, 0], [0, 1, 0, 0]], np.int32))).all()

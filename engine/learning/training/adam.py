"""The Adam optimiser, in NumPy."""

import numpy as np

from engine.learning.mlp.model import Weights

WEIGHT_DECAY = 0.01


class Adam:
    """Kingma and Ba (2015), with the decoupled weight decay of Loshchilov and Hutter (2019)."""

    MEAN_DECAY, SQUARE_DECAY = 0.9, 0.99

    def __init__(self, weights: Weights) -> None:
        self.weights = {name: array.copy() for name, array in weights.items()}
        self.means = {name: np.zeros_like(array) for name, array in weights.items()}
        self.squares = {name: np.zeros_like(array) for name, array in weights.items()}
        self.steps = 0

    def step(self, gradients: Weights, rate: float) -> None:
        self.steps += 1
        unbiased_rate = rate * (1 - self.SQUARE_DECAY**self.steps) ** 0.5 / (1 - self.MEAN_DECAY**self.steps)
        for name, gradient in gradients.items():
            weight, mean, square = self.weights[name], self.means[name], self.squares[name]
            # An unused input's averages would decay into denormal numbers, which are very slow to compute with.
            gradient += 1e-15
            mean += (1 - self.MEAN_DECAY) * (gradient - mean)
            square += (1 - self.SQUARE_DECAY) * (gradient * gradient - square)
            weight *= 1 - rate * WEIGHT_DECAY
            weight -= unbiased_rate * mean / (np.sqrt(square) + 1e-8)

    def snapshot(self) -> Weights:
        return {name: array.copy() for name, array in self.weights.items()}

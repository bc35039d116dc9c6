"""A puzzle's learnt estimate: a perceptron with two hidden layers, whose inputs say which value each cell has."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.budget import Budget
from engine.errors import Invalid, quote
from engine.learning.archive import Arrays, all_within, array_size, checked_array, damaged
from engine.learning.model import Model
from engine.learning.puzzles.network import NetworkEstimator

KIND = "value_iteration"
SECOND_WIDTH = 64
LARGEST_WEIGHT = 1e6


def weight_shapes(inputs: int, width: int) -> dict[str, tuple[int, ...]]:
    return {
        "first": (inputs, width),
        "first_bias": (width,),
        "second": (width, SECOND_WIDTH),
        "second_bias": (SECOND_WIDTH,),
        "output": (SECOND_WIDTH,),
        "output_bias": (1,),
    }


@dataclass(frozen=True, eq=False)
class PuzzleModel(Model):
    """The values of a cell from its `lows`, over its `spans`, are spread evenly on its `bins` inputs."""

    lows: NDArray[np.int64]
    spans: NDArray[np.int64]
    bins: NDArray[np.int64]
    unit: float  # The cost that an output of 1 stands for.
    weights: dict[str, NDArray[np.float32]]

    def arrays(self) -> Arrays:
        return {"lows": self.lows, "spans": self.spans, "bins": self.bins, "unit": np.array(self.unit), **self.weights}

    def inputs(self, cells: NDArray[np.intc]) -> NDArray[np.float32]:
        """Return a row of zeros and ones for each row of cells."""
        offsets = np.clip(cells - self.lows, 0, self.spans - 1) * self.bins // self.spans
        inputs = np.zeros((len(cells), int(self.bins.sum())), np.float32)
        np.put_along_axis(inputs, offsets + (self.bins.cumsum() - self.bins), 1, axis=1)
        return inputs

    def estimator(self, budget: Budget) -> NetworkEstimator:
        return NetworkEstimator(self)

    def check_fits(self, problem: Any) -> None:
        if getattr(problem, "kind", None) != "puzzle":
            raise Invalid("This model is of a puzzle, and serves nothing else.")
        if self.game != problem.rules.identity:
            learnt, this = quote(self.game), quote(problem.rules.identity)
            raise Invalid(f"This model is of another puzzle: it learnt {learnt}, and this is {this}.")
        if len(self.lows) != len(problem.rules.state.opening):
            raise Invalid("This model names this puzzle, but its arrays have the wrong sizes for it.")


def read(kind: str, game: str, games: int, arrays: Arrays) -> PuzzleModel:
    shape = (array_size(arrays, "lows"),)
    lows, spans, bins = (checked_array(arrays, name, np.int64, shape) for name in ("lows", "spans", "bins"))
    if not (all_within(lows, -(2**31), 2**31) and all_within(spans, 1, 2**32) and all_within(bins, 1, 2**16)):
        raise damaged("its ranges of cells make no sense")
    unit, width = float(checked_array(arrays, "unit", np.float64, ())), array_size(arrays, "first_bias")
    shapes = weight_shapes(int(bins.sum()), width)
    weights = {name: checked_array(arrays, name, np.float32, sides) for name, sides in shapes.items()}
    if not lows.size or not width or width % 64 or not 0 < unit < 1e200:
        raise damaged("its width or its unit makes no sense")
    if not all(all_within(array, -LARGEST_WEIGHT, LARGEST_WEIGHT) for array in weights.values()):
        raise damaged("a weight is not a number of moderate size")
    return PuzzleModel(kind, game, games, lows, spans, bins, unit, weights)

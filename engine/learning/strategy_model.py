"""The model that `cfr` makes: a table of mixed strategies."""

from dataclasses import dataclass

import numpy as np

from engine.games.equilibrium.strategy import Strategy
from engine.games.features import Features
from engine.learning.archive import Arrays, all_within, array_size, checked_array, damaged
from engine.learning.model import Model

LARGEST_VALUE = 1e30


@dataclass(frozen=True, eq=False)
class StrategyModel(Model):
    """`games` counts iterations."""

    strategy: Strategy

    def arrays(self) -> Arrays:
        return dict(vars(self.strategy))

    def has_sizes_for(self, features: Features) -> bool:
        return True  # Each information set's count of moves is compared when it is looked up.


def read(kind: str, game: str, games: int, arrays: Arrays) -> StrategyModel:
    keys = checked_array(arrays, "keys", np.uint64, (array_size(arrays, "keys"),))
    counts = checked_array(arrays, "counts", np.int32, keys.shape)
    if not (counts > 0).all():
        raise damaged("an information set has no moves")
    probabilities, values = (
        checked_array(arrays, name, np.float32, (int(counts.sum()),)) for name in ("probabilities", "values")
    )
    totals = np.add.reduceat(probabilities, np.cumsum(counts) - counts, dtype=np.float64) if keys.size else np.ones(0)
    if not (all_within(probabilities, 0, 1) and all_within(totals, 0.999, 1.001)):
        raise damaged("the probabilities of an information set's moves do not add up to 1")
    if not all_within(values, -LARGEST_VALUE, LARGEST_VALUE):
        raise damaged("the value of a move is not a number")
    return StrategyModel(kind, game, games, Strategy(keys, counts, probabilities, values))

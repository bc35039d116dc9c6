"""A model's forward pass, compiled for use inside a search."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

from engine.learning.mlp.model import MlpModel

if TYPE_CHECKING:
    from engine.games.features import Features
    from engine.games.game import MAX_PLAYERS
    from engine.learning.mlp.vectors import dot, sum_rows
    from engine.memory import Block
    from engine.native import tanh
else:
    from cython.cimports.engine.games.features import Features
    from cython.cimports.engine.games.game import MAX_PLAYERS
    from cython.cimports.engine.learning.mlp.vectors import dot, sum_rows
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import tanh


def read_cells(features: Features, out: cython.p_int) -> cython.void:
    """Write what a network sees: the game's cells, then whose view they take."""
    features.cells(out)
    out[features.cell_count] = features.viewpoint()


@cython.final
@cython.cclass
class Network:
    """One thread's forward pass. Both hidden layers have sparse inputs, so each is a sum of a few rows."""

    def __init__(self, model: MlpModel) -> None:
        self.model = model
        encoding, weights = model.encoding, model.weights
        self.low, self.step, self.levels = encoding.low, encoding.step, encoding.levels
        self.offsets, self.zero_levels = encoding.offsets, encoding.zero_levels
        self.first, self.first_bias = model.first_layer_table, weights["first_bias"]
        self.second, self.second_bias = weights["second"], weights["second_bias"]
        self.value, self.value_bias = weights["value"], weights["value_bias"]
        self.policy, self.policy_bias = weights["policy"], weights["policy_bias"]
        self.cell_count, self.value_count = len(encoding.levels), len(weights["value"])
        self.first_width, self.second_width = weights["second"].shape
        self.has_policy = model.slot_count > 0

        longest: cython.int = max(self.cell_count, self.first_width, self.second_width)
        self.scratch = Block()
        self.cells = cython.cast(cython.p_int, self.scratch.require(6 * longest * 4))
        self.rows = self.cells + longest
        self.ones = cython.cast(cython.p_float, self.rows + longest)
        self.scales = self.ones + longest
        self.first_units = self.scales + longest
        self.second_units = self.first_units + longest
        for index in range(longest):
            self.ones[index] = 1

    def evaluate(self, features: Features, payoffs: cython.p_double) -> cython.void:
        """Write each player's expected payoff in an unfinished game."""
        table, bias = cython.address(self.first[0, 0]), cython.address(self.first_bias[0])
        self.sum_inputs(features, table, bias, self.first_units, self.first_width)
        self.upper_layers()
        self.write_payoffs(self.cells[self.cell_count - 1], features.game.players, payoffs)

    def sum_inputs(
        self,
        features: Features,
        table: cython.p_const_float,
        bias: cython.p_const_float,
        out: cython.p_float,
        width: cython.int,
    ) -> cython.void:
        """Add up the table's row for each input that the position sets."""
        read_cells(features, self.cells)
        count: cython.int = 0
        for cell in range(self.cell_count):
            level = max(0, self.cells[cell] - self.low[cell])
            if self.step[cell] > 1:
                level //= self.step[cell]
            level = min(level, self.levels[cell] - 1)
            self.rows[count] = self.offsets[cell] + level
            count += level != self.zero_levels[cell]
        sum_rows(out, bias, table, self.rows, self.ones, count, width)

    def upper_layers(self) -> cython.void:
        """From `first_units`, not yet rectified, to `second_units`."""
        count: cython.int = 0
        for unit in range(self.first_width):
            self.rows[count] = unit
            self.scales[count] = self.first_units[unit]
            count += self.first_units[unit] > 0
        bias, table = cython.address(self.second_bias[0]), cython.address(self.second[0, 0])
        sum_rows(self.second_units, bias, table, self.rows, self.scales, count, self.second_width)
        zero: cython.float = 0
        for unit in range(self.second_width):
            self.second_units[unit] = max(zero, self.second_units[unit])

    def write_payoffs(self, viewpoint: cython.int, players: cython.int, payoffs: cython.p_double) -> cython.void:
        for seat in range(self.value_count):
            total = dot(self.second_units, cython.address(self.value[seat, 0]), self.second_width)
            payoffs[(viewpoint + seat) % players] = tanh(total + self.value_bias[seat])
        if self.value_count < players:
            payoffs[1 - viewpoint] = -payoffs[viewpoint]

    def logit(self, slot: cython.int) -> cython.float:
        """Return the policy's logit for a move in the position that was evaluated last."""
        return dot(self.second_units, cython.address(self.policy[slot, 0]), self.second_width) + self.policy_bias[slot]

    def predict(self, features: Features) -> tuple[list[float], list[float]]:
        """Return the expected payoffs and every slot's logit, for uncompiled callers."""
        payoffs = cython.declare(cython.double[MAX_PLAYERS])
        self.evaluate(features, payoffs)
        logits = [self.logit(slot) for slot in range(self.model.slot_count)]
        return [payoffs[player] for player in range(features.game.players)], logits

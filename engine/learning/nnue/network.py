"""The forward pass of an `NnueModel`, in integers, cheap enough for every node of a search."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.learning.nnue.model import NnueModel

if TYPE_CHECKING:
    from engine.games.features import Features
    from engine.learning.nnue.kernels import (
        find_changes,
        has_avx2,
        input_of,
        output_layer,
        quick_tanh,
        rectified_dot,
        second_layer,
        update_accumulator,
    )
    from engine.memory import Block

    InputField: Any
    MAX_PLAYERS: cython.int
else:
    from cython.cimports.engine.learning.nnue.kernels import (
        find_changes,
        has_avx2,
        input_of,
        output_layer,
        quick_tanh,
        rectified_dot,
        second_layer,
        update_accumulator,
    )


@cython.final
@cython.cclass
class QuantisedNetwork:
    """One thread's network, for the game that `features` read.

    It remembers the last position that it saw from each viewpoint, and updates the first layer by the cells that
    differ. So a game need not report its moves, and nodes that are never evaluated cost nothing.
    """

    if TYPE_CHECKING:  # Declared in the .pxd.
        sums: Any

    def __init__(self, features: Features, model: NnueModel, portable: bool = False) -> None:
        architecture, quantised, weights = model.architecture, model.quantised, model.weights
        self.features, self.players = features, features.game.players
        self.avx2 = has_avx2() and not portable
        self.is_relative, self.is_linear = architecture.is_relative, architecture.is_linear
        self.payoff_scale = architecture.payoff_scale
        self.payoff_limit = 0.999 * features.game.largest_payoff  # However sure the network is, a real win is better.
        self.field_table, self.first_field = architecture.layout.table, architecture.layout.first_field
        self.rows, self.policy_rows, self.has_policy = architecture.rows, architecture.policy_rows, model.has_policy
        self.first, self.second, self.policy = quantised["first"], quantised["second"], quantised["policy"]
        self.second_scales, self.policy_scales = quantised["second_scales"], quantised["policy_scales"]
        self.second_bias, self.value, self.value_bias = weights["second_bias"], weights["value"], weights["value_bias"]
        self.width, self.output_count, self.field_count = model.width, len(weights["value"]), len(self.field_table)
        self.padded_cells = (features.cell_count + 63) // 64 * 64

        shorts: cython.int = (self.players + 1) * self.width
        ints: cython.int = (self.players + 2) * (self.padded_cells + self.field_count + 1)
        self.storage = Block()
        address = cython.cast(cython.size_t, self.storage.require(2 * shorts + 4 * ints + 64))
        self.accumulators = cython.cast(cython.p_short, address + 64 - address % 64)
        self.units = self.accumulators + self.players * self.width
        self.cells = cython.cast(cython.p_int, self.accumulators + shorts)
        self.seen = self.cells + self.padded_cells
        self.changed = self.seen + self.players * self.padded_cells
        self.current_rows = self.changed + self.padded_cells
        self.added = self.current_rows + self.players * self.field_count
        self.removed = self.added + self.field_count + 1

        index: cython.int
        for index in range(features.cell_count):
            self.changed[index] = index
        for index in range(self.players):  # Start from a position of zeros, which is what `seen` holds.
            self.viewpoint = index
            self.apply_changes(features.cell_count)
            self.added[0] = self.rows[index, self.rows.shape[1] - 1]
            table = cython.address(self.first[0, 0])
            update_accumulator(
                self.accumulators + index * self.width, table, self.added, 1, self.removed, 0, self.width
            )

    def refresh(self) -> cython.void:
        """Bring the first layer to the game's position."""
        self.features.cells(self.cells)
        self.viewpoint = self.features.viewpoint()
        seen = self.seen + self.viewpoint * self.padded_cells
        self.apply_changes(find_changes(self.avx2, self.changed, self.cells, seen, self.padded_cells))

    def apply_changes(self, count: cython.int) -> cython.void:
        fields = cython.cast(cython.pointer[InputField], cython.address(self.field_table[0, 0]))
        rows = cython.address(self.rows[self.viewpoint, 0])
        current = self.current_rows + self.viewpoint * self.field_count
        additions: cython.int = 0
        removals: cython.int = 0
        index: cython.int
        field: cython.int
        for index in range(count):
            cell = self.changed[index]
            for field in range(self.first_field[cell], self.first_field[cell + 1]):
                old: cython.int = current[field]
                new: cython.int = rows[input_of(fields + field, self.cells[cell])]
                current[field], self.added[additions], self.removed[removals] = new, new, old
                additions += (new != old) & (new != 0)
                removals += (new != old) & (old != 0)
        accumulator, table = self.accumulators + self.viewpoint * self.width, cython.address(self.first[0, 0])
        update_accumulator(accumulator, table, self.added, additions, self.removed, removals, self.width)

    def forward(self) -> cython.void:
        """Bring both layers to the game's position."""
        self.refresh()
        accumulator = self.accumulators + self.viewpoint * self.width
        second_layer(self.avx2, self.sums, self.units, accumulator, cython.address(self.second[0, 0]), self.width)

    def output(self, index: cython.int) -> cython.double:
        scales, bias = cython.address(self.second_scales[0]), cython.address(self.second_bias[0])
        return output_layer(self.sums, scales, bias, cython.address(self.value[index, 0])) + self.value_bias[index]

    def to_payoff(self, output: cython.double) -> cython.double:
        payoff = self.payoff_scale * (output if self.is_linear else 0.999 * quick_tanh(output))
        return max(-self.payoff_limit, min(payoff, self.payoff_limit))

    def payoffs(self, out: cython.p_double) -> cython.void:
        """Write each player's expected payoff in an unfinished game."""
        self.forward()
        player: cython.int = self.viewpoint if self.is_relative else 0
        index: cython.int
        for index in range(self.output_count):
            out[player] = self.to_payoff(self.output(index))
            player = player + 1 if player + 1 < self.players else 0
        if self.output_count < self.players:
            out[player] = -out[1 - player]

    def logit(self, move: cython.int) -> cython.float:
        """Return the policy's logit for a move in the position that was refreshed last."""
        row = self.policy_rows[self.viewpoint, self.features.slot(move)]
        accumulator, weights = self.accumulators + self.viewpoint * self.width, cython.address(self.policy[row, 0])
        return rectified_dot(self.avx2, accumulator, weights, self.width) * self.policy_scales[row]

    def predict(self) -> tuple[list[float], list[float]]:
        """Return the expected payoffs and the legal moves' logits, for uncompiled callers."""
        payoffs = cython.declare(cython.double[MAX_PLAYERS])
        self.payoffs(payoffs)
        logits = [self.logit(move) for move in self.features.game.legal_moves()] if self.has_policy else []
        return [payoffs[player] for player in range(self.players)], logits

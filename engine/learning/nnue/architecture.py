"""The shape of a network for one game: its inputs, which weights they share, and what its outputs mean."""

from dataclasses import dataclass

from engine.learning.nnue.inputs import InputLayout, Ints


@dataclass(frozen=True, eq=False)
class Architecture:
    """A viewpoint is the player whose turn it is. The first layer adds up one row of a table for each field."""

    layout: InputLayout
    rows: Ints  # By viewpoint and input, and last the viewpoint's bias. Row 0 is zero: a field's commonest level.
    policy_rows: Ints  # By viewpoint and slot. There are no slots without a policy.
    input_images: Ints  # Where each input goes under each symmetry, the identity first.
    slot_images: Ints
    is_relative: bool  # The outputs begin with the viewpoint's payoff, rather than player 0's.
    is_linear: bool  # A payoff is `payoff_scale` times an output, rather than times its tanh.
    payoff_scale: float

    @property
    def row_count(self) -> int:
        return int(self.rows.max()) + 1

    @property
    def policy_row_count(self) -> int:
        return int(self.policy_rows.max(initial=-1)) + 1

"""What one search is asked of a model, which itself never changes."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.constraints.model.model import ConstraintModel


@dataclass(frozen=True)
class Query:
    model: ConstraintModel
    fixed_values: Sequence[tuple[int, int]] = ()  # Variables and their values, such as a sudoku's clues.
    disabled: Sequence[int] = ()  # The origins of constraints to leave out.
    listing: bool = False  # Several solutions are wanted, so symmetry breaking is off.

"""Costs are added as doubles, which hold every integer below 2^53 and only some above."""

from engine.errors import Invalid
from engine.paths.algorithms.distances import distances
from engine.paths.problem import EXACT_BELOW
from engine.paths.space import Space


def check_exact(space: Space, goals: list[int]) -> None:
    """Refuse a query whose cheapest path has a cost that may be rounded. `space` has its start, and no goal."""
    cheapest = distances(space)[goals].min()
    if EXACT_BELOW <= cheapest < float("inf"):
        raise Invalid(
            f"The cheapest path costs about {cheapest:.3g}, and integers are added exactly only below 2^53 "
            f"({EXACT_BELOW:,}). Use a larger unit, or write the costs as decimals to accept rounding."
        )

"""A path problem, and its preparation for a search."""

from typing import Any

from engine.paths.space import Space
from engine.problem import Problem
from engine.result import Outcome, Result

EXACT_BELOW = 2**53  # A double holds every integer below this.
LONG_COST = 1e12  # From this cost on, the relative tolerances for rounding are no longer far below 1.


class PathProblem(Problem):
    """Making one must be cheap, since every request is checked so. Slow work belongs in `open_space`."""

    interface = "Space"
    space: Space  # Set by `prepare`.
    names_moves = False
    retargeted = False  # The goal is out of reach, and the space leads to the nearest state instead.
    integer_costs = False  # Sums are exact, so paths that differ by 1 are not taken for equal however long.
    overestimate_warning = "The heuristic may overestimate, so the path is not proven to be the cheapest."

    def open_space(self, informed: bool) -> Space:
        """Make the space for one search, before the clock starts. Only an `informed` search asks for estimates."""
        raise NotImplementedError

    def open_guided_space(self, model: Any) -> Space:
        """Make a space whose estimates come from a learnt model, or without one are derived from the rules."""
        raise NotImplementedError

    def retarget_to_closest(self) -> None:
        """If the goal cannot be reached, replace it with the nearest states that can."""
        raise NotImplementedError

    def explain_no_path(self) -> list[str]:
        """Return warnings that name a likely slip in the request, for a search that has proven there is no path."""
        return []

    def unanswered(self) -> Result:
        return Result(Outcome.UNKNOWN, {"path": None, "cost": None} | ({"moves": None} if self.names_moves else {}))


def prepare_blind(problem: PathProblem, closest: bool, underestimates: bool = False, **_: Any) -> None:
    if closest:
        problem.retarget_to_closest()
    problem.space = problem.open_space(informed=underestimates)


def prepare_informed(
    problem: PathProblem, closest: bool, heuristic: str | None = None, model: Any = None, **_: Any
) -> None:
    if heuristic or model:
        problem.space = problem.open_guided_space(model)
    else:
        prepare_blind(problem, closest, underestimates=True)

"""One job's constraint problem: a model, and how its assignments read to the caller."""

import bisect
import math
from collections.abc import Sequence
from typing import Any

from engine.constraints.model.model import ConstraintModel
from engine.constraints.model.query import Query
from engine.errors import Invalid, quote, within
from engine.problem import Problem
from engine.result import Outcome, Result


class ConstraintProblem(Problem):
    """A type of problem subclasses this. Each job has a shallow copy, which differs only in `initial`."""

    model: ConstraintModel
    interface = "ConstraintModel"
    maximises = False  # The objective is then minus the model's cost.
    cost_scale: int | None = None  # For an objective with decimals: what it was multiplied by to make the cost whole.
    initial: tuple[int, ...] | None = None  # The caller's warm start, once prepared.

    @property
    def nbytes(self) -> int:
        return int(self.model.nbytes)

    @property
    def has_objective(self) -> bool:
        return self.model.builder.cost is not None

    def query(self, listing: bool) -> Query:
        return Query(self.model, listing=listing)

    def describe(self, values: Sequence[int]) -> Any:
        """Turn the variables' values into a `solution`."""
        raise NotImplementedError

    def read(self, solution: Any) -> list[int]:
        """Turn a caller's `solution`, which may break constraints, into values within the variables' domains."""
        raise NotImplementedError

    def details(self, values: Sequence[int] | None) -> dict[str, Any]:
        """Return what a result says of its best solution, or of having none, beside `solution` and `objective`."""
        return {}

    def origins_by_constraint(self) -> list[list[int]] | None:
        """Return the origins of each of the caller's constraints, if a result is to say which of them conflict."""
        return None

    def describe_conflict(self, origins: Sequence[int] | None) -> dict[str, Any]:
        """Return the result's fields for origins that cannot hold together, or for not knowing them yet."""
        raise NotImplementedError

    def admits(self, values: Sequence[int]) -> bool:
        """Say whether values meet what the problem asks beyond its model."""
        return True

    def canonical(self, values: tuple[int, ...]) -> tuple[int, ...]:
        """Return the form of a solution in which its cost is the objective."""
        return values

    def least_cost(self) -> float | None:
        """Return a proven lower bound on the cost that is known without a search."""
        return None

    def infeasibility_warnings(self, conflict: Sequence[int]) -> list[str]:
        """Return warnings that help to see why there is no solution."""
        return []

    def bits(self) -> float:
        """Return the logarithm, to base 2, of the number of assignments."""
        return sum(math.log2(len(values)) for values in self.model.builder.domains)

    def unanswered(self) -> Result:
        objective = {"objective": None} if self.has_objective else {}
        return Result(Outcome.UNKNOWN, {"solution": None} | objective | self.details(None))


def prepare_start(problem: ConstraintProblem, initial: Any, **_: Any) -> None:
    problem.initial = None if initial is None else tuple(problem.read(initial))


def read_value(value: Any, allowed: Sequence[int], shape: tuple[int, ...] = ()) -> list[int]:
    """Read part of a caller's solution: one of the `allowed` integers, or nested lists of them, row after row."""
    if shape:
        if not isinstance(value, list) or len(value) != shape[0]:
            raise Invalid(f"Expected a list of {shape[0]}, not {quote(value)}.")
        cells: list[int] = []
        for index, item in enumerate(value):
            with within(index):
                cells += read_value(item, allowed, shape[1:])
        return cells
    if type(value) is int or (type(value) is float and value.is_integer()):
        if allowed[0] <= value <= allowed[-1] and allowed[bisect.bisect_left(allowed, value)] == value:
            return [int(value)]
    what = "an integer" if isinstance(allowed, range) else "one of the variable's values"
    raise Invalid(f"Expected {what} from {allowed[0]} to {allowed[-1]}, not {quote(value)}.")

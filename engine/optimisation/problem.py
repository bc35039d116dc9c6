"""What the methods and the registry know of an optimisation problem."""

import math
from typing import TYPE_CHECKING, Any

from engine.errors import Invalid, quote
from engine.optimisation.operators import Crossover, Descent, Gradient, Penalties, Perturbation, TabuAttributes
from engine.problem import Problem
from engine.result import Outcome, Result

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.optimisation.landscape import Landscape
    from engine.rng import Random

EXACT_INTEGERS = 2**53  # A float holds every integer up to this.


class OptimisationProblem(Problem):
    """Makes landscapes and their operators, and translates between their saved solutions and costs and the caller's."""

    interface: str | None = "Landscape"
    maximises = False
    continuous = False  # Every variable is real, so it has a `gradient`.
    has_equalities = False  # Its landscapes project what they `load` onto some linear equalities.
    mutation_rate = 0.5  # What suits its crossover.
    initial: bytes | None = None  # The caller's warm start, once prepared.
    infeasible_cost = math.inf  # A solution that costs this much has paid for something that is forbidden.
    proven_infeasible = False  # By a test that `prepare` made.

    def landscape(self, budget: "Budget", rng: "Random") -> "Landscape":
        raise NotImplementedError

    # The operators of a landscape that this problem made. See operators.py.

    def tabu_attributes(self, landscape: Any) -> TabuAttributes:
        raise NotImplementedError

    def crossover(self, landscape: Any) -> Crossover:
        raise NotImplementedError

    def descent(self, landscape: Any) -> Descent | None:
        return None

    def perturbation(self, landscape: Any) -> Perturbation:
        return Perturbation(landscape)

    def gradient(self, landscape: Any) -> Gradient:
        raise NotImplementedError

    def penalties(self, landscape: Any) -> Penalties:
        return Penalties()

    # Solutions and costs, as the caller has them

    def check_solution(self, solution: Any) -> None:
        """Raise `Invalid` unless a caller's solution will do as a warm start. The problem is not yet prepared."""
        self.encode(solution)

    def encode(self, solution: Any) -> bytes:
        """Turn a caller's solution into a saved one."""
        raise NotImplementedError

    def decode(self, saved: bytes) -> Any:
        raise NotImplementedError

    def has_gradient(self) -> bool:
        """Say whether `prepare_gradients` will succeed."""
        return self.continuous

    def prepare(self) -> None:
        """Build what its landscapes share."""

    def prepare_gradients(self) -> None:
        """Build what they need besides to give gradients."""

    def cost_of(self, objective: float) -> float:
        return -objective if self.maximises else objective

    def objective_of(self, cost: float) -> float:
        objective = -cost if self.maximises else cost
        return int(objective) if objective.is_integer() and abs(objective) <= EXACT_INTEGERS else objective

    def unanswered(self) -> Result:
        return Result(Outcome.UNKNOWN, {"solution": None, "objective": None, "bound": None}, {"history": []})


def prepare(problem: OptimisationProblem, initial: Any, **_: Any) -> None:
    problem.prepare()
    problem.initial = None if initial is None else problem.encode(initial)


def prepare_gradients(problem: OptimisationProblem, initial: Any, **_: Any) -> None:
    prepare(problem, initial)
    problem.prepare_gradients()


def penalty_above(cost: float) -> float:
    """Return a power of two that is over twice this cost, so that its multiples are exact and plain to see in a sum."""
    return math.ldexp(2, math.frexp(cost)[1])


def read_list(value: Any, length: int | None, what: str) -> list[Any]:
    if not isinstance(value, list) or length not in (None, len(value)):
        raise Invalid(f"Expected a list of {what if length is None else f'{length:,} {what}'}, not {quote(value)}.")
    return value


def read_number(value: Any, lowest: float, highest: float, *place: str | int, whole: bool = False) -> float:
    if type(value) not in (int, float) or not lowest <= value <= highest or (whole and value != int(value)):
        kind = "an integer" if whole else "a number"
        raise Invalid(f"Expected {kind} from {lowest:,} to {highest:,}, not {quote(value)}.", *place)
    return int(value) if whole else float(value)


def read_indexes(value: Any, count: int, *, every: bool) -> list[int]:
    """Read distinct indexes below `count`: `every` one of them, or any."""
    indexes: dict[int, None] = {}
    for place, item in enumerate(read_list(value, count if every else None, "distinct indexes")):
        index = int(read_number(item, 0, count - 1, place, whole=True))
        if index in indexes:
            raise Invalid(f"{index} appears twice; each index may appear only once.", place)
        indexes[index] = None
    return list(indexes)

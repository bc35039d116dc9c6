"""The cases in which `auto` picks one optimiser over another. Each is named by an entry.

Rates are fixed figures rather than measured ones, so that the machine does not change the choice.
"""

import math
from collections.abc import Mapping
from typing import Any

from engine.algorithm import Preference
from engine.limits import Limits

HELD_KARP_MOST_CITIES = 23
HELD_KARP_STATES_PER_MS = 10_000
TOUR_NODES_PER_MS = 1_500
BREEDING_PAIRS_PER_MS = 4_000  # The time that a population needs grows about as the number of pairs of cities.
MOST_FACILITIES_FOR_TABU = 200  # Up to here it keeps the change in cost of every swap.
MOST_FOR_NEWTON = 50


def _can_afford_held_karp(problem: Any, params: Mapping[str, Any], limits: Limits) -> bool:
    if problem.count > HELD_KARP_MOST_CITIES:
        return False
    states: int = problem.count * 2**problem.count // 4
    affordable = min(limits.time_ms * HELD_KARP_STATES_PER_MS, (limits.nodes or 2 * states) // 2)
    return states <= affordable and 16 * states < limits.memory_mb << 20


def _population_can_converge(problem: Any, params: Mapping[str, Any], limits: Limits) -> bool:
    ms = min(limits.time_ms, (limits.nodes or math.inf) / TOUR_NODES_PER_MS)
    return problem.address_count**2 <= ms * BREEDING_PAIRS_PER_MS and limits.depth is None


ANY_LANDSCAPE = Preference(1, "any problem")
ANY_FLEET = Preference(2, "any fleet")
ANY_KNAPSACK = Preference(2, "any knapsack")
TOUR_OR_SITES = Preference(2, "tours and facility location", problems=("tsp", "facility_location"))
TOUR_WITH_TIME_TO_BREED = Preference(
    3, "a tour whose budget lets a population converge", _population_can_converge, ("tsp",)
)
AFFORDABLE_EXACT_TOUR = Preference(4, "a tour whose table of subsets fits the budget", _can_afford_held_karp)
SMALL_QUADRATIC_ASSIGNMENT = Preference(
    2,
    f"a quadratic assignment of up to {MOST_FACILITIES_FOR_TABU} facilities",
    lambda problem, params, limits: problem.count <= MOST_FACILITIES_FOR_TABU,
    ("quadratic_assignment",),
)
SMOOTH = Preference(2, "a smooth objective", lambda problem, params, limits: problem.model.is_smooth, ("optimize",))
SMOOTH_AND_SMALL = Preference(
    3,
    f"a smooth objective of up to {MOST_FOR_NEWTON} variables, without linear equalities",
    lambda problem, params, limits: (
        problem.model.is_smooth and problem.model.size <= MOST_FOR_NEWTON and problem.model.equalities is None
    ),
    ("optimize",),
)
LINEAR = Preference(4, "a linear objective with linear conditions", lambda problem, params, limits: problem.is_linear)
ANY_DATA = Preference(1, "any data to fit")
ANY_ASSIGNMENT = Preference(1, "any assignment")

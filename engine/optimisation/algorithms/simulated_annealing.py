"""Simulated annealing. Kirkpatrick, Gelatt and Vecchi (1983).

Each cooling is several times as long as the one before, and the last is stretched to end with the budget. So a search
that is stopped early has a cold solution to show, and most of the time still goes to one slow cooling.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.optimisation.runner import local_search

if TYPE_CHECKING:
    from engine.native import INFINITY, exp, pow
    from engine.optimisation.algorithms.hill_climbing import climb_briefly
    from engine.optimisation.landscape import Landscape, Move
    from engine.optimisation.search import LandscapeSearch
else:
    from cython.cimports.engine.native import INFINITY, exp, pow
    from cython.cimports.engine.optimisation.algorithms.hill_climbing import climb_briefly
    from cython.cimports.engine.optimisation.landscape import Landscape, Move
    from cython.cimports.engine.optimisation.search import LandscapeSearch

FIRST_COOLING_SWEEPS = cython.declare(cython.const[cython.int], 30)
GROWTH = cython.declare(cython.const[cython.int], 4)
QUENCH_SHARE = cython.declare(cython.const[cython.double], 0.02)  # Of the budget, left for the last climb.
MOVES_PER_TEMPERATURE = cython.declare(cython.const[cython.int], 100)
SAMPLES = cython.declare(cython.const[cython.int], 256)
# A rise of this many temperatures is never taken, so no random number is drawn for it.
CUTOFF = cython.declare(cython.const[cython.double], 20)
FITTED = cython.declare(cython.const[cython.double], -1)

Schedule: Any = cython.struct(hot=cython.double, cold=cython.double)


@local_search
def simulated_annealing(
    search: LandscapeSearch, initial_temperature: float | None, final_temperature: float | None
) -> None:
    given = cython.declare(Schedule)
    given.hot = FITTED if initial_temperature is None else initial_temperature
    given.cold = FITTED if final_temperature is None else final_temperature
    length: cython.double = FIRST_COOLING_SWEEPS * cython.cast(cython.double, search.landscape.neighbourhood)
    with cython.nogil:
        while True:
            began = search.fraction_used()
            climb_briefly(search)
            search.update_incumbent()
            cool(search, search.landscape, fit_schedule(search, search.landscape, given), length)
            climb_briefly(search)
            if not search.restart():
                break
            used = search.fraction_used()
            room_for_two: cython.bint = (used - began) * GROWTH * (1 + GROWTH) < 1 - used
            length = length * GROWTH if room_for_two else INFINITY


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def cool(search: LandscapeSearch, landscape: Landscape, schedule: Schedule, length: cython.double) -> cython.void:
    """Cool geometrically over `length` moves, or over the rest of the budget if that is shorter."""
    move = cython.declare(Move)
    first_node = search.budget.nodes
    began = search.fraction_used()
    share = max((1 - began) * (1 - QUENCH_SHARE), 1e-9)
    while search.next_iteration():
        progress = max((search.budget.nodes - first_node) / length, (search.fraction_used() - began) / share)
        if progress >= 1:
            return
        temperature = schedule.hot * pow(schedule.cold / schedule.hot, progress) if schedule.hot > 0 else 0
        for _ in range(MOVES_PER_TEMPERATURE):
            if not search.budget.spend():
                return
            if landscape.neighbour(search.rng.below(landscape.neighbourhood), cython.address(move)) and (
                move.delta <= 0
                or (move.delta < CUTOFF * temperature and search.rng.uniform() < exp(-move.delta / temperature))
            ):
                search.make_move(cython.address(move))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def fit_schedule(search: LandscapeSearch, landscape: Landscape, given: Schedule) -> Schedule:
    """Start where a typical rise out of this local optimum is rare, and end where even the smallest are."""
    move = cython.declare(Move)
    rises = cython.declare(cython.double[256])  # In ascending order.
    count: cython.int = 0
    for _ in range(min(4 * SAMPLES, 16 * cython.cast(cython.longlong, landscape.neighbourhood))):
        if count == SAMPLES or not search.budget.spend():
            break
        index = search.rng.below(landscape.neighbourhood)
        if landscape.neighbour(index, cython.address(move)) and landscape.tolerance() < move.delta < INFINITY:
            place = count
            while place and rises[place - 1] > move.delta:
                rises[place] = rises[place - 1]
                place -= 1
            rises[place] = move.delta
            count += 1

    typical: cython.double = 0
    for place in range(count):
        typical += min(rises[place], rises[count * 19 // 20]) / count
    schedule: Schedule = given
    if given.hot == FITTED:
        schedule.hot = max(0.25 * typical, given.cold)
    if given.cold == FITTED:
        schedule.cold = min(0.1 * rises[count // 50], schedule.hot) if count else 0
    schedule.cold = max(schedule.cold, 1e-30 * schedule.hot)  # A geometric schedule cannot reach zero.
    return schedule

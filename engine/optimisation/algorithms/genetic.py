"""A genetic algorithm with the crossover of its domain, and its descent if it has one. Holland (1975).

Selection is Nagata and Kobayashi's (2013): the members stand in a random ring, each mates with the next, and the child
replaces its first parent if it is no worse. No member can take over the population, so diversity lasts.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

from engine.optimisation.runner import local_search

if TYPE_CHECKING:
    from engine.memory import Block
    from engine.native import INFINITY, pow
    from engine.optimisation.algorithms.population import Population
    from engine.optimisation.operators import Crossover, Descent, random_walk
    from engine.optimisation.search import LandscapeSearch
else:
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import INFINITY, pow
    from cython.cimports.engine.optimisation.algorithms.population import Population
    from cython.cimports.engine.optimisation.operators import Crossover, Descent, random_walk
    from cython.cimports.engine.optimisation.search import LandscapeSearch

FIRST_POPULATION = cython.declare(cython.const[cython.int], 10)
LARGEST_POPULATION = cython.declare(cython.const[cython.int], 1_000)
GROWTH = cython.declare(cython.const[cython.double], 3)
# The work of a round grows about as this power of its population.
EFFORT_EXPONENT = cython.declare(cython.const[cython.double], 1.25)
PATIENCE = cython.declare(cython.const[cython.int], 20)


@local_search
def genetic(search: LandscapeSearch, population: int | None, mutation_rate: float | None) -> None:
    fitted: cython.bint = population is None
    count: cython.int = FIRST_POPULATION if population is None else population
    rate: cython.double = search.problem.mutation_rate if mutation_rate is None else mutation_rate
    members: Population = Population(search.landscape)
    ring: Block = Block(search.budget)
    crossover: Crossover = search.problem.crossover(search.landscape)
    descent: Descent | None = search.problem.descent(search.landscape)
    while not (members.reserve(count) and ring.grow(count * cython.sizeof(cython.int))):
        if not fitted or count == 2:
            raise MemoryError
        count -= 1
    with cython.nogil:
        while True:
            began = search.fraction_used()
            if initialise(search, descent, members, count):
                evolve(search, crossover, descent, members, cython.cast(cython.p_int, ring.data), count, rate)
            if not search.restart():
                break
            wanted = next_population(count, search.fraction_used() - began, 1 - search.fraction_used())
            if fitted and members.reserve(wanted) and ring.grow(wanted * cython.sizeof(cython.int)):
                count = wanted


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def next_population(count: cython.int, spent: cython.double, left: cython.double) -> cython.int:
    """Grow step by step while there is room for a still larger round after; else take what the budget can finish."""
    affordable = pow(left / max(spent, 1e-9), 1 / EFFORT_EXPONENT)
    factor = GROWTH if affordable > GROWTH * GROWTH * 1.5 else affordable
    return cython.cast(cython.int, max(FIRST_POPULATION, min(count * factor, LARGEST_POPULATION)))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def initialise(search: LandscapeSearch, descent: Descent | None, members: Population, count: cython.int) -> cython.bint:
    """Fill the population with the current solution and fresh ones. Return false if the budget ran out."""
    for member in range(count):
        if not (search.budget.spend() and search.budget.alive()):
            return False
        if member:
            search.landscape.construct()
        if descent is not None:
            descent.descend(True, INFINITY)
        search.update_incumbent()
        members.save(member)
    return True


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def evolve(
    search: LandscapeSearch,
    crossover: Crossover,
    descent: Descent | None,
    members: Population,
    ring: cython.p_int,
    count: cython.int,
    mutation_rate: cython.double,
) -> cython.void:
    """Breed until the best member has long not improved, and the others have converged."""
    for place in range(count):
        ring[place] = place
    lowest: cython.double = INFINITY
    stale: cython.double = 0
    while stale < PATIENCE and search.next_iteration():
        search.rng.shuffle(ring, count)
        improved: cython.int = 0
        for place in range(count):
            if not (search.budget.spend() and search.budget.alive()):
                return
            parent = ring[place]
            members.load(parent)
            crossover.cross(members.solution(ring[(place + 1) % count]))
            if search.rng.uniform() < mutation_rate:
                random_walk(search.landscape, 1)
            if descent is not None:
                descent.descend(False, INFINITY)
            search.update_incumbent_if_due()
            if search.landscape.cost <= members.cost(parent):
                improved += search.landscape.cost + search.landscape.tolerance() < members.cost(parent)
                members.save(parent)
            if search.landscape.cost + search.landscape.tolerance() < lowest:
                lowest, stale = search.landscape.cost, 0
        stale += 0.1 if improved else 1

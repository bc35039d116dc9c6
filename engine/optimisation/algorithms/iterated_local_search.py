"""Iterated local search. Lourenço, Martin and Stützle (2003)."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

from engine.optimisation.runner import local_search

if TYPE_CHECKING:
    from engine.native import INFINITY
    from engine.optimisation.algorithms.hill_climbing import climb_briefly
    from engine.optimisation.landscape import Landscape
    from engine.optimisation.operators import Descent, Perturbation
    from engine.optimisation.search import LandscapeSearch
else:
    from cython.cimports.engine.native import INFINITY
    from cython.cimports.engine.optimisation.algorithms.hill_climbing import climb_briefly
    from cython.cimports.engine.optimisation.landscape import Landscape
    from cython.cimports.engine.optimisation.operators import Descent, Perturbation
    from cython.cimports.engine.optimisation.search import LandscapeSearch

PATIENCE_PER_VARIABLE = cython.declare(cython.const[cython.int], 10)


@local_search
def iterated_local_search(search: LandscapeSearch) -> None:
    descent: Descent | None = search.problem.descent(search.landscape)
    perturbation: Perturbation = search.problem.perturbation(search.landscape)
    with cython.nogil:
        while True:
            iterate(search, search.landscape, descent, perturbation)
            if not search.restart():
                break


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def iterate(
    search: LandscapeSearch, landscape: Landscape, descent: Descent | None, perturbation: Perturbation
) -> cython.void:
    """Go from one local optimum to another that is no worse, until the kicks have long found no better one."""
    descend(search, descent, True, INFINITY)
    search.update_incumbent()
    stale: cython.longlong = 0
    while stale < PATIENCE_PER_VARIABLE * (1 + landscape.size) and search.next_iteration() and search.budget.spend():
        before = landscape.cost
        perturbation.checkpoint()
        perturbation.kick()
        descend(search, descent, False, before)
        search.update_incumbent_if_due()
        stale = 0 if landscape.cost < before - landscape.tolerance() else stale + 1
        if not landscape.cost <= before:
            perturbation.rollback()


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def descend(
    search: LandscapeSearch, descent: Descent | None, everywhere: cython.bint, cutoff: cython.double
) -> cython.void:
    if descent is None:
        climb_briefly(search)
    else:
        descent.descend(everywhere, cutoff)

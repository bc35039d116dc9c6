"""Iterated local search. Lourenço, Martin and Stützle (2003)."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

from engine.optimisation.runner import local_search

if TYPE_CHECKING:
    from engine.optimisation.algorithms.hill_climbing import settle
    from engine.optimisation.landscape import Landscape
    from engine.optimisation.search import Search
else:
    from cython.cimports.engine.optimisation.algorithms.hill_climbing import settle
    from cython.cimports.engine.optimisation.landscape import Landscape
    from cython.cimports.engine.optimisation.search import Search

PATIENCE_PER_VARIABLE = cython.declare(cython.const[cython.int], 10)


@local_search
def iterated_local_search(search: Search) -> None:
    with cython.nogil:
        while True:
            iterate(search, search.landscape)
            if not search.restart():
                break


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def iterate(search: Search, landscape: Landscape) -> cython.void:
    """Go from one local optimum to another that is no worse, until the kicks have long found no better one."""
    if not landscape.descend(True):
        settle(search)
    search.keep()
    stale: cython.longlong = 0
    while stale < PATIENCE_PER_VARIABLE * (1 + landscape.size) and search.step() and search.budget.spend():
        before = landscape.cost
        landscape.mark()
        landscape.kick()
        if not landscape.descend(False):
            settle(search)
        search.notice()
        stale = 0 if landscape.cost < before - landscape.tolerance() else stale + 1
        if not landscape.cost <= before:
            landscape.revert()

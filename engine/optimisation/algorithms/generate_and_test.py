"""Generate and test: blind sampling."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

from engine.optimisation.runner import local_search

if TYPE_CHECKING:
    from engine.optimisation.search import LandscapeSearch
else:
    from cython.cimports.engine.optimisation.search import LandscapeSearch


@local_search
def generate_and_test(search: LandscapeSearch) -> None:
    with cython.nogil:
        while search.next_iteration() and search.budget.spend():
            search.landscape.randomise()
            if search.landscape.cost < search.incumbent.cost:
                search.update_incumbent()

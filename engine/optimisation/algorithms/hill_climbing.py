"""First-choice hill climbing with sideways moves and random restarts. Russell and Norvig, section 4.1.1."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

from engine.optimisation.runner import local_search

if TYPE_CHECKING:
    from engine.optimisation.landscape import Landscape, Move
    from engine.optimisation.search import LandscapeSearch
else:
    from cython.cimports.engine.optimisation.landscape import Landscape, Move
    from cython.cimports.engine.optimisation.search import LandscapeSearch

BRIEF_SCANS = cython.declare(cython.const[cython.int], 30)
GOLDEN_SECTION = cython.declare(cython.const[cython.double], 0.6180339887)


@local_search
def hill_climbing(search: LandscapeSearch, restarts: int | None, sideways: int) -> None:
    most_restarts: cython.longlong = -1 if restarts is None else restarts
    most_sideways: cython.int = sideways
    with cython.nogil:
        while True:
            climb(search, search.landscape, most_sideways, True)
            if search.restarts == most_restarts or not search.restart():
                break


def climb_briefly(search: LandscapeSearch) -> cython.void:
    """Climb as a part of another method, with a limit: in a narrow curved valley small gains never end."""
    climb(search, search.landscape, 0, False)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def climb(
    search: LandscapeSearch, landscape: Landscape, sideways: cython.int, to_local_optimum: cython.bint
) -> cython.void:
    """Go round the neighbourhood, taking every improving move, until a full scan finds none."""
    move = cython.declare(Move)
    count: cython.longlong = landscape.neighbourhood
    stride = scattering_stride(count)
    index: cython.longlong = search.rng.below(count)
    give_up_at = search.budget.nodes + BRIEF_SCANS * count
    sideways_left = sideways
    untried = count
    while untried and (to_local_optimum or search.budget.nodes < give_up_at) and search.budget.spend():
        untried -= 1
        index += stride - count if index + stride >= count else stride
        if not landscape.neighbour(index, cython.address(move)):
            continue
        if move.delta < -landscape.tolerance():
            sideways_left = sideways
        elif move.delta <= 0 and sideways_left:
            sideways_left -= 1
        else:
            continue
        if to_local_optimum and not search.next_iteration():
            return
        search.make_move(cython.address(move))
        untried = count


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def scattering_stride(count: cython.longlong) -> cython.longlong:
    """Return a stride that visits every index once in a scan, and puts similar moves far apart."""
    stride = cython.cast(cython.longlong, count * GOLDEN_SECTION)
    while True:
        divisor, rest = count, stride
        while rest:
            divisor, rest = rest, divisor % rest
        if divisor == 1:
            return stride
        stride += 1

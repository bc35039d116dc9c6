"""Tabu search with aspiration. Glover (1989), with the random tenures of Taillard (1991)."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

from engine.optimisation.runner import local_search

if TYPE_CHECKING:
    from engine.memory import Block
    from engine.native import INFINITY, scramble
    from engine.optimisation.landscape import Landscape, Move
    from engine.optimisation.operators import Attributes, Perturbation, TabuAttributes
    from engine.optimisation.search import LandscapeSearch
else:
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import INFINITY, scramble
    from cython.cimports.engine.optimisation.landscape import Landscape, Move
    from cython.cimports.engine.optimisation.operators import Attributes, Perturbation, TabuAttributes
    from cython.cimports.engine.optimisation.search import LandscapeSearch

# Of a larger neighbourhood, each move looks at the next so many.
MOST_CANDIDATES = cython.declare(cython.const[cython.int], 20_000)
LONGEST_FITTED_TENURE = cython.declare(cython.const[cython.int], 60)
PATIENCE_PER_VARIABLE = cython.declare(cython.const[cython.int], 20)
ROUNDS_PER_FRESH_START = cython.declare(cython.const[cython.int], 4)


@local_search
def tabu(search: LandscapeSearch, tenure: int | None) -> None:
    tabu_list: TabuList = TabuList(search, tenure)
    perturbation: Perturbation = search.problem.perturbation(search.landscape)
    with cython.nogil:
        while True:
            walk(search, search.landscape, tabu_list)
            if (search.restarts + 1) % ROUNDS_PER_FRESH_START == 0:
                if not search.restart():
                    break
            elif not search.restart_near_best(perturbation, 2):
                break


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def walk(search: LandscapeSearch, landscape: Landscape, tabu_list: TabuList) -> cython.void:
    """Take the best move that is allowed, again and again, until the round has long had no new best."""
    move = cython.declare(Move)
    chosen = cython.declare(Move)
    lowest = landscape.cost
    index: cython.int = 0
    stale: cython.longlong = 0
    while stale < PATIENCE_PER_VARIABLE * (1 + landscape.size) and search.next_iteration():
        chosen.delta = INFINITY
        aspiration = lowest - landscape.cost - landscape.tolerance()  # A new best is worth breaking a tabu for.
        for _ in range(min(landscape.neighbourhood, MOST_CANDIDATES)):
            if not search.budget.spend():
                break
            index = index + 1 if index + 1 < landscape.neighbourhood else 0
            if (
                landscape.neighbour(index, cython.address(move))
                and move.delta < chosen.delta
                and (move.delta < aspiration or not tabu_list.forbids(cython.address(move)))
            ):
                chosen = move
        if landscape.neighbourhood <= MOST_CANDIDATES:
            index = search.rng.below(landscape.neighbourhood)  # So that ties fall at random.
        tabu_list.now += 1
        stale += 1
        if chosen.delta < INFINITY:
            tabu_list.forbid_undoing(cython.address(chosen))
            search.make_move(cython.address(chosen))
            if chosen.delta < aspiration:
                lowest, stale = landscape.cost, 0


@cython.final
@cython.cclass
class TabuList:
    """Until when each dropped attribute may not come back. A collision of hashes only forbids a move too many."""

    search: LandscapeSearch
    attributes: TabuAttributes
    block: Block
    until: cython.p_longlong
    mask: cython.ulonglong
    now: cython.longlong
    shortest: cython.int
    longest: cython.int

    def __init__(self, search: LandscapeSearch, tenure: int | None) -> None:
        fitted = min(search.landscape.size, LONGEST_FITTED_TENURE)
        self.shortest, self.longest = (1 + fitted // 8, 2 + fitted) if tenure is None else (tenure, tenure)
        self.search = search
        self.attributes = search.problem.tabu_attributes(search.landscape)
        self.mask = (1 << min(int(128 * cython.cast(cython.longlong, self.longest)).bit_length(), 16)) - 1
        self.block = Block(search.budget)
        self.until = cython.cast(
            cython.p_longlong, self.block.require((self.mask + 1) * cython.sizeof(cython.longlong))
        )
        self.now = 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def forbids(self, move: cython.pointer[Move]) -> cython.bint:
        changes = cython.declare(Attributes)
        self.attributes.describe(move, cython.address(changes))
        return (
            self.until[scramble(changes.added[0]) & self.mask] > self.now
            and self.until[scramble(changes.added[1]) & self.mask] > self.now
        )

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def forbid_undoing(self, move: cython.pointer[Move]) -> cython.void:
        changes = cython.declare(Attributes)
        self.attributes.describe(move, cython.address(changes))
        tenure = self.shortest + self.search.rng.below(self.longest - self.shortest + 1)
        slot: cython.int
        for slot in range(3):
            self.until[scramble(changes.dropped[slot]) & self.mask] = self.now + tenure

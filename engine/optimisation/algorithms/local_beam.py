"""Local beam search, plain and stochastic. Russell and Norvig, section 4.1.3."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.optimisation.runner import local_search

if TYPE_CHECKING:
    from engine.memory import Block
    from engine.native import INFINITY, fabs, log
    from engine.optimisation.algorithms.population import Population
    from engine.optimisation.landscape import Landscape, Move
    from engine.optimisation.search import LandscapeSearch
else:
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import INFINITY, fabs, log
    from cython.cimports.engine.optimisation.algorithms.population import Population
    from cython.cimports.engine.optimisation.landscape import Landscape, Move
    from cython.cimports.engine.optimisation.search import LandscapeSearch

FEWEST_CANDIDATES = cython.declare(cython.const[cython.int], 256)
PATIENCE = cython.declare(cython.const[cython.int], 30)
# The stochastic beam's temperature, as a share of a typical move's change in cost.
NOISE = cython.declare(cython.const[cython.double], 0.05)

Successor: Any = cython.struct(rank=cython.double, parent=cython.int, move=Move)


@local_search
def local_beam(search: LandscapeSearch, width: int, stochastic: bool) -> None:
    beam: LocalBeam = LocalBeam(search, width, stochastic)
    with cython.nogil:
        while True:
            beam.run(search, search.landscape)
            if not search.restart():
                break


@cython.final
@cython.cclass
class LocalBeam:
    width: cython.int
    stochastic: cython.bint
    temperature: cython.double
    members: Population  # Two generations, in halves that take turns.
    current: cython.int  # Where the current half begins.
    count: cython.int
    block: Block
    successors: cython.pointer[Successor]  # The best so far, best first.
    found: cython.int

    def __init__(self, search: LandscapeSearch, width: int, stochastic: bool) -> None:
        self.width = width
        self.stochastic = stochastic
        self.members = Population(search.landscape)
        if not self.members.reserve(2 * width):
            raise MemoryError
        self.block = Block(search.budget)
        self.successors = cython.cast(cython.pointer[Successor], self.block.require(width * cython.sizeof(Successor)))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def run(self, search: LandscapeSearch, landscape: Landscape) -> cython.void:
        """Start from the current solution and fresh ones, and go on until the beam has long had no new best."""
        self.current, self.count, self.temperature = 0, self.width, 0
        for member in range(self.width):
            if not (search.budget.spend() and search.budget.alive()):
                return
            if member:
                landscape.construct()
                search.update_incumbent_if_due()
            self.members.save(member)

        lowest: cython.double = INFINITY
        stale: cython.int = 0
        while stale < PATIENCE and self.count and search.next_iteration():
            self.choose_successors(search, landscape)
            stale += 1
            following = self.width - self.current
            for member in range(self.found):
                if not search.budget.alive():
                    return
                self.members.load(self.successors[member].parent)
                search.make_move(cython.address(self.successors[member].move))
                self.members.save(following + member)
                if landscape.cost + landscape.tolerance() < lowest:
                    lowest, stale = landscape.cost, 0
            self.current, self.count = following, self.found

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def choose_successors(self, search: LandscapeSearch, landscape: Landscape) -> cython.void:
        """Rank the neighbours of every member, or a sample of them where there are many.

        Ranking by cost plus Gumbel noise draws survivors without replacement, in proportion to exp(-cost / T).
        """
        successor = cython.declare(Successor)
        candidates = min(landscape.neighbourhood, max(FEWEST_CANDIDATES, 2 * landscape.size))
        sampled: cython.bint = candidates < landscape.neighbourhood
        total_change: cython.double = 0
        moves: cython.longlong = 0
        self.found = 0
        for parent in range(self.current, self.current + self.count):
            self.members.load(parent)
            successor.parent = parent
            first = search.rng.below(candidates)  # So that ties fall at random.
            for turn in range(candidates):
                if not search.budget.spend():
                    return
                index = search.rng.below(landscape.neighbourhood) if sampled else (first + turn) % candidates
                if landscape.neighbour(index, cython.address(successor.move)):
                    successor.rank = landscape.cost + successor.move.delta
                    if self.temperature > 0:
                        successor.rank += self.temperature * log(-log(1 - search.rng.uniform()))
                    self.consider(cython.address(successor))
                    total_change += fabs(successor.move.delta)
                    moves += 1
        if self.stochastic and moves:
            self.temperature = NOISE * total_change / moves

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def consider(self, successor: cython.pointer[Successor]) -> cython.void:
        if self.found < self.width:
            self.found += 1
        elif not successor.rank < self.successors[self.width - 1].rank:
            return
        place = self.found - 1
        while place and successor.rank < self.successors[place - 1].rank:
            self.successors[place] = self.successors[place - 1]
            place -= 1
        self.successors[place] = successor[0]

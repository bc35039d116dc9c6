"""Genetic programming with a niche for each size of formula, so that large ones never crowd out small ones.

A round starts from random formulas, and lets their sizes grow. Each round is longer than the one before, and every
third goes on from the best formulas so far.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.budget import OUT_OF_TIME, Budget
    from engine.memory import Block
    from engine.native import INFINITY, exp, log
    from engine.optimisation.domains.formulas.columns import MOST_NODES, Formula
    from engine.optimisation.domains.formulas.fitting import Fitter
    from engine.optimisation.domains.formulas.variation import Variation
    from engine.rng import Random
else:
    from cython.cimports.engine.budget import OUT_OF_TIME, Budget
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import INFINITY, exp, log
    from cython.cimports.engine.optimisation.domains.formulas.columns import MOST_NODES, Formula
    from cython.cimports.engine.optimisation.domains.formulas.fitting import Fitter
    from cython.cimports.engine.optimisation.domains.formulas.variation import Variation
    from cython.cimports.engine.rng import Random

SEARCH_ROWS, FITTING_ROWS = 256, 10_000
NICHE = cython.declare(cython.const[cython.int], 24)
ALIKE = cython.declare(cython.const[cython.double], 1.01)  # Errors within this ratio are taken for one formula's.
TOURNAMENT = cython.declare(cython.const[cython.int], 3)
FIRST_ROUND = cython.declare(cython.const[cython.int], 15_000)
RANDOM_FORMULAS = cython.declare(cython.const[cython.int], 500)
FIRST_LONGEST = cython.declare(cython.const[cython.int], 7)


@cython.final
@cython.cclass
class Evolution:
    """Formulas compete on a sample of the rows. One that sets a record is fitted to more, and joins the `front`."""

    front: Any
    budget: Budget
    rng: Random
    variation: Variation
    sample: Fitter
    whole: Fitter
    block: Block
    members: cython.pointer[Formula]  # `NICHE` for each length.
    records: cython.pointer[Formula]  # The best of each length, in any round.
    counts: cython.int[65]
    longest: cython.int
    exact: cython.double  # An error this small is rounding.
    last_node: cython.longlong  # Once a fit is exact, a shorter one is sought until here.
    until_ms: cython.double

    def __init__(self, problem: Any, front: Any, longest: int, until_ms: float, budget: Budget, rng: Random) -> None:
        self.front, self.budget, self.rng, self.until_ms = front, budget, rng, until_ms
        self.longest, self.exact, self.last_node = min(longest, MOST_NODES), problem.exact_error, 2**62
        self.variation = Variation(problem.operations, len(problem.inputs), rng)
        rows = len(problem.outputs)
        self.sample = Fitter(problem, min(rows, SEARCH_ROWS), longest, budget)
        self.whole = Fitter(problem, min(rows, FITTING_ROWS), longest, budget) if rows > SEARCH_ROWS else self.sample
        self.block = Block(budget)
        self.block.require((self.longest + 1) * (NICHE + 1) * cython.sizeof(Formula))
        self.records = cython.cast(cython.pointer[Formula], self.block.data)
        self.members = self.records + self.longest + 1
        length: cython.int
        for length in range(self.longest + 1):
            self.records[length].error = INFINITY

    def run(self) -> None:
        rounds: cython.int = 0
        children: cython.double = FIRST_ROUND
        with cython.nogil:
            while self.run_round(cython.cast(cython.longlong, children), rounds % 3 == 2):
                rounds += 1
                children *= 1.2

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def run_round(self, children: cython.longlong, resumes: cython.bint) -> cython.bint:
        child = cython.declare(Formula)
        length: cython.int
        for length in range(self.longest + 1):
            self.counts[length] = resumes and self.records[length].error < INFINITY
            self.members[length * NICHE] = self.records[length]
        born: cython.longlong
        for born in range(children):
            if born % 16 == 0 and self.budget.elapsed_ms() >= self.until_ms:
                self.budget.end(OUT_OF_TIME)
            if self.budget.nodes >= self.last_node or not self.budget.spend():
                return False
            longest: cython.int = self.longest
            if not resumes:
                longest = min(longest, FIRST_LONGEST + longest * born * born // (children * children))
            parent = self.select(longest) if born >= RANDOM_FORMULAS else cython.NULL
            donor = self.select(longest) if parent != cython.NULL else cython.NULL
            if donor == cython.NULL:
                fits = self.variation.random_formula(cython.address(child), longest)
            else:
                fits = self.variation.breed(parent, donor, cython.address(child), longest)
            if fits:
                self.consider(cython.address(child))
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def select(self, longest: cython.int) -> cython.pointer[Formula]:
        """A tournament in which a node costs a random amount, so that every part of the front wins some."""
        parsimony = exp(-5 * self.rng.uniform())
        winner: cython.pointer[Formula] = cython.NULL
        best: cython.double = INFINITY
        for _ in range(TOURNAMENT):
            length = 1 + self.rng.below(longest)
            if self.counts[length]:
                member = self.members + length * NICHE + self.rng.below(self.counts[length])
                score = log(member.error + self.exact) + parsimony * length
                if score < best:
                    winner, best = member, score
        return winner

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def consider(self, child: cython.pointer[Formula]) -> cython.void:
        """Fit a child. It takes the place of a member that is alike, or else of the worst in its niche."""
        length = child.length
        niche = self.members + length * NICHE
        worst: cython.int = 0
        index: cython.int
        for index in range(1, self.counts[length]):
            worst = index if niche[index].error > niche[worst].error else worst
        cutoff = niche[worst].error if self.counts[length] == NICHE else INFINITY
        self.sample.fit(child, 10, 0.05, cutoff)
        if not child.error < cutoff or self.has_shorter_equal(child):
            return
        if self.is_record(child):
            self.set_record(child)
        place = worst if self.counts[length] == NICHE else self.counts[length]
        for index in range(self.counts[length]):
            if niche[index].error < ALIKE * child.error and child.error < ALIKE * niche[index].error:
                if child.error >= niche[index].error:
                    return
                place = index
        niche[place] = child[0]
        self.counts[length] = max(self.counts[length], place + 1)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def has_shorter_equal(self, child: cython.pointer[Formula]) -> cython.bint:
        """A formula with the very error of a shorter one is nearly always the same, with parts that do nothing."""
        length: cython.int
        index: cython.int
        for length in range(1, child.length):
            for index in range(length * NICHE, length * NICHE + self.counts[length]):
                if 0.9999 * child.error < self.members[index].error < 1.0001 * child.error:
                    return True
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def is_record(self, child: cython.pointer[Formula]) -> cython.bint:
        length: cython.int
        for length in range(1, child.length + 1):
            if child.error >= 0.9999 * self.records[length].error:
                return False
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def set_record(self, child: cython.pointer[Formula]) -> cython.void:
        self.sample.fit(child, 40, 1e-6, INFINITY)
        refitted: Formula = child[0]
        if self.whole is not self.sample:
            self.whole.fit(cython.address(refitted), 8, 1e-4, INFINITY)
        if refitted.error == INFINITY:
            return
        self.records[child.length] = child[0]
        with cython.gil:
            self.offer(cython.address(refitted))
        if refitted.error <= self.exact:
            self.longest = child.length - 1
            self.last_node = min(self.last_node, 2 * self.budget.nodes + 3 * FIRST_ROUND) if self.longest else 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def offer(self, formula: cython.pointer[Formula]) -> cython.void:
        genes = [(gene.op, gene.column, gene.value) for gene in formula.genes[: formula.length]]
        try:
            self.front.offer(genes, formula.scale, formula.offset, formula.error)
        except BaseException as error:
            self.budget.fail(error)

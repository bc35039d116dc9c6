"""The cheapest matching of tokens to their targets, as an estimate. See tokens.py."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import cython
import numpy as np

from engine.paths.domains.described.derived.atoms import first_atoms, integers
from engine.paths.domains.described.derived.task import PlanningTask
from engine.paths.domains.described.derived.tokens import TokenKind, distances_to_targets

if TYPE_CHECKING:
    from engine.native import INFINITY
    from engine.optimisation.domains.assignment.matching import MinimumCostMatching
    from engine.paths.domains.described.derived.atoms import AtomEstimator
else:
    from cython.cimports.engine.native import INFINITY
    from cython.cimports.engine.optimisation.domains.assignment.matching import MinimumCostMatching
    from cython.cimports.engine.paths.domains.described.derived.atoms import AtomEstimator


@cython.final
@cython.cclass
class TokenDistances(AtomEstimator):
    kind_of: cython.int[::1]  # For each atom, or -1.
    row_of: cython.int[::1]  # Where its distances begin.
    distances: cython.double[::1]
    targets: cython.int[::1]  # For each kind: how many there are,
    token_counts: cython.int[::1]
    tokens: cython.int[:, ::1]  # and the rows of its tokens in the last state, whose cost is kept until they move.
    last_counts: cython.int[::1]
    costs: cython.double[::1]
    matrix: cython.double[::1]
    matching: MinimumCostMatching

    def __init__(self, task: PlanningTask, kinds: list[TokenKind], has_time: Callable[[], bool]) -> None:
        cells = sorted({cell for kind in kinds for cell in kind.cells})
        super().__init__(task, cells)
        firsts = first_atoms(task, cells)
        first_of = dict(zip(cells, firsts, strict=False))
        self.kind_of, self.row_of = integers([-1] * firsts[len(cells)]), integers([0] * firsts[len(cells)])
        shares: Any = Counter()
        for kind in kinds:
            shares.update({index: len(filled) for index, _, filled in kind.moves})
        distances: list[float] = []
        targets: list[int] = []
        for kind in kinds:
            if not has_time():
                break
            for cell, row in zip(kind.cells, distances_to_targets(task, kind, shares), strict=True):
                if task.domains[cell] >> kind.value & 1:
                    atom: cython.int = first_of[cell] + kind.value
                    self.kind_of[atom], self.row_of[atom] = len(targets), len(distances)
                    distances += row
            targets.append(len(kind.targets))
        self.distances, self.targets = np.array(distances, np.float64), integers(targets)
        widest = max([len(kind.cells) for kind in kinds])
        self.tokens = np.zeros((len(kinds), widest), np.intc)
        self.token_counts, self.last_counts = integers([0] * len(kinds)), integers([-1] * len(kinds))
        self.costs, self.matrix = np.zeros(len(kinds)), np.zeros(widest * max(targets, default=1))
        self.matching = MinimumCostMatching(widest)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def estimate(self, cells: cython.pointer[cython.const[cython.int]]) -> cython.double:
        index: cython.int
        kind: cython.int
        for index in range(self.count):
            atom = self.atom(cells, index)
            kind = self.kind_of[atom]
            if kind >= 0:
                if self.tokens[kind, self.token_counts[kind]] != self.row_of[atom]:
                    self.tokens[kind, self.token_counts[kind]] = self.row_of[atom]
                    self.last_counts[kind] = -1
                self.token_counts[kind] += 1
        self.effort += 2 * self.count
        total: cython.double = 0
        for kind in range(self.targets.shape[0]):
            if self.last_counts[kind] != self.token_counts[kind]:
                self.last_counts[kind] = self.token_counts[kind]
                self.costs[kind] = self.match(kind, self.targets[kind], self.token_counts[kind])
            self.token_counts[kind] = 0
            total += self.costs[kind]
        return total

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def match(self, kind: cython.int, targets: cython.int, tokens: cython.int) -> cython.double:
        if tokens < targets:
            return INFINITY
        if tokens == 1:
            return self.distances[self.tokens[kind, 0]]
        token: cython.int
        target: cython.int
        for token in range(tokens):
            for target in range(targets):
                self.matrix[target * tokens + token] = self.distances[self.tokens[kind, token] + target]
        self.effort += 10 * targets * tokens
        return self.matching.solve(cython.address(self.matrix[0]), targets, tokens)

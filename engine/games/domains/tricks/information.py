"""The deals that fit what the mover knows."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

from engine.errors import Invalid
from engine.games.domains.tricks.double_dummy import DealSolver
from engine.games.information import WorldSolver

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.games.domains.tricks.dealer import Dealer
    from engine.games.domains.tricks.game import Tricks
    from engine.games.information import InformationSet
    from engine.rng import Random
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.games.domains.tricks.dealer import Dealer
    from cython.cimports.engine.games.domains.tricks.game import Tricks
    from cython.cimports.engine.games.information import InformationSet
    from cython.cimports.engine.rng import Random

# Roughly how many positions solving a deal visits: the first figure, times the second for each trick.
SOLVING_COSTS = {2: (12, 1.5), 4: (3, 2.55)}


@cython.final
@cython.cclass
class TricksInformationSet(InformationSet):
    tricks: Tricks
    dealer: Dealer

    def __init__(self, game: Tricks) -> None:
        super().__init__(game)
        self.tricks = game

    @property
    def is_hidden(self) -> bool:
        return any(self.tricks.knowledge.unknown)

    def concealed(self) -> Tricks:
        if self.tricks.knowledge.unknown[self.tricks.now.seat]:
            detail = f"Player {self.tricks.now.seat} is to move, so that hand cannot be hidden. Name each of its cards."
            raise Invalid(detail, "position", "hands", self.tricks.now.seat)
        return self.tricks  # A request holds no more than the mover knows.

    def count_worlds(self) -> float:
        if self.dealer is None:
            self.dealer = Dealer(self.tricks.knowledge)
        return float(self.dealer.count)

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def enter_random_world(self, rng: Random) -> cython.void:
        self.dealer.deal(self.tricks.now.hands, 0, rng)

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def enter_world(self, number: cython.longlong) -> cython.void:
        self.dealer.deal(self.tricks.now.hands, number, None)

    def solver(self, budget: Budget, size: int) -> WorldSolver:
        return DealSolver(self.tricks, budget, size)

    def solving_cost(self) -> float:
        first, growth = SOLVING_COSTS[self.tricks.now.seats]
        return float(first * growth**self.tricks.now.left)

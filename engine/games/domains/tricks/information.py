"""The deals that fit what the mover knows."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

from engine.errors import Invalid

if TYPE_CHECKING:
    from engine.games.domains.tricks.dealer import Dealer
    from engine.games.domains.tricks.game import Tricks
    from engine.games.information import InformationSet
    from engine.rng import Random
else:
    from cython.cimports.engine.games.domains.tricks.dealer import Dealer
    from cython.cimports.engine.games.domains.tricks.game import Tricks
    from cython.cimports.engine.games.information import InformationSet
    from cython.cimports.engine.rng import Random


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

    def check_mover_sees(self) -> None:
        if self.tricks.knowledge.unknown[self.tricks.now.seat]:
            detail = f"Player {self.tricks.now.seat} is to move, so that hand cannot be hidden. Name each of its cards."
            raise Invalid(detail, "hands", self.tricks.now.seat)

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

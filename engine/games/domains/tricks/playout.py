"""Playouts of trick play."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.games.domains.tricks.game import Tricks
    from engine.games.domains.tricks.ordering import margin_after_play
    from engine.games.domains.tricks.table import legal_cards, play_card
    from engine.games.playout import Playout
    from engine.native import lowest_bit, popcount
    from engine.rng import Random
else:
    from cython.cimports.engine.games.domains.tricks.game import Tricks
    from cython.cimports.engine.games.domains.tricks.ordering import margin_after_play
    from cython.cimports.engine.games.domains.tricks.table import legal_cards, play_card
    from cython.cimports.engine.games.playout import Playout
    from cython.cimports.engine.native import lowest_bit, popcount
    from cython.cimports.engine.rng import Random


@cython.final
@cython.cclass
class TricksPlayout(Playout):
    tricks: Tricks

    def __init__(self, game: Tricks, heavy: bool) -> None:
        super().__init__(game, heavy)
        self.tricks = game

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def run(self, rng: Random) -> cython.void:
        play = self.tricks.now[0]
        if self.heavy:
            play.margin = margin_after_play(self.tricks.now, rng)
        while play.left and not self.heavy:
            cards = legal_cards(cython.address(play))
            for _ in range(rng.below(popcount(cards))):
                cards &= cards - 1
            play_card(cython.address(play), lowest_bit(cards))
        self.payoffs[0], self.payoffs[1] = self.tricks.payoff_of(play.margin), self.tricks.payoff_of(-play.margin)

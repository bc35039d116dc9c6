"""A described game as a network reads it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

from engine.games.features import Symmetry

if TYPE_CHECKING:
    from engine.games.domains.described.game import DescribedGame
    from engine.games.features import Features
    from engine.native import memcpy
else:
    from cython.cimports.engine.games.domains.described.game import DescribedGame
    from cython.cimports.engine.games.features import Features
    from cython.cimports.engine.native import memcpy


@cython.final
@cython.cclass
class DescribedFeatures(Features):
    described: DescribedGame

    def __init__(self, game: DescribedGame) -> None:
        super().__init__(game, cell_count=len(game.rules.state.opening), slot_count=game.rules.slot_count)
        self.described = game

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def slot(self, move: cython.int) -> cython.int:
        return min(move, self.slot_count - 1)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def cells(self, out: cython.p_int) -> cython.void:
        """The state as it is: nothing tells how the other side would see it."""
        memcpy(out, self.described.frame + 1, 4 * self.cell_count)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def viewpoint(self) -> cython.int:
        return self.described.frame.player

    def symmetries(self) -> list[Symmetry]:
        return self.described.rules.symmetries

    def identity(self) -> str:
        return f"rules {self.described.rules.fingerprint}"

    def accepts(self, identity: str) -> bool:
        return identity == self.identity() or identity.removeprefix("rules ") in self.described.rules.former_hashes()

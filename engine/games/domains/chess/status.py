"""Facts about a chess position that its players are told."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.games.domains.chess.board import has_insufficient_material
    from engine.games.domains.chess.game import Chess
else:
    from cython.cimports.engine.games.domains.chess.board import has_insufficient_material
    from cython.cimports.engine.games.domains.chess.game import Chess


def in_check(game: Chess) -> bool:
    return bool(game.now.board.checkers != 0)


def is_dead(game: Chess) -> bool:
    return bool(has_insufficient_material(cython.address(game.now.board)))

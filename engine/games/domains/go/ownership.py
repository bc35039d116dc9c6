"""Who is likely to own each point in the end, which tells dead stones from living ones."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from engine.games.domains.go.game import Go
    from engine.games.domains.go.playout import GoPlayout
    from engine.rng import Random
else:
    from cython.cimports.engine.games.domains.go.game import Go
    from cython.cimports.engine.games.domains.go.playout import GoPlayout
    from cython.cimports.engine.rng import Random


def ownership(game: Go, rng: Random, playouts: int) -> list[float]:
    """Return each point's mean owner over heavy playouts, in reading order: 1 for Black, -1 for White.

    The playouts go on from a game that two passes have ended, too.
    """
    playout: GoPlayout = GoPlayout(game, True)
    totals = [0] * (game.size * game.size)
    for _ in range(playouts):
        playout.play_on(rng)
        for index in range(len(totals)):
            totals[index] += playout.owners[game.board.point_at(index)]
    return [total / playouts for total in totals]

"""A game whose evaluation is a learnt model, so that depth-first search can use one unchanged."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

from engine.learning.model import Model

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.games.game import MAX_PLAYERS, Game
    from engine.learning.network import Network
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.games.game import MAX_PLAYERS, Game
    from cython.cimports.engine.learning.network import Network


@cython.final
@cython.cclass
class JudgedGame(Game):
    """Its unit is the payoff, so the hooks that count in the inner game's own unit keep their plain defaults."""

    inner: Game
    network: Network

    def __init__(self, inner: Game, model: Model) -> None:
        super().__init__(
            max_moves=inner.max_moves,
            players=inner.players,
            horizon=inner.horizon,
            has_chance=inner.has_chance,
            zero_sum=inner.zero_sum,
            won_on_points=inner.won_on_points,
            slot_count=inner.slot_count,
        )
        self.inner = inner
        self.network = Network(model)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def evaluate(self) -> cython.double:
        payoffs = cython.declare(cython.double[MAX_PLAYERS])
        self.network.judge(self.inner, payoffs)
        return 0.999 * payoffs[0]  # However sure the network is, a real win is better.

    def copy(self) -> Game:
        return JudgedGame(self.inner.copy(), self.network.model)

    # All else is the inner game's.

    def attach(self, budget: Budget) -> None:
        self.inner.attach(budget)

    def advance(self, move: int) -> None:
        self.inner.advance(move)

    def name(self, move: int) -> str:
        return self.inner.name(move)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def player(self) -> cython.int:
        return self.inner.player()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def moves(self, out: cython.p_int) -> cython.int:
        return self.inner.moves(out)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def play(self, move: cython.int) -> cython.void:
        self.inner.play(move)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def undo(self) -> cython.void:
        self.inner.undo()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def payoff(self, player: cython.int) -> cython.double:
        return self.inner.payoff(player)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def probability(self, move: cython.int) -> cython.double:
        return self.inner.probability(move)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def key(self) -> cython.ulonglong:
        return self.inner.key()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def slot(self, move: cython.int) -> cython.int:
        return self.inner.slot(move)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def ranked_moves(self, purpose: cython.int, out: cython.p_int, ranks: cython.p_int) -> cython.int:
        return self.inner.ranked_moves(purpose, out, ranks)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def draw_distance(self, ply: cython.int) -> cython.int:
        return self.inner.draw_distance(ply)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def threatened(self) -> cython.bint:
        return self.inner.threatened()

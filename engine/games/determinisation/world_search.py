"""Values the moves in one world of any game: exactly where its tree is small, and otherwise by UCT."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import cython

from engine.games.mcts.leaf_evaluator import PlayoutEvaluator
from engine.games.mcts.selection.uct import Uct
from engine.games.state import GameState

if TYPE_CHECKING:
    from engine.budget import OUT_OF_DEPTH, Budget
    from engine.games.game import CHANCE, MAX_PLAYERS, OVER, Game
    from engine.games.mcts.tree_search import TreeSearch
    from engine.memory import Block
    from engine.native import INFINITY, memcpy, memset
    from engine.rng import Random
else:
    from cython.cimports.engine.budget import OUT_OF_DEPTH, Budget
    from cython.cimports.engine.games.game import CHANCE, MAX_PLAYERS, OVER, Game
    from cython.cimports.engine.games.mcts.tree_search import TreeSearch
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import INFINITY, memcpy, memset
    from cython.cimports.engine.rng import Random

EXACT_NODES_PER_MS = 400  # Of the whole budget, for one world: about a twentieth of it.
SHARE_OF_NODES = 8  # Or one part in so many of a count of nodes.
SIMULATIONS_PER_MOVE = 24


@cython.final
@cython.cclass
class WorldSearch:
    """Once one world has proved too large for the exact search, `exact` is false and all later ones go to UCT."""

    game: Game
    budget: Budget
    exact = cython.declare(cython.bint, visibility="readonly")
    nodes_left: cython.longlong
    stack: Block
    uct: TreeSearch

    def __init__(self, state: GameState, budget: Budget, rng: Random, size: int) -> None:
        self.game, self.budget, self.exact, self.stack = state.game, budget, True, Block(budget)
        policy = Uct(PlayoutEvaluator(state.playout(heavy=True), rng), rng, math.sqrt(2) * self.game.largest_payoff)
        self.uct = TreeSearch(policy, budget, size, solver=False)

    def values(self, moves: list[int]) -> list[float] | None:
        values = self.solve(moves) if self.exact else None
        if values is not None or self.budget.ended():
            return values
        self.exact = False
        if not self.uct.start():
            raise MemoryError
        legal = len(self.game.legal_moves())
        self.uct.run(SIMULATIONS_PER_MOVE * legal)
        found = {move: value for move, value, *_ in self.uct.tree.root_moves(legal)}
        return None if self.budget.ended() else [found.get(move, -self.game.largest_payoff) for move in moves]

    def solve(self, moves: list[int]) -> list[float] | None:
        limits = self.budget.limits
        self.nodes_left = limits.nodes // SHARE_OF_NODES if limits.nodes else EXACT_NODES_PER_MS * limits.time_ms
        payoffs = cython.declare(cython.double[MAX_PLAYERS])
        values = []
        move: cython.int
        for move in moves:
            with cython.nogil:
                self.game.play(move)
                self.search(payoffs, -INFINITY, INFINITY, 1, 0)
                self.game.undo()
            if self.nodes_left < 0 or self.budget.ended():
                return None
            values.append(payoffs[self.game.player()])
        return values

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def search(
        self, payoffs: cython.p_double, alpha: cython.double, beta: cython.double, ply: cython.int, top: cython.int
    ) -> cython.void:
        """Max^n with expectations. In a zero-sum game, `alpha` and `beta` bound player 0's payoff, and prune."""
        memset(payoffs, 0, MAX_PLAYERS * cython.sizeof(cython.double))
        mover = self.game.player()
        player: cython.int
        self.nodes_left -= 1
        if self.nodes_left < 0 or not self.budget.spend():
            self.nodes_left = -1
            return
        if mover == OVER:
            for player in range(self.game.players):
                payoffs[player] = self.game.payoff(player)
            return
        if ply >= self.budget.max_depth:
            self.budget.end(OUT_OF_DEPTH)
        room: cython.size_t = (top + self.game.max_moves) * cython.sizeof(cython.int)
        if self.budget.ended() or ply + 1 >= self.game.horizon or not self.stack.make_room(room):
            self.nodes_left = -1
            return
        count = self.game.moves(cython.cast(cython.p_int, self.stack.data) + top)
        after = cython.declare(cython.double[MAX_PLAYERS])
        index: cython.int = 0
        if mover == CHANCE:
            alpha, beta = -INFINITY, INFINITY
        while index < count and alpha < beta and self.nodes_left >= 0:
            move: cython.int = cython.cast(cython.p_int, self.stack.data)[top + index]
            probability: cython.double = self.game.probability(move) if mover == CHANCE else 1
            self.game.play(move)
            self.search(after, alpha, beta, ply + 1, top + count)
            self.game.undo()
            if mover == CHANCE:
                for player in range(self.game.players):
                    payoffs[player] += probability * after[player]
            elif index == 0 or after[mover] > payoffs[mover]:
                memcpy(payoffs, after, cython.sizeof(after))
                if self.game.zero_sum:
                    alpha, beta = (alpha, min(beta, after[0])) if mover else (max(alpha, after[0]), beta)
            index += 1

"""One tree of information-set Monte Carlo tree search (Cowling, Powley and Whitehouse, 2012)."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.games.state import GameState

if TYPE_CHECKING:
    from engine.budget import OUT_OF_DEPTH, Budget
    from engine.games.game import CHANCE, OVER, Game
    from engine.games.information import InformationSet
    from engine.games.playout import Playout
    from engine.memory import Block
    from engine.native import INFINITY, log, sqrt
    from engine.rng import Random
else:
    from cython.cimports.engine.budget import OUT_OF_DEPTH, Budget
    from cython.cimports.engine.games.game import CHANCE, OVER, Game
    from cython.cimports.engine.games.information import InformationSet
    from cython.cimports.engine.games.playout import Playout
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import INFINITY, log, sqrt
    from cython.cimports.engine.rng import Random

NONE = cython.declare(cython.const[cython.int], 0)  # The root's number, which is nobody's child.
MOST_NODES = cython.declare(cython.const[cython.int], 1 << 26)

# `offers` counts the simulations in which the move could have been chosen, and `total` is in its mover's payoffs.
Node: Any = cython.struct(
    move=cython.int,
    mover=cython.int,
    child=cython.int,
    sibling=cython.int,
    visits=cython.double,
    offers=cython.double,
    total=cython.double,
)


@cython.final
@cython.cclass
class InformationTree:
    """A node is a sequence of moves, whatever the world. Each simulation draws a world, and keeps to what it allows.

    So the searcher must make the same choice in all the worlds that it could not tell apart. When memory is full, the
    tree stops growing and its statistics go on improving.
    """

    game: Game
    worlds: InformationSet
    playout: Playout
    budget: Budget
    rng: Random
    exploration: cython.double
    block: Block
    lists: Block
    nodes: cython.pointer[Node]
    size: cython.int
    deepest: cython.int
    path: cython.p_int
    legal: cython.p_int

    def __init__(self, state: GameState, budget: Budget, rng: Random, exploration: float, heavy: bool) -> None:
        game: Game = state.game
        self.game, self.budget, self.rng = game, budget, rng
        self.worlds, self.playout = state.information_set, state.playout(heavy=heavy)
        self.worlds.count_worlds()
        self.exploration = exploration * game.largest_payoff
        self.deepest = min(game.horizon // 2, budget.max_depth)
        self.block, self.lists = Block(budget), Block(budget)
        self.nodes = cython.cast(cython.pointer[Node], self.block.require((1 + game.max_moves) * cython.sizeof(Node)))
        self.size = 1
        self.path = cython.cast(
            cython.p_int, self.lists.require((self.deepest + game.max_moves) * cython.sizeof(cython.int))
        )
        self.legal = self.path + self.deepest

    def run(self, simulations: cython.longlong) -> None:
        with cython.nogil:
            while simulations and self.budget.spend():
                self.simulate()
                simulations -= 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def simulate(self) -> cython.void:
        self.worlds.enter_random_world(self.rng)
        node: cython.int = 0
        depth: cython.int = 0
        while self.game.player() != OVER and depth < self.deepest:
            node = self.select(node)
            if node == NONE:
                break
            self.game.play(self.nodes[node].move)
            self.path[depth] = node
            depth += 1
            if self.nodes[node].visits == 0:
                break
        self.budget.depth = max(self.budget.depth, depth)
        if depth == self.budget.max_depth and self.nodes[node].visits and self.game.player() != OVER:
            self.budget.end(OUT_OF_DEPTH)  # The tree would grow deeper.

        self.playout.run(self.rng)
        step: cython.int
        for step in range(depth):
            visited = self.nodes + self.path[step]
            visited.visits += 1
            visited.total += 0 if visited.mover == CHANCE else self.playout.payoffs[visited.mover]
            self.game.undo()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def select(self, parent: cython.int) -> cython.int:
        """Return a new child if this world has a move not yet tried, or else its best child by UCB1."""
        untried: cython.int = 1  # The first so many of `legal`.
        if self.game.player() == CHANCE:
            self.legal[0] = self.game.random_outcome(self.rng)
        else:
            untried = self.game.moves(self.legal)
        best: cython.int = NONE
        best_promise: cython.double = -INFINITY
        child: cython.int = self.nodes[parent].child
        index: cython.int
        while child != NONE and untried:
            node = self.nodes + child
            for index in range(untried):
                if self.legal[index] == node.move:
                    untried -= 1
                    self.legal[index] = self.legal[untried]
                    node.offers += 1
                    promise = node.total / node.visits + self.exploration * sqrt(log(node.offers) / node.visits)
                    if promise > best_promise:
                        best, best_promise = child, promise
                    break
            child = node.sibling
        if untried and self.size < MOST_NODES and self.block.make_room((self.size + 1) * cython.sizeof(Node)):
            return self.add_child(parent, self.legal[self.rng.below(untried)])
        return NONE if untried else best

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def add_child(self, parent: cython.int, move: cython.int) -> cython.int:
        self.nodes = cython.cast(cython.pointer[Node], self.block.data)
        node = self.nodes + self.size
        node.move, node.mover, node.offers = move, self.game.player(), 1
        node.sibling = self.nodes[parent].child
        self.nodes[parent].child = self.size
        self.size += 1
        return self.size - 1

    def root_moves(self) -> list[tuple[int, int, float]]:
        """List each move that has been tried, with its visits and its total."""
        moves = []
        child: cython.int = self.nodes[0].child
        while child != NONE:
            moves.append((self.nodes[child].move, int(self.nodes[child].visits), self.nodes[child].total))
            child = self.nodes[child].sibling
        return moves

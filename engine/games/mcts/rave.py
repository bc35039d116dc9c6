"""Rapid action value estimation: Gelly and Silver (2011), "Monte-Carlo Tree Search and Rapid Action Value Estimation
in Computer Go".

A move is credited with every simulation in which its player made it, however much later. That estimate is biased but
comes hundreds of times sooner, and gives way to the move's own mean as its visits grow.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.games.mcts.search_tree import NOWHERE, SearchTree
    from engine.games.playout import MOST_POINTS, NOBODY, PlacementPlayout
    from engine.native import INFINITY, memset

    Shared: Any
else:
    from cython.cimports.engine.games.mcts.search_tree import NOWHERE, SearchTree
    from cython.cimports.engine.games.playout import MOST_POINTS, NOBODY, PlacementPlayout
    from cython.cimports.engine.native import INFINITY, memset

PRIOR_WEIGHT = cython.declare(cython.const[cython.float], 30)  # In simulations.
EQUAL_TRUST = cython.declare(cython.const[cython.float], 1500)  # Visits at which a move's own mean counts for half.
HEAVIEST = cython.declare(cython.const[cython.float], 1e5)  # A float mean with more weight would stop moving.
EXPLORATION_SHARE = cython.declare(cython.const[cython.double], 0.05)  # Sharing does most of the exploring.


@cython.final
@cython.cclass
class Rave:
    def __init__(self, tree: SearchTree, playout: PlacementPlayout) -> None:
        self.tree = tree
        self.playout = playout
        tree.side_bytes = cython.sizeof(Shared)

    def shared(self, node: cython.int) -> cython.pointer[Shared]:
        after_children = self.tree.first_child(node) + self.tree.family_of(node).listed
        return cython.cast(cython.pointer[Shared], cython.address(self.tree.nodes[after_children]))

    def start_family(self, node: cython.int) -> cython.void:
        """Begin a new family's estimates at the game's priors. Every child can then be chosen from the start."""
        moves = cython.declare(cython.int[448])
        priors = cython.declare(cython.float[448])
        family, first, shared = self.tree.family_of(node), self.tree.first_child(node), self.shared(node)
        index: cython.int
        for index in range(family.listed):
            moves[index] = self.tree.nodes[first + index].move
        self.playout.priors(moves, family.listed, priors)
        for index in range(family.listed):
            shared[index].mean = priors[index]
            shared[index].weight = PRIOR_WEIGHT
            self.tree.nodes[first + index].spread = 2  # More than after any visit.
        family.tried = family.listed

    def start_simulation(self) -> cython.void:
        memset(self.playout.first_mover, NOBODY, MOST_POINTS)

    def select(self, node: cython.int, boldness: cython.double) -> cython.int:
        """Return the unproven child with the best blend of both estimates, or `NOWHERE`."""
        first, shared = self.tree.first_child(node), self.shared(node)
        best: cython.int = NOWHERE
        best_worth: cython.double = -INFINITY
        index: cython.int
        for index in range(self.tree.family_of(node).listed):
            child = cython.address(self.tree.nodes[first + index])
            worth: cython.double = shared[index].mean
            if child.visits:
                weight: cython.double = shared[index].weight
                own_weight: cython.double = child.visits * (1 + weight * (1 / EQUAL_TRUST))
                worth += (child.mean - worth) * own_weight / (own_weight + weight)
            worth += EXPLORATION_SHARE * boldness * child.spread
            if worth > best_worth and child.proof == NOWHERE:
                best, best_worth = first + index, worth
        return best

    def learn(self, node: cython.int, move: cython.int, payoff: cython.double) -> cython.void:
        """Share a simulation that left `node` by `move` among its children. Call it from the leaf upwards."""
        family, first, shared = self.tree.family_of(node), self.tree.first_child(node), self.shared(node)
        self.playout.first_mover[move] = family.player
        index: cython.int
        for index in range(family.listed):
            played: cython.float = self.playout.first_mover[self.tree.nodes[first + index].move] == family.player
            weight: cython.float = min(shared[index].weight + played, HEAVIEST)
            shared[index].mean += played * (cython.cast(cython.float, payoff) - shared[index].mean) / weight
            shared[index].weight = weight

"""Rapid action value estimation: Gelly and Silver (2011), "Monte-Carlo Tree Search and Rapid Action Value Estimation
in Computer Go".

A move is credited with every simulation in which its player made it, however much later: all moves as first (AMAF).
That estimate is biased but comes hundreds of times sooner, and gives way to the move's own mean as its visits grow.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.games.mcts.leaf_evaluator import LeafEvaluator
    from engine.games.mcts.search_tree import NOWHERE, ROOT
    from engine.games.mcts.selection.uct import inverse_root, root_of_log
    from engine.games.mcts.tree_policy import TreePolicy
    from engine.games.playout import MOST_POINTS, NOBODY, PlacementPlayout
    from engine.native import INFINITY, memset
    from engine.rng import Random
else:
    from cython.cimports.engine.games.mcts.leaf_evaluator import LeafEvaluator
    from cython.cimports.engine.games.mcts.search_tree import NOWHERE, ROOT
    from cython.cimports.engine.games.mcts.selection.uct import inverse_root, root_of_log
    from cython.cimports.engine.games.mcts.tree_policy import TreePolicy
    from cython.cimports.engine.games.playout import MOST_POINTS, NOBODY, PlacementPlayout
    from cython.cimports.engine.native import INFINITY, memset
    from cython.cimports.engine.rng import Random

HEAVIEST = cython.declare(cython.const[cython.float], 1e5)  # A float mean with more weight would stop moving.
# An exploration term that puts any unvisited child first.
UNVISITED_FIRST = cython.declare(cython.const[cython.double], 5e4)

# One for each child follows the children.
Amaf: Any = cython.struct(mean=cython.float, weight=cython.float, prior=cython.float)


@cython.final
@cython.cclass
class Rave(TreePolicy):
    """A node's `weight` is 1 / √visits."""

    playout: PlacementPlayout
    prior_weight: cython.float
    progressive_bias: cython.float
    amaf_bias: cython.double

    def __init__(self, evaluator: LeafEvaluator, rng: Random, exploration: float, playout: PlacementPlayout) -> None:
        """`playout` is the one that `evaluator` runs."""
        settings = playout.rave_settings()
        super().__init__(evaluator, rng, settings.exploration_share * exploration * evaluator.game.largest_payoff)
        self.playout, self.amaf_bias = playout, 1 / settings.equivalence
        self.prior_weight, self.progressive_bias = settings.prior_weight, settings.progressive_bias
        self.leaf_visits, self.side_bytes = settings.leaf_visits, cython.sizeof(Amaf)
        memset(playout.first_mover, NOBODY, MOST_POINTS)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def amaf(self, node: cython.int) -> cython.pointer[Amaf]:
        after_children = self.tree.first_child(node) + self.tree.family_of(node).listed
        return cython.cast(cython.pointer[Amaf], self.tree.nodes + after_children)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def start_family(self, node: cython.int) -> cython.void:
        """Begin a new family's estimates at the game's priors. Every child can then be chosen from the start."""
        priors = cython.declare(cython.float[448])
        family, children, amaf = (
            self.tree.family_of(node),
            self.tree.nodes + self.tree.first_child(node),
            self.amaf(node),
        )
        index: cython.int
        for index in range(family.listed):
            self.moves[index] = children[index].move
        self.playout.priors(self.moves, family.listed, priors)
        for index in range(family.listed):
            amaf[index].mean, amaf[index].weight = priors[index], self.prior_weight
            amaf[index].prior = self.progressive_bias * priors[index]
            children[index].weight = 2  # More than after any visit.
        family.tried = family.listed
        memset(self.playout.first_mover, NOBODY, MOST_POINTS)  # Priors may come from playouts.

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def select(self, node: cython.int) -> cython.int:
        """Return the unproven child with the best blend of both estimates."""
        family, first, amaf = self.tree.family_of(node), self.tree.first_child(node), self.amaf(node)
        exploration: cython.double = self.exploration * root_of_log(self.tree.nodes[node].visits)
        if node == ROOT and not self.has_tried_enough():
            exploration = UNVISITED_FIRST
        best: cython.int = family.best_solved
        best_value: cython.double = -INFINITY
        index: cython.int
        for index in range(family.listed):
            child = self.tree.nodes + first + index
            value: cython.double = amaf[index].mean
            if child.visits:
                weight: cython.double = amaf[index].weight
                own_weight: cython.double = child.visits * (1 + weight * self.amaf_bias)
                value += (child.mean - value) * own_weight / (own_weight + weight)
            value += (exploration + amaf[index].prior) * child.weight
            if value > best_value and child.proof == NOWHERE:
                best, best_value = index, value
        return first + best

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def update(self, plies: cython.int, payoffs: cython.p_double) -> cython.void:
        ply: cython.int
        index: cython.int
        for ply in range(plies - 1, -1, -1):
            parent, child = self.path[ply].parent, self.tree.nodes + self.path[ply].child
            family, amaf = self.tree.family_of(parent), self.amaf(parent)
            children = self.tree.nodes + self.tree.first_child(parent)
            player: cython.int = family.player
            payoff: cython.float = payoffs[player]
            child.weight = inverse_root(child.visits)
            self.playout.first_mover[child.move] = player
            for index in range(family.listed):
                played: cython.float = self.playout.first_mover[children[index].move] == player
                weight: cython.float = min(amaf[index].weight + played, HEAVIEST)
                amaf[index].mean += played * (payoff - amaf[index].mean) / weight
                amaf[index].weight = weight
        memset(self.playout.first_mover, NOBODY, MOST_POINTS)

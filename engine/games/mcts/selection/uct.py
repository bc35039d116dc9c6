"""Selection by upper confidence bounds: Kocsis and Szepesvári (2006), "Bandit Based Monte-Carlo Planning"."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.games.game import CHANCE
    from engine.games.mcts.leaf_evaluator import LeafEvaluator
    from engine.games.mcts.search_tree import NOWHERE, Family, Node
    from engine.games.mcts.tree_policy import TreePolicy
    from engine.native import INFINITY, highest_bit, log, sqrt
    from engine.rng import Random
else:
    from cython.cimports.engine.games.game import CHANCE
    from cython.cimports.engine.games.mcts.leaf_evaluator import LeafEvaluator
    from cython.cimports.engine.games.mcts.search_tree import NOWHERE, Family, Node
    from cython.cimports.engine.games.mcts.tree_policy import TreePolicy
    from cython.cimports.engine.native import INFINITY, highest_bit, log, sqrt
    from cython.cimports.engine.rng import Random

# Computing these at every node would cost over a fifth of a fast game's time.
LOGARITHMS = cython.declare(cython.float[1024])
ROOTS_OF_LOGARITHMS = cython.declare(cython.double[1024])
INVERSE_ROOTS = cython.declare(cython.float[1024])
for _count in range(1, 1024):
    LOGARITHMS[_count] = log(_count)
    ROOTS_OF_LOGARITHMS[_count] = sqrt(LOGARITHMS[_count])
    INVERSE_ROOTS[_count] = sqrt(cython.cast(cython.float, 1.0 / _count))


def root_of_log(count: cython.longlong) -> cython.double:
    """Return √ln(count), from the leading ten bits of `count`."""
    if count < 1024:
        return ROOTS_OF_LOGARITHMS[count]
    dropped: cython.int = highest_bit(count) - 9
    return sqrt(LOGARITHMS[count >> dropped] + dropped * LOGARITHMS[2])


def inverse_root(count: cython.longlong) -> cython.float:
    return INVERSE_ROOTS[count] if count < 1024 else sqrt(cython.cast(cython.float, 1.0 / count))


@cython.final
@cython.cclass
class Uct(TreePolicy):
    """A node's `weight` is 1 / √visits."""

    def __init__(self, evaluator: LeafEvaluator, rng: Random, exploration: float) -> None:
        super().__init__(evaluator, rng, exploration * evaluator.game.largest_payoff)
        self.widens = self.selects_ahead = True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def update(self, plies: cython.int, payoffs: cython.p_double) -> cython.void:
        """Select for the next visit now: here the processor works on several levels at once, as a descent cannot."""
        nodes = self.tree.nodes
        ply: cython.int
        for ply in range(plies - 1, -1, -1):
            parent, child = nodes + self.path[ply].parent, nodes + self.path[ply].child
            family = cython.cast(cython.pointer[Family], nodes + parent.family)
            if family.player != CHANCE:
                child.weight = inverse_root(child.visits)
                if family.tried == family.listed:
                    exploration: cython.double = self.exploration * root_of_log(parent.visits)
                    family.memo = highest_bound(family, nodes + parent.family + 1, exploration)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def highest_bound(
    family: cython.pointer[Family], children: cython.pointer[Node], exploration: cython.double
) -> cython.int:
    """Return the index of the unproven child with the highest upper confidence bound."""
    best: cython.int = family.best_solved
    best_bound: cython.double = -INFINITY
    index: cython.int
    for index in range(family.listed):
        if children[index].proof == NOWHERE:
            bound = children[index].mean + exploration * children[index].weight
            best = index if bound > best_bound else best
            best_bound = max(bound, best_bound)
    return best

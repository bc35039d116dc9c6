"""AlphaZero's selection rule: a policy's priors say which moves to try.

Silver et al. (2018), "A general reinforcement learning algorithm that masters chess, shogi, and Go through self-play".
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.games.game import CHANCE
    from engine.games.mcts.leaf_evaluator import LeafEvaluator
    from engine.games.mcts.search_tree import ROOT
    from engine.games.mcts.tree_policy import TreePolicy
    from engine.memory import Block
    from engine.native import INFINITY, log, pow, sqrt
    from engine.rng import Random
else:
    from cython.cimports.engine.games.game import CHANCE
    from cython.cimports.engine.games.mcts.leaf_evaluator import LeafEvaluator
    from cython.cimports.engine.games.mcts.search_tree import ROOT
    from cython.cimports.engine.games.mcts.tree_policy import TreePolicy
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import INFINITY, log, pow, sqrt
    from cython.cimports.engine.rng import Random

# An untried move counts this far below its tried siblings.
FIRST_PLAY_REDUCTION = cython.declare(cython.const[cython.double], 0.2)
NOISE_CONCENTRATION = cython.declare(cython.const[cython.double], 8)  # Dirichlet's alpha, times the number of moves.
# Under a depth limit the tree is finite. It counts as done after this many simulations for each of its nodes.
SIMULATIONS_TO_CONVERGE = cython.declare(cython.const[cython.longlong], 100)


@cython.final
@cython.cclass
class Puct(TreePolicy):
    """A node's `weight` is its prior. One evaluation gives a leaf's value and its priors, so it is expanded at once."""

    noise: cython.double
    ends_by_depth: cython.bint
    prior_block: Block
    priors: cython.p_float

    def __init__(
        self, evaluator: LeafEvaluator, rng: Random, exploration: float, noise: float = 0, ends_by_depth: bool = False
    ) -> None:
        """`noise` is the share of the root's priors that is random. `ends_by_depth` is for a search with no `nodes`."""
        super().__init__(evaluator, rng, exploration * evaluator.game.largest_payoff)
        self.noise, self.ends_by_depth = noise, ends_by_depth
        self.leaf_visits = self.chance_depth = 0
        self.shuffles = False
        self.prior_block = Block()
        self.priors = cython.cast(
            cython.p_float, self.prior_block.require(self.game.max_moves * cython.sizeof(cython.float))
        )

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def start_family(self, node: cython.int) -> cython.void:
        self.evaluator.evaluate(self.leaf_payoffs)
        self.evaluated = node
        family, children = self.tree.family_of(node), self.tree.nodes + self.tree.first_child(node)
        if family.player == CHANCE:
            return
        self.evaluator.priors(self.moves, family.listed, self.priors)
        index: cython.int
        for index in range(family.listed):
            children[index].weight = self.priors[index]
            children[index].mean = self.leaf_payoffs[family.player]  # What an answer says of an unvisited move.
        family.tried = family.listed
        if node == ROOT:
            self.tree.has_priors = True
            if self.noise:
                self.add_noise()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def select(self, node: cython.int) -> cython.int:
        """Pick the child with the highest mean plus a bonus, which grows with its prior and falls with its visits.

        A proven child competes by its exact value, so that visit counts stay a fair policy. Only a sure loss does not.
        """
        family, children = self.tree.family_of(node), self.tree.nodes + self.tree.first_child(node)
        total: cython.double = 0
        visits: cython.longlong = 0
        index: cython.int
        for index in range(family.listed):
            if not (family.solved and self.tree.is_lost(children + index)):
                total += children[index].mean * children[index].visits
                visits += children[index].visits
        untried: cython.double = total / visits - FIRST_PLAY_REDUCTION * self.game.largest_payoff if visits else 0
        bonus: cython.float = self.exploration * sqrt(visits + 1)
        best: cython.int = family.best_solved
        best_bound: cython.double = -INFINITY
        for index in range(family.listed):
            child = children + index
            bound: cython.double = child.mean if child.visits else untried
            bound += bonus * child.weight / cython.cast(cython.float, 1 + child.visits)
            if not (family.solved and self.tree.is_lost(child)):
                best = index if bound > best_bound else best
                best_bound = max(bound, best_bound)
        return self.tree.first_child(node) + best

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def is_out_of_depth(self) -> cython.bint:
        return self.ends_by_depth and self.tree.nodes[ROOT].visits >= SIMULATIONS_TO_CONVERGE * self.tree.used

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def has_tried_enough(self) -> cython.bint:
        return self.tree.has_priors or TreePolicy.has_tried_enough(self)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def add_noise(self) -> cython.void:
        """Mix Dirichlet noise into the root's priors, so that a search sometimes tries what the policy would not."""
        count, children = self.tree.family_of(ROOT).listed, self.tree.nodes + self.tree.first_child(ROOT)
        total: cython.double = 0
        index: cython.int
        for index in range(count):
            self.priors[index] = max(1e-30, gamma_deviate(self.rng, min(1.0, NOISE_CONCENTRATION / count)))
            total += self.priors[index]
        for index in range(count):
            children[index].weight += self.noise * (self.priors[index] / total - children[index].weight)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def gamma_deviate(rng: Random, shape: cython.double) -> cython.double:
    """Marsaglia and Tsang (2000): draw for `shape + 1` by rejection, then scale down to `shape`."""
    d = shape + 2.0 / 3
    while True:
        x = rng.normal()
        v = pow(1 + x / sqrt(9 * d), 3)
        if v > 0 and log(1 - rng.uniform()) < x * x / 2 + d - d * v + d * log(v):
            return d * v * pow(1 - rng.uniform(), 1 / shape)

"""One thread's Monte Carlo tree search: select and expand, evaluate the leaf, back up."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.budget import COMPLETED, OUT_OF_DEPTH, Budget
    from engine.games.game import CHANCE, OVER
    from engine.games.mcts.proofs import Prover
    from engine.games.mcts.search_tree import NOWHERE, ROOT, SearchTree
    from engine.games.mcts.tree_policy import TreePolicy
    from engine.native import memcpy
else:
    from cython.cimports.engine.budget import COMPLETED, OUT_OF_DEPTH, Budget
    from cython.cimports.engine.games.game import CHANCE, OVER
    from cython.cimports.engine.games.mcts.proofs import Prover
    from cython.cimports.engine.games.mcts.search_tree import NOWHERE, ROOT, SearchTree
    from cython.cimports.engine.games.mcts.tree_policy import TreePolicy
    from cython.cimports.engine.native import memcpy


@cython.final
@cython.cclass
class TreeSearch:
    """Grows one tree of at most `size` bytes from the position of the policy's game, which it plays on and restores."""

    if TYPE_CHECKING:
        payoffs: Any
        prover: Any

    def __init__(
        self, policy: TreePolicy, budget: Budget, size: int, *, solver: bool, proof_depth: int = 0, top: int = 1
    ) -> None:
        self.policy, self.game, self.budget = policy, policy.game, budget
        self.tree = SearchTree(budget, size, self.game)
        self.prover = Prover(self.tree, self.game, proof_depth) if solver else None
        policy.attach(self.tree, self.prover, budget, top)

    def start(self) -> cython.bint:
        """Begin afresh where the game now stands. Return false if there is no room."""
        self.tree.clear()
        if self.prover is not None:
            self.prover.root_player = self.game.player()
        return self.policy.start()

    def resume(self, earlier: SearchTree, moves: list[int], most_families: int) -> bool:
        """Instead of `start`: go on from a tree of the same policy, whose root was these moves ago, if it got here."""
        if not self.tree.take_subtree(earlier, moves, most_families):
            return False
        self.policy.inherit(earlier)
        if self.prover is not None and self.tree.family_of(ROOT).solved:
            self.prover.settle(ROOT)
        return True

    def run(self, simulations: cython.longlong) -> None:
        """Simulate so many times, unless the budget ends, or the root is solved with `top` moves looked at."""
        with cython.nogil:
            while simulations and self.budget.spend():
                self.simulate()
                simulations -= 1
                self.budget.depth = max(self.budget.depth, self.policy.depth)
                if self.tree.nodes[ROOT].proof != NOWHERE and self.policy.has_tried_enough():
                    self.budget.end(COMPLETED)

    def simulate(self) -> cython.void:
        if self.tree.crowded:
            self.tree.prune()
        plies = self.policy.descend()
        leaf = self.policy.leaf
        over: cython.bint = self.game.player() == OVER
        newly_proven: cython.bint = False
        if self.prover is not None and self.prover.depth and plies and not over:
            if self.tree.nodes[leaf].proof == NOWHERE and self.tree.nodes[leaf].visits == self.policy.leaf_visits - 1:
                newly_proven = self.prover.prove_by_search(leaf)
        player: cython.int
        if plies and self.tree.nodes[leaf].proof != NOWHERE:
            self.take_proven_payoffs(leaf)
        elif over:
            for player in range(self.game.players):
                self.payoffs[player] = self.game.payoff(player)
        elif self.policy.evaluated == leaf:
            memcpy(self.payoffs, self.policy.leaf_payoffs, cython.sizeof(self.payoffs))
        else:
            self.policy.evaluator.evaluate(self.payoffs)
        if self.budget.ended():  # Rules that were cut short, or went wrong, report nonsense.
            for _ in range(plies):
                self.game.undo()
            if self.policy.selects_ahead and plies and self.tree.nodes[leaf].visits == 0:
                family = self.tree.family_of(self.policy.path[plies - 1].parent)
                family.tried -= family.player != CHANCE  # A later search of this tree must still try it.
            return
        if over and self.prover is not None and self.tree.nodes[leaf].proof == NOWHERE:
            newly_proven = self.prover.prove(leaf, self.payoffs, 0)
        self.back_up(plies, newly_proven)
        self.policy.update(plies, self.payoffs)
        if self.policy.depth >= self.budget.max_depth and not over and self.policy.is_out_of_depth():
            self.budget.end(OUT_OF_DEPTH)

    def back_up(self, plies: cython.int, newly_proven: cython.bint) -> cython.void:
        """Credit each node of the path with the payoff of the player who chose it, taking the moves back."""
        ply: cython.int
        for ply in range(plies - 1, -1, -1):
            self.game.undo()
            parent, child = self.policy.path[ply].parent, self.policy.path[ply].child
            if child == NOWHERE:
                continue
            family, node = self.tree.family_of(parent), self.tree.nodes + child
            node.visits += 1
            if family.player != CHANCE and node.proof == NOWHERE:
                node.mean += (self.payoffs[family.player] - node.mean) * (1.0 / node.visits)
            if newly_proven:
                self.prover.record(parent, child)
            if family.solved:
                newly_proven = self.back_up_proofs(parent, child)
        root = self.tree.nodes + ROOT
        root.visits += 1

    def back_up_proofs(self, parent: cython.int, child: cython.int) -> cython.bint:
        """Return whether the children's proofs have just proven their parent.

        Simulations go only where something is left to learn. So where a proven move is better than the one that was
        sampled, its payoffs are passed up instead: the player would choose it.
        """
        family = self.tree.family_of(parent)
        best = self.tree.first_child(parent) + family.best_solved
        if family.player != CHANCE and self.tree.nodes[best].mean > self.tree.nodes[child].mean:
            self.take_proven_payoffs(best)
        if self.tree.nodes[child].proof == NOWHERE or self.tree.nodes[parent].proof != NOWHERE:
            return False
        return self.prover.settle(parent)

    def take_proven_payoffs(self, node: cython.int) -> cython.void:
        memcpy(self.payoffs, self.tree.proof_of(node).payoffs, self.game.players * cython.sizeof(cython.double))

"""Exact values in a Monte Carlo tree: Winands, Björnsson and Saito (2008), "Monte-Carlo Tree Search Solver".

A proof holds every player's payoff, so draws, chance and games of many players are solved like wins and losses.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.games.game import CHANCE, MAX_PLAYERS, OVER, Game
    from engine.games.mcts.search_tree import NOWHERE, SearchTree
    from engine.native import memcpy
else:
    from cython.cimports.engine.games.game import CHANCE, MAX_PLAYERS, OVER, Game
    from cython.cimports.engine.games.mcts.search_tree import NOWHERE, SearchTree
    from cython.cimports.engine.native import memcpy


@cython.final
@cython.cclass
class Prover:
    """Each method expects `game` to stand at the node that it is given."""

    def __init__(self, tree: SearchTree, game: Game) -> None:
        self.tree = tree
        self.game = game
        self.root_player = game.player()

    def winning_move(self, moves: cython.p_int, count: cython.int) -> cython.int:
        """Return the index of a move that wins at once, or -1. Trying it first keeps proven wins short."""
        player = self.game.player()
        index: cython.int
        for index in range(count):
            self.game.play(moves[index])
            wins: cython.bint = self.game.player() == OVER and self.game.payoff(player) >= self.game.largest_payoff
            self.game.undo()
            if wins:
                return index
            if index % 512 == 511 and not self.tree.budget.alive():
                break
        return -1

    def prove(self, node: cython.int, payoffs: cython.p_double, plies: cython.longlong) -> cython.bint:
        """Give a node its exact payoffs, if there is room for them."""
        slot = self.tree.allocate(self.tree.proof_slots)
        if slot == NOWHERE:
            return False
        self.tree.nodes[node].proof = slot
        proof = self.tree.proof_of(node)
        proof.plies = plies
        memcpy(proof.payoffs, payoffs, self.game.players * cython.sizeof(cython.double))
        return True

    def record(self, parent: cython.int, child: cython.int) -> cython.void:
        """Tell a family that one more child has a proof."""
        family = self.tree.family_of(parent)
        first = self.tree.first_child(parent)
        family.solved += 1
        if family.player != CHANCE:
            self.tree.nodes[child].mean = self.tree.proof_of(child).payoffs[family.player]
            if family.solved == 1 or self.prefers(family.player, child, first + family.best_solved):
                family.best_solved = child - first

    def settle(self, node: cython.int) -> cython.bint:
        """Prove a node from its children's proofs, if they suffice."""
        family = self.tree.family_of(node)
        if family.player == CHANCE:
            return family.solved == family.legal and self.settle_chance(node)
        best = self.tree.first_child(node) + family.best_solved
        if family.solved < family.legal and not self.ends_the_choice(family.player, best):
            return False
        payoffs = cython.declare(cython.double[MAX_PLAYERS])
        memcpy(payoffs, self.tree.proof_of(best).payoffs, self.game.players * cython.sizeof(cython.double))
        return self.prove(node, payoffs, self.tree.proof_of(best).plies + 1)

    def settle_chance(self, node: cython.int) -> cython.bint:
        # Sums of differences from the first outcome, so that a certain result stays exact.
        first = self.tree.first_child(node)
        reference = self.tree.proof_of(first)
        payoffs = cython.declare(cython.double[MAX_PLAYERS])
        memcpy(payoffs, reference.payoffs, self.game.players * cython.sizeof(cython.double))
        longest: cython.longlong = 0
        child: cython.int
        player: cython.int
        for child in range(first, first + self.tree.family_of(node).legal):
            proof = self.tree.proof_of(child)
            probability = self.game.probability(self.tree.nodes[child].move)
            longest = max(longest, proof.plies)
            for player in range(self.game.players):
                payoffs[player] += probability * (proof.payoffs[player] - reference.payoffs[player])
        return self.prove(node, payoffs, longest + 1)

    def prefers(self, player: cython.int, child: cython.int, other: cython.int) -> cython.bint:
        """Compare two proven children: by payoff, and then for the quicker win or the slower loss.

        A player who does not care is taken to hurt the root's, so that no proof relies on goodwill.
        """
        ours, theirs = self.tree.proof_of(child), self.tree.proof_of(other)
        if ours.payoffs[player] != theirs.payoffs[player]:
            return ours.payoffs[player] > theirs.payoffs[player]
        if ours.payoffs[self.root_player] != theirs.payoffs[self.root_player]:
            return ours.payoffs[self.root_player] < theirs.payoffs[self.root_player]
        return ours.plies < theirs.plies if ours.payoffs[player] > 0 else ours.plies > theirs.plies

    def ends_the_choice(self, player: cython.int, child: cython.int) -> cython.bint:
        """Say whether no other move could be preferred for its payoffs."""
        proof = self.tree.proof_of(child)
        return proof.payoffs[player] >= self.game.largest_payoff and (
            player == self.root_player or proof.payoffs[self.root_player] <= -self.game.largest_payoff
        )

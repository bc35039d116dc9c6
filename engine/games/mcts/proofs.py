"""Exact values in a Monte Carlo tree: Winands, Björnsson and Saito (2008), "Monte-Carlo Tree Search Solver".

A proof holds every player's payoff, so draws, chance and games of many players are solved like wins and losses.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.games.game import CHANCE, MAX_PLAYERS, OVER, Game
    from engine.games.mcts.search_tree import NOWHERE, SearchTree
    from engine.memory import Block
    from engine.native import memcpy
else:
    from cython.cimports.engine.games.game import CHANCE, MAX_PLAYERS, OVER, Game
    from cython.cimports.engine.games.mcts.search_tree import NOWHERE, SearchTree
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import memcpy


@cython.final
@cython.cclass
class Prover:
    """Each method expects `game` to stand at the node that it is given."""

    if TYPE_CHECKING:
        killers: Any  # For each depth, the move that last settled a node there.

    def __init__(self, tree: SearchTree, game: Game, depth: int) -> None:
        """`depth` is that of `prove_by_search`, which needs two opposed players."""
        self.tree = tree
        self.game = game
        self.root_player = game.player()
        self.depth = depth if game.zero_sum else 0
        self.move_block = Block()
        self.move_block.require(self.depth * game.max_moves * cython.sizeof(cython.int))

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

    def prove_by_search(self, node: cython.int) -> cython.bint:
        """Prove a leaf whose mover wins or loses by force within `depth` plies.

        Baier and Winands (2015), "MCTS-Minimax Hybrids": sampling is slow to see a trap that a shallow search finds.
        """
        winner: cython.int = self.game.player()
        if winner == CHANCE:
            return False
        plies: cython.int = self.forced_win(winner, self.depth - 1 | 1)
        if plies < 0:
            winner = 1 - winner
            plies = self.forced_win(winner, self.depth & ~1)
        if plies < 0 or self.tree.budget.ended():
            return False
        payoffs = cython.declare(cython.double[2])
        payoffs[winner], payoffs[1 - winner] = self.game.largest_payoff, -self.game.largest_payoff
        return self.prove(node, payoffs, plies)

    def forced_win(self, winner: cython.int, depth: cython.int) -> cython.int:
        """Return in how many plies a player can force the largest payoff, if within `depth` and without luck; or -1."""
        mover = self.game.player()
        if mover == OVER:
            return 0 if self.game.payoff(winner) >= self.game.largest_payoff else -1
        if depth == 0 or mover == CHANCE or (depth > 1 and not self.tree.budget.alive()):
            return -1
        moves = cython.cast(cython.p_int, self.move_block.data) + (depth - 1) * self.game.max_moves
        count = self.game.moves(moves)
        index: cython.int
        for index in range(count):
            if moves[index] == self.killers[depth - 1]:
                moves[0], moves[index] = moves[index], moves[0]
        longest: cython.int = 0
        for index in range(count):
            self.game.play(moves[index])
            plies = self.forced_win(winner, depth - 1)
            self.game.undo()
            if (plies >= 0) == (mover == winner):
                self.killers[depth - 1] = moves[index]
                return plies + 1 if plies >= 0 else -1
            longest = max(longest, plies)
            if index % 512 == 511 and not self.tree.budget.alive():
                return -1
        return -1 if mover == winner else longest + 1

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

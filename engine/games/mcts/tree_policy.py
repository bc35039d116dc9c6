"""The TreePolicy interface: how a simulation finds its way from the root to a leaf, and how the tree grows there."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.games.game import CHANCE, OVER
    from engine.games.mcts.leaf_evaluator import LeafEvaluator
    from engine.games.mcts.proofs import Prover
    from engine.games.mcts.search_tree import NOWHERE, ROOT, Node, SearchTree
    from engine.memory import Block
    from engine.native import memcpy, prefetch
    from engine.rng import Random

    DEEPEST: cython.int
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.games.game import CHANCE, OVER
    from cython.cimports.engine.games.mcts.leaf_evaluator import LeafEvaluator
    from cython.cimports.engine.games.mcts.proofs import Prover
    from cython.cimports.engine.games.mcts.search_tree import NOWHERE, ROOT, Node, SearchTree
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import memcpy, prefetch
    from cython.cimports.engine.rng import Random

FIRST_LISTED = cython.declare(cython.const[cython.int], 7)  # Most nodes never try more children than this.
SCATTER = cython.declare(cython.const[cython.int], 2**31 - 1)  # A prime: stepping by it meets each move once.


@cython.cclass
class TreePolicy:
    """A subclass is a selection rule: it overrides `select`, and perhaps `start_family` and `update`.

    Chance's outcomes are sampled by their probabilities, and a family's untried children are tried in order, whatever
    the rule. The settings below are for a subclass to change.
    """

    if TYPE_CHECKING:
        path: Any
        leaf_payoffs: Any

    def __init__(self, evaluator: LeafEvaluator, rng: Random, exploration: float) -> None:
        self.game, self.evaluator, self.rng = evaluator.game, evaluator, rng
        self.exploration = exploration
        self.leaf_visits = 1  # A node gets children once it has been visited this often.
        self.chance_depth = 1  # What a move of chance counts towards the budget's `depth`.
        self.side_bytes = 0  # What the rule keeps for each child, beside its node.
        self.has_tables = False  # It calls `SearchTree.grow_table`.
        self.widens = False  # List a wide family's children a few at a time.
        self.shuffles = True  # List them in a random order.
        self.selects_ahead = False  # `update` leaves the next choice in `Family.memo`, so `select` is not called.
        self.move_block = Block()
        self.moves = cython.cast(cython.p_int, self.move_block.require(self.game.max_moves * cython.sizeof(cython.int)))

    def attach(self, tree: SearchTree, prover: Prover | None, budget: Budget, top: int) -> None:
        """Join a search that wants to hear of `top` moves of the root."""
        self.tree, self.prover, self.budget, self.top = tree, prover, budget, top
        self.most_plies = min(self.game.horizon // 2, DEEPEST)
        tree.is_imagined = self.evaluator.imagines_game()
        tree.side_bytes, tree.has_tables = self.side_bytes, self.has_tables

    def restrict(self, moves: list[int]) -> None:
        """Search only these moves of the root."""
        self.allowed_block, self.allowed_count = Block(), len(moves)
        allowed = cython.cast(cython.p_int, self.allowed_block.require(len(moves) * cython.sizeof(cython.int)))
        for index, move in enumerate(moves):
            allowed[index] = move

    def inherit(self, earlier: SearchTree) -> None:
        """Called when the tree has been copied from an earlier one, whose `policy_memory` may be taken over."""

    def start(self) -> cython.bint:
        """Get an empty tree ready for the first descent. Return false if there is no room."""
        return self.expand(ROOT)

    def descend(self) -> cython.int:
        """Play down to a leaf, and return how many plies that took. Set `path`, `leaf` and `depth`."""
        node: cython.int = ROOT
        plies: cython.int = 0
        depth: cython.int = 0
        self.evaluated = NOWHERE
        while plies < self.most_plies:
            if depth >= self.budget.max_depth and (self.chance_depth or self.game.player() != CHANCE):
                break
            if self.tree.nodes[node].family == NOWHERE:
                young: cython.bint = plies > 0 and self.tree.nodes[node].visits < self.leaf_visits
                if young or self.game.player() == OVER or not self.expand(node) or self.evaluated == node:
                    break
            depth += self.chance_depth if self.tree.family_of(node).player == CHANCE else 1
            self.path[plies].parent = node
            node = self.path[plies].child = next_child(self, node)
            plies += 1
            family = self.tree.nodes + self.tree.nodes[node].family
            prefetch(family)
            prefetch(family + 2)
            prefetch(family + 4)
            prefetch(family + 6)
            self.game.play(self.tree.nodes[node].move)
            if self.tree.nodes[node].proof != NOWHERE:
                break
        self.leaf, self.depth = node, depth
        return plies

    def list_moves(self, node: cython.int) -> cython.int:
        """Write into `moves` those that are to be searched at a node, and return how many."""
        if node != ROOT or self.allowed_count == 0:
            return self.game.moves(self.moves)
        memcpy(self.moves, self.allowed_block.data, self.allowed_count * cython.sizeof(cython.int))
        return self.allowed_count

    def expand(self, node: cython.int) -> cython.bint:
        """Give a node its first children, or more of them. Return false if there is no room."""
        player, legal = self.game.player(), self.list_moves(node)
        if node != ROOT and self.budget.ended():  # Rules that were cut short may have listed too few.
            return False
        known: cython.int = self.tree.family_of(node).listed
        listed: cython.int = legal
        if self.widens and player != CHANCE and legal > 4 * known + FIRST_LISTED + 2:
            listed = 4 * known + FIRST_LISTED
        slot = self.tree.allocate(self.tree.family_slots(listed)) if legal > known else NOWHERE
        if slot == NOWHERE:
            return False
        memcpy(self.tree.nodes + slot, self.tree.family_of(node), (1 + known) * cython.sizeof(Node))
        self.tree.nodes[node].family = slot
        family, children = self.tree.family_of(node), self.tree.nodes + slot + 1
        family.player, family.legal, family.listed = player, legal, listed
        winner: cython.int = -1
        if known == 0:
            if self.prover is not None and player != CHANCE:
                winner = self.prover.winning_move(self.moves, legal)
            family.first = winner if winner >= 0 else self.rng.below(legal) if self.shuffles else 0
        step: cython.int = (SCATTER if self.shuffles else 1) % legal
        source: cython.int = family.first
        index: cython.int
        for index in range(listed):
            children[index].move = self.moves[source]
            source += step - legal if source + step >= legal else step
        if player == CHANCE:
            for index in range(listed):
                children[index].weight = self.game.probability(children[index].move)
        if known == 0 and winner < 0:
            self.start_family(node)
        return True

    def start_family(self, node: cython.int) -> cython.void:
        """Called with `game` at a node that has just got its children. A rule that has priors marks all as tried."""

    def select(self, node: cython.int) -> cython.int:
        """Return one of a player's children, all of which count as tried."""
        return self.tree.first_child(node)

    def update(self, plies: cython.int, payoffs: cython.p_double) -> cython.void:
        """Called with `game` back at the root, once the visits and means along `path` include this simulation."""

    def is_out_of_depth(self) -> cython.bint:
        """Say whether to end a search whose last descent reached the budget's `depth`: when the tree would pass it."""
        return self.tree.nodes[self.leaf].visits > self.leaf_visits

    def has_tried_enough(self) -> cython.bint:
        return self.tree.nodes[ROOT].visits >= min(self.top, self.tree.family_of(ROOT).legal)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def next_child(policy: TreePolicy, node: cython.int) -> cython.int:
    family = policy.tree.family_of(node)
    if family.player == CHANCE:
        return sample_outcome(policy, node)
    if family.tried == family.listed < family.legal:
        policy.expand(node)
        family = policy.tree.family_of(node)
    if family.tried < family.listed:
        family.tried += 1
        return policy.tree.first_child(node) + family.tried - 1
    return policy.tree.first_child(node) + family.memo if policy.selects_ahead else policy.select(node)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def sample_outcome(policy: TreePolicy, node: cython.int) -> cython.int:
    child = policy.tree.first_child(node)
    last = child + policy.tree.family_of(node).listed - 1
    left: cython.double = policy.rng.uniform() - policy.tree.nodes[child].weight
    while child < last and left >= 0:
        child += 1
        left -= policy.tree.nodes[child].weight
    return child

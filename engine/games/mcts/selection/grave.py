"""RAVE for any game: Cazenave (2015), "Generalized Rapid Action Value Estimation".

A move is credited with every simulation in which its player made it later on: all moves as first (AMAF). A young node
has too few of those to go by, so it reads the estimates of its nearest ancestor that has had enough visits.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.games.game import CHANCE
    from engine.games.mcts.mast import Estimate, MastEvaluator, add_sample
    from engine.games.mcts.search_tree import NOWHERE, ROOT, Node, SearchTree
    from engine.games.mcts.selection.uct import inverse_root, root_of_log
    from engine.games.mcts.tree_policy import TreePolicy
    from engine.native import INFINITY
    from engine.rng import Random
else:
    from cython.cimports.engine.games.game import CHANCE
    from cython.cimports.engine.games.mcts.mast import Estimate, MastEvaluator, add_sample
    from cython.cimports.engine.games.mcts.search_tree import NOWHERE, ROOT, Node, SearchTree
    from cython.cimports.engine.games.mcts.selection.uct import inverse_root, root_of_log
    from cython.cimports.engine.games.mcts.tree_policy import TreePolicy
    from cython.cimports.engine.native import INFINITY
    from cython.cimports.engine.rng import Random

HEAVIEST = cython.declare(cython.const[cython.float], 1e5)  # A float mean with more weight would stop moving.
UNVISITED_FIRST = cython.declare(cython.const[cython.double], 5e4)  # An exploration term that puts unvisited first.
EXPLORATION_SHARE = cython.declare(cython.const[cython.double], 0.06)  # AMAF does most of the exploring.
LEAF_VISITS = cython.declare(cython.const[cython.int], 2)
EQUIVALENCE = cython.declare(cython.const[cython.float], 200)  # Visits at which a move's own mean counts for half.
REFERENCE_VISITS = cython.declare(cython.const[cython.int], 50)  # A node has estimates of its own from then on.
INHERITED_WEIGHT = cython.declare(cython.const[cython.float], 20)  # In simulations.
UNVISITED_WEIGHT = cython.declare(cython.const[cython.float], 2)  # More than after any visit.


@cython.final
@cython.cclass
class Grave(TreePolicy):
    """A node's `weight` is 1 / √visits. After its children a family keeps the number of each one's move.

    A family that has had enough visits has a table in the tree, with an estimate for each number.
    """

    mast: MastEvaluator
    reference: cython.int  # The deepest node of this descent that has a table.

    def __init__(self, evaluator: MastEvaluator, rng: Random, exploration: float) -> None:
        super().__init__(evaluator, rng, EXPLORATION_SHARE * exploration * evaluator.game.largest_payoff)
        self.mast, self.reference = evaluator, NOWHERE
        self.leaf_visits, self.side_bytes, self.has_tables = LEAF_VISITS, cython.sizeof(cython.int), True

    def inherit(self, earlier: SearchTree) -> None:
        self.mast.go_on_from(earlier.policy_memory)

    def attach(self, tree: SearchTree, prover: Any, budget: Any, top: int) -> None:
        super().attach(tree, prover, budget, top)
        tree.policy_memory = self.mast.block

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def numbers(self, node: cython.int) -> cython.p_int:
        return cython.cast(
            cython.p_int, self.tree.nodes + self.tree.first_child(node) + self.tree.family_of(node).listed
        )

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def table(self, node: cython.int) -> cython.pointer[Estimate]:
        return cython.cast(cython.pointer[Estimate], self.tree.nodes + self.tree.family_of(node).memo + 1)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def table_length(self, node: cython.int) -> cython.int:
        return self.tree.table_slots(self.tree.family_of(node)) * (cython.sizeof(Node) // cython.sizeof(Estimate))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def start_family(self, node: cython.int) -> cython.void:
        family, children = self.tree.family_of(node), self.tree.nodes + self.tree.first_child(node)
        if family.player == CHANCE:
            return
        numbers = self.numbers(node)
        index: cython.int
        for index in range(family.listed):
            numbers[index] = self.mast.number_of(family.player, children[index].move)
            children[index].weight = UNVISITED_WEIGHT
        family.tried = family.listed

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def select(self, node: cython.int) -> cython.int:
        """Return the unproven child with the best blend of its own mean and its move's AMAF estimate."""
        family, first, numbers = self.tree.family_of(node), self.tree.first_child(node), self.numbers(node)
        if family.memo != NOWHERE:
            self.reference = node
        table, length = self.table(self.reference), self.table_length(self.reference)
        exploration: cython.float = self.exploration * root_of_log(self.tree.nodes[node].visits)
        if node == ROOT and not self.has_tried_enough():
            exploration = UNVISITED_FIRST * self.game.largest_payoff
        best: cython.int = family.best_solved
        best_value: cython.float = -INFINITY
        bias: cython.float = 1 / EQUIVALENCE
        index: cython.int
        for index in range(family.listed):
            child = self.tree.nodes + first + index
            amaf = table[numbers[index]] if numbers[index] < length else self.mast.records[numbers[index]].estimate
            value: cython.float = amaf.mean
            if child.visits:
                own_weight: cython.float = child.visits * (1 + amaf.weight * bias)
                value += (cython.cast(cython.float, child.mean) - value) * own_weight / (own_weight + amaf.weight)
            value += exploration * child.weight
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
            if self.tree.family_of(parent).player == CHANCE:
                continue
            child.weight = inverse_root(child.visits)
            self.mast.note(self.numbers(parent)[self.path[ply].child - self.tree.first_child(parent)])
            length = self.table_length(parent)
            if self.tree.nodes[parent].visits >= REFERENCE_VISITS and 8 * self.mast.record_count > 9 * length:
                length = self.widen_table(parent)
            table = self.table(parent)
            for index in range(self.mast.noted_count if length else 0):
                number = self.mast.noted[index]
                if number < length:
                    add_sample(table + number, payoffs[self.mast.records[number].player], HEAVIEST)
        self.mast.clear_notes()
        self.reference = NOWHERE

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def widen_table(self, node: cython.int) -> cython.int:
        """Give a node a table of all the moves seen so far, if there is room, and return the length that it has.

        A new estimate starts from the one that the node has gone by until now, which counts for little.
        """
        known: cython.int = self.table_length(node)
        if self.tree.grow_table(node, self.mast.record_count * cython.sizeof(Estimate)):
            table, inherited = self.table(node), self.table(self.reference)
            inherited_length: cython.int = 0 if known else self.table_length(self.reference)
            number: cython.int
            for number in range(known, self.mast.record_count):
                table[number] = inherited[number] if number < inherited_length else self.mast.records[number].estimate
                table[number].weight = min(table[number].weight, INHERITED_WEIGHT)
        return self.table_length(node)

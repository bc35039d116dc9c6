"""Selection over information sets, with a tree for each player.

Cowling, Powley and Whitehouse (2012), "Information Set Monte Carlo Tree Search", call this multiple-observer ISMCTS.
Each simulation draws a world. A player's node is found from that player's own moves and observations alone, so the
player must choose alike in all the worlds that look the same.

In a player's tree two kinds of family alternate: the moves of an information set, and the information sets that have
followed a move. Both differ from world to world, so both are hash tables, in which a child with no visits is vacant.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.games.game import CHANCE, MAX_PLAYERS, OVER, random_move
    from engine.games.information import InformationSet
    from engine.games.mcts.leaf_evaluator import LeafEvaluator
    from engine.games.mcts.search_tree import NOWHERE, OBSERVATION, OTHER_ROOTS, ROOT
    from engine.games.mcts.selection.uct import inverse_root, root_of_log
    from engine.games.mcts.tree_policy import TreePolicy
    from engine.native import INFINITY, prefetch, scramble
    from engine.rng import Random
else:
    from cython.cimports.engine.games.game import CHANCE, MAX_PLAYERS, OVER, random_move
    from cython.cimports.engine.games.information import InformationSet
    from cython.cimports.engine.games.mcts.leaf_evaluator import LeafEvaluator
    from cython.cimports.engine.games.mcts.search_tree import NOWHERE, OBSERVATION, OTHER_ROOTS, ROOT
    from cython.cimports.engine.games.mcts.selection.uct import inverse_root, root_of_log
    from cython.cimports.engine.games.mcts.tree_policy import TreePolicy
    from cython.cimports.engine.native import INFINITY, prefetch, scramble
    from cython.cimports.engine.rng import Random

HASH_FACTOR = cython.declare(cython.const[cython.ulonglong], 0x9E3779B97F4A7C15)
FIRST_CAPACITY = cython.declare(cython.const[cython.int], 4)
# After one move. Where there are more, few ever come again.
MOST_OBSERVATIONS = cython.declare(cython.const[cython.int], 1536)


@cython.final
@cython.cclass
class InformationSetUct(TreePolicy):
    """A move's `weight` is its availability: in how many simulations it could have been chosen.

    A family's `listed` is the capacity of its table, and `legal` is how many entries that has.
    """

    worlds: InformationSet
    worlds_entered = cython.declare(cython.longlong, visibility="readonly")
    simulations_left: cython.int  # In the present world.
    searcher: cython.int
    last_move: cython.int[MAX_PLAYERS]  # Each player's latest node, or NOWHERE for one who has left the tree.
    seen_since: cython.ulonglong[MAX_PLAYERS]  # A hash of what each has observed since.

    def __init__(self, evaluator: LeafEvaluator, rng: Random, exploration: float, worlds: InformationSet) -> None:
        super().__init__(evaluator, rng, exploration * evaluator.game.largest_payoff)
        self.worlds, self.searcher = worlds, self.game.player()
        worlds.count_worlds()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def start(self) -> cython.bint:
        return True  # The root's table fills like any other.

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def descend(self) -> cython.int:
        """Go on until a new move is tried, or the searcher leaves the tree. Others who leave theirs move at random."""
        if self.simulations_left == 0:
            self.worlds.enter_random_world(self.rng)
            self.worlds_entered += self.game.player() != OVER
            self.simulations_left = self.worlds.simulations_per_world
        self.simulations_left -= 1
        player: cython.int
        for player in range(self.game.players):
            self.last_move[player], self.seen_since[player] = OTHER_ROOTS + player, self.worlds.seen[player]
        plies: cython.int = 0
        self.leaf = ROOT
        while plies < min(self.most_plies, self.budget.max_depth) and self.game.player() != OVER:
            player = self.game.player()
            node: cython.int = ROOT if plies == 0 else NOWHERE if player == CHANCE else self.information_set_of(player)
            child: cython.int = NOWHERE if node == NOWHERE else self.select(node)
            if child == NOWHERE and player == self.searcher:
                break
            self.path[plies].parent, self.path[plies].child = NOWHERE if child == NOWHERE else node, child
            plies += 1
            if player != CHANCE:
                self.last_move[player], self.seen_since[player] = child, 0
            move: cython.int = random_move(self.game, self.rng) if child == NOWHERE else self.tree.nodes[child].move
            following = self.tree.nodes + self.tree.nodes[child].family  # Read at this player's next turn.
            prefetch(following)
            prefetch(following + FIRST_CAPACITY // 2)
            prefetch(following + FIRST_CAPACITY)
            self.worlds.play_observed(move, self.seen_since)
            if child != NOWHERE:
                self.leaf = child
                if self.tree.nodes[child].visits == 0:
                    break
        self.depth = plies
        return plies

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def information_set_of(self, player: cython.int) -> cython.int:
        """Count a visit to the node at which a player now chooses. Return it if it was visited before."""
        above = self.last_move[player]
        if above == NOWHERE:
            return NOWHERE
        key: cython.int = scramble(self.seen_since[player]) >> 33
        node = self.find(above, key)
        if self.tree.nodes[node].visits == 0:
            crowded: cython.bint = self.tree.family_of(above).legal >= MOST_OBSERVATIONS
            node = NOWHERE if crowded else self.insert(above, key, OBSERVATION)
            if node == NOWHERE:
                return NOWHERE
        nodes = self.tree.nodes
        nodes[node].visits += 1
        nodes[above].visits += above == OTHER_ROOTS + player  # No move leads there, so no backup counts its visits.
        return node if self.tree.nodes[node].visits > 1 else NOWHERE

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def select(self, node: cython.int) -> cython.int:
        """Return a new child if this world has an untried move, else its best by UCB1. `NOWHERE` if memory is full."""
        untried: cython.int = 0
        best: cython.int = NOWHERE
        best_bound: cython.double = -INFINITY
        index: cython.int
        for index in range(self.list_moves(node)):
            slot = self.find(node, self.moves[index])
            child = self.tree.nodes + slot
            if child.visits == 0:
                self.moves[untried] = self.moves[index]
                untried += 1
                continue
            child.weight += 1
            availability: cython.longlong = cython.cast(cython.longlong, child.weight)
            bound: cython.double = child.mean + self.exploration * root_of_log(availability) * inverse_root(
                child.visits
            )
            if bound > best_bound:
                best, best_bound = slot, bound
        return self.insert(node, self.moves[self.rng.below(untried)], self.game.player()) if untried else best

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def find(self, node: cython.int, key: cython.int) -> cython.int:
        """Return the child with this key, or else a node with no visits: the vacant one where it would go."""
        capacity: cython.int = self.tree.family_of(node).listed
        first: cython.int = self.tree.first_child(node)
        if capacity == 0:
            return NOWHERE
        index: cython.int = (cython.cast(cython.uint, key) * HASH_FACTOR >> 32) & (capacity - 1)
        while self.tree.nodes[first + index].visits and self.tree.nodes[first + index].move != key:
            index = (index + 1) & (capacity - 1)
        return first + index

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def insert(self, node: cython.int, key: cython.int, player: cython.int) -> cython.int:
        """Add a child, having doubled a table that is three quarters full. Return `NOWHERE` if there is no room."""
        entries: cython.int = self.tree.family_of(node).legal
        capacity: cython.int = self.tree.family_of(node).listed
        if 4 * entries >= 3 * capacity:
            slot = self.tree.allocate(1 + max(FIRST_CAPACITY, 2 * capacity))
            if slot == NOWHERE:
                return NOWHERE
            old = self.tree.nodes + self.tree.first_child(node)
            self.tree.nodes[node].family = slot
            family = self.tree.family_of(node)
            family.player, family.legal = player, entries
            family.tried = family.listed = max(FIRST_CAPACITY, 2 * capacity)
            index: cython.int
            for index in range(capacity):
                if old[index].visits:
                    self.tree.nodes[self.find(node, old[index].move)] = old[index]
        child = self.find(node, key)
        self.tree.nodes[child].move, self.tree.nodes[child].weight = key, 1
        family = self.tree.family_of(node)
        family.legal += 1
        return child

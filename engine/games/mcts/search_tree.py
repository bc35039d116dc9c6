"""The memory of a Monte Carlo tree search: one array of equal slots, which is pruned when it is full."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

import cython
import numpy as np

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.games.game import CHANCE, Game
    from engine.memory import Block
    from engine.native import INFINITY, memcpy, memset

    NOWHERE: cython.int
    ROOT: cython.int
    FIRST_FREE: cython.int
    OTHER_ROOTS: cython.int
    OBSERVATION: cython.int
    Node: Any
    Family: Any
    Proof: Any
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.games.game import CHANCE, Game
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import INFINITY, memcpy, memset

FIRST_ROOM = cython.declare(cython.const[cython.int], 64)
MOST_SLOTS = cython.declare(cython.const[cython.int], 1 << 29)
SLOTS_FOR_EACH_SPARE = cython.declare(cython.const[cython.int], 5)
FEWEST_VISITS = cython.declare(cython.const[cython.int], 8)  # Of a node whose children outlast the first pruning.
ALWAYS_LISTED = 400  # Of the root's moves: all those of any board.


class RootMove(NamedTuple):
    move: int
    value: float
    visits: int
    prior: float
    plies: int | None  # Only if `value` is proven.
    node: int


@cython.final
@cython.cclass
class SearchTree:
    """Nodes, families and proofs refer to one another by slot, because the array moves as it grows.

    The slot `NOWHERE` stays zero, so it reads as a node never visited and as a family without children.
    """

    if TYPE_CHECKING:  # Inlined from search_tree.pxd.
        family_of: Callable[[cython.int], Any]
        proof_of: Callable[[cython.int], Any]
        first_child: Callable[[cython.int], cython.int]
        table_slots: Callable[[Any], cython.int]
        is_lost: Callable[[Any], cython.bint]
        budget: Any
        policy_memory: Any
        has_tables: cython.bint
        is_imagined: cython.bint

    def __init__(self, budget: Budget, size: int, game: Game) -> None:
        """Stay within `size` bytes."""
        slots = min(size // cython.sizeof(Node), MOST_SLOTS)
        self.budget, self.largest_payoff = budget, game.largest_payoff
        self.spare_room = slots // SLOTS_FOR_EACH_SPARE
        self.most_slots = slots - self.spare_room
        self.proof_slots = 1 + game.players * cython.sizeof(cython.double) // cython.sizeof(Node)
        self.block = Block(budget)
        self.spare = Block(budget)
        self.room = FIRST_ROOM
        self.nodes = cython.cast(cython.pointer[Node], self.block.require(self.room * cython.sizeof(Node)))
        self.prunings = self.reused = self.kept = self.most_used = self.side_bytes = 0
        self.clear()

    def clear(self) -> cython.void:
        memset(self.nodes, 0, FIRST_FREE * cython.sizeof(Node))
        self.used = FIRST_FREE
        self.fewest_visits = FEWEST_VISITS
        self.crowded = self.has_priors = False

    def family_slots(self, children: cython.int) -> cython.int:
        return 1 + children + (children * self.side_bytes + cython.sizeof(Node) - 1) // cython.sizeof(Node)

    def allocate(self, slots: cython.int) -> cython.int:
        """Return the first of some zeroed slots, or `NOWHERE`. Pointers into the tree are stale afterwards."""
        if self.used + slots > self.room:
            room: cython.int = min(2 * (self.used + slots), self.most_slots)
            if self.used + slots > room or not self.block.grow(room * cython.sizeof(Node)):
                self.crowded = self.used > 2 * self.spare_room  # Otherwise pruning would gain too little.
                return NOWHERE
            self.room = room
            self.nodes = cython.cast(cython.pointer[Node], self.block.data)
        self.used += slots
        memset(cython.address(self.nodes[self.used - slots]), 0, slots * cython.sizeof(Node))
        return self.used - slots

    def grow_table(self, node: cython.int, size: cython.int) -> cython.bint:
        """Give a node's family a table of `size` bytes, keeping what it had. Return false if there is no room."""
        slots: cython.int = (size + cython.sizeof(Node) - 1) // cython.sizeof(Node)
        slot = self.allocate(1 + slots)
        if slot == NOWHERE:
            return False
        family = self.family_of(node)
        memcpy(self.nodes + slot + 1, self.nodes + family.memo + 1, self.table_slots(family) * cython.sizeof(Node))
        self.nodes[slot].move, family.memo = slots, slot
        return True

    def prune(self) -> cython.void:
        """Make room by forgetting what lies below rarely visited nodes, which keep their own statistics and proofs."""
        self.crowded = False
        if self.copy_to_spare(ROOT):  # And back, so that a search which ends meanwhile has its tree whole.
            memcpy(self.nodes, self.spare.data, self.kept * cython.sizeof(Node))
            self.most_used, self.used = max(self.most_used, self.used), self.kept
            self.prunings += 1

    def take_subtree(self, earlier: SearchTree, moves: list[int], most_families: int) -> bool:
        """Re-root: become a copy of what lies below these moves in an earlier tree, or return false and stay empty.

        Copying takes time, so the subtree is pruned to about `most_families` families.
        """
        node: cython.int = ROOT
        for move in moves:
            node = earlier.child_by_move(node, move)
        if earlier.nodes[node].family == NOWHERE:
            return False
        self.nodes, self.used = earlier.nodes, earlier.used
        self.fewest_visits = 1 + earlier.nodes[node].visits // most_families
        copied: bool = self.copy_to_spare(node)
        if copied:
            self.block, self.spare = self.spare, self.block
        self.nodes, self.room = (
            cython.cast(cython.pointer[Node], self.block.data),
            self.block.size // cython.sizeof(Node),
        )
        if not copied:
            self.clear()
            return False
        self.used, self.reused, self.fewest_visits = self.kept, self.kept_nodes, FEWEST_VISITS
        self.nodes[ROOT].proof = NOWHERE  # The solver finds it again from the children.
        self.has_priors = earlier.has_priors and self.family_of(ROOT).tried == self.family_of(ROOT).listed
        return True

    def detach(self) -> int:
        """Leave the search's budget, so as to outlive it, and return how many bytes the tree takes."""
        self.spare.discard()
        self.spare.charge_to(None)
        self.block.charge_to(None)
        self.budget = None
        policy_bytes = 0 if self.policy_memory is None else self.policy_memory.size
        return int(max(self.most_used, self.used) * cython.sizeof(Node) + policy_bytes)

    def child_by_move(self, node: cython.int, move: cython.int) -> cython.int:
        """Return a child that has been visited, or `NOWHERE`."""
        child: cython.int
        for child in range(self.first_child(node), self.first_child(node) + self.family_of(node).listed):
            if self.nodes[child].move == move and self.nodes[child].visits:
                return child
        return NOWHERE

    def copy_to_spare(self, root: cython.int) -> cython.bint:
        """Copy the families of nodes with `fewest_visits`, doubling that until they fit. Return false if none do."""
        if not self.spare.grow(max(min(self.spare_room, self.used), FIRST_FREE) * cython.sizeof(Node)):
            return False
        roots = cython.cast(cython.pointer[Node], self.spare.data)
        while self.fewest_visits <= self.nodes[root].visits and not self.budget.ended():
            memcpy(roots, self.nodes, FIRST_FREE * cython.sizeof(Node))
            roots[ROOT] = self.nodes[root]
            self.kept, self.kept_nodes = FIRST_FREE, 0
            done: cython.int = ROOT
            while done < FIRST_FREE and self.keep_below(roots + done):
                done += 1
            if done == FIRST_FREE:
                return True
            self.fewest_visits *= 2
        return False

    def keep_below(self, node: cython.pointer[Node]) -> cython.bint:
        """Copy what a node in the spare block refers to. Return false if room or time ran out."""
        self.kept_nodes += node.visits > 0
        if node.proof != NOWHERE:
            node.proof = self.keep(node.proof, self.proof_slots)
            if node.proof == NOWHERE:
                return False
        if node.family == NOWHERE or node.visits < self.fewest_visits:
            node.family = NOWHERE
            return True
        family = cython.cast(cython.pointer[Family], cython.address(self.nodes[node.family]))
        node.family = self.keep(node.family, self.family_slots(family.listed))
        if node.family == NOWHERE or not self.budget.alive():
            return False
        children = cython.cast(cython.pointer[Node], self.spare.data) + node.family + 1
        if self.has_tables and family.memo != NOWHERE:
            copy = cython.cast(cython.pointer[Family], children - 1)
            copy.memo = self.keep(family.memo, 1 + self.table_slots(family))
            if copy.memo == NOWHERE:
                return False
        index: cython.int
        for index in range(family.listed):
            if not self.keep_below(children + index):
                return False
        return True

    def keep(self, slot: cython.int, slots: cython.int) -> cython.int:
        if self.kept + slots > self.spare_room:
            return NOWHERE
        target = cython.cast(cython.pointer[Node], self.spare.data) + self.kept
        memcpy(target, cython.address(self.nodes[slot]), slots * cython.sizeof(Node))
        self.kept += slots
        return self.kept - slots

    # Reading the answer

    def is_solved(self) -> bool:
        return bool(self.nodes[ROOT].proof != NOWHERE)

    @property
    def simulations(self) -> int:
        return int(self.nodes[ROOT].visits)

    def root_moves(self, wanted: int) -> list[RootMove]:
        """List moves of the root, the `wanted` best among them."""
        found = []
        child: cython.int
        for index in self.leading_children(wanted):
            child = self.first_child(ROOT) + index
            node = self.nodes + child
            if node.visits or self.has_priors:
                plies = None if node.proof == NOWHERE else int(self.proof_of(child).plies + 1)
                prior = node.weight if self.has_priors else 0
                found.append(RootMove(node.move, node.mean, node.visits, prior, plies, child))
        return found

    def leader(self) -> tuple[int, float, float]:
        """Return the root's best move, its value, and the visits of its nearest open rival as a share of its own."""
        best = self.favourite(ROOT)
        rival: cython.double = 0
        child: cython.int
        for child in range(self.first_child(ROOT), self.first_child(ROOT) + self.family_of(ROOT).listed):
            if child != best and self.nodes[child].proof == NOWHERE:
                rival = max(rival, self.nodes[child].visits)
        return self.nodes[best].move, self.nodes[best].mean, rival / max(1, self.nodes[best].visits)

    def leading_children(self, wanted: int) -> Iterable[int]:
        """Narrow a very wide root to its best unproven and proven children: ranking all would overrun the budget."""
        family, children = self.family_of(ROOT), self.nodes + self.first_child(ROOT)
        wanted = max(wanted, ALWAYS_LISTED)
        if family.tried <= wanted:
            return range(family.tried)
        table = np.full((2, family.tried), np.inf)
        demerits: cython.double[:, ::1] = table
        index: cython.int
        for index in range(family.tried):
            mean = children[index].mean
            if children[index].visits == 0:
                demerits[0, index] = -children[index].weight / 4 if self.has_priors else INFINITY
            elif children[index].proof == NOWHERE:
                demerits[0, index] = -children[index].visits - mean / (2 + 2 * abs(mean))
            else:
                demerits[1, index] = -mean
        return sorted({family.best_solved, *np.argpartition(table, wanted)[:, :wanted].ravel().tolist()})

    def line_below(self, start: int) -> list[int]:
        """Return the expected line from a node."""
        line: list[int] = []
        node: cython.int = NOWHERE if self.is_imagined else self.favourite(start)
        while node != NOWHERE:
            line.append(self.nodes[node].move)
            node = self.favourite(node)
        return line

    def favourite(self, node: cython.int) -> cython.int:
        """Return the most visited child, unless a proven one is known to be as good. `NOWHERE` at a leaf."""
        family, first = self.family_of(node), self.first_child(node)
        best: cython.int = NOWHERE
        if family.player == OBSERVATION:
            return NOWHERE
        child: cython.int
        for child in range(first, first + family.listed):
            open_choice: cython.bint = family.player == CHANCE or self.nodes[child].proof == NOWHERE
            if open_choice and self.nodes[child].visits > self.nodes[best].visits:
                best = child
        if family.player == CHANCE or family.solved == 0:
            return best
        proven = first + family.best_solved
        if best == NOWHERE or self.nodes[node].proof != NOWHERE or self.nodes[proven].mean > self.nodes[best].mean:
            return proven
        return best

"""A game written out in full, as nested lists and objects with player 0's payoffs at the leaves."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.errors import Invalid, quote

if TYPE_CHECKING:
    from engine.games.game import CHANCE, HORIZON, OVER, Game
    from engine.memory import Block
    from engine.native import scramble
else:
    from cython.cimports.engine.games.game import CHANCE, HORIZON, OVER, Game
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import scramble

LARGEST_LEAF = 1e100
TOLERANCE = 0.005  # For a sum of probabilities, so that thirds may be written 0.333.

# The children of a node lie side by side. `turn` is whose turn it is or comes next; `player` may also be chance.
TreeNode: Any = cython.struct(
    parent=cython.int,
    first_child=cython.int,
    child_count=cython.int,
    player=cython.int,
    turn=cython.int,
    depth=cython.int,
    probability=cython.double,
    payoff=cython.double,
)


@cython.final
@cython.cclass
class ExplicitTree:
    """The nodes in breadth-first order, shared by every position in the tree."""

    block: Block
    nodes: cython.pointer[TreeNode]
    names: list[Any]  # Of the move that leads to each node: a key, or an index in a list.
    widest: cython.int
    has_chance: cython.bint
    largest_payoff: cython.double

    def __init__(self, root: Any) -> None:
        self.block = Block()
        self.names = []
        self.widest = 1
        branches: list[Any] = []
        self.add(branches, root, "", 0, 1)
        index: cython.int = 0
        try:
            while index < len(branches):
                self.read_node(branches, index)
                index += 1
        except Invalid as error:
            error.move_below(*self.place_of(index))
            raise

    @cython.cfunc
    def add(self, branches: list[Any], branch: Any, name: Any, parent: cython.int, probability: cython.double) -> None:
        index: cython.int = len(branches)
        if not self.block.make_room((index + 1) * cython.sizeof(TreeNode)):
            raise MemoryError
        self.nodes = cython.cast(cython.pointer[TreeNode], self.block.data)
        node, above = cython.address(self.nodes[index]), cython.address(self.nodes[parent])
        node.parent, node.probability = parent, probability
        if index:
            node.turn = above.turn ^ (above.player != CHANCE)
            node.depth = above.depth + 1
        branches.append(branch)
        self.names.append(name)

    @cython.cfunc
    def read_node(self, branches: list[Any], index: cython.int) -> None:
        branch = branches[index]
        if type(branch) in (int, float):
            if not abs(branch) <= LARGEST_LEAF:
                raise Invalid(f"A leaf lies within {LARGEST_LEAF} of zero, unlike {quote(branch)}.")
            if float(branch) != branch:
                raise Invalid(f"A leaf is held as a float, which would round {branch}. Scale the payoffs down.")
            self.nodes[index].player, self.nodes[index].payoff = OVER, branch
            self.largest_payoff = max(self.largest_payoff, abs(self.nodes[index].payoff))
            return
        if not isinstance(branch, list | dict) or not branch:
            raise Invalid(f"A tree is a number, or a list or an object with a move in it, not {quote(branch)}.")
        if self.nodes[index].depth >= HORIZON // 2:
            raise Invalid(f"A tree may be {HORIZON // 2} moves deep, and this is deeper.")
        first: cython.int = len(branches)
        if isinstance(branch, dict) and "chance" in branch:
            self.nodes[index].player, self.has_chance = CHANCE, True
            for number, probability, child in read_outcomes(branch):
                self.add(branches, child, number, index, probability)
        else:
            self.nodes[index].player = self.nodes[index].turn
            for name, child in branch.items() if isinstance(branch, dict) else enumerate(branch):
                self.add(branches, child, name, index, 1)
        self.nodes[index].first_child, self.nodes[index].child_count = first, len(branches) - first
        self.widest = max(self.widest, self.nodes[index].child_count)

    @property
    def nbytes(self) -> int:
        return int(self.block.size + 40 * len(self.names))

    def lineage(self, index: cython.int) -> list[int]:
        """List the nodes from the root's child down to this one."""
        nodes = []
        while index:
            nodes.append(index)
            index = self.nodes[index].parent
        return nodes[::-1]

    def place_of(self, index: int) -> list[str | int]:
        place: list[str | int] = []
        node: cython.int
        for node in self.lineage(index):
            by_chance = self.nodes[self.nodes[node].parent].player == CHANCE
            place += ["chance", self.names[node], 1] if by_chance else [self.names[node]]
        return place


def read_outcomes(branch: dict[str, Any]) -> list[tuple[int, float, Any]]:
    """Return the number, probability and tree of each outcome that can happen."""
    outcomes = branch["chance"]
    if len(branch) > 1:
        raise Invalid('"chance" makes a chance node, so it must be the only name in its object.', "chance")
    if not isinstance(outcomes, list):
        raise Invalid(f"Expected a list of [probability, tree], not {quote(outcomes)}.", "chance")
    for number, outcome in enumerate(outcomes):
        if not isinstance(outcome, list) or len(outcome) != 2:
            raise Invalid(f"Expected [probability, tree], not {quote(outcome)}.", "chance", number)
        if type(outcome[0]) not in (int, float) or not 0 <= outcome[0] <= 1:
            raise Invalid(f"A probability is a number from 0 to 1, not {quote(outcome[0])}.", "chance", number, 0)
    total = sum([probability for probability, _ in outcomes])
    if abs(total - 1) > TOLERANCE:
        raise Invalid(f"The probabilities must add up to 1, not {total:g}.", "chance")
    return [(number, share / total, child) for number, (share, child) in enumerate(outcomes) if share]


@cython.final
@cython.cclass
class TreeGame(Game):
    """A move is the node that it leads to."""

    tree: ExplicitTree
    nodes: cython.pointer[TreeNode]
    at: cython.int

    def __init__(self, tree: ExplicitTree, at: int = 0) -> None:
        super().__init__(
            max_moves=tree.widest,
            has_chance=tree.has_chance,
            won_on_points=True,
            largest_payoff=tree.largest_payoff or 1,
        )
        self.tree, self.nodes, self.at = tree, tree.nodes, at

    def copy(self) -> Game:
        return TreeGame(self.tree, self.at)

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def player(self) -> cython.int:
        return self.nodes[self.at].player

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def moves(self, out: cython.p_int) -> cython.int:
        index: cython.int
        for index in range(self.nodes[self.at].child_count):
            out[index] = self.nodes[self.at].first_child + index
        return self.nodes[self.at].child_count

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def play(self, move: cython.int) -> cython.void:
        self.at = move

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def undo(self) -> cython.void:
        self.at = self.nodes[self.at].parent

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def payoff(self, player: cython.int) -> cython.double:
        return -self.nodes[self.at].payoff if player else self.nodes[self.at].payoff

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def probability(self, move: cython.int) -> cython.double:
        return self.nodes[move].probability

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def key(self) -> cython.ulonglong:
        return scramble(self.at + 1)

    def node_names(self) -> list[Any]:
        return self.tree.names

    def path(self) -> list[int]:
        """List the moves from the root."""
        return self.tree.lineage(self.at)

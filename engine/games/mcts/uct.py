"""One thread's Monte Carlo tree search: Kocsis and Szepesvári (2006), "Bandit Based Monte-Carlo Planning"."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.budget import COMPLETED, OUT_OF_DEPTH, Budget
    from engine.games.game import CHANCE, MAX_PLAYERS, OVER, Game
    from engine.games.mcts.proofs import Prover
    from engine.games.mcts.rave import Rave
    from engine.games.mcts.search_tree import NOWHERE, ROOT, SearchTree
    from engine.games.playout import PlacementPlayout, Playout
    from engine.memory import Block
    from engine.native import INFINITY, highest_bit, log, memcpy, prefetch, sqrt
    from engine.rng import Random

    Node: Any
else:
    from cython.cimports.engine.budget import COMPLETED, OUT_OF_DEPTH, Budget
    from cython.cimports.engine.games.game import CHANCE, MAX_PLAYERS, OVER, Game
    from cython.cimports.engine.games.mcts.proofs import Prover
    from cython.cimports.engine.games.mcts.rave import Rave
    from cython.cimports.engine.games.mcts.search_tree import NOWHERE, ROOT, Node, SearchTree
    from cython.cimports.engine.games.playout import PlacementPlayout, Playout
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import INFINITY, highest_bit, log, memcpy, prefetch, sqrt
    from cython.cimports.engine.rng import Random

DEEPEST = cython.declare(cython.const[cython.int], 1023)
FIRST_LISTED = cython.declare(cython.const[cython.int], 7)  # Most nodes never try more children than this.
SCATTER = cython.declare(cython.const[cython.int], 2**31 - 1)  # A prime: stepping by it meets each move once.
RAVE_LEAF_VISITS = cython.declare(cython.const[cython.int], 4)  # RAVE lists every child, so it expands later.
COMPELLING = cython.declare(cython.const[cython.double], 1e6)  # A boldness that puts any unvisited child first.

LOGARITHMS = cython.declare(cython.float[1024])
for _count in range(1, 1024):
    LOGARITHMS[_count] = log(_count)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def rough_log(count: cython.longlong) -> cython.float:
    """Look up the leading ten bits. The library's logarithm would cost a fifth of a fast game's time."""
    dropped: cython.int = highest_bit(count | 512) - 9
    return LOGARITHMS[count >> dropped] + dropped * LOGARITHMS[2]


@cython.final
@cython.cclass
class Uct:
    """Grows one tree from the position of `game`, which it plays on and restores."""

    game: Game
    playout: Playout
    budget: Budget
    rng: Random
    tree = cython.declare(SearchTree, visibility="readonly")
    prover: Prover  # None without the solver.
    rave: Rave  # None unless the game suits it.
    exploration: cython.double
    leaf_visits: cython.int  # A node gets children once it has been visited this often.
    deepest: cython.int
    top: cython.longlong
    move_block: Block
    moves: cython.p_int
    path: cython.int[1024]
    payoffs: cython.double[MAX_PLAYERS]

    def __init__(
        self,
        playout: Playout,
        budget: Budget,
        rng: Random,
        size: int,
        exploration: float,
        solver: bool,
        top: int,
    ) -> None:
        game: Game = playout.game
        self.playout = playout
        self.game, self.budget, self.rng = game, budget, rng
        self.move_block = Block()
        self.moves = cython.cast(cython.p_int, self.move_block.require(game.max_moves * cython.sizeof(cython.int)))
        self.tree = SearchTree(budget, size, game.players)
        if solver:
            self.prover = Prover(self.tree, game)
        if playout.heavy and isinstance(playout, PlacementPlayout):
            self.rave = Rave(self.tree, playout)
        self.exploration = exploration * game.largest_payoff
        self.top = top
        self.leaf_visits = 1 if self.rave is None else RAVE_LEAF_VISITS
        self.deepest = min(game.horizon // 2, DEEPEST, budget.max_depth)

    def run(self, simulations: cython.longlong) -> None:
        """Simulate so many times, unless the budget ends, or the root is solved with `top` moves looked at."""
        with cython.nogil:
            while self.tree.nodes[ROOT].visits < simulations and self.budget.spend():
                self.simulate()
                if self.tree.nodes[ROOT].proof != NOWHERE and self.has_tried_enough():
                    self.budget.end(COMPLETED)
                elif self.tree.crowded:
                    self.tree.prune()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def has_tried_enough(self) -> cython.bint:
        return self.tree.nodes[ROOT].visits >= min(self.top, self.tree.family_of(ROOT).legal)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def simulate(self) -> cython.void:
        if self.rave is not None:
            self.rave.start_simulation()
        depth = self.descend()
        leaf = self.path[depth]
        over: cython.bint = self.game.player() == OVER
        player: cython.int
        if depth > 0 and self.tree.nodes[leaf].proof != NOWHERE:
            self.take_proven_payoffs(leaf)
        elif over:
            for player in range(self.game.players):
                self.payoffs[player] = self.game.payoff(player)
        else:
            self.playout.run(self.rng)
            memcpy(self.payoffs, self.playout.payoffs, cython.sizeof(self.payoffs))
        if self.budget.ended():  # Rules that were cut short, or went wrong, report nonsense.
            for _ in range(depth):
                self.game.undo()
            return
        newly_proven: cython.bint = False
        if over and self.prover is not None and self.tree.nodes[leaf].proof == NOWHERE:
            newly_proven = self.prover.prove(leaf, self.payoffs, 0)
        self.back_up(depth, newly_proven)
        self.budget.depth = max(self.budget.depth, depth)
        if depth == self.budget.max_depth and not over and self.tree.nodes[leaf].visits > self.leaf_visits:
            self.budget.end(OUT_OF_DEPTH)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def descend(self) -> cython.int:
        """Play down to a leaf, noting the nodes in `path`, and return its depth."""
        node: cython.int = ROOT
        depth: cython.int = 0
        self.path[0] = ROOT
        while depth < self.deepest:
            if self.tree.nodes[node].family == NOWHERE:
                young: cython.bint = depth > 0 and self.tree.nodes[node].visits < self.leaf_visits
                if young or self.game.player() == OVER or not self.expand(node):
                    break
            node = self.select(node)
            family = self.tree.nodes + self.tree.nodes[node].family
            prefetch(family)
            prefetch(family + 2)
            prefetch(family + 4)
            prefetch(family + 6)
            self.game.play(self.tree.nodes[node].move)
            depth += 1
            self.path[depth] = node
            if self.tree.nodes[node].proof != NOWHERE:
                break
        return depth

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def expand(self, node: cython.int) -> cython.bint:
        """Give a node its first children, or more of them. Return false if there is no room."""
        player, legal = self.game.player(), self.game.moves(self.moves)
        known: cython.int = 0 if self.tree.nodes[node].family == NOWHERE else self.tree.family_of(node).listed
        listed: cython.int = legal
        if player != CHANCE and self.rave is None and legal > 4 * known + FIRST_LISTED + 2:
            listed = 4 * known + FIRST_LISTED
        slot = self.tree.allocate(self.tree.family_slots(listed)) if legal > known else NOWHERE
        if slot == NOWHERE:
            return False
        memcpy(self.tree.nodes + slot, self.tree.family_of(node), (1 + known) * cython.sizeof(Node))
        self.tree.nodes[node].family = slot
        family = self.tree.family_of(node)
        family.player, family.legal, family.listed = player, legal, listed
        winner: cython.int = -1
        if known == 0:
            if self.prover is not None and player != CHANCE:
                winner = self.prover.winning_move(self.moves, legal)
            family.first = winner if winner >= 0 else self.rng.below(legal)
        step: cython.int = SCATTER % legal
        source: cython.int = family.first
        index: cython.int
        for index in range(listed):
            self.tree.nodes[slot + 1 + index].move = self.moves[source]
            source += step - legal if source + step >= legal else step
        if self.rave is not None and winner < 0:
            self.rave.start_family(node)
        return True

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def select(self, node: cython.int) -> cython.int:
        """Choose a child: one not yet tried, or else the most promising."""
        if self.tree.family_of(node).player == CHANCE:
            return self.roll(node)
        if self.tree.family_of(node).tried == self.tree.family_of(node).listed < self.tree.family_of(node).legal:
            self.expand(node)
        family, first = self.tree.family_of(node), self.tree.first_child(node)
        if family.tried < family.listed:
            family.tried += 1
            return first + family.tried - 1
        if self.rave is None:
            return first + family.chosen
        boldness = self.boldness(self.tree.nodes[node].visits)
        best = self.rave.select(node, COMPELLING if node == ROOT and not self.has_tried_enough() else boldness)
        return first + family.best_solved if best == NOWHERE else best

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def choose_ahead(self, node: cython.int) -> cython.void:
        """Find the unproven child with the highest upper confidence bound, for the node's next visit.

        This is done on the way up, where the processor works on several levels at once. On the way down each would
        have to wait for the one above.
        """
        family, children = self.tree.family_of(node), self.tree.nodes + self.tree.first_child(node)
        boldness = self.boldness(self.tree.nodes[node].visits + 1)
        best: cython.int = family.best_solved
        best_bound: cython.double = -INFINITY
        index: cython.int
        for index in range(family.listed):
            if children[index].proof == NOWHERE:
                bound = children[index].mean + boldness * children[index].spread
                best = index if bound > best_bound else best
                best_bound = max(bound, best_bound)
        family.chosen = best

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def boldness(self, visits: cython.longlong) -> cython.double:
        return self.exploration * sqrt(rough_log(visits))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def roll(self, node: cython.int) -> cython.int:
        move = self.game.random_outcome(self.rng)
        child = self.tree.first_child(node)
        last = child + self.tree.family_of(node).listed - 1
        while child < last and self.tree.nodes[child].move != move:
            child += 1
        return child

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def back_up(self, depth: cython.int, newly_proven: cython.bint) -> cython.void:
        """Credit each node of the path with the payoff of the player who chose it, taking the moves back."""
        while depth > 0:
            self.game.undo()
            parent, child = self.path[depth - 1], self.path[depth]
            family, node = self.tree.family_of(parent), cython.address(self.tree.nodes[child])
            node.visits += 1
            if family.player != CHANCE:
                if self.rave is not None:
                    self.rave.learn(parent, node.move, self.payoffs[family.player])
                if node.proof == NOWHERE:
                    share: cython.double = 1.0 / node.visits
                    node.mean += (self.payoffs[family.player] - node.mean) * share
                    node.spread = sqrt(cython.cast(cython.float, share))
            has_a_choice: cython.bint = family.tried == family.listed and self.rave is None  # Chance tries none.
            if newly_proven:
                self.prover.record(parent, child)
            if family.solved:
                newly_proven = self.heed_proofs(parent, child)
            if has_a_choice:
                self.choose_ahead(parent)
            depth -= 1
        root = self.tree.nodes + ROOT
        root.visits += 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def heed_proofs(self, parent: cython.int, child: cython.int) -> cython.bint:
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

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def take_proven_payoffs(self, node: cython.int) -> cython.void:
        memcpy(self.payoffs, self.tree.proof_of(node).payoffs, self.game.players * cython.sizeof(cython.double))

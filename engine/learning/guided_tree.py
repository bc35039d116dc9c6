"""AlphaZero's search tree: a policy says which moves to try, and a value network stands in for playouts.

Silver et al. (2018), "A general reinforcement learning algorithm that masters chess, shogi, and Go through self-play".

A small network is poor at tactics, so in a zero-sum game the tree also notes which moves win on the spot and backs up
forced wins, as in Winands, Björnsson and Saito (2008), "Monte-Carlo Tree Search Solver".
"""

from __future__ import annotations

import heapq
import math
from typing import TYPE_CHECKING, Any

import cython

from engine.games.answer import Candidate, Proof, proof_of

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.games.evaluation import WIN
    from engine.games.features import Features
    from engine.games.game import CHANCE, OVER, Game
    from engine.learning.mlp.network import Network
    from engine.memory import Block
    from engine.native import INFINITY, exp, fabs, log, memset, pow, sqrt
    from engine.rng import Random

    MAX_PLAYERS: cython.int
    Node: Any
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.games.evaluation import WIN
    from cython.cimports.engine.games.features import Features
    from cython.cimports.engine.games.game import CHANCE, OVER, Game
    from cython.cimports.engine.learning.mlp.network import Network
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import INFINITY, exp, fabs, log, memset, pow, sqrt
    from cython.cimports.engine.rng import Random

MOST_NODES = cython.declare(cython.const[cython.int], 2_000_000_000)
UNTRIED_PENALTY = cython.declare(cython.const[cython.double], 0.2)  # Below the mean of its tried siblings.
NOISE_CONCENTRATION = cython.declare(cython.const[cython.double], 8)  # Dirichlet's alpha, times the number of moves.


@cython.final
@cython.cclass
class GuidedTree:
    """Searches from wherever `game` stands when `plant` is called, for any number of players, with chance or none."""

    if TYPE_CHECKING:
        root_totals: Any  # Each player's payoffs, summed over the simulations.

    def __init__(
        self, features: Features, network: Network, rng: Random, budget: Budget, exploration: float, max_depth: int
    ) -> None:
        game: Game = features.game
        self.features = features
        self.game, self.network, self.rng, self.budget = game, network, rng, budget
        self.exploration, self.max_depth = exploration, max_depth
        self.size = self.deepest = 0
        self.storage, self.path_storage = Block(budget), Block()
        self.nodes = cython.cast(cython.pointer[Node], self.storage.require((1 + game.max_moves) * cython.sizeof(Node)))
        room: cython.int = game.horizon + 1
        self.path = cython.cast(cython.p_int, self.path_storage.require((2 * room + game.max_moves) * 4))
        self.movers = self.path + room
        self.moves = self.movers + room

    def plant(self) -> cython.bint:
        """Start a new tree, with the root's moves listed."""
        self.size = 1
        memset(self.nodes, 0, cython.sizeof(Node))
        self.nodes[0].visits = 1
        return self.expand(0, self.root_totals)

    def simulate(self) -> cython.bint:
        """Walk down to a new position, judge it, and back the judgement up. Return false if memory has run out."""
        payoffs = cython.declare(cython.double[MAX_PLAYERS])
        index: cython.int = 0
        plies: cython.int = 0
        decisions: cython.int = 0
        had_room: cython.bint = True
        while True:
            mover = self.game.player()
            node = cython.address(self.nodes[index])
            if mover == OVER:
                for player in range(self.game.players):
                    payoffs[player] = self.game.payoff(player)
                break
            if node.verdict and plies:
                break
            if plies == self.game.horizon // 2 + 1 or (decisions == self.max_depth and mover != CHANCE):
                self.network.evaluate(self.features, payoffs)
                break
            if not node.child_count:
                had_room = self.expand(index, payoffs)
                break
            index = self.draw(node) if mover == CHANCE else self.select(node, mover)
            self.game.play(self.nodes[index].move)
            self.path[plies], self.movers[plies] = index, mover
            plies += 1
            decisions += mover != CHANCE

        proving: cython.bint = self.nodes[index].verdict != 0
        if proving:
            payoffs[0] = 1 if self.nodes[index].verdict > 0 else -1
            payoffs[1] = -payoffs[0]
        self.deepest = max(self.deepest, decisions)
        for ply in range(plies - 1, -1, -1):
            self.game.undo()
            proving = proving and self.prove(self.nodes + (self.path[ply - 1] if ply else 0), self.movers[ply])
            self.nodes[self.path[ply]].visits += 1
            if self.movers[ply] != CHANCE:
                self.nodes[self.path[ply]].total += payoffs[self.movers[ply]]
        self.nodes[0].visits += 1
        for player in range(self.game.players):
            self.root_totals[player] += payoffs[player]
        return had_room

    def expand(self, index: cython.int, payoffs: cython.p_double) -> cython.bint:
        """Judge the position, and give its node a child for each move."""
        self.network.evaluate(self.features, payoffs)
        count = self.game.moves(self.moves)
        if self.size > MOST_NODES or not self.storage.make_room((self.size + count) * cython.sizeof(Node)):
            return False
        self.nodes = cython.cast(cython.pointer[Node], self.storage.data)
        self.nodes[index].first_child, self.nodes[index].child_count = self.size, count
        self.nodes[index].mover = self.game.player()
        children = self.nodes + self.size
        self.size += count
        memset(children, 0, count * cython.sizeof(Node))

        by_chance: cython.bint = self.game.player() == CHANCE
        highest: cython.double = -INFINITY
        for i in range(count):
            children[i].move = self.moves[i]
            if by_chance:
                children[i].prior = self.game.probability(self.moves[i])
            elif self.network.has_policy:
                children[i].prior = self.network.logit(self.features.slot(self.moves[i]))
            highest = max(highest, children[i].prior)
        if not by_chance:
            total: cython.double = 0
            for i in range(count):
                children[i].prior = exp(children[i].prior - highest)
                total += children[i].prior
            for i in range(count):
                children[i].prior /= total

        if self.game.zero_sum:
            for i in range(count):
                self.game.play(children[i].move)
                if self.game.player() == OVER and fabs(self.game.payoff(0)) == 1:
                    children[i].verdict = WIN if self.game.payoff(0) > 0 else -WIN
                self.game.undo()
                if self.budget.ended():
                    break
            self.prove(self.nodes + index, self.game.player())
        return True

    def prove(self, parent: cython.pointer[Node], mover: cython.int) -> cython.bint:
        """Give a node its verdict if one move wins or all lose, and say whether it has one."""
        if mover == CHANCE or self.budget.ended():  # Rules that the budget cut short may have told half the truth.
            return False
        best: cython.int = -WIN
        for index in range(parent.first_child, parent.first_child + parent.child_count):
            best = max(best, seen_by(mover, self.nodes[index].verdict))
        if best:
            parent.verdict = seen_by(mover, best - 1 if best > 0 else best + 1)
        return best != 0

    def select(self, parent: cython.pointer[Node], mover: cython.int) -> cython.int:
        """Pick the child with the highest mean payoff plus a bonus, which grows with its prior and falls with use."""
        children = self.nodes + parent.first_child
        total: cython.double = 0
        visits: cython.longlong = 0
        for i in range(parent.child_count):
            if not children[i].verdict:
                total += children[i].total
                visits += children[i].visits
        untried: cython.double = total / visits - UNTRIED_PENALTY if visits else 0
        bonus = self.exploration * sqrt(visits + 1)
        best: cython.int = 0
        best_promise: cython.double = -INFINITY
        for i in range(parent.child_count):
            mean = children[i].total / children[i].visits if children[i].visits else untried
            promise = mean + bonus * children[i].prior / (1 + children[i].visits)
            if children[i].verdict:
                promise = seen_by(mover, children[i].verdict)
            if promise > best_promise:
                best, best_promise = i, promise
        return parent.first_child + best

    def draw(self, parent: cython.pointer[Node]) -> cython.int:
        left = self.rng.uniform()
        last = parent.first_child + parent.child_count - 1
        for index in range(parent.first_child, last):
            left -= self.nodes[index].prior
            if left < 0:
                return index
        return last

    def favourite(self, index: cython.int, mover: cython.int) -> cython.int:
        """Return an expanded node's best child: the quickest win, else the most visited, else the slowest loss."""
        best = self.nodes[index].first_child
        for child in range(best + 1, best + self.nodes[index].child_count):
            verdict, best_verdict = seen_by(mover, self.nodes[child].verdict), seen_by(mover, self.nodes[best].verdict)
            if verdict > best_verdict or (
                verdict == best_verdict and self.nodes[child].visits > self.nodes[best].visits
            ):
                best = child
        return best

    def add_noise(self, share: cython.double) -> cython.void:
        """Mix Dirichlet noise into the root's priors, so that self-play sometimes tries what the policy would not."""
        count = self.nodes[0].child_count
        children = self.nodes + self.nodes[0].first_child
        total: cython.double = 0
        for i in range(count):
            children[i].total = gamma_deviate(self.rng, min(1.0, NOISE_CONCENTRATION / count))
            total += children[i].total
        for i in range(count):
            children[i].prior += share * (children[i].total / total - children[i].prior)
            children[i].total = 0

    def ranking(self, top: int) -> list[Candidate]:
        """Return the root's best moves, best first. It reads the tree alone, because the rules may be slow."""
        mover, first = self.nodes[0].mover, self.nodes[0].first_child
        order = []
        index: cython.int
        for index in range(first, first + self.nodes[0].child_count):
            node = self.nodes[index]
            order.append((seen_by(mover, node.verdict), node.visits, node.total, node.prior, -index))
        candidates: list[Candidate] = []
        for verdict, *_, negated_index in heapq.nlargest(top, order):
            index = -negated_index
            node = self.nodes[index]
            value = node.total / node.visits if node.visits else self.root_totals[mover] / self.nodes[0].visits
            line = self._line(index)
            candidates.append(Candidate(node.move, math.copysign(1, verdict) if verdict else value, line, node.visits))
        return candidates

    def _line(self, index: cython.int) -> list[int]:
        line: list[int] = []
        while self.nodes[index].child_count and (self.nodes[index].visits > 1 or self.nodes[index].verdict):
            index = self.favourite(index, self.nodes[index].mover)
            line.append(self.nodes[index].move)
        return line

    def proof(self, game: Game) -> Proof | None:
        verdict = seen_by(game.player(), self.nodes[0].verdict)
        return proof_of(game, math.copysign(1, verdict), WIN - abs(verdict)) if verdict else None


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def seen_by(mover: cython.int, verdict: cython.int) -> cython.int:
    """Turn player 0's verdict into the mover's, or back. Chance has no preference."""
    return 0 if mover == CHANCE else -verdict if mover else verdict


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
            return max(1e-300, d * v * pow(1 - rng.uniform(), 1 / shape))

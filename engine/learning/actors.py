"""The players that make training data: each plays a game against itself, and writes down what it learnt."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.games.mcts.selection.puct import Puct
from engine.games.state import GameState
from engine.learning.mlp.model import MlpModel
from engine.learning.mlp.replay import Examples

if TYPE_CHECKING:
    from engine.budget import OUT_OF_MEMORY, Budget
    from engine.games.game import CHANCE, OVER, Game, random_move
    from engine.games.mcts.search_tree import NOWHERE, ROOT, SearchTree
    from engine.games.mcts.tree_search import TreeSearch
    from engine.learning.mlp.network import Network, read_cells
    from engine.memory import Block
    from engine.native import INFINITY, memcpy, memset
    from engine.rng import Random

    MAX_PLAYERS: cython.int
    Step: Any
else:
    from cython.cimports.engine.budget import OUT_OF_MEMORY, Budget
    from cython.cimports.engine.games.game import CHANCE, OVER, Game, random_move
    from cython.cimports.engine.games.mcts.search_tree import NOWHERE, ROOT, SearchTree
    from cython.cimports.engine.games.mcts.tree_search import TreeSearch
    from cython.cimports.engine.learning.mlp.network import Network, read_cells
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import INFINITY, memcpy, memset
    from cython.cimports.engine.rng import Random

NO_SLOT = cython.declare(cython.const[cython.int], -1)
NOISE_SHARE = cython.declare(cython.const[cython.double], 0.25)
EXPLORATION = 2.0
# A move is drawn by its visits with this chance, which falls by COOLING at each ply; otherwise the favourite is played.
COOLING = cython.declare(cython.const[cython.double], 0.93)


def longest_episode(game: Game) -> int:
    """A longer game is cut short and evaluated by the network. The other half of the horizon is for looking ahead."""
    return int(max(1, min(game.horizon // 2 - 1, 1000)))


@cython.cclass
class Actor:
    """Plays at random, which is enough to survey what the cells of a game can hold. Subclasses `choose` better.

    The value to learn for a position is its λ-return: the estimates made later in the game, and finally the result,
    averaged with weights that fall by λ at each step. Sutton (1988), "Learning to predict by the methods of temporal
    differences".
    """

    if TYPE_CHECKING:
        network: Any

    def __init__(self, state: GameState, episode: Examples, rng: Random, trace: float = 1) -> None:
        own = state.copy()
        self.game, self.features = own.game, own.features
        self.episode, self.rng, self.trace = episode, rng, trace
        self.cells, self.values, self.slots, self.shares = episode.columns()
        self.step_storage = Block()
        self.steps = cython.cast(cython.pointer[Step], self.step_storage.require(len(episode) * cython.sizeof(Step)))

    def equip(self, model: MlpModel | None, budget: Budget) -> None:
        """Play the next games with this model, under this thread's budget."""
        self.budget = budget
        self.game.attach(budget)
        if model is not None:
            self.network = Network(model)

    def play_game(self) -> Any:
        """Return the game's examples, which last until the next one; or None if the budget ended first."""
        with cython.nogil:
            length = self.play_out()
        return self.episode[:length] if length else None

    def play_out(self) -> cython.int:
        length: cython.int = 0
        while self.game.player() != OVER and length < self.cells.shape[0] and self.budget.alive():
            read_cells(self.features, cython.address(self.cells[length, 0]))
            for column in range(self.slots.shape[1]):
                self.slots[length, column], self.shares[length, column] = NO_SLOT, 0
            self.steps[length].trace = 1
            move = self.game.random_outcome(self.rng) if self.game.player() == CHANCE else self.choose(length)
            if self.budget.ended():
                break
            self.game.play(move)
            length += 1

        returns = cython.declare(cython.double[MAX_PLAYERS])
        self.evaluate(returns)
        for ply in range(length - 1, -1, -1):
            self.game.undo()
            step = cython.address(self.steps[ply])
            for player in range(self.game.players):
                returns[player] += (1 - step.trace) * (step.estimate[player] - returns[player])
            for seat in range(self.values.shape[1]):
                self.values[ply, seat] = returns[(self.cells[ply, self.features.cell_count] + seat) % self.game.players]
        return 0 if self.budget.ended() else length

    def evaluate(self, payoffs: cython.p_double) -> cython.void:
        """Write the payoffs of a finished game, or else the network's estimate of them."""
        over: cython.bint = self.game.player() == OVER
        if over or self.network is None:
            for player in range(self.game.players):
                payoffs[player] = self.game.payoff(player) if over else 0
        else:
            self.network.evaluate(self.features, payoffs)

    def choose(self, ply: cython.int) -> cython.int:
        """Return a player's move, having filled in `steps[ply]`; or anything, if the budget has ended."""
        return random_move(self.game, self.rng)


@cython.final
@cython.cclass
class GreedyActor(Actor):
    """TD-Gammon's player: it takes the move after which the network likes its chances best. Tesauro (1995)."""

    exploration: cython.double
    move_storage: Block
    moves: cython.p_int

    def __init__(self, state: GameState, episode: Examples, rng: Random, trace: float, exploration: float) -> None:
        super().__init__(state, episode, rng, trace)
        self.exploration = exploration
        self.move_storage = Block()
        self.moves = cython.cast(
            cython.p_int, self.move_storage.require(self.game.max_moves * cython.sizeof(cython.int))
        )

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def choose(self, ply: cython.int) -> cython.int:
        payoffs = cython.declare(cython.double[MAX_PLAYERS])
        step = cython.address(self.steps[ply])
        mover, count = self.game.player(), self.game.moves(self.moves)
        best = self.moves[0]
        step.estimate[mover] = -INFINITY
        for i in range(count):
            self.game.play(self.moves[i])
            self.evaluate(payoffs)
            self.game.undo()
            if payoffs[mover] > step.estimate[mover]:
                best = self.moves[i]
                memcpy(step.estimate, payoffs, cython.sizeof(payoffs))
            if not self.budget.alive():
                break
        move = self.moves[self.rng.below(count)] if self.rng.uniform() < self.exploration else best
        step.trace = self.trace if move == best else 0
        return move


@cython.final
@cython.cclass
class SearchingActor(Actor):
    """AlphaZero's player: a short PUCT search improves on the policy, and its visit counts are the policy's target."""

    simulations: cython.int
    search: TreeSearch
    tree: SearchTree

    def __init__(self, state: GameState, episode: Examples, rng: Random, trace: float, simulations: int) -> None:
        super().__init__(state, episode, rng, trace)
        self.simulations = simulations

    def equip(self, model: MlpModel | None, budget: Budget) -> None:
        super().equip(model, budget)
        assert model is not None
        policy = Puct(model.leaf_evaluator(self.features), self.rng, EXPLORATION, NOISE_SHARE)
        self.search = TreeSearch(policy, budget, budget.max_bytes // budget.threads, solver=True)
        self.tree = self.search.tree

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def choose(self, ply: cython.int) -> cython.int:
        step = cython.address(self.steps[ply])
        self.run_search(step.estimate)
        if self.budget.ended():
            return 0
        best = self.tree.favourite(ROOT)
        total = self.discount_refuted_moves(best)
        self.record_visits(ply, total)
        chosen = self.draw_by_visits(total) if self.rng.uniform() < COOLING**ply else best
        step.trace = self.trace if chosen == best else 0
        if self.tree.nodes[ROOT].proof != NOWHERE:
            memcpy(step.estimate, self.tree.proof_of(ROOT).payoffs, self.game.players * cython.sizeof(cython.double))
        elif self.game.zero_sum:  # The root's mean is dragged down by the moves that were only tried.
            mover = self.game.player()
            step.estimate[mover], step.estimate[1 - mover] = self.tree.nodes[best].mean, -self.tree.nodes[best].mean
        return self.tree.nodes[chosen].move

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def run_search(self, means: cython.p_double) -> cython.void:
        """Search from here, and write each player's mean payoff."""
        if not self.search.start():
            self.budget.end(OUT_OF_MEMORY)
        memset(means, 0, MAX_PLAYERS * cython.sizeof(cython.double))
        done: cython.int = 0
        while done < self.simulations and self.tree.nodes[ROOT].proof == NOWHERE and self.budget.alive():
            self.search.simulate()
            done += 1
            for player in range(self.game.players):
                means[player] += (self.search.payoffs[player] - means[player]) / done

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def discount_refuted_moves(self, best: cython.int) -> cython.longlong:
        """Take the visits from moves that are proven worse than `best`, and return how many are left in all."""
        first = self.tree.first_child(ROOT)
        solved: cython.bint = self.tree.nodes[ROOT].proof != NOWHERE
        total: cython.longlong = 0
        for index in range(first, first + self.tree.family_of(ROOT).listed):
            child = self.tree.nodes + index
            if index != best and (self.tree.is_lost(child) or solved) and child.mean < self.tree.nodes[best].mean:
                child.visits = 0
            total += child.visits
        return total

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def draw_by_visits(self, total: cython.longlong) -> cython.int:
        index = self.tree.first_child(ROOT)
        left: cython.longlong = self.rng.below(total) - self.tree.nodes[index].visits
        while left >= 0:
            index += 1
            left -= self.tree.nodes[index].visits
        return index

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def record_visits(self, ply: cython.int, total: cython.double) -> cython.void:
        """Write the visited moves first, in case the row has no room for all the legal ones."""
        first = self.tree.first_child(ROOT)
        column: cython.int = 0
        for unvisited in range(2):
            for index in range(first, first + self.tree.family_of(ROOT).listed):
                child = self.tree.nodes + index
                if (child.visits == 0) == unvisited and column < self.slots.shape[1]:
                    self.slots[ply, column] = self.features.slot(child.move)
                    self.shares[ply, column] = child.visits / total
                    column += 1

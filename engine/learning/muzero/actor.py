"""MuZero's self-play: it plans in its model or by the rules, and records a line that the dynamics can learn."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.games.mcts.selection.puct import Puct
from engine.games.state import GameState
from engine.learning.mlp.leaf_evaluator import NetworkEvaluator
from engine.learning.mlp.model import MlpModel
from engine.learning.mlp.replay import Examples
from engine.learning.muzero.latent_game import LatentEvaluator
from engine.learning.muzero.model import MuZeroModel

if TYPE_CHECKING:
    from engine.budget import OUT_OF_MEMORY, Budget
    from engine.games.game import OVER
    from engine.games.mcts.leaf_evaluator import softmax
    from engine.games.mcts.search_tree import NOWHERE, ROOT, SearchTree
    from engine.games.mcts.tree_search import TreeSearch
    from engine.learning.actors import Actor
    from engine.learning.muzero.latent_game import LatentGame
    from engine.memory import Block
    from engine.native import log
    from engine.rng import Random
else:
    from cython.cimports.engine.budget import OUT_OF_MEMORY, Budget
    from cython.cimports.engine.games.game import OVER
    from cython.cimports.engine.games.mcts.leaf_evaluator import softmax
    from cython.cimports.engine.games.mcts.search_tree import NOWHERE, ROOT, SearchTree
    from cython.cimports.engine.games.mcts.tree_search import TreeSearch
    from cython.cimports.engine.learning.actors import Actor
    from cython.cimports.engine.learning.muzero.latent_game import LatentGame
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import log
    from cython.cimports.engine.rng import Random

EXPLORATION = 2.5
# Below 1, so that the policy never becomes sure without cause.
PRIOR_POWER = cython.declare(cython.const[cython.double], 0.7)
VALUE_WEIGHT = cython.declare(cython.const[cython.double], 4)  # Logits for each unit of payoff.
# Of moves. The dynamics must also learn what bad moves do.
RANDOM_SHARE = cython.declare(cython.const[cython.double], 0.06)
# After a move so much worse than the best, the result says little.
MISTAKE = cython.declare(cython.const[cython.double], 0.3)


@cython.final
@cython.cclass
class PlanningActor(Actor):
    """The move that it played comes first in each row of `slots`.

    A few simulations give coarse visit counts, so the policy's target is the prior shifted towards the values found,
    as in Danihelka et al. (2022), "Policy improvement by planning with Gumbel". Moves are drawn from that target.
    """

    simulations: cython.int
    by_rules: cython.bint
    latent: LatentGame
    search: TreeSearch
    tree: SearchTree
    target_block: Block
    target: cython.p_float  # For each child of the root.

    def __init__(
        self, state: GameState, episode: Examples, rng: Random, trace: float, simulations: int, by_rules: bool
    ) -> None:
        super().__init__(state, episode, rng, trace)
        self.simulations, self.by_rules = simulations, by_rules
        self.target_block = Block()
        self.target = cython.cast(
            cython.p_float, self.target_block.require(self.game.max_moves * cython.sizeof(cython.float))
        )

    def equip(self, model: MlpModel | None, budget: Budget) -> None:
        super().equip(model, budget)
        assert isinstance(model, MuZeroModel)
        evaluator: Any = (NetworkEvaluator if self.by_rules else LatentEvaluator)(self.features, model)
        if not self.by_rules:
            self.latent = evaluator.game
        self.search = TreeSearch(
            Puct(evaluator, self.rng, EXPLORATION), budget, budget.max_bytes // budget.threads, solver=self.by_rules
        )
        self.tree = self.search.tree

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def choose(self, ply: cython.int) -> cython.int:
        if not self.by_rules:
            self.latent.observe()
        if not self.search.start():
            self.budget.end(OUT_OF_MEMORY)
        done: cython.int = 0
        while done < self.simulations and self.tree.nodes[ROOT].proof == NOWHERE and self.budget.alive():
            self.search.simulate()
            done += 1
        if self.budget.ended():
            return 0

        count, children = self.tree.family_of(ROOT).listed, self.tree.nodes + self.tree.first_child(ROOT)
        step, mover = cython.address(self.steps[ply]), self.game.player()
        best: cython.double = self.tree.nodes[self.tree.favourite(ROOT)].mean
        index: cython.int
        for index in range(count):
            prior: cython.double = children[index].weight
            if self.ends_game(children[index].move, cython.address(children[index].mean)):
                best = max(best, children[index].mean)
            prior = 1 if children[index].mean >= self.game.largest_payoff else prior
            self.target[index] = PRIOR_POWER * log(prior + 1e-6) + VALUE_WEIGHT * children[index].mean
        softmax(self.target, count)
        chosen: cython.int = self.rng.below(count) if self.rng.uniform() < RANDOM_SHARE else self.draw(count)
        self.record_target(ply, chosen)

        if not self.game.zero_sum:
            self.evaluate(step.estimate)
        step.estimate[mover] = best
        if self.game.zero_sum:
            step.estimate[1 - mover] = -best
        step.trace = self.trace if children[chosen].mean > best - MISTAKE else 0
        if self.ends_game(children[chosen].move, cython.address(best)):
            step.trace = 1  # The last row's values are then the game's payoffs, which its end must predict.
        return children[chosen].move

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def ends_game(self, move: cython.int, payoff: cython.p_double) -> cython.bint:
        """Say whether a move really ends the game, and if so write the mover's payoff."""
        mover = self.game.player()
        self.game.play(move)
        over: cython.bint = self.game.player() == OVER
        if over:
            payoff[0] = self.game.payoff(mover)
        self.game.undo()
        return over

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def draw(self, count: cython.int) -> cython.int:
        index: cython.int = 0
        left: cython.double = self.rng.uniform() - self.target[0]
        while left >= 0 and index < count - 1:
            index += 1
            left -= self.target[index]
        return index

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def record_target(self, ply: cython.int, chosen: cython.int) -> cython.void:
        """Write the chosen move, then the visited ones, then as many others as the row has room for."""
        children = self.tree.nodes + self.tree.first_child(ROOT)
        column: cython.int = 0
        turn: cython.int
        index: cython.int
        for turn in range(3):
            for index in range(self.tree.family_of(ROOT).listed):
                due: cython.int = 0 if index == chosen else 1 if children[index].visits else 2
                if due == turn and column < self.slots.shape[1]:
                    self.slots[ply, column], self.shares[ply, column] = (
                        self.features.slot(children[index].move),
                        self.target[index],
                    )
                    column += 1

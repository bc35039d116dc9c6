"""The entry points of `self_play` and `td_learning`."""

import functools

from engine.budget import Budget
from engine.games.entries import MCTS
from engine.games.problem import GameProblem
from engine.learning.actors import GreedyActor, SearchingActor
from engine.learning.entries import PUCT
from engine.learning.mlp.model import MlpModel
from engine.learning.training.arena import Arena, random_player, search_player
from engine.learning.training.loop import Learner, TrainingLoop
from engine.model_store import ModelStore
from engine.result import Result
from engine.rng import Random

TEST_SIMULATIONS = 100
WIDEST_POLICY = 400  # All of Go's moves. In a wider position, an example leaves out some that the search never tried.


def arena_with_plain_search(problem: GameProblem) -> Arena:
    return Arena(
        problem,
        f"plain MCTS, {TEST_SIMULATIONS} simulations a move on each side",
        search_player(PUCT, TEST_SIMULATIONS),
        search_player(MCTS, TEST_SIMULATIONS, playout="random", solver=False),
    )


def self_play(
    problem: GameProblem,
    budget: Budget,
    rng: Random,
    model_store: ModelStore,
    model: MlpModel | None,
    simulations: int,
    trace_decay: float,
    learning_rate: float,
) -> Result:
    """AlphaZero: the search improves on the network, and the network learns to predict the search."""
    learner = Learner(
        "self_play",
        functools.partial(SearchingActor, trace=trace_decay, simulations=simulations),
        arena_with_plain_search(problem),
        policy_width=min(problem.game.max_moves, WIDEST_POLICY),
        replay_ratio=6,
        window=300_000,
        learning_rate=learning_rate,
    )
    return TrainingLoop(problem, budget, rng, model_store, learner).run(model)


def td_learning(
    problem: GameProblem,
    budget: Budget,
    rng: Random,
    model_store: ModelStore,
    model: MlpModel | None,
    exploration: float | None,
    trace_decay: float,
    learning_rate: float,
) -> Result:
    """TD(λ): the network learns to predict its own later estimates, and in the end the result."""
    if exploration is None:
        exploration = 0.01 if problem.game.has_chance else 0.2  # Dice do most of the exploring.
    arena = Arena(
        problem,
        f"random moves, against {TEST_SIMULATIONS} simulations a move",
        search_player(PUCT, TEST_SIMULATIONS),
        random_player,
    )
    learner = Learner(
        "td_learning",
        functools.partial(GreedyActor, trace=trace_decay, exploration=exploration),
        arena,
        policy_width=0,
        replay_ratio=2,
        window=50_000,
        learning_rate=learning_rate,
    )
    return TrainingLoop(problem, budget, rng, model_store, learner).run(model)

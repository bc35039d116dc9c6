"""The two ways to learn a game."""

import functools

from engine.budget import Budget
from engine.games.problem import GameProblem
from engine.learning.actors import GreedyActor, SearchingActor
from engine.learning.course import Course, Method
from engine.learning.examiner import Examiner, at_random, searching
from engine.learning.model import Model
from engine.model_store import ModelStore
from engine.result import Result
from engine.rng import Random

TEST_SIMULATIONS = 100
WIDEST_POLICY = 400  # All of Go's moves. In a wider position, an example leaves out some that the search never tried.


def self_play(
    problem: GameProblem,
    budget: Budget,
    rng: Random,
    model_store: ModelStore,
    model: Model | None,
    simulations: int,
    trace_decay: float,
    learning_rate: float,
) -> Result:
    """AlphaZero: the search improves on the network, and the network learns to predict the search."""
    examiner = Examiner(
        problem,
        f"plain MCTS, {TEST_SIMULATIONS} simulations a move on each side",
        searching("puct", TEST_SIMULATIONS),
        searching("mcts", TEST_SIMULATIONS, playout="random", solver=False),
    )
    method = Method(
        "self_play",
        functools.partial(SearchingActor, trace=trace_decay, simulations=simulations),
        examiner,
        policy_width=min(problem.game.max_moves, WIDEST_POLICY),
        reuse=6,
        window=300_000,
        learning_rate=learning_rate,
    )
    return Course(problem, budget, rng, model_store, method).run(model)


def td_learning(
    problem: GameProblem,
    budget: Budget,
    rng: Random,
    model_store: ModelStore,
    model: Model | None,
    exploration: float | None,
    trace_decay: float,
    learning_rate: float,
) -> Result:
    """TD(λ): the network learns to predict its own later opinions, and in the end the result."""
    if exploration is None:
        exploration = 0.01 if problem.game.has_chance else 0.2  # Dice do most of the exploring.
    examiner = Examiner(
        problem,
        f"random moves, against {TEST_SIMULATIONS} simulations a move",
        searching("puct", TEST_SIMULATIONS),
        at_random,
    )
    method = Method(
        "td_learning",
        functools.partial(GreedyActor, trace=trace_decay, exploration=exploration),
        examiner,
        policy_width=0,
        reuse=2,
        window=50_000,
        learning_rate=learning_rate,
    )
    return Course(problem, budget, rng, model_store, method).run(model)

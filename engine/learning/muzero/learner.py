"""The entry point of `muzero`."""

import functools

from engine.budget import Budget
from engine.games.problem import GameProblem
from engine.learning.learners import WIDEST_POLICY, arena_with_plain_search
from engine.learning.mlp.backpropagation import Losses
from engine.learning.mlp.model import MlpModel, Weights
from engine.learning.mlp.replay import Examples
from engine.learning.muzero.actor import PlanningActor
from engine.learning.muzero.backpropagation import losses_and_gradients
from engine.learning.muzero.model import DYNAMICS_WIDTH, MuZeroModel
from engine.learning.muzero.replay import UNROLLED_STEPS, LineBuffer
from engine.learning.training.loop import Learner, TrainingLoop
from engine.model_store import ModelStore
from engine.result import Result
from engine.rng import Random


def muzero(
    problem: GameProblem,
    budget: Budget,
    rng: Random,
    model_store: ModelStore,
    model: MuZeroModel | None,
    simulations: int,
    planning: str,
    trace_decay: float,
    learning_rate: float,
) -> Result:
    learner = Learner(
        "muzero",
        functools.partial(PlanningActor, trace=trace_decay, simulations=simulations, by_rules=planning == "rules"),
        arena_with_plain_search(problem),
        policy_width=min(problem.game.max_moves, WIDEST_POLICY),
        replay_ratio=3,
        window=300_000,
        learning_rate=learning_rate,
        batch_size=128,
    )
    return MuZeroLoop(problem, budget, rng, model_store, learner).run(model)


class MuZeroLoop(TrainingLoop):
    replay: LineBuffer

    def first_model(self, start: MlpModel | None) -> MlpModel:
        return start or MuZeroModel.untrained("muzero", self.features, self.fit_encoding(), self.rng.draw_seed())

    def example_floats(self) -> int:
        return (UNROLLED_STEPS + 1) * (super().example_floats() + DYNAMICS_WIDTH // 2)

    def make_replay(self, storage: Examples) -> LineBuffer:
        encoding, symmetries = self.progress.model.encoding, self.features.symmetries()
        return LineBuffer(
            storage, encoding, symmetries, self.rng.draw_seed(), self.features.slot_count, self.game.players
        )

    def gradients(self, window: int) -> tuple[Losses, Weights]:
        return losses_and_gradients(self.optimiser.weights, self.replay.sample_lines(self.batch_size, window))

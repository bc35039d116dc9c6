"""What every kind of learnt model has, and what the searches may ask of one."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from engine.errors import Invalid, quote
from engine.games.mcts.leaf_evaluator import LeafEvaluator, StaticEvaluator
from engine.learning.archive import Arrays

if TYPE_CHECKING:
    from engine.games.evaluation import Evaluation
    from engine.games.features import Features
    from engine.games.hints import SearchHints
    from engine.games.state import GameState


@dataclass(frozen=True, eq=False)
class Model:
    """A new kind is a subclass, and a line in `model_file.READERS`."""

    FORMAT: ClassVar[int] = 2  # The first version of the file that had this kind.

    kind: str  # The algorithm that learnt it.
    game: str  # The game's identity.
    games: int  # How many it has played in all.

    def arrays(self) -> Arrays:
        """Return what its file holds besides the format and the three fields above."""
        raise NotImplementedError

    def has_sizes_for(self, features: Features) -> bool:
        raise NotImplementedError

    def evaluation(self, features: Features) -> Evaluation:
        """Return this model as the evaluation of the game that `features` read."""
        raise NotImplementedError

    def hints(self, features: Features) -> SearchHints | None:
        """Return what orders a depth-first search's moves with this model, or None to leave that to the game."""
        return None

    def leaf_evaluator(self, features: Features) -> LeafEvaluator:
        """Return this model as `puct` uses it. A kind that has a policy overrides this, to give priors."""
        return StaticEvaluator(self.evaluation(features))

    @property
    def search(self) -> str | None:
        """Name the algorithm that played best with it, if that was tried."""
        return None

    @property
    def replaces_rules(self) -> bool:
        """Say whether its `leaf_evaluator` brings a game of its own, in which `puct` plans instead of the real one."""
        return False

    @property
    def has_policy(self) -> bool:
        return False

    @property
    def parameter_count(self) -> int:
        return sum(array.size for array in self.arrays().values() if array.dtype.kind == "f")

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self.arrays().values())

    def describe(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "game": self.game,
            "games": self.games,
            "parameters": self.parameter_count,
            "format": self.FORMAT,
        }

    def check_fits(self, state: GameState) -> None:
        """Compiled code trusts a model's sizes, and an uploaded file may claim any game."""
        if state.spec.features is None:
            raise Invalid("This game cannot be read by a network, so it takes no model.")
        features = state.features
        if not features.accepts(self.game):
            learnt, this = quote(self.game), quote(features.identity())
            raise Invalid(f"This model is of another game: it learnt {learnt}, and this is {this}.")
        if not self.has_sizes_for(features):
            raise Invalid("This model names this game, but its arrays have the wrong sizes for it.")

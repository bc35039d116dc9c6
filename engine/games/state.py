"""A game in some position, together with its companions."""

import dataclasses
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from engine.algorithm import resolve
from engine.games.evaluation import Evaluation
from engine.games.features import Features
from engine.games.game import Game
from engine.games.hints import SearchHints
from engine.games.information import InformationSet
from engine.games.notation import Notation
from engine.games.playout import Playout
from engine.games.spec import GameSpec


class GameState:
    """Each companion is made when it is first asked for, and is bound to `game`. A thread needs a `copy` of its own."""

    def __init__(self, game: Game, spec: GameSpec) -> None:
        self.game = game
        self.spec = spec
        self.allowed: list[int] | None = None  # The only first moves that a request wants searched.

    def copy(self) -> "GameState":
        return GameState(self.game.copy(), self.spec)

    def replace_game(self, game: Game) -> None:
        """Let go of the present game, and of the companions that are bound to it."""
        self.game = game
        for name, attribute in vars(GameState).items():
            if isinstance(attribute, cached_property):
                vars(self).pop(name, None)

    def evaluated_by(self, weights: Mapping[str, float] | None, model: Any) -> "GameState":
        """Return the same position, whose copies too are evaluated with these weights, or else by this model.

        With neither, a game that ships with a model uses that.
        """
        if (
            weights is None
            and not model
            and self.spec.models
            and (file := self.spec.models.get(self.features.identity()))
        ):
            model = resolve("engine.learning.model_file:read_shipped_model")(file)
        if weights is None and not model:
            return self
        spec = self.spec

        def evaluation(game: Game) -> Evaluation:
            if model and spec.features:
                learnt: Evaluation = model.evaluation(spec.features(game))
                return learnt
            linear = spec.evaluation(game)
            linear.set_weights(dict(weights or {}))
            return linear

        def hints(game: Game) -> SearchHints:
            return (model and spec.features and model.hints(spec.features(game))) or spec.hints(game)

        evaluated = GameState(self.game, dataclasses.replace(spec, evaluation=evaluation, hints=hints))
        evaluated.allowed = self.allowed
        return evaluated

    @property
    def root_moves(self) -> list[int]:
        """List the moves that a search chooses among, in the order of the rules."""
        return self.game.legal_moves() if self.allowed is None else self.allowed[:]

    @property
    def is_restricted(self) -> bool:
        return self.allowed is not None

    @cached_property
    def notation(self) -> Notation:
        return self.spec.notation(self.game)

    @cached_property
    def evaluation(self) -> Evaluation:
        return self.spec.evaluation(self.game)

    @cached_property
    def hints(self) -> SearchHints:
        return self.spec.hints(self.game)

    @cached_property
    def features(self) -> Features:
        """Only for a game whose `spec` has them."""
        assert self.spec.features is not None
        return self.spec.features(self.game)

    @cached_property
    def information_set(self) -> InformationSet:
        """Only for a game that `may_hide` something."""
        assert self.spec.information_set is not None
        return self.spec.information_set(self.game)

    def playout(self, *, heavy: bool) -> Playout:
        return self.spec.playout(self.game, heavy)

    @property
    def may_hide(self) -> bool:
        return self.spec.information_set is not None

    @property
    def is_hidden(self) -> bool:
        """Say whether some of the position is unknown, as other players' cards are."""
        return self.may_hide and self.information_set.is_hidden

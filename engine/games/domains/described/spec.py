"""Puts a described game's parts together."""

from collections.abc import Callable
from typing import Any

from engine.games.domains.described.evaluation import DescribedEvaluation
from engine.games.domains.described.features import DescribedFeatures
from engine.games.domains.described.game import DescribedGame
from engine.games.domains.described.hints import DescribedHints
from engine.games.domains.described.notation import DescribedNotation
from engine.games.domains.described.playout import DescribedPlayout
from engine.games.domains.described.rules import GameRules
from engine.games.spec import GameSpec


def described_spec(rules: GameRules, start: Callable[[Any], DescribedGame], nbytes: int) -> GameSpec:
    return GameSpec(
        start,
        DescribedNotation,
        DescribedEvaluation,
        hints=DescribedHints,
        playout=DescribedPlayout,
        features=DescribedFeatures,
        strongest=None if rules.evaluate else "mcts",
        nbytes=nbytes,
    )

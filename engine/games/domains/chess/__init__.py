"""Chess: `attacks` and `board` hold the rules, `evaluation` the judgement, `notation` and `fen` the text."""

from engine.games.domains.chess.features import FEATURES
from engine.games.domains.chess.game import create

__all__ = ["FEATURES", "create"]

"""English draughts."""

from engine.games.domains.checkers.evaluation import WEIGHTS, CheckersEvaluation
from engine.games.domains.checkers.features import CheckersFeatures
from engine.games.domains.checkers.game import create
from engine.games.domains.checkers.hints import CheckersHints
from engine.games.domains.checkers.notation import CheckersNotation
from engine.games.domains.checkers.playout import CheckersPlayout
from engine.games.spec import GameSpec

SPEC = GameSpec(
    start=create,
    notation=CheckersNotation,
    evaluation=CheckersEvaluation,
    hints=CheckersHints,
    playout=CheckersPlayout,
    features=CheckersFeatures,
    weights=WEIGHTS,
    strongest="progressive_deepening",
)

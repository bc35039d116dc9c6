"""Othello."""

from engine.games.domains.othello.evaluation import WEIGHTS, OthelloEvaluation
from engine.games.domains.othello.features import OthelloFeatures
from engine.games.domains.othello.game import create
from engine.games.domains.othello.hints import OthelloHints
from engine.games.domains.othello.notation import OthelloNotation
from engine.games.domains.othello.playout import OthelloPlayout
from engine.games.spec import GameSpec

SPEC = GameSpec(
    start=create,
    notation=OthelloNotation,
    evaluation=OthelloEvaluation,
    hints=OthelloHints,
    playout=OthelloPlayout,
    features=OthelloFeatures,
    weights=WEIGHTS,
    guesses_mover=True,
    strongest="progressive_deepening",
)

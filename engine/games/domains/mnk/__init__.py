"""The m,n,k-games, such as tic-tac-toe and gomoku."""

from engine.games.domains.mnk.evaluation import WEIGHTS, MnkEvaluation
from engine.games.domains.mnk.features import MnkFeatures
from engine.games.domains.mnk.game import create
from engine.games.domains.mnk.hints import MnkHints
from engine.games.domains.mnk.notation import MnkNotation
from engine.games.domains.mnk.playout import MnkPlayout
from engine.games.spec import GameSpec

SPEC = GameSpec(
    start=create,
    notation=MnkNotation,
    evaluation=MnkEvaluation,
    hints=MnkHints,
    playout=MnkPlayout,
    features=MnkFeatures,
    weights=WEIGHTS,
    strongest="progressive_deepening",
)

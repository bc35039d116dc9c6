"""Connect Four on seven columns of six."""

from engine.games.domains.connect_four.evaluation import WEIGHTS, ConnectFourEvaluation
from engine.games.domains.connect_four.features import ConnectFourFeatures
from engine.games.domains.connect_four.game import create
from engine.games.domains.connect_four.hints import ConnectFourHints
from engine.games.domains.connect_four.notation import ConnectFourNotation
from engine.games.domains.connect_four.playout import ConnectFourPlayout
from engine.games.spec import GameSpec

SPEC = GameSpec(
    start=create,
    notation=ConnectFourNotation,
    evaluation=ConnectFourEvaluation,
    hints=ConnectFourHints,
    playout=ConnectFourPlayout,
    features=ConnectFourFeatures,
    weights=WEIGHTS,
    strongest="progressive_deepening",
)

"""Chess."""

from engine.games.domains.chess.evaluation.evaluator import ChessEvaluation
from engine.games.domains.chess.evaluation.weights import WEIGHTS
from engine.games.domains.chess.features import ChessFeatures
from engine.games.domains.chess.game import create
from engine.games.domains.chess.hints import ChessHints
from engine.games.domains.chess.notation import ChessNotation
from engine.games.domains.chess.playout import ChessPlayout
from engine.games.spec import GameSpec

SPEC = GameSpec(
    start=create,
    notation=ChessNotation,
    evaluation=ChessEvaluation,
    hints=ChessHints,
    playout=ChessPlayout,
    features=ChessFeatures,
    weights=WEIGHTS,
    strongest="progressive_deepening",
)

"""Go."""

from engine.games.domains.go.evaluation import WEIGHTS, GoEvaluation
from engine.games.domains.go.features import GoFeatures
from engine.games.domains.go.game import create
from engine.games.domains.go.hints import GoHints
from engine.games.domains.go.notation import GoNotation
from engine.games.domains.go.playout import GoPlayout
from engine.games.spec import GameSpec

SPEC = GameSpec(
    start=create,
    notation=GoNotation,
    evaluation=GoEvaluation,
    hints=GoHints,
    playout=GoPlayout,
    features=GoFeatures,
    weights=WEIGHTS,
    strongest="mcts",
    guesses_mover=True,
)

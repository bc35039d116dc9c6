"""Trick play, as in whist and bridge."""

from engine.games.domains.tricks.evaluation import TricksEvaluation
from engine.games.domains.tricks.game import create
from engine.games.domains.tricks.hints import TricksHints
from engine.games.domains.tricks.information import TricksInformationSet
from engine.games.domains.tricks.notation import TricksNotation
from engine.games.domains.tricks.playout import TricksPlayout
from engine.games.spec import GameSpec

SPEC = GameSpec(
    start=create,
    notation=TricksNotation,
    evaluation=TricksEvaluation,
    hints=TricksHints,
    playout=TricksPlayout,
    information_set=TricksInformationSet,
    has_opening=False,
    strongest="double_dummy",
)

"""Backgammon."""

from pathlib import Path

from engine.games.domains.backgammon.evaluation import WEIGHTS, BackgammonEvaluation
from engine.games.domains.backgammon.features import BackgammonFeatures
from engine.games.domains.backgammon.game import create
from engine.games.domains.backgammon.hints import BackgammonHints
from engine.games.domains.backgammon.notation import BackgammonNotation
from engine.games.domains.backgammon.playout import BackgammonPlayout
from engine.games.spec import GameSpec

FOLDER = Path(__file__).parent

SPEC = GameSpec(
    start=create,
    notation=BackgammonNotation,
    evaluation=BackgammonEvaluation,
    hints=BackgammonHints,
    playout=BackgammonPlayout,
    features=BackgammonFeatures,
    weights=WEIGHTS,
    models={"backgammon": FOLDER / "network.npz", "backgammon(gammons=true)": FOLDER / "network_gammons.npz"},
    strongest="expectiminimax",
)

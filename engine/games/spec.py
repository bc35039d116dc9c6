"""What a game consists of: its rules, and the companions that searches are handed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from engine.games.evaluation import Evaluation, NoEvaluation
from engine.games.features import Features
from engine.games.game import Game
from engine.games.hints import SearchHints
from engine.games.information import InformationSet
from engine.games.notation import Notation
from engine.games.playout import Playout, RandomPlayout


@dataclass(frozen=True)
class GameSpec:
    """The lasting part of a game problem, whatever its source: a built-in game, a tree or a caller's rules.

    `start` makes a game from a request's `position`, or from None for the opening. It raises `Invalid`, placed from the
    position's root. Each companion is made from one such game, and follows its moves. Only the notation is needed.
    """

    start: Callable[..., Game]
    notation: Callable[[Any], Notation]
    evaluation: Callable[[Any], Evaluation] = NoEvaluation
    hints: Callable[[Any], SearchHints] = SearchHints
    playout: Callable[[Any, bool], Playout] = RandomPlayout
    features: Callable[[Any], Features] | None = None  # None if a network cannot read the game.
    information_set: Callable[[Any], InformationSet] | None = None  # None if nothing can be hidden.
    weights: Mapping[str, float] = field(default_factory=dict)  # Of a linear evaluation, which a request may override.
    models: Mapping[str, Path] = field(default_factory=dict)  # Files that ship, by `Features.identity`.
    strongest: str | None = None  # What `auto` stands for where it fits. By default, alpha-beta search.
    # Of described rules: the search that won their trial, or None as yet. Its argument says whether to start one.
    trial_winner: Callable[[bool], Any] | None = None
    has_opening: bool = True
    guesses_mover: bool = False  # Where a position leaves out `player`, the stones suggest it but do not prove it.
    nbytes: int = 0
    name: str | None = None  # A built-in game's.
    options: Mapping[str, Any] = field(default_factory=dict)  # Those that its request chose.

"""What is read from the record of a game."""

from dataclasses import dataclass, field
from typing import Any


@dataclass
class GameRecord:
    position: Any = None  # None for the usual opening.
    moves: list[str] = field(default_factory=list)
    places: list[str] = field(default_factory=list)  # Where each move stands, as a message would name it.
    options: dict[str, Any] = field(default_factory=dict)  # The game's, as far as the record gives them.
    warnings: list[str] = field(default_factory=list)


SEVERAL_GAMES = "The record holds several games, and only the first was read."

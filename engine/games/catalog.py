"""The built-in games. Validation, `auto` and `/v1/games` read these entries without importing any game."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from engine.algorithm import Param, resolve
from engine.games.game import Game


@dataclass(frozen=True)
class Title:
    """`module` has `create(position, **options) -> Game`, and a table `FEATURES` if its evaluation is linear.

    `create` is given every option, and None for the opening. It raises `Invalid`, placed from the position's root.
    `FEATURES` maps the name of each feature to its default weight.
    """

    name: str
    summary: str
    module: str
    move_notation: str
    position_notation: str
    strongest: str  # The algorithm that `auto` stands for.
    options: tuple[Param, ...] = ()
    fixed_options: Mapping[str, Any] = field(default_factory=dict)  # For a special case of another game.
    has_opening: bool = True

    def create(self, position: Any = None, **options: Any) -> Game:
        defaults = {option.name: option.default for option in self.options}
        game: Game = resolve(f"{self.module}:create")(position, **defaults | options, **self.fixed_options)
        return game

    @property
    def features(self) -> Mapping[str, float]:
        return getattr(resolve(self.module), "FEATURES", {})


ROWS = '{"rows": ["X.O", …], "player": 0}, top row first; X is player 0'

TITLES = (
    Title(
        "connect_four",
        "Four in a row on seven columns of six.",
        "engine.games.domains.connect_four",
        move_notation="A column, 1 to 7",
        position_notation=ROWS,
        strongest="progressive_deepening",
    ),
)
CATALOG = {title.name: title for title in TITLES}

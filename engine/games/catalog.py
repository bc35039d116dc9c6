"""The built-in games. Requests are validated against these entries without importing any game."""

import dataclasses
import functools
import importlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from engine.algorithm import Param
from engine.games.spec import GameSpec


@dataclass(frozen=True)
class BuiltInGame:
    """`package` has a `SPEC`, whose `start` is given the position and then every option by name."""

    name: str
    summary: str
    package: str
    move_notation: str
    position_notation: str
    options: tuple[Param, ...] = ()
    fixed_options: Mapping[str, Any] = field(default_factory=dict)  # For a special case of another game.

    def spec(self, **options: Any) -> GameSpec:
        defaults = {option.name: option.default for option in self.options} | dict(self.fixed_options)
        return _with_options(self.package, self.name, tuple(defaults.items()), **options)


@functools.lru_cache(maxsize=1_024)  # A session knows its game again by the specification.
def _with_options(package: str, name: str, defaults: tuple[tuple[str, Any], ...], /, **options: Any) -> GameSpec:
    spec: GameSpec = importlib.import_module(package).SPEC
    start = functools.partial(spec.start, **dict(defaults) | options)
    return dataclasses.replace(spec, start=start, name=name, options=options)


ROWS = '{"rows": ["X.O", …], "player": 0}, top row first; X is player 0'

BUILT_IN_GAMES = (
    BuiltInGame(
        "tic_tac_toe",
        "Three in a row on three by three.",
        "engine.games.domains.mnk",
        move_notation="Column letter and row number, such as b2; a1 is top left",
        position_notation=ROWS,
        fixed_options={"rows": 3, "columns": 3, "k": 3},
    ),
    BuiltInGame(
        "mnk",
        "The first with k or more in a row wins. The defaults are freestyle gomoku.",
        "engine.games.domains.mnk",
        move_notation="Column letter and row number, such as h8; a1 is top left",
        position_notation=ROWS,
        options=(
            Param("rows", "integer", "The height of the board.", 15, 1, 19),
            Param("columns", "integer", "The width of the board.", 15, 1, 19),
            Param("k", "integer", "How many in a row win.", 5, 1, 19),
        ),
    ),
    BuiltInGame(
        "connect_four",
        "Four in a row on seven columns of six.",
        "engine.games.domains.connect_four",
        move_notation="A column, 1 to 7",
        position_notation=ROWS,
    ),
    BuiltInGame(
        "go",
        "Go with area scoring after two passes, no suicide and positional superko.",
        "engine.games.domains.go",
        move_notation="GTP, such as D4 or pass; A1 is bottom left, and there is no column I",
        position_notation=ROWS,
        options=(
            Param("size", "integer", "The side of the board.", 19, 2, 19),
            Param("komi", "number", "Points added to White's area.", 7.5, -361, 361),
        ),
    ),
    BuiltInGame(
        "checkers",
        "English draughts. Black, on squares 1 to 12, is player 0.",
        "engine.games.domains.checkers",
        move_notation="PDN, such as 11-15, or 22x15x8 with every landing square",
        position_notation="PDN FEN, such as B:W21,22,K30:B1,2",
    ),
    BuiltInGame(
        "backgammon",
        "Backgammon without the cube.",
        "engine.games.domains.backgammon",
        move_notation="Rolls such as 3-1; plays such as 24/18 18/13, bar/22 6/off or pass, from the mover's side",
        position_notation='{"id": GNU Backgammon position ID, "player": who is on roll, "dice": "3-1" or null}',
        options=(
            Param(
                "gammons",
                "boolean",
                "A win pays 1/3, a gammon 2/3 and a backgammon 1. Otherwise any win pays 1.",
                False,
            ),
        ),
    ),
    BuiltInGame(
        "othello",
        "Outflank discs to flip them; whoever has more at the end wins. X is black and starts.",
        "engine.games.domains.othello",
        move_notation="A square such as d3, with a1 at the top left; pass only when forced",
        position_notation=ROWS,
    ),
    BuiltInGame(
        "chess",
        "Chess, drawn by stalemate, insufficient material, threefold repetition or fifty moves.",
        "engine.games.domains.chess",
        move_notation="UCI, such as e2e4 or e7e8q; SAN is read too",
        position_notation="FEN, the two counters optional",
        options=(
            Param(
                "draws",
                "string",
                "automatic: threefold repetition or fifty moves end the game. claimed: only fivefold or 75 moves do.",
                "automatic",
                choices=("automatic", "claimed"),
            ),
        ),
    ),
    BuiltInGame(
        "tricks",
        "The card play of whist and bridge, for two or for 0 and 2 against 1 and 3, with hands open or hidden.",
        "engine.games.domains.tricks",
        move_notation="A card, such as AS, TH or 2C",
        position_notation='{"hands": [["6H", "9C"], ["?", "?"]], "unseen": ["4H", "4D", "TC"], "player": who leads}',
        options=(Param("trump", "string", "The trump suit. Left out, or NT: none.", choices=(*"SHDC", "NT")),),
    ),
)
CATALOG = {game.name: game for game in BUILT_IN_GAMES}

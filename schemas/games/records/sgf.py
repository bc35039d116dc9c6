"""Go records in the Smart Game Format, parsed by sgfmill."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from sgfmill import sgf_grammar

from engine.errors import Invalid, quote
from engine.games.domains.go.notation import name_point
from schemas.games.records.go_moves import PASS, Point, Stone, fixed_handicap, in_turn, set_up
from schemas.games.records.record import SEVERAL_GAMES, GameRecord

T = TypeVar("T")
SgfNode = dict[str, list[bytes]]
LARGEST_BOARD = 19
LARGEST_KOMI = 200  # Some servers write hundredths, as KM[325], which must not pass for points.
COLOURS = ("B", "W")
AREA_RULES = ("chinese", "cn", "aga", "nz", "new zealand", "goe", "ing", "tromp-taylor")


@dataclass
class SgfGame:
    size: int
    komi: float | None
    owners: dict[Point, int]  # The stones that are set up before the first move.
    stones: list[Stone]
    first: int
    warnings: list[str]


def read_sgf(text: str) -> GameRecord:
    game = parse_sgf(text)
    options = {"size": game.size} | ({} if game.komi is None else {"komi": game.komi})
    record = GameRecord(options=options, warnings=game.warnings)
    if game.owners or game.first:
        record.position = set_up(game.owners, game.size, game.first)
    last_passes = len(list(itertools.takewhile(lambda stone: stone[1] == PASS, reversed(game.stones))))
    for index, move in [*in_turn(game.stones, game.first), *[(len(game.stones) - 1, PASS)] * min(last_passes, 2)]:
        record.moves.append(move)
        record.places.append(f"Move {index + 1}")
    return record


def parse_sgf(text: str) -> SgfGame:
    try:
        trees = sgf_grammar.parse_sgf_collection(text.encode(errors="replace"))
    except ValueError as error:
        raise Invalid(f"This is not a whole SGF record: {str(error).rpartition(': ')[2]}.") from None
    nodes: list[SgfNode] = list(sgf_grammar.main_sequence_iter(trees[0]))
    if _property(nodes, "GM", int) not in (None, 1):
        raise Invalid("The record is of another game than Go, which is GM[1].")
    size = _property(nodes, "SZ", _square) or LARGEST_BOARD
    game = SgfGame(size, _property(nodes, "KM", _komi), {}, [], 0, [SEVERAL_GAMES] * (len(trees) > 1))
    for node in nodes:
        _set_up(game, node)
        for player, colour in enumerate(COLOURS):
            if colour in node:
                game.stones.append((player, _move(node[colour][0], size, len(game.stones) + 1)))
    handicap = _property(nodes, "HA", int) or 0
    told = _property(nodes, "PL", lambda text: "BW12".index(text.upper()) % 2)
    game.first = game.stones[0][0] if game.stones else int(handicap > 1) if told is None else told
    if game.first and not game.owners and (points := fixed_handicap(handicap, size)):
        game.owners = dict.fromkeys(points, 0)
        game.warnings.append(f"The record has a handicap of {handicap} and no stones, so they went on the star points.")
    if (rules := _property(nodes, "RU", str)) and rules.casefold() not in AREA_RULES:
        game.warnings.append(f"The record's rules are {quote(rules)}. deepen counts area, so a close game may differ.")
    return game


def _set_up(game: SgfGame, node: SgfNode) -> None:
    for name, owner in ("AE", None), ("AB", 0), ("AW", 1):
        for value in filter(None, node.get(name, ())):
            if game.stones:
                raise Invalid(f"After move {len(game.stones)}, {name} changes the board. Only a game's moves are read.")
            first, _, last = value.partition(b":")  # A rectangle of points.
            (top, left), (bottom, right) = (_point(end, game.size, name) for end in (first, last or first))
            rows, columns = (range(min(ends), max(ends) + 1) for ends in ((top, bottom), (left, right)))
            for point in itertools.product(rows, columns):
                if owner is None:
                    game.owners.pop(point, None)
                else:
                    game.owners[point] = owner


def _move(value: bytes, size: int, number: int) -> str:
    if value.strip() in (b"", b"tt"):
        return PASS
    row, column = _point(value, size, f"Move {number}")
    return name_point(row * size + column, size)


def _point(value: bytes, size: int, place: str) -> Point:
    indexes = [letter - ord("a") for letter in value.strip()]
    if len(indexes) != 2 or not all(0 <= index < size for index in indexes):
        raise Invalid(f"{place}: {quote(value.decode(errors='replace'))} is no point on a board of {size} lines.")
    return indexes[1], indexes[0]


def _property(nodes: list[SgfNode], name: str, convert: Callable[[str], T]) -> T | None:
    text = next((node[name][0] for node in nodes if name in node), b"").decode(errors="replace").strip()
    try:
        return convert(text) if text else None
    except ValueError:
        limits = {"SZ": f" A board is square, with 2 to {LARGEST_BOARD} lines.", "KM": " Komi is in points, as 6.5."}
        raise Invalid(f"The record's {name} cannot be {quote(text)}.{limits.get(name, '')}") from None


def _square(text: str) -> int:
    (size,) = {int(side) for side in text.split(":")}
    if not 2 <= size <= LARGEST_BOARD:
        raise ValueError
    return size


def _komi(text: str) -> float:
    if not abs(komi := float(text.replace(",", "."))) <= LARGEST_KOMI:
        raise ValueError
    return komi

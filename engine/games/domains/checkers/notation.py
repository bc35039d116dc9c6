"""Moves and positions as in Portable Draughts Notation (PDN)."""

import re

from engine.errors import Invalid, quote, suggest
from engine.games.domains.checkers.fen import write_fen
from engine.games.domains.checkers.game import Checkers, is_capture, route_of
from engine.games.domains.records import bare_move
from engine.games.notation import Notation


class CheckersNotation(Notation):
    game: Checkers

    def name(self, move: int) -> str:
        return ("x" if is_capture(move) else "-").join([str(square) for square in route_of(move)])

    def parse(self, text: str) -> int:
        """Read a move. A capture may also be given by its two ends alone, if they tell it from the others."""
        spelt = bare_move(text).lower().rstrip("*!?")  # A star marks the only move that holds.
        if not re.fullmatch(r"[0-9]{1,2}( ?[-x:] ?[0-9]{1,2}){1,9}", spelt):
            raise Invalid(f"A move is its squares, such as 11-15 or 22x15x8, not {quote(text)}.")
        squares = [int(square) for square in re.split("[-x:]", spelt)]
        routes = self.game.routes()
        found = [move for move, route in routes.items() if route == squares]
        found = found or [move for move, route in routes.items() if [route[0], route[-1]] == squares]
        if len(found) == 1:
            return found[0]
        if found:
            raise Invalid(f"{quote(text)} could be {' or '.join([self.name(move) for move in found])}.")
        names = [self.name(move) for move in routes]
        if any(map(is_capture, routes)):
            raise Invalid(f"A capture is compulsory, and is played to its end: {', '.join(names)}, not {quote(text)}.")
        raise Invalid(f"{quote(text)} is not a legal move here. {suggest(text, names)}")

    def claimable_draw(self) -> str | None:
        if not self.game.is_over() or not self.game.routes():
            return None
        return "threefold repetition" if self.game.repetitions() >= 3 else "the forty-move rule"

    def position(self) -> str:
        return write_fen(*self.game.setup())

    def remark(self) -> str | None:
        if not self.game.is_over():
            return None
        rule = self.claimable_draw()
        return f"Drawn by {rule}." if rule else "The loser has no piece that can move."

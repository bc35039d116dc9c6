"""The Notation interface: a game's moves and positions as callers write them."""

from typing import Any

from engine.errors import Invalid, quote, suggest
from engine.games.game import Game


class Notation:
    """Each method is about the position that `game` is in when asked. Only this interface faces callers' text."""

    def __init__(self, game: Game) -> None:
        self.game = game

    def name(self, move: int) -> str:
        """Spell a move that is legal here."""
        raise NotImplementedError

    def position(self) -> Any:
        """Describe the position as a request's `position` would."""
        raise NotImplementedError

    def position_seen_by(self, viewer: int) -> Any:
        """Describe the position without what one seat cannot see."""
        return self.position()

    def name_seen_by(self, viewer: int, move: int) -> str:
        """Spell a legal move as one seat would see it."""
        return self.name(move)

    def seat_count(self) -> int:
        return int(self.game.players)

    def remark(self) -> str | None:
        """Say in a sentence what the players should know of this position: a check, or why the game is over."""
        return None

    def view(self) -> dict[str, Any] | None:
        """Say how to draw the game, if its rules do."""
        return None

    def clicks(self, move: int) -> list[list[int]]:
        """List the squares of the `view` to click for a legal move, each as [row, column]."""
        return []

    def parse(self, text: str) -> int:
        """Read a move, or raise `Invalid` saying why it cannot be played here."""
        by_name = {self.name(move): move for move in self.listed_moves()}
        if text in by_name:
            return by_name[text]
        alike = [name for name in by_name if name.casefold() == text.strip().casefold()]
        if len(alike) == 1:
            return by_name[alike[0]]
        if alike:
            raise Invalid(f"{quote(text)} could be {quote(alike[0])} or {quote(alike[1])}.")
        raise Invalid(f"{quote(text)} is not a legal move here. {suggest(text, by_name)}")

    def replay(self, text: str) -> list[int]:
        """Play one entry of a record for good, and return the moves that it stood for.

        An entry may follow a draw that nobody claimed, or imply a forced pass.
        """
        if self.game.is_over() and self.claimable_draw() is None:
            raise Invalid(f"The game is already over, so {quote(text)} cannot be played.")
        move = self.parse(text)
        self.game.advance(move)
        return [move]

    def claimable_draw(self) -> str | None:
        """Name the rule that has ended the game, if players could go on by not claiming it."""
        return None

    def name_line(self, line: list[int]) -> list[str]:
        """Spell a sequence of legal moves, leaving the game as it was."""
        names = []
        for move in line:
            names.append(self.name(move))
            self.game.play(move)
        for _ in line:
            self.game.undo()
        return names

    def listed_moves(self) -> list[int]:
        """List the moves that a caller may send next."""
        return self.game.legal_moves()

    def seat(self) -> int:
        """Return the mover as callers number them. Partners have a seat each, and are one player to a search."""
        return int(self.game.player())

    def payoffs(self) -> list[float]:
        """Return each seat's payoff in a finished game."""
        return [self.game.payoff(player) for player in range(self.seat_count())]

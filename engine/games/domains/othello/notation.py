"""Othello's moves as text."""

from engine.errors import Invalid, quote
from engine.games.domains.grids import EMPTY, GridNotation
from engine.games.domains.records import bare_move

SQUARES = [column + row for row in "12345678" for column in "abcdefgh"]
PASS = len(SQUARES)
MOVES = {name: square for square, name in enumerate(SQUARES)} | dict.fromkeys(("pass", "pa", "ps", "--"), PASS)


class OthelloNotation(GridNotation):
    def name(self, move: int) -> str:
        return "pass" if move == PASS else SQUARES[move]

    def parse(self, text: str) -> int:
        move = MOVES.get(bare_move(text).lower())
        legal = self.game.legal_moves()
        if move is not None and move in legal:
            return move
        if move is None:
            reason = f"A move is a square from a1 to h8, or pass, not {quote(text)}."
        elif move == PASS:
            reason = "Only a player with no move may pass."
        else:
            reason = f"{self.name(move)} {'is taken' if self.game.grid().owners[move] != EMPTY else 'flips no disc'}."
        raise Invalid(f"{reason} Choose from {', '.join([self.name(square) for square in legal])}.")

    def replay(self, text: str) -> list[int]:
        if self.game.legal_moves() == [PASS] and bare_move(text).lower() in SQUARES:
            self.game.advance(PASS)  # Most records leave it out.
            return [PASS, *super().replay(text)]
        return super().replay(text)

    def remark(self) -> str | None:
        if not self.game.is_over():
            return None
        owners = self.game.grid().owners
        return f"Neither side can move. Black has {owners.count(0)} discs, and White {owners.count(1)}."

"""Chess as text: UCI or SAN for moves, and FEN for positions."""

from engine.games.domains.chess.fen import write_fen
from engine.games.domains.chess.game import Chess, unpack
from engine.games.domains.chess.san import read_move
from engine.games.domains.chess.status import in_check, is_dead
from engine.games.notation import Notation


class ChessNotation(Notation):
    game: Chess

    def name(self, move: int) -> str:
        return unpack(move).uci

    def parse(self, text: str) -> int:
        return read_move(text, self.game.board_moves())

    def claimable_draw(self) -> str | None:
        if not self.game.is_drawn_by_claim():
            return None
        return "the fifty-move rule" if self.game.setup().clock >= 100 else "threefold repetition"

    def position(self) -> str:
        return write_fen(self.game.setup())

    def remark(self) -> str | None:
        is_check = in_check(self.game)
        if not self.game.is_over():
            return "Check." if is_check else None
        if not self.game.board_moves():
            return "Checkmate." if is_check else "Stalemate: there is no legal move, and no check."
        if rule := self.claimable_draw():
            return f"Drawn by {rule}."
        if is_dead(self.game):
            return "Neither side has the pieces to give mate."
        return f"Drawn by {'the 75-move rule' if self.game.setup().clock >= 150 else 'fivefold repetition'}."

"""Cards and hands as text, and the seats behind the two sides."""

from typing import Any

from engine.games.domains.tricks.cards import NAMES, read_card, write_position
from engine.games.domains.tricks.game import Tricks
from engine.games.notation import Notation


class TricksNotation(Notation):
    game: Tricks

    def name(self, move: int) -> str:
        return NAMES[move]

    def parse(self, text: str) -> int:
        card = read_card(text)
        self.game.knowledge_now().after(self.seat(), card, self.game.led_card())
        return card

    def listed_moves(self) -> list[int]:
        """For a hand with hidden cards, list what it may play in some deal."""
        knowledge = self.game.knowledge_now()
        if knowledge.unknown[self.seat()]:
            return knowledge.playable(self.seat(), self.game.led_card())
        return self.game.legal_moves()

    def position(self) -> dict[str, Any]:
        return write_position(self.game.knowledge_now(), self.seat())

    def position_seen_by(self, viewer: int) -> dict[str, Any]:
        return write_position(self.game.knowledge_now().of_seat(viewer), self.seat())

    def seat(self) -> int:
        return self.game.seat()

    def seat_count(self) -> int:
        return len(self.game.knowledge.known)

    def remark(self) -> str | None:
        return "Every card has been played." if self.game.is_over() else None

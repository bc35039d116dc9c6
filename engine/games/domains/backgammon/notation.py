"""Backgammon's rolls, plays and positions as text."""

from typing import Any

from engine.errors import Invalid, quote
from engine.games.domains.backgammon.game import Backgammon
from engine.games.domains.backgammon.text import find_play, read_dice, split_turn, write_id, write_play
from engine.games.notation import Notation


class BackgammonNotation(Notation):
    game: Backgammon

    def name(self, move: int) -> str:
        return write_play(self.game.steps_of(move)) if self.game.dice() else f"{move >> 3}-{move & 7}"

    def parse(self, text: str) -> int:
        if dice := self.game.dice():
            plays = {play: self.game.steps_of(play) for play in self.game.legal_moves()}
            return find_play(text, plays, self.game.side(1 - self.game.on_roll()), *dice)
        high, low = read_dice(text)
        if high == low and self.game.is_first_roll():
            raise Invalid("The first roll of a game is no double.")
        return 8 * high + low

    def replay(self, text: str) -> list[int]:
        played = []
        roll, play = split_turn(text)
        if roll and (dice := self.game.dice()) and not self.game.is_over():
            first = self.game.legal_moves()[0]
            if self.game.steps_of(first):
                raise Invalid(f"The roll {dice[0]}-{dice[1]} has to be played before {quote(text)} is rolled.")
            self.game.advance(first)  # The last roll could not be played, and the record leaves that out.
            played.append(first)
        played += super().replay(roll or text)
        if play is not None:
            played += super().replay(play)
        return played

    def position(self) -> dict[str, Any]:
        turn, dice = self.game.on_roll(), self.game.dice()
        position_id = write_id(self.game.side(turn), self.game.side(1 - turn))
        return {"id": position_id, "player": turn, "dice": dice and f"{dice[0]}-{dice[1]}"}

    def remark(self) -> str | None:
        return "The winner has borne off every checker." if self.game.is_over() else None

"""A hidden game's moves and positions as each player sees them."""

from typing import Any

import numpy as np

from engine.errors import Invalid
from engine.games.domains.described.game import DescribedGame
from engine.games.domains.described.hidden.observations import UNSEEN, GivenPosition, Observations
from engine.games.domains.described.hidden.observer import Observer
from engine.games.domains.described.hidden.program import HiddenCode
from engine.games.domains.described.notation import DescribedNotation


class HiddenNotation(DescribedNotation):
    def __init__(self, game: DescribedGame, code: HiddenCode) -> None:
        super().__init__(game)
        self.observer = Observer(game, code.compiled)
        self.had_nulls = game.knowledge == GivenPosition(had_nulls=True)

    def replay(self, text: str) -> list[int]:
        if self.had_nulls:
            raise Invalid("A position with unseen cells cannot be played on. Send the later position.")
        return super().replay(text)

    def name_line(self, line: list[int]) -> list[str]:
        """A concealed game cannot play the moves."""
        return [self.game.rules.spell(move) for move in line]

    def reason_against(self, moves: list[int]) -> str | None:
        return None if isinstance(self.game.knowledge, Observations) else super().reason_against(moves)

    def position(self) -> dict[str, Any]:
        return self.position_seen_by(super().position()["player"]) if self.had_nulls else super().position()

    def position_seen_by(self, viewer: int) -> dict[str, Any]:
        position = super().position()
        if self.had_nulls and viewer != position["player"]:
            raise Invalid(
                f"This position is what player {position['player']} sees, and tells no other view.", "position"
            )
        is_unseen = self.observer.view_of(viewer) == UNSEEN
        for name, (variable, where) in self.game.rules.state.variables.items():
            shown = np.array(position["state"][name], dtype=object)
            shown[is_unseen[where].reshape(variable.shape)] = None
            position["state"][name] = shown.tolist()
        return position

    def name_seen_by(self, viewer: int, move: int) -> str:
        if self.observer.sees(viewer, move):
            return self.name(move)
        action = self.game.rules.moves.action_of(move)
        return f"{action.name}({','.join('?' * len(action.parameters))})" if action.parameters else self.name(move)

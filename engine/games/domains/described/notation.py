"""A described game's moves and positions as text."""

from typing import Any

from engine.errors import Fault, Invalid, quote, suggest, within
from engine.games.domains.described.game import DescribedGame
from engine.games.domains.described.program import compile_explanations
from engine.games.notation import Notation
from engine.rules.checker.actions import squeezed


class DescribedNotation(Notation):
    game: DescribedGame
    _spelt: tuple[int, dict[str, int]] | None = None  # A position's key, and its legal moves by their spelling.

    def name(self, move: int) -> str:
        if self.game.rules.moves.has_notation:
            self._by_spelling()
        return str(self.game.rules.spell(move))

    def name_line(self, line: list[int]) -> list[str]:
        """A move's name is the same anywhere, so slow rules need not be run again unless it may be ambiguous."""
        return super().name_line(line) if self.game.rules.moves.has_notation else [self.name(move) for move in line]

    def parse(self, text: str) -> int:
        rules, legal = self.game.rules, self.game.legal_moves()
        meant: list[int] = []
        if rules.moves.has_notation:
            spelt, sought = self._by_spelling(), squeezed(text)
            alike = [move for name, move in spelt.items() if name.casefold() == sought.casefold()]
            if sought in spelt or len(alike) == 1:
                return spelt.get(sought, alike[0])
            if alike:
                raise Invalid(f"{quote(text)} could be {quote(self.name(alike[0]))} or {quote(self.name(alike[1]))}.")
            meant = rules.moves.written_as(text)
            if not meant and "(" not in text and not rules.moves.has_action(text) and text.casefold() != "pass":
                raise Invalid(f"{quote(text)} is not a move. {suggest(text, map(self.name, legal))}")
        meant = meant or [rules.read(text)]
        if meant[0] in legal:
            return meant[0]
        whose = ", where chance is to move" if self.game.is_chance() else ""
        reason = self.reason_against(meant) or suggest("", map(self.name, legal))
        raise Invalid(f"{self.name(meant[0])} is not legal here{whose}. {reason}")

    def position(self) -> dict[str, Any]:
        cells, player = self.game.cells_and_player()
        return {"state": self.game.rules.state.describe(cells), "player": player}

    def remark(self) -> str | None:
        return self.game.why_over() if self.game.is_over() else None

    def view(self) -> dict[str, Any] | None:
        rules = self.game.rules
        return (rules.view.drawing if rules.view else {}) | rules.captions or None

    def clicks(self, move: int) -> list[list[int]]:
        rules = self.game.rules
        if rules.view is None or move >= rules.player_moves:
            return []
        with within("rules"):
            squares: list[list[int]] = rules.view.clicks(
                rules.moves.action_of(move), move, self.game.cells_and_player()[0]
            )
        return squares

    def _by_spelling(self) -> dict[str, int]:
        rules, key = self.game.rules, self.game.key()
        if self._spelt is None or self._spelt[0] != key:
            moves: dict[str, int] = {}
            for move in self.game.legal_moves():
                if (other := moves.setdefault(squeezed(rules.spell(move)), move)) != move:
                    raise self._ambiguity(other, move)
            self._spelt = key, moves
        return self._spelt[1]

    def _ambiguity(self, *moves: int) -> Fault:
        rules = self.game.rules
        actions = [(rules.moves.action_of(move), move) for move in moves if move != rules.pass_move]
        both = " and ".join(action.spell_plainly(move) for action, move in actions)
        place = next(action.notation.place for action, _ in reversed(actions) if action.notation)
        detail = f"Two legal moves are both written {quote(rules.spell(moves[0]))}: {both}."
        return Fault(detail, "rules", *place, moves=self.game.moves_so_far())

    def reason_against(self, moves: list[int]) -> str | None:
        """Say why the move that gets furthest through its tests is not legal, if the rules give a reason."""
        rules, is_chance = self.game.rules, self.game.is_chance()
        moves = [move for move in moves if move != rules.pass_move and (move >= rules.player_moves) == is_chance]
        actions = {move: rules.moves.action_of(move) for move in moves}
        if not any(action.requires or action.after for action in actions.values()):
            return None
        rules.explanations = rules.explanations or compile_explanations(rules)
        passed, move = max((self.game.ask(rules.explanations, "tests_passed", move), move) for move in moves)
        reasons = [None, *(reason for _, reason in actions[move].requires), "Its `after` would not hold.", None]
        return reasons[max(0, passed)]

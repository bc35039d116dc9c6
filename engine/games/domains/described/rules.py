"""Checks the fields of a described game. Places are counted from the root of the rules."""

from collections.abc import Mapping
from typing import Any

from engine.errors import Invalid, Place
from engine.games.domains.described.symmetries import Symmetries
from engine.rules import tree
from engine.rules.algebra import cancel
from engine.rules.checker.actions import MoveTable, squeezed
from engine.rules.checker.scope import Scope
from engine.rules.checker.state import State
from engine.rules.layout import Cells, MemoryLayout, Storage
from engine.rules.tree import Kind, Role, Variable

# Where things lie in `GameFrame` of game.pxd, in bytes.
PLAYER_OFFSET, NEXT_PLAYER_OFFSET, PLIES_OFFSET, STATE_OFFSET = 0, 4, 8, 32

Verdict = tree.Expression | tuple[tree.Expression, ...]  # The winner, or each player's payoff.


class GameRules:
    def __init__(self, fields: Mapping[str, Any]) -> None:
        self.players: int = fields["players"]
        self.no_moves: str = fields["no_moves"]
        self.max_plies: int = fields["max_plies"]

        self.scope = scope = Scope()
        self.layout = MemoryLayout(STATE_OFFSET)
        player = scope.declare(Variable("player", Kind.INTEGER, Role.INPUT), ())
        next_player = scope.declare(Variable("next_player", Kind.INTEGER, Role.OUTPUT), ())
        self.layout.cells[player] = Cells(PLAYER_OFFSET, Storage.INT32)
        self.layout.cells[next_player] = Cells(NEXT_PLAYER_OFFSET, Storage.INT32)
        scope.add_names(fields["names"], ("names",))
        scope.add_constants(fields["constants"], ("constants",))
        self.state = State(fields["state"], ("state",), scope, self.layout)
        scope.add_functions(fields["functions"], ("functions",))

        self.moves = MoveTable(scope)
        self.actions = self.moves.add(fields["actions"], ("actions",))
        self.player_moves = self.moves.count
        self.chance = self.moves.add(fields["chance"], ("chance",), amount="weight")
        self.pass_move = self.moves.count
        self._reserve_pass(fields)
        self.slot_count = max(1, self.player_moves + (self.no_moves == "pass"))
        symmetries = Symmetries(scope, self.state, self.actions, self.slot_count)
        self.symmetries = symmetries.generated_by(fields["symmetries"], ("symmetries",))

        self.endings = [self._ending(ending, ("end", index)) for index, ending in enumerate(fields["end"])]
        self.stalemate = self._verdict(fields["stalemate"], ("stalemate",)) if "stalemate" in fields else None
        verdicts = [self.stalemate, *(verdict for _, verdict in self.endings)]
        payoffs = [verdict for verdict in verdicts if isinstance(verdict, tuple)]
        self.won_on_points = bool(payoffs)
        self.evaluate = scope.expression(fields["evaluate"], ("evaluate",)) if "evaluate" in fields else None
        if self.evaluate and self.players > 2:
            raise Invalid("evaluate is for games of one or two players. With more, search is by sampling.", "evaluate")
        self.claims_zero_sum: bool = fields["zero_sum"]
        if self.claims_zero_sum and self.players != 2:
            raise Invalid("zero_sum is for games of two players.", "zero_sum")
        self.zero_sum = self.claims_zero_sum or (self.players == 2 and all(cancel(*pair) for pair in payoffs))

    def spell(self, move: int) -> str:
        return "pass" if move == self.pass_move else self.moves.spell(move)

    def read(self, text: str) -> int:
        """Return the move that some text spells, legal or not."""
        if self.no_moves == "pass" and _is_pass(text):
            return self.pass_move
        return self.moves.read(text)

    def _reserve_pass(self, fields: Mapping[str, Any]) -> None:
        for field in ("actions", "chance") if self.no_moves == "pass" else ():
            for index, action in enumerate(fields[field]):
                if _is_pass(action["name"]):
                    raise Invalid('With "no_moves": "pass", that name is the forced move\'s.', field, index, "name")

    def _ending(self, fields: Mapping[str, Any], place: Place) -> tuple[tree.Expression, Verdict]:
        return self.scope.expression(fields["when"], (*place, "when")), self._verdict(fields, place)

    def _verdict(self, fields: Mapping[str, Any], place: Place) -> Verdict:
        if "winner" in fields:
            winner = self.scope.expression(fields["winner"], (*place, "winner"))
            if winner.kind is Kind.REAL:
                raise winner.at.error("The winner is a player, or -1 for a draw, and this is a float.")
            return winner
        written, place = fields["payoffs"], (*place, "payoffs")
        if len(written) != self.players:
            raise Invalid(f"Expected a payoff for each of {self.players} players, not {len(written)}.", *place)
        return tuple(self.scope.expression(text, (*place, index)) for index, text in enumerate(written))


def _is_pass(text: str) -> bool:
    return squeezed(text).casefold() == "pass"

"""Checks the fields of a described game. Places are counted from the root of the rules."""

import contextlib
import functools
from collections.abc import Mapping
from typing import Any

from engine.errors import Invalid, Place
from engine.games.domains.described.identity import Fingerprint, former_hashes
from engine.games.domains.described.repetition import HistoryRules, Verdict
from engine.games.domains.described.symmetries import Symmetries
from engine.games.domains.described.view import GameView
from engine.rules import syntax, tree
from engine.rules.algebra import cancel
from engine.rules.checker.actions import MoveTable, squeezed
from engine.rules.checker.scope import Scope
from engine.rules.checker.state import State
from engine.rules.code import Code
from engine.rules.cost import Costs
from engine.rules.layout import Cells, MemoryLayout, Storage
from engine.rules.tree import Kind, Role, Variable

# Where things lie in `GameFrame` of game.pxd, in bytes.
PLAYER_OFFSET, NEXT_PLAYER_OFFSET, PLIES_OFFSET, REPETITIONS_OFFSET = 0, 4, 8, 12
LOG_OFFSET, DENSE_OFFSET, STATE_OFFSET = 16, 24, 64

COSTLY_TESTS = 1_000  # Operations. Looking for check takes more, and following a few lines of a board takes less.


class GameRules:
    """`document` is the rules as they were sent, and `fields` the same with their defaults."""

    def __init__(self, fields: Mapping[str, Any], document: Mapping[str, Any] | None = None) -> None:
        self.document = document or {}
        self.players: int = fields["players"]
        self.no_moves: str = fields["no_moves"]
        self.max_plies: int = fields["max_plies"]
        self.max_payoff: float = fields["max_payoff"]
        self.explanations: Code | None = None  # Compiled when a move is first refused.

        self.scope = scope = Scope()
        self.layout = MemoryLayout(STATE_OFFSET)
        scope.declare(self._in_header("player", Role.INPUT, PLAYER_OFFSET), ())
        scope.declare(self._in_header("next_player", Role.OUTPUT, NEXT_PLAYER_OFFSET), ())
        self._plies = self._in_header("plies", Role.INPUT, PLIES_OFFSET)
        self._repetitions = self._in_header("repetitions", Role.INPUT, REPETITIONS_OFFSET)
        scope.symbols.implicit |= {"plies": self._plies, "repetitions": self._repetitions}
        scope.add_names(fields["names"], ("names",))
        scope.add_constants(fields["constants"], ("constants",))
        self.state = State(fields["state"], ("state",), scope, self.layout)
        self.padded_size = self.layout.padded_size
        scope.add_functions(fields["functions"], ("functions",))

        self._read_moves(fields)
        self.has_costly_moves = self._work_of_tests() > COSTLY_TESTS  # Then a search keeps those that it lists.
        self._read_results(fields)
        self.invariant = scope.expression(fields["invariant"], ("invariant",)) if "invariant" in fields else None
        self._refuse_misplaced_history()
        self.view = GameView(fields["view"], scope, self.state, self.actions) if "view" in fields else None
        self.ending_remarks = [
            ending.get("description") or f"The game ends because {syntax.text_of(ending['when'], ()).strip()}."
            for ending in fields["end"]
        ]
        self.captions = {name: fields[name] for name in ("description", "player_names") if name in fields}
        if len(names := fields.get("player_names", range(self.players))) != self.players:
            raise Invalid(f"Expected a name for each of {self.players} players, not {len(names)}.", "player_names")
        self._fields = fields

    @functools.cached_property
    def fingerprint(self) -> str:
        return Fingerprint(self._fields, self.scope, self.state, self.actions + self.chance).digest

    def former_hashes(self) -> set[str]:
        return former_hashes(self.document)

    @functools.cached_property
    def capture_cells(self) -> tuple[int, int]:
        """Return where the board starts and ends among the cells, or 0 and 0 if no move could be seen to capture.

        The board is the largest array in which a player's move sets a cell to 0.
        """
        cleared = {
            node.target.variable
            for node in tree.reachable(*(statement for action in self.actions for statement in action.do))
            if isinstance(node, tree.Assign) and isinstance(node.value, tree.Number) and node.value.value == 0
        }
        boards = [
            where for variable, where in self.state.variables.values() if variable in cleared and variable.size > 8
        ]
        if not boards or not self.evaluate or not self.zero_sum:
            return 0, 0
        board = max(boards, key=lambda where: where.stop - where.start)
        return board.start, board.stop

    def _work_of_tests(self) -> float:
        """Estimate the operations that show one move of each action to be legal. A long loop counts as one turn."""
        costs = Costs()
        work = costs.of(*(test for action in self.actions for test in (action.when, action.after) if test)).work
        return max([work, *costs.charges.values()])

    def _in_header(self, name: str, role: Role, offset: int) -> Variable:
        variable = Variable(name, Kind.INTEGER, role)
        self.layout.cells[variable] = Cells(offset, Storage.INT32)
        return variable

    def _read_moves(self, fields: Mapping[str, Any]) -> None:
        self.moves = MoveTable(self.scope)
        self.actions = self.moves.add(fields["actions"], ("actions",), amount="playout_weight")
        self.has_playout_weights = any(action.amount for action in self.actions)
        self.player_moves = self.moves.count
        self.chance = self.moves.add(fields["chance"], ("chance",), amount="weight")
        self.pass_move = self.moves.count
        self._reserve_pass(fields)
        self.slot_count = max(1, self.player_moves + (self.no_moves == "pass"))
        symmetries = Symmetries(self.scope, self.state, self.actions, self.slot_count)
        self.symmetries = symmetries.generated_by(fields["symmetries"], ("symmetries",))

    def _read_results(self, fields: Mapping[str, Any]) -> None:
        self.endings = [self._ending(ending, ("end", index)) for index, ending in enumerate(fields["end"])]
        self.stalemate = self._verdict(fields["stalemate"], ("stalemate",)) if "stalemate" in fields else None
        endings: list[tuple[tree.Expression | None, Verdict]] = [*self.endings]
        endings += [(None, self.stalemate)] if self.stalemate else []
        self.history = HistoryRules(endings, self._plies, self._repetitions, bool(self.chance))
        payoffs = [verdict for _, verdict in endings if isinstance(verdict, tuple)]
        self.won_on_points = bool(payoffs) or self.max_payoff != 1
        self.claims_zero_sum: bool = fields["zero_sum"]
        if self.claims_zero_sum and self.players != 2:
            raise Invalid("zero_sum is for games of two players.", "zero_sum")
        self.zero_sum = self.claims_zero_sum or (self.players == 2 and all(cancel(*pair) for pair in payoffs))
        self.evaluate = self._evaluations(fields["evaluate"]) if "evaluate" in fields else ()

    def _evaluations(self, written: Any) -> tuple[tree.Expression, ...]:
        """Return one expression for player 0, or one for each player. A list may also be the lines of one."""
        scope, place = self.scope, ("evaluate",)
        if not isinstance(written, list) or len(written) != self.players:
            if self.players > 2:
                raise Invalid(f"Expected a list with an expression for each of {self.players} players.", *place)
            return (scope.expression(written, place),)
        whole = None
        if self.players == 2:
            with contextlib.suppress(Invalid):
                whole = scope.expression(written, place)
        try:
            each = tuple(scope.expression(text, (*place, index)) for index, text in enumerate(written))
        except Invalid:
            if whole is None:
                raise
            return (whole,)
        return each if whole is None or cancel(*each) else (whole,)  # As lines, "x" and "-x" would come to nothing.

    def _refuse_misplaced_history(self) -> None:
        """A position is only its state and its player, so the moves cannot depend on how it was reached."""
        parts: list[tree.Node | None] = [self.invariant]
        for action in self.actions + self.chance:
            parts += [action.when, *action.do, action.amount, action.after]
        for nodes, words in (parts, (self._plies, self._repetitions)), (self.evaluate, (self._repetitions,)):
            for node in tree.reachable(*filter(None, nodes)):
                if isinstance(node, tree.Read) and node.variable in words:
                    raise node.at.error(f"{node.variable.name} is for `end`. To use it here, count it in the state.")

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

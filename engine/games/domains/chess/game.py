"""The rules of chess, with the history that draws depend on."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.errors import Invalid
from engine.games.domains.chess.fen import LETTERS, OPENING, SIDES, Setup, read_fen
from engine.games.domains.chess.san import ChessMove

if TYPE_CHECKING:
    from engine.games.domains.chess.attacks import KING
    from engine.games.domains.chess.board import (
        KIND_SHIFT,
        PROMOTION_SHIFT,
        TARGET_SHIFT,
        attackers,
        begin_turn,
        has_insufficient_material,
        make_move,
        put_piece,
    )
    from engine.games.domains.chess.moves import has_move, list_moves
    from engine.games.game import HORIZON, OVER, Game
    from engine.memory import Block
    from engine.native import bit, lowest_bit, memmove

    ChessPly: Any
else:
    from cython.cimports.engine.games.domains.chess.attacks import KING
    from cython.cimports.engine.games.domains.chess.board import (
        KIND_SHIFT,
        PROMOTION_SHIFT,
        TARGET_SHIFT,
        attackers,
        begin_turn,
        has_insufficient_material,
        make_move,
        put_piece,
    )
    from cython.cimports.engine.games.domains.chess.moves import has_move, list_moves
    from cython.cimports.engine.games.game import HORIZON, OVER, Game
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import bit, lowest_bit, memmove

MOST_MOVES = 416  # More than those of fifteen queens and a king.
FIFTY_MOVES = cython.declare(cython.const[cython.int], 100)  # In plies.
SEVENTY_FIVE_MOVES = cython.declare(cython.const[cython.int], 150)
THREEFOLD = cython.declare(cython.const[cython.int], 2)  # In earlier occurrences.
FIVEFOLD = cython.declare(cython.const[cython.int], 4)


@cython.final
@cython.cclass
class Chess(Game):
    def __init__(self, repeat_limit: int, clock_limit: int) -> None:
        """Make an empty board, for `set_up` or `copy` to fill."""
        super().__init__(max_moves=MOST_MOVES)
        self.repeat_limit, self.clock_limit = repeat_limit, clock_limit
        self.block = Block()
        size = (SEVENTY_FIVE_MOVES + HORIZON + 2) * cython.sizeof(ChessPly)
        self.now = self.turns = cython.cast(cython.pointer[ChessPly], self.block.require(size))

    def set_up(self, setup: Setup) -> None:
        board = cython.address(self.now.board)
        for square, letter in setup.pieces.items():
            put_piece(board, letter.islower(), LETTERS.index(letter.upper()), square)
        begin_turn(board, setup.side, setup.castling, setup.en_passant_square)
        board.clock = setup.clock
        self.plies_before = 2 * (setup.move_number - 1) + setup.side
        idle_king = lowest_bit(board.kinds[KING] & board.sides[1 - board.side])
        if attackers(board, idle_king, board.sides[0] | board.sides[1]) & board.sides[board.side]:
            raise Invalid(f"{SIDES[1 - setup.side]} is in check, so it cannot be {SIDES[setup.side]}'s move.")

    def copy(self) -> Game:
        twin: Chess = Chess(self.repeat_limit, self.clock_limit)
        twin.take_history(self)
        return twin

    def advance(self, move: int) -> None:
        self.play(move)
        self.take_history(self)

    def take_history(self, source: Chess) -> cython.void:
        """Keep only the turns that can still be repeated."""
        earlier: cython.int = min(source.now.reversible, SEVENTY_FIVE_MOVES)
        self.plies_before = source.plies_before + (source.now - source.turns) - earlier
        memmove(self.turns, source.now - earlier, (earlier + 1) * cython.sizeof(ChessPly))
        self.now = self.turns + earlier
        self.now.reversible = earlier

    def player(self) -> cython.int:
        board = cython.address(self.now.board)
        if self.now.repeats >= self.repeat_limit or board.clock >= self.clock_limit:
            return OVER
        return OVER if has_insufficient_material(board) or not has_move(board) else board.side

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def moves(self, out: cython.p_int) -> cython.int:
        return list_moves(cython.address(self.now.board), False, out)

    def play(self, move: cython.int) -> cython.void:
        before = self.now
        self.now = now = before + 1
        now.board = before.board
        make_move(cython.address(now.board), move)
        now.reversible = min(before.reversible + 1, now.board.clock)
        now.repeats = 0
        back: cython.int
        for back in range(4, now.reversible + 1, 2):
            if (now - back).board.key == now.board.key:
                now.repeats = (now - back).repeats + 1
                break

    def undo(self) -> cython.void:
        self.now -= 1

    def payoff(self, player: cython.int) -> cython.double:
        board = cython.address(self.now.board)
        if not board.checkers or has_move(board):
            return 0
        return -1 if player == board.side else 1

    def key(self) -> cython.ulonglong:
        return self.now.board.key

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def draw_distance(self, ply: cython.int) -> cython.int:
        if self.now.repeats >= self.repeat_limit or has_insufficient_material(cython.address(self.now.board)):
            return 0
        back: cython.int
        if self.now.repeats:
            for back in range(4, min(ply - 1, self.now.reversible) + 1, 2):
                if (self.now - back).board.key == self.now.board.key:
                    return 0
        return max(0, self.clock_limit - self.now.board.clock)

    def setup(self) -> Setup:
        board = cython.address(self.now.board)
        pieces = {}
        square: cython.int
        for square in range(64):
            if board.kind_at[square]:
                letter = LETTERS[board.kind_at[square]]
                pieces[square] = letter.lower() if board.sides[1] & bit(square) else letter
        move_number = (self.plies_before + (self.now - self.turns)) // 2 + 1
        return Setup(pieces, board.side, board.castling, board.en_passant, board.clock, move_number)

    def board_moves(self) -> list[ChessMove]:
        """List the moves that the pieces allow, even if the game is drawn."""
        count = self.moves(self.scratch_moves)
        return [unpack(self.scratch_moves[index]) for index in range(count)]

    def is_quiet(self, move: cython.int) -> bool:
        """Say whether a move neither answers a check, nor takes a piece from its target, nor promotes."""
        board = cython.address(self.now.board)
        return not (board.checkers or board.kind_at[move >> TARGET_SHIFT & 63] or move >> PROMOTION_SHIFT)

    def is_drawn_by_claim(self) -> bool:
        """Say whether the game has ended by a rule that players must invoke."""
        board = cython.address(self.now.board)
        if self.player() != OVER or has_insufficient_material(board) or not has_move(board):
            return False
        return bool(self.now.repeats < FIVEFOLD and board.clock < SEVENTY_FIVE_MOVES)


def unpack(move: cython.int) -> ChessMove:
    return ChessMove.of(move, move & 63, move >> TARGET_SHIFT & 63, move >> KIND_SHIFT & 7, move >> PROMOTION_SHIFT)


def create(position: Any, draws: str) -> Game:
    game: Chess = Chess(FIVEFOLD, SEVENTY_FIVE_MOVES) if draws == "claimed" else Chess(THREEFOLD, FIFTY_MOVES)
    game.set_up(read_fen(OPENING if position is None else position))
    return game

"""Chess as a `Game`: the history that draws depend on, and the hooks for each kind of search."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.errors import Invalid
from engine.games.domains.chess.features import FEATURES
from engine.games.domains.chess.fen import LETTERS, OPENING, SIDES, Setup, read_fen, write_fen
from engine.games.domains.chess.notation import Move, read_move

if TYPE_CHECKING:
    from engine.games.domains.chess.attacks import (
        BISHOP,
        KING,
        KNIGHT,
        PAWN,
        QUEEN,
        ROOK,
        bishop_attacks,
        geometry,
        pawn_attacks,
        rook_attacks,
    )
    from engine.games.domains.chess.board import (
        KIND_SHIFT,
        PROMOTION_SHIFT,
        TARGET_SHIFT,
        attackers,
        lacks_material,
        make_move,
        open_turn,
        place,
        survives_exchange,
    )
    from engine.games.domains.chess.evaluation import evaluate_board
    from engine.games.domains.chess.moves import find_moves, has_move, list_moves, nth_move
    from engine.games.game import HORIZON, NOISY, OVER, TO_QUIETEN, TO_SEARCH, TO_SOLVE, Game
    from engine.memory import Block
    from engine.native import INFINITY, bit, lowest_bit, memmove
    from engine.rng import Random

    Board: Any
    Geometry: Any
    Moves: Any
    Weights: Any
else:
    from cython.cimports.engine.games.domains.chess.attacks import (
        BISHOP,
        KING,
        KNIGHT,
        PAWN,
        QUEEN,
        ROOK,
        Geometry,
        bishop_attacks,
        geometry,
        pawn_attacks,
        rook_attacks,
    )
    from cython.cimports.engine.games.domains.chess.board import (
        KIND_SHIFT,
        PROMOTION_SHIFT,
        TARGET_SHIFT,
        Board,
        attackers,
        lacks_material,
        make_move,
        open_turn,
        place,
        survives_exchange,
    )
    from cython.cimports.engine.games.domains.chess.evaluation import Weights, evaluate_board
    from cython.cimports.engine.games.domains.chess.moves import Moves, find_moves, has_move, list_moves, nth_move
    from cython.cimports.engine.games.game import HORIZON, NOISY, OVER, TO_QUIETEN, TO_SEARCH, TO_SOLVE, Game
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import INFINITY, bit, lowest_bit, memmove
    from cython.cimports.engine.rng import Random

TABLES = cython.declare(cython.pointer[Geometry], geometry())
MOST_MOVES = 416  # More than those of fifteen queens and a king.
FIFTY_MOVES = cython.declare(cython.const[cython.int], 100)  # In plies.
SEVENTY_FIVE_MOVES = cython.declare(cython.const[cython.int], 150)
THREEFOLD = cython.declare(cython.const[cython.int], 2)  # In earlier occurrences.
FIVEFOLD = cython.declare(cython.const[cython.int], 4)
SCORE_SCALE = 450
MARGIN = 90
HEAVY_PLIES = cython.declare(cython.const[cython.int], 12)
PLAIN_SLOTS = cython.declare(cython.const[cython.int], 64 * 64)

# `reversible` counts the earlier turns that could be the same position, and `repeats` those that are.
Turn: Any = cython.struct(board=Board, reversible=cython.int, repeats=cython.int)


@cython.final
@cython.cclass
class Chess(Game):
    block: Block
    turns: cython.pointer[Turn]
    now: cython.pointer[Turn]
    plies_before: cython.int  # From the start of the game to the first turn kept.
    repeat_limit: cython.int  # The game is drawn when `repeats` reaches this,
    clock_limit: cython.int  # or the board's `clock` this.
    weights: Weights

    def __init__(self, repeat_limit: int, clock_limit: int) -> None:
        """Make an empty board, for `set_up` or `copy` to fill."""
        super().__init__(
            max_moves=MOST_MOVES,
            slot_count=PLAIN_SLOTS + 72,
            cell_count=69,
            unit="centipawns",
            margin=MARGIN,
            score_scale=SCORE_SCALE,
        )
        self.repeat_limit, self.clock_limit = repeat_limit, clock_limit
        self.block = Block()
        size = (SEVENTY_FIVE_MOVES + HORIZON + 2) * cython.sizeof(Turn)
        self.now = self.turns = cython.cast(cython.pointer[Turn], self.block.require(size))

    def set_up(self, setup: Setup) -> None:
        board = cython.address(self.now.board)
        for square, letter in setup.pieces.items():
            place(board, letter.islower(), LETTERS.index(letter.upper()), square)
        open_turn(board, setup.side, setup.castling, setup.passed_square)
        board.clock = setup.clock
        self.plies_before = 2 * (setup.move_number - 1) + setup.side
        self.set_weights({})
        idle_king = lowest_bit(board.kinds[KING] & board.sides[1 - board.side])
        if attackers(board, idle_king, board.sides[0] | board.sides[1]) & board.sides[board.side]:
            raise Invalid(f"{SIDES[1 - setup.side]} is in check, so it cannot be {SIDES[setup.side]}'s move.")

    def copy(self) -> Game:
        twin: Chess = Chess(self.repeat_limit, self.clock_limit)
        twin.weights = self.weights
        twin.take_history(self)
        return twin

    def advance(self, move: int) -> None:
        self.play(move)
        self.take_history(self)

    @cython.cfunc
    def take_history(self, source: Chess) -> None:
        """Keep only the turns that can still be repeated."""
        earlier: cython.int = min(source.now.reversible, SEVENTY_FIVE_MOVES)
        self.plies_before = source.plies_before + (source.now - source.turns) - earlier
        memmove(self.turns, source.now - earlier, (earlier + 1) * cython.sizeof(Turn))
        self.now = self.turns + earlier
        self.now.reversible = earlier

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def player(self) -> cython.int:
        board = cython.address(self.now.board)
        if self.now.repeats >= self.repeat_limit or board.clock >= self.clock_limit:
            return OVER
        return OVER if lacks_material(board) or not has_move(board) else board.side

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def moves(self, out: cython.p_int) -> cython.int:
        return list_moves(cython.address(self.now.board), False, out)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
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

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def undo(self) -> cython.void:
        self.now -= 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def payoff(self, player: cython.int) -> cython.double:
        board = cython.address(self.now.board)
        if not board.checkers or has_move(board):
            return 0
        return -1 if player == board.side else 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def key(self) -> cython.ulonglong:
        return self.now.board.key

    # Judging a position

    def set_weights(self, weights: dict[str, float]) -> None:
        self.weights = FEATURES | weights

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def evaluate(self) -> cython.double:
        return evaluate_board(cython.address(self.now.board), cython.address(self.weights))

    # Depth-first search

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def ranked_moves(self, purpose: cython.int, out: cython.p_int, ranks: cython.p_int) -> cython.int:
        """Rank sound captures by the victim, then checks, and last the moves that a pawn or an exchange punishes."""
        board = cython.address(self.now.board)
        count = list_moves(board, purpose == TO_QUIETEN, out)
        index: cython.int
        if purpose == TO_QUIETEN:
            kept: cython.int = 0
            for index in range(count):
                out[kept], ranks[kept] = out[index], capture_rank(board, out[index])
                kept += ranks[kept] >= NOISY
            return kept

        other, occupied = board.sides[1 - board.side], board.sides[0] | board.sides[1]
        guarded = pawn_attacks(board.kinds[PAWN] & other, 1 - board.side)
        king = lowest_bit(board.kinds[KING] & other)
        checks = cython.declare(cython.ulonglong[7])  # The squares from which each kind gives check.
        checks[PAWN], checks[KNIGHT], checks[KING] = (
            TABLES.reach[king].pawn[1 - board.side],
            TABLES.reach[king].knight,
            0,
        )
        checks[BISHOP], checks[ROOK] = bishop_attacks(TABLES, king, occupied), rook_attacks(TABLES, king, occupied)
        checks[QUEEN] = checks[BISHOP] | checks[ROOK]
        check_bonus: cython.int = 2 * NOISY if purpose == TO_SOLVE else 250  # The solver is looking for a mate.
        for index in range(count):
            move = out[index]
            kind: cython.int = move >> KIND_SHIFT & 7
            target = bit(move >> TARGET_SHIFT & 63)
            if target & other or move >> PROMOTION_SHIFT:
                ranks[index] = capture_rank(board, move)
            else:
                ranks[index] = (kind != PAWN) * (200 * (guarded >> (move & 63) & 1) - 400 * ((guarded & target) != 0))
            ranks[index] += check_bonus * ((checks[kind] & target) != 0)
        return count

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def draw_distance(self, ply: cython.int) -> cython.int:
        if self.now.repeats >= self.repeat_limit or lacks_material(cython.address(self.now.board)):
            return 0
        back: cython.int
        if self.now.repeats:
            for back in range(4, min(ply - 1, self.now.reversible) + 1, 2):
                if (self.now - back).board.key == self.now.board.key:
                    return 0
        return max(0, self.clock_limit - self.now.board.clock)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def threatened(self) -> cython.bint:
        return self.now.board.checkers != 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def skip_turn(self) -> cython.bint:
        board = cython.address(self.now.board)
        if board.checkers or not board.sides[board.side] & ~(board.kinds[PAWN] | board.kinds[KING]):
            return False  # With only pawns, having to move is often a burden.
        self.now += 1
        self.now.board = board[0]
        self.now.reversible = self.now.repeats = 0
        open_turn(cython.address(self.now.board), 1 - board.side, board.castling, 0)
        return True

    def solving_cost(self) -> float | None:
        return float(INFINITY)

    # Sampling

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def playout(self, rng: Random, heavy: cython.bint, payoffs: cython.p_double) -> cython.void:
        payoffs[0] = self.heavy_playout(rng) if heavy else self.random_playout(rng)
        payoffs[1] = -payoffs[0]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def random_playout(self, rng: Random) -> cython.double:
        """Return White's payoff. It plays on one board, and keeps only the keys since the last irreversible move."""
        board = self.now.board
        moves = cython.declare(Moves)
        keys = cython.declare(cython.ulonglong[154])
        known: cython.int = min(self.now.reversible, self.clock_limit)
        index: cython.int
        for index in range(known):
            keys[index] = self.now[index - known].board.key
        while True:
            find_moves(cython.address(board), False, cython.address(moves))
            if not moves.count:
                return 2 * board.side - 1 if board.checkers else 0
            repeats: cython.int = 0
            for index in range(known - 4, -1, -2):
                repeats += keys[index] == board.key
            if repeats >= self.repeat_limit or board.clock >= self.clock_limit or lacks_material(cython.address(board)):
                return 0
            keys[known] = board.key
            make_move(cython.address(board), nth_move(cython.address(moves), rng.below(moves.count)))
            known = known + 1 if board.clock else 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def heavy_playout(self, rng: Random) -> cython.double:
        """Return White's payoff. Random chess is nearly always drawn, so play only checks and captures, then guess."""
        moves = cython.declare(cython.int[416])
        ranks = cython.declare(cython.int[416])
        start = self.now
        while self.player() != OVER and self.now - start < HEAVY_PLIES:
            count = self.ranked_moves(TO_SEARCH if self.threatened() else TO_QUIETEN, moves, ranks)
            if not count:
                break
            best = rng.below(count)
            index: cython.int
            for index in range(count):
                best = index if ranks[index] > ranks[best] else best
            self.play(moves[best])
        payoff = self.payoff(0) if self.player() == OVER else self.expected_payoff(self.evaluate())
        self.now = start
        return payoff

    # Learning

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def slot(self, move: cython.int) -> cython.int:
        """Number a move by its two squares; or, if a pawn becomes less than a queen, by its files and that kind."""
        origin: cython.int = (move & 63) ^ 56 * self.now.board.side
        target: cython.int = (move >> TARGET_SHIFT & 63) ^ 56 * self.now.board.side
        promotion: cython.int = move >> PROMOTION_SHIFT
        if not promotion or promotion == QUEEN:
            return 64 * origin + target
        return PLAIN_SLOTS + 9 * (origin & 7) + 3 * (target - origin - 7) + promotion - KNIGHT

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def cells(self, out: cython.p_int) -> cython.void:
        """From the mover's end: the squares (its kinds, then the other's), castling rights and the en passant file."""
        board = cython.address(self.now.board)
        index: cython.int
        for index in range(64):
            out[index ^ 56 * board.side] = board.kind_at[index] + KING * (board.sides[1 - board.side] >> index & 1)
        for index in range(4):
            out[64 + index] = board.castling >> (index ^ 2 * board.side) & 1
        out[68] = 1 + (board.en_passant & 7) if board.en_passant else 0

    def identity(self) -> str:
        return "chess"  # When a draw is claimed changes nothing that a model learns.

    # Notation

    def name(self, move: int) -> str:
        return unpack(move).uci

    def parse(self, text: str) -> int:
        count = self.moves(self.scratch_moves)
        return read_move(text, [unpack(self.scratch_moves[index]) for index in range(count)])

    def claimable_draw(self) -> str | None:
        board = cython.address(self.now.board)
        if self.player() != OVER or lacks_material(board) or not has_move(board):
            return None
        if self.now.repeats >= FIVEFOLD or board.clock >= SEVENTY_FIVE_MOVES:
            return None
        return "threefold repetition" if self.now.repeats >= THREEFOLD else "the fifty-move rule"

    def position(self) -> Any:
        board = cython.address(self.now.board)
        pieces = {}
        square: cython.int
        for square in range(64):
            if board.kind_at[square]:
                letter = LETTERS[board.kind_at[square]]
                pieces[square] = letter.lower() if board.sides[1] & bit(square) else letter
        move_number = (self.plies_before + (self.now - self.turns)) // 2 + 1
        return write_fen(Setup(pieces, board.side, board.castling, board.en_passant, board.clock, move_number))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def capture_rank(board: cython.pointer[Board], move: cython.int) -> cython.int:
    """Rank a capture or a promotion: the most valuable victim first, by the least valuable attacker."""
    promotion: cython.int = move >> PROMOTION_SHIFT
    if promotion and promotion != QUEEN:
        return -600
    gain: cython.int = 8 * (board.kind_at[move >> TARGET_SHIFT & 63] + promotion) - (move >> KIND_SHIFT & 7)
    return NOISY + 8 + gain if survives_exchange(board, move) else gain


def unpack(move: cython.int) -> Move:
    return Move.of(move, move & 63, move >> TARGET_SHIFT & 63, move >> KIND_SHIFT & 7, move >> PROMOTION_SHIFT)


def create(position: Any, draws: str) -> Game:
    game: Chess = Chess(FIVEFOLD, SEVENTY_FIVE_MOVES) if draws == "claimed" else Chess(THREEFOLD, FIFTY_MOVES)
    game.set_up(read_fen(OPENING if position is None else position))
    return game

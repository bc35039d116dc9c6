"""Connect Four on bitboards.

A column takes seven bits, from the bottom up. The seventh stays empty, so that no line wraps into the next column.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

import cython

from engine.errors import Invalid, quote
from engine.games.boards import EMPTY, read_board, write_board
from engine.games.domains.records import bare_move

if TYPE_CHECKING:
    from engine.games.game import OVER, TO_QUIETEN, WIN, Game
    from engine.native import bit, lowest_bit, popcount, scramble
    from engine.rng import Random
else:
    from cython.cimports.engine.games.game import OVER, TO_QUIETEN, WIN, Game
    from cython.cimports.engine.native import bit, lowest_bit, popcount, scramble
    from cython.cimports.engine.rng import Random

FEATURES = {
    "centre": 3.0,  # A disc in the middle column.
    "near_centre": 1.5,  # A disc beside it.
    "open_pair": 1.5,  # A row or diagonal of four cells with two or more of one's discs and none of the other's.
    "threat": 4.0,  # An empty cell that would complete a line.
    "timely_threat": 10.0,  # One on a row that falls to its owner as the board fills: odd for X, even for O.
    "stacked_threats": 25.0,  # Two, one directly above the other.
}
SCORE_SCALE = 50

COLUMNS = cython.declare(cython.const[cython.int], 7)
ROWS = cython.declare(cython.const[cython.int], 6)
CELLS = cython.declare(cython.const[cython.int], 42)
FIRST_COLUMN = cython.declare(cython.const[cython.ulonglong], 0x3F)
BOTTOM_ROW = cython.declare(cython.const[cython.ulonglong], 0x40810204081)
ODD_ROWS = cython.declare(cython.const[cython.ulonglong], 0x54A952A54A95)  # The first, third and fifth.
BOARD = cython.declare(cython.const[cython.ulonglong], 0xFDFBF7EFDFBF)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def runs_of_four(discs: cython.ulonglong, step: cython.int) -> cython.ulonglong:
    pairs = discs & (discs >> step)
    return pairs & (pairs >> 2 * step)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def has_four(discs: cython.ulonglong) -> cython.bint:
    return (runs_of_four(discs, 1) | runs_of_four(discs, 6) | runs_of_four(discs, 7) | runs_of_four(discs, 8)) != 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def completions(discs: cython.ulonglong, step: cython.int) -> cython.ulonglong:
    two_before = (discs << step) & (discs << 2 * step)
    two_after = (discs >> step) & (discs >> 2 * step)
    return two_before & (discs << 3 * step | discs >> step) | two_after & (discs >> 3 * step | discs << step)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def threats_of(discs: cython.ulonglong, filled: cython.ulonglong) -> cython.ulonglong:
    """Return the empty cells that would give `discs` four in a row."""
    on_top = (discs << 1) & (discs << 2) & (discs << 3)
    return (on_top | completions(discs, 6) | completions(discs, 7) | completions(discs, 8)) & (BOARD ^ filled)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def open_pairs(discs: cython.ulonglong, blockers: cython.ulonglong, step: cython.int) -> cython.int:
    either, both = discs | discs >> step, discs & discs >> step
    two_or_more = both | both >> 2 * step | either & either >> 2 * step
    return popcount(two_or_more & runs_of_four(BOARD ^ blockers, step))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def playable_cells(filled: cython.ulonglong) -> cython.ulonglong:
    return (filled + BOTTOM_ROW) & BOARD


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def safe_cells(playable: cython.ulonglong, dangers: cython.ulonglong) -> cython.ulonglong:
    """Return the playable cells after which the other player, who threatens `dangers`, cannot win at once."""
    forced = playable & dangers
    if forced:
        playable = 0 if forced & (forced - 1) else forced
    return playable & ~(dangers >> 1)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def upwards_from(cells: cython.ulonglong) -> cython.ulonglong:
    """Return `cells` and everything above them."""
    stops = cells | BOTTOM_ROW << ROWS
    return BOARD & ~((stops - BOTTOM_ROW) & ~stops)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def cell_at(index: cython.int) -> cython.ulonglong:
    """Return a cell by its place in reading order."""
    return bit(7 * (index % COLUMNS) + ROWS - 1 - index // COLUMNS)


@cython.final
@cython.cclass
class ConnectFour(Game):
    """A move is a column from 0."""

    own: cython.ulonglong  # The mover's discs.
    filled: cython.ulonglong
    count: cython.int
    won: cython.bint
    dropped: cython.ulonglong[43]
    threats: cython.ulonglong[44]  # At `count` the mover's, one perhaps just blocked; after it the other player's.
    weights: cython.double[6]

    def __init__(self, own: int = 0, filled: int = 0) -> None:
        super().__init__(max_moves=COLUMNS, slot_count=COLUMNS, cell_count=CELLS, score_scale=SCORE_SCALE)
        self.own, self.filled = own, filled
        self.count = popcount(self.filled)
        self.threats[self.count] = threats_of(self.own, self.filled)
        self.threats[self.count + 1] = threats_of(self.own ^ self.filled, self.filled)
        self.won = has_four(self.own ^ self.filled)
        self.set_weights({})

    def copy(self) -> Game:
        twin: ConnectFour = ConnectFour(self.own, self.filled)
        twin.dropped, twin.threats, twin.weights = self.dropped, self.threats, self.weights
        return twin

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def player(self) -> cython.int:
        return OVER if self.won or self.count == CELLS else self.count & 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def moves(self, out: cython.p_int) -> cython.int:
        count: cython.int = 0
        column: cython.int
        for column in range(COLUMNS):
            out[count] = column
            count += not self.filled & bit(7 * column + ROWS - 1)
        return count

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def play(self, move: cython.int) -> cython.void:
        cell: cython.ulonglong = (self.filled + BOTTOM_ROW) & (FIRST_COLUMN << 7 * move)
        self.won = (cell & self.threats[self.count]) != 0
        self.dropped[self.count] = cell
        self.count += 1
        self.threats[self.count + 1] = threats_of(self.own | cell, self.filled | cell)
        self.own ^= self.filled
        self.filled |= cell

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def undo(self) -> cython.void:
        self.count -= 1
        self.filled ^= self.dropped[self.count]
        self.own ^= self.filled
        self.won = False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def payoff(self, player: cython.int) -> cython.double:
        if not self.won:
            return 0
        return -1 if player == self.count & 1 else 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def key(self) -> cython.ulonglong:
        return scramble(self.own + self.filled + BOTTOM_ROW)

    # Judging a position

    def set_weights(self, weights: dict[str, float]) -> None:
        for index, weight in enumerate((FEATURES | weights).values()):
            self.weights[index] = weight

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def evaluate(self) -> cython.double:
        turn = self.count & 1
        crosses = self.own ^ self.filled if turn else self.own
        return self.prospects(crosses, self.threats[self.count + turn], ODD_ROWS) - self.prospects(
            crosses ^ self.filled, self.threats[self.count + 1 - turn], ODD_ROWS << 1
        )

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def prospects(
        self, discs: cython.ulonglong, threats: cython.ulonglong, timely_rows: cython.ulonglong
    ) -> cython.double:
        threats &= ~self.filled
        other = discs ^ self.filled
        pairs = open_pairs(discs, other, 6) + open_pairs(discs, other, 7) + open_pairs(discs, other, 8)
        return (
            self.weights[0] * popcount(discs & FIRST_COLUMN << 21)
            + self.weights[1] * popcount(discs & (FIRST_COLUMN << 14 | FIRST_COLUMN << 28))
            + self.weights[2] * pairs
            + self.weights[3] * popcount(threats)
            + self.weights[4] * popcount(threats & timely_rows & ~playable_cells(self.filled))
            + self.weights[5] * popcount(threats & threats >> 1)
        )

    # Depth-first search

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def ranked_moves(self, purpose: cython.int, out: cython.p_int, ranks: cython.p_int) -> cython.int:
        """List a win, or else the moves that do not lose at once: those that make threats first, then the central."""
        if purpose == TO_QUIETEN:
            return 0
        playable = playable_cells(self.filled)
        cells = playable & self.threats[self.count]
        if not cells:
            cells = safe_cells(playable, self.threats[self.count + 1])
        if not cells:
            cells = playable & -playable
        count: cython.int = 0
        while cells:
            cell = cells & -cells
            cells ^= cell
            column: cython.int = lowest_bit(cell) // 7
            threats = threats_of(self.own | cell, self.filled | cell)
            out[count] = column
            ranks[count] = 1000 * popcount(threats) - 200 * abs(column - 3)
            count += 1
        return count

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def bounds(self, target: cython.double, lower: cython.p_double, upper: cython.p_double) -> cython.void:
        playable = playable_cells(self.filled)
        dangers = self.threats[self.count + 1]
        left = CELLS - self.count
        if playable & self.threats[self.count]:
            lower[0] = upper[0] = WIN - 1
        elif not safe_cells(playable, dangers):
            lower[0] = upper[0] = 2 - WIN
        else:
            lower[0] = 4 - WIN if left >= 4 else 0
            upper[0] = WIN - 3 if left >= 3 else 0
            if target > left - WIN:
                upper[0] = min(upper[0], self.result_of_follow_up(playable, dangers))

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def result_of_follow_up(self, playable: cython.ulonglong, dangers: cython.ulonglong) -> cython.double:
        """Return the most that the mover gets if the other player just follows: Allis (1988), claimeven.

        The follower answers on top of each move, or in another column of odd height, which leaves the mover only the
        odd rows and the cells that are playable now. X can follow only by keeping a column with an odd threat apart.
        """
        empty = BOARD ^ self.filled
        rows: cython.ulonglong = ODD_ROWS
        dangers &= ~playable
        if self.count & 1:
            if not dangers & ODD_ROWS:
                return WIN
            rows ^= FIRST_COLUMN << lowest_bit(dangers & ODD_ROWS) // 7 * 7
        left_to_mover = empty & rows | playable
        if has_four(self.own | left_to_mover & ~upwards_from(dangers & ~rows)):
            return WIN
        return CELLS - self.count - WIN if has_four(self.own ^ self.filled | empty & ~left_to_mover) else 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def threatened(self) -> cython.bint:
        return (playable_cells(self.filled) & self.threats[self.count + 1]) != 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def plies_left(self) -> cython.int:
        return CELLS - self.count

    def solving_cost(self) -> float | None:
        return float(1.62 ** (CELLS - self.count))

    # Sampling

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def playout(self, rng: Random, heavy: cython.bint, payoffs: cython.p_double) -> cython.void:
        if self.player() == OVER:
            payoffs[0] = self.payoff(0)
        else:
            result = self.heavy_playout(rng) if heavy else self.random_playout(rng)
            payoffs[0] = -result if self.count & 1 else result
        payoffs[1] = -payoffs[0]

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def random_playout(self, rng: Random) -> cython.int:
        """Return the mover's payoff."""
        tops = cython.declare(cython.ulonglong[8])  # The playable cell of each open column.
        open_count: cython.int = 0
        playable = playable_cells(self.filled)
        while playable:
            tops[open_count] = playable & -playable
            playable &= playable - 1
            open_count += 1
        own, other = self.own, self.own ^ self.filled
        sign: cython.int = 1
        while open_count:
            index = rng.below(open_count)
            cell = tops[index]
            own, other = other, own | cell
            if has_four(other):
                return sign
            sign = -sign
            tops[index] = cell << 1
            if not cell << 1 & BOARD:
                open_count -= 1
                tops[index] = tops[open_count]
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def heavy_playout(self, rng: Random) -> cython.int:
        """Return the mover's payoff when both take a win, and otherwise choose among the moves that do not lose."""
        own, filled = self.own, self.filled
        if playable_cells(filled) & self.threats[self.count]:
            return 1
        dangers = self.threats[self.count + 1]
        sign: cython.int = 1
        while filled != BOARD:
            cells = safe_cells(playable_cells(filled), dangers)
            if not cells:
                return -sign
            for _ in range(rng.below(popcount(cells))):
                cells &= cells - 1
            cell = cells & -cells
            dangers = threats_of(own | cell, filled | cell)
            own ^= filled
            filled |= cell
            sign = -sign
        return 0

    # Learning

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def slot(self, move: cython.int) -> cython.int:
        return move

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def cells(self, out: cython.p_int) -> cython.void:
        """Write the rows from the top: 1 for the mover's discs and 2 for the other's."""
        index: cython.int
        for index in range(CELLS):
            cell = cell_at(index)
            out[index] = 2 * ((self.filled & cell) != 0) - ((self.own & cell) != 0)

    def symmetries(self) -> list[tuple[list[int], list[int]]]:
        mirrored = [COLUMNS - 1 - column for column in range(COLUMNS)]
        return [([row * COLUMNS + column for row in range(ROWS) for column in mirrored], mirrored)]

    def identity(self) -> str:
        return "connect_four"

    # Notation

    def name(self, move: int) -> str:
        return str(move + 1)

    def parse(self, text: str) -> int:
        """Read a column's number, or its letter with or without the row, counted from the bottom: `4`, `d`, `d1`."""
        if not re.fullmatch("[1-7]|[a-g][1-6]?", spelt := bare_move(text).lower()):
            raise Invalid(f"A move is a column from 1 to 7, not {quote(text)}.")
        column: cython.int = "1234567abcdefg".index(spelt[0]) % COLUMNS
        row = popcount(self.filled & FIRST_COLUMN << 7 * column) + 1
        if row > ROWS:
            raise Invalid(f"Column {column + 1} is full.")
        if spelt[1:] not in ("", str(row)):
            raise Invalid(f"A disc in column {spelt[0]} falls to {spelt[0]}{row}, not to {spelt}.")
        return int(column)

    def position(self) -> Any:
        turn = self.count & 1
        return write_board([(EMPTY, turn, 1 - turn)[cell] for cell in self.cell_values()], COLUMNS, turn)


def create(position: Any) -> Game:
    if position is None:
        return ConnectFour()
    board = read_board(position, ROWS, COLUMNS)
    for index, owner in enumerate(board.owners[: CELLS - COLUMNS]):
        if owner != EMPTY and board.owners[index + COLUMNS] == EMPTY:
            raise Invalid(f"The disc in column {index % COLUMNS + 1} has nothing under it.", "rows", index // COLUMNS)
    player = board.alternating_player()
    own: cython.ulonglong = sum([cell_at(index) for index, owner in enumerate(board.owners) if owner == player])
    other: cython.ulonglong = sum([cell_at(index) for index, owner in enumerate(board.owners) if owner == 1 - player])
    if has_four(own):
        raise Invalid(f"{'XO'[player]} has four in a row, so {'OX'[player]} cannot have moved last.", "rows")
    tops = other & ~((own | other) >> 1)
    if has_four(other) and all(has_four(other & ~(tops & FIRST_COLUMN << 7 * column)) for column in range(COLUMNS)):
        raise Invalid(f"{'OX'[player]} had four in a row before the last move, and the game would have ended.", "rows")
    return ConnectFour(own, own | other)

cimport cython

from engine.games.domains.chess.board cimport ChessBoard
from engine.games.game cimport Game
from engine.memory cimport Block


cdef struct ChessPly:
    ChessBoard board
    int reversible  # How many earlier plies could be the same position.
    int repeats  # How many are.


@cython.final
cdef class Chess(Game):
    cdef Block block
    cdef ChessPly* turns
    cdef ChessPly* now
    cdef int plies_before  # From the start of the game to the first of `turns`.
    cdef int repeat_limit, clock_limit  # The game is drawn when `repeats` or the board's `clock` reaches its limit.

    cpdef int player(self) noexcept nogil
    cpdef void play(self, int move) noexcept nogil
    cpdef void undo(self) noexcept nogil
    cpdef double payoff(self, int player) noexcept nogil
    cpdef unsigned long long key(self) noexcept nogil
    cdef void take_history(self, Chess source)

cimport cython

from engine.games.domains.described.game cimport DescribedGame
from engine.memory cimport Block
from engine.rules.machine cimport Entry, Machine


cdef struct SeenPly:
    int first, count, mover, player
    unsigned long long legal


@cython.final
cdef class Observer:
    cdef readonly DescribedGame game
    cdef Machine machine
    cdef Entry view_entry, witnesses_entry
    cdef int cell_count
    cdef Block block
    cdef long long* view  # What `look` saw last.

    cdef int run(self, Entry entry, void* frame, void* out, long long argument) noexcept nogil
    cdef void look(self, int viewer) noexcept nogil
    cdef int witnesses(self, int move, int* first) noexcept nogil
    cdef unsigned long long legal_hash(self) noexcept nogil
    cdef unsigned long long with_position(self, unsigned long long seen, int viewer) noexcept nogil
    cdef void begin(self, unsigned long long* seen) noexcept nogil
    cdef void note_move(self, int move, unsigned long long* seen) noexcept nogil
    cdef void note_position(self, unsigned long long* seen) noexcept nogil

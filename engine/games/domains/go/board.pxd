cimport cython

from engine.native cimport popcount
from engine.rng cimport Random


cdef enum:
    BLACK, WHITE, VACANT, EDGE


cdef enum:
    PASS = 0  # A point off the board, which also stands for no point at all.
    POINTS = 421  # The largest board, with its edges.
    NEIGHBOURS = 0x55  # Among `ways_to`: the four that are not diagonal.


cdef struct Point:
    unsigned long long liberties  # Of the chain that this point heads: the sum of a token for each contact.
    short head, next  # Of its chain, which is a ring. `head` is PASS where there is no stone.
    short stones  # In the chain that this point heads.
    short vacancy  # Its index among the vacant points.


@cython.final
cdef class GoBoard:
    cdef int size, stride, extent, ko, vacant_count
    cdef int steps[8]
    cdef unsigned char colour[POINTS]
    cdef unsigned short shape[POINTS]  # The colours at a point's eight steps, two bits each, the first lowest.
    cdef short vacant[POINTS]
    cdef Point points[POINTS]

    # Defined here so that other modules inline them.
    cdef inline unsigned long long token(self, unsigned long long point) noexcept nogil:
        return 1 | point << 11 | point * point << 31

    cdef inline bint only_liberty_is(self, int stone, int point) noexcept nogil:
        cdef unsigned long long liberties = self.points[self.points[stone].head].liberties
        return liberties == (liberties & 2047) * self.token(point)

    cdef inline int chain_size(self, int stone) noexcept nogil:
        return self.points[self.points[stone].head].stones

    cdef inline bint is_one_point(self, unsigned long long liberties) noexcept nogil:
        """Say whether a sum of tokens is of one point alone, or of none: only then is their variance zero."""
        return (liberties & 2047) * (liberties >> 31) == (liberties >> 11 & 0xFFFFF) * (liberties >> 11 & 0xFFFFF)

    cdef inline bint is_in_atari(self, int stone) noexcept nogil:
        return self.is_one_point(self.points[self.points[stone].head].liberties)

    cdef inline bint may_lack_liberties(self, int stone) noexcept nogil:
        """Rule out most chains with more than two liberties, by their count of pseudo-liberties."""
        return self.points[self.points[stone].head].liberties & 2047 <= max(2, min(self.chain_size(stone), 5))

    cdef inline int ways_to(self, int point, int colour) noexcept nogil:
        """Return bit 2 * way for each of the eight steps from a point that leads to this colour."""
        cdef int differences = self.shape[point] ^ 0x5555 * colour
        return ~(differences | differences >> 1) & 0x5555

    cdef inline int vacant_neighbours(self, int point) noexcept nogil:
        return popcount(self.ways_to(point, VACANT) & NEIGHBOURS)

    cdef int point_at(self, int index) noexcept nogil
    cdef void copy_from(self, GoBoard other) noexcept nogil
    cdef int last_liberty(self, int stone) noexcept nogil
    cdef int lone_point(self, unsigned long long liberties) noexcept nogil
    cdef int liberties(self, int stone, int* out, int most) noexcept nogil
    cdef bint find_two_liberties(self, int stone, int* out) noexcept nogil
    cdef int capture_beside(self, int stone) noexcept nogil
    cdef bint allows(self, int point, int colour) noexcept nogil
    cdef bint is_new_chain(self, int point, int way) noexcept nogil
    cdef void recolour(self, int point, int colour) noexcept nogil
    cdef void put(self, int point, int colour) noexcept nogil
    cdef void join(self, int head, int other) noexcept nogil
    cdef int lift(self, int stone) noexcept nogil
    cdef void take_back(self, int point) noexcept nogil
    cdef void play(self, int point, int colour) noexcept nogil
    cdef void find_owners(self, signed char* owners) noexcept nogil
    cdef int area_lead(self) noexcept nogil
    cdef void play_at_random(self, Random rng, int colour, int passes) noexcept nogil

cimport cython


@cython.final
cdef class ShortcutGraph:
    cdef readonly dict arrays
    cdef readonly int size, height
    cdef int[::1] rank, node, parent, depth, subtree_start
    cdef int[::1] first, head
    cdef unsigned short[::1] level
    cdef int[::1] first_below, arc_below, tail_below

    # The arc to `head` among those from `low` up to `end`, which have one tail; or -1.
    cdef inline int find_among(self, int low, int end, int head) noexcept nogil:
        cdef int middle, high = end
        while low < high:
            middle = (low + high) // 2
            if self.head[middle] < head:
                low = middle + 1
            else:
                high = middle
        return low if low < end and self.head[low] == head else -1

    cdef inline int find(self, int tail, int head) noexcept nogil:
        return self.find_among(self.first[tail], self.first[tail + 1], head)

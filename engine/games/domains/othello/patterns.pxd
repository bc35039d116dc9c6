cdef enum:
    FEATURES = 50  # The entries that one position adds up.
    STAGES = 12
    PLIES_PER_STAGE = 5
    STAGE_SIZE = 167_585  # The entries of all the tables of one stage.
    UNITS_PER_DISC = 8


cdef void find_entries(
    unsigned long long own, unsigned long long other, unsigned long long legal, int* out
) noexcept nogil
cdef int pattern_score(
    const signed char* tables, unsigned long long own, unsigned long long other, unsigned long long legal
) noexcept nogil
cdef unsigned long long antitranspose(unsigned long long squares) noexcept nogil

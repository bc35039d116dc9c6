from engine.games.domains.chess.evaluation.view cimport SideView


cdef long long score_pawns(SideView* own, SideView* other) noexcept nogil
cdef long long score_passers(SideView* own, SideView* other) noexcept nogil

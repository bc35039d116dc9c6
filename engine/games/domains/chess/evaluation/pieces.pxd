from engine.games.domains.chess.evaluation.view cimport SideView


cdef long long score_pieces(SideView* own, SideView* other) noexcept nogil
cdef long long score_attack(SideView* own, SideView* other) noexcept nogil

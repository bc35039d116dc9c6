from engine.games.game cimport Game


cdef class LeafEvaluator:
    cdef readonly Game game

    cdef void evaluate(self, double* payoffs) noexcept nogil
    cdef void priors(self, int* moves, int count, float* out) noexcept nogil


cdef void softmax(float* logits, int count) noexcept nogil

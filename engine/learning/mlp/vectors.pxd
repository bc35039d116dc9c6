cdef extern from "learning/mlp/vectors.h" nogil:
    void sum_rows(
        float* out, const float* bias, const float* table, const int* rows, const float* scales, int count, int width
    )
    float dot(const float* a, const float* b, int width)

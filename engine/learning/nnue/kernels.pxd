cdef extern from "learning/nnue/kernels.h" nogil:
    enum:
        SECOND_WIDTH

    bint has_avx2()
    int find_changes(bint avx2, int* changed, const int* cells, int* seen, int width)
    void second_layer(bint avx2, int* sums, short* units, const short* accumulator, const short* weights, int width)
    int rectified_dot(bint avx2, const short* accumulator, const short* weights, int width)
    void update_accumulator(
        short* accumulator, const short* table, const int* added, int additions, const int* removed, int removals,
        int width,
    )
    float output_layer(const int* sums, const float* scales, const float* bias, const float* weights)
    double quick_tanh(double x)
    void keep_where_positive(float* values, const float* tests, int width)
    void dot_rows(float* out, const float* table, const int* rows, int count, const float* vector, int width)
    void add_to_rows(float* table, const int* rows, const float* scales, int count, const float* vector, int width)
    void adam_row(
        float* weights, float* gradient, float* means, float* squares, float rate, float decay, float epsilon, int width
    )


# A row of `InputLayout.table`.
cdef struct InputField:
    int cell, bit, low, levels, first_input


cdef inline int input_of(const InputField* field, int value) noexcept nogil:
    cdef long long level = <long long>value - field.low if field.bit < 0 else value >> field.bit & 1
    return field.first_input + <int>max(0, min(level, field.levels - 1))

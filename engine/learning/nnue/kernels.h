/* The inner loops of the quantised network and of its training. A `width` is a multiple of 64, unless it says.

   The integer loops exist twice, portably and in AVX2, and agree exactly; the caller passes `has_avx2()`.
   The floating-point loops are cloned as those of vectors.h are. */
#ifndef DEEPEN_KERNELS_H
#define DEEPEN_KERNELS_H

#include <stdint.h>
#include <string.h>

#include "learning/mlp/vectors.h"

#define SECOND_WIDTH 32

#ifdef __x86_64__
#include <immintrin.h>

#define has_avx2() (__builtin_cpu_supports("avx2") != 0)
#define RETURN_IF_AVX2(call) if (avx2) return call
#define AVX2 __attribute__((target("avx2"), unused)) static
#define LOAD(address) _mm256_loadu_si256((const __m256i *)(address))

AVX2 int find_changes_avx2(int *changed, const int *cells, int *seen, int width) {
    int count = 0;
    for (int first = 0; first < width; first += 64) {
        uint64_t same = 0;
        _Pragma("GCC unroll 8") for (int k = 0; k < 64; k += 8) {
            __m256i now = LOAD(cells + first + k);
            same |= (uint64_t)_mm256_movemask_ps((__m256)_mm256_cmpeq_epi32(now, LOAD(seen + first + k))) << k;
            _mm256_storeu_si256((__m256i *)(seen + first + k), now);
        }
        for (uint64_t bits = ~same; bits; bits &= bits - 1) changed[count++] = first + __builtin_ctzll(bits);
    }
    return count;
}

/* Most units are off, so it visits only the pairs that have one on. */
AVX2 void second_layer_avx2(int *sums, short *units, const short *accumulator, const short *weights, int width) {
    __m256i zero = _mm256_setzero_si256(), totals[4] = {zero, zero, zero, zero};
    for (int first = 0; first < width; first += 128) {
        uint64_t on = 0;
        _Pragma("GCC unroll 8") for (int k = 0; k < 8; k++) {
            __m256i rectified = _mm256_max_epi16(LOAD(accumulator + first + 16 * k), zero);
            _mm256_storeu_si256((__m256i *)(units + first + 16 * k), rectified);
            on |= (uint64_t)_mm256_movemask_ps((__m256)_mm256_cmpgt_epi32(rectified, zero)) << 8 * k;
        }
        for (; on; on &= on - 1) {
            size_t unit = first + 2 * __builtin_ctzll(on);
            __m256i pair = _mm256_broadcastd_epi32(_mm_loadu_si32(units + unit));
            _Pragma("GCC unroll 4") for (int k = 0; k < 4; k++) {
                __m256i products = _mm256_madd_epi16(pair, LOAD(weights + unit * SECOND_WIDTH + 16 * k));
                totals[k] = _mm256_add_epi32(totals[k], products);
            }
        }
    }
    _Pragma("GCC unroll 4") for (int k = 0; k < 4; k++) _mm256_storeu_si256((__m256i *)(sums + 8 * k), totals[k]);
}

AVX2 int rectified_dot_avx2(const short *accumulator, const short *weights, int width) {
    __m256i zero = _mm256_setzero_si256(), total = zero;
    for (int k = 0; k < width; k += 16) {
        __m256i units = _mm256_max_epi16(LOAD(accumulator + k), zero);
        total = _mm256_add_epi32(total, _mm256_madd_epi16(units, LOAD(weights + k)));
    }
    __m128i half = _mm_add_epi32(_mm256_castsi256_si128(total), _mm256_extracti128_si256(total, 1));
    half = _mm_add_epi32(half, _mm_shuffle_epi32(half, 0x4E));
    return _mm_cvtsi128_si32(_mm_add_epi32(half, _mm_shuffle_epi32(half, 0xB1)));
}
#else
#define has_avx2() 0
#define RETURN_IF_AVX2(call)
#endif

/* List the cells that differ from `seen`, and bring `seen` up to date. */
static inline int find_changes(int avx2, int *changed, const int *cells, int *seen, int width) {
    RETURN_IF_AVX2(find_changes_avx2(changed, cells, seen, width));
    int count = 0;
    for (int cell = 0; cell < width; cell++) {
        changed[count] = cell;
        count += cells[cell] != seen[cell];
        seen[cell] = cells[cell];
    }
    return count;
}

/* `weights` is laid out as [width / 2][SECOND_WIDTH][2], `width` is a multiple of 128, and `units` is scratch. */
static inline void second_layer(
    int avx2, int *sums, short *units, const short *accumulator, const short *weights, int width
) {
    RETURN_IF_AVX2(second_layer_avx2(sums, units, accumulator, weights, width));
    memset(sums, 0, SECOND_WIDTH * sizeof(int));
    for (int unit = 0; unit < width; unit += 2) {
        short even = accumulator[unit] > 0 ? accumulator[unit] : 0;
        short odd = accumulator[unit + 1] > 0 ? accumulator[unit + 1] : 0;
        const short *row = weights + unit * SECOND_WIDTH;
        if (even | odd)
            for (int k = 0; k < SECOND_WIDTH; k++) sums[k] += even * row[2 * k] + odd * row[2 * k + 1];
    }
}

static inline int rectified_dot(int avx2, const short *accumulator, const short *weights, int width) {
    RETURN_IF_AVX2(rectified_dot_avx2(accumulator, weights, width));
    int total = 0;
    for (int k = 0; k < width; k++) total += (accumulator[k] > 0 ? accumulator[k] : 0) * weights[k];
    return total;
}

typedef unsigned short short_lanes __attribute__((vector_size(32), aligned(2), may_alias));
typedef int int_lanes __attribute__((vector_size(32), aligned(4), may_alias));

/* Sums wrap, so taking a row away undoes adding it exactly. `width` is a multiple of 128. */
KERNEL void update_accumulator(
    short *accumulator, const short *table, const int *added, int additions, const int *removed, int removals, int width
) {
    for (int column = 0; column < width; column += 128) {
        short_lanes sums[8];
        _Pragma("GCC unroll 8") for (int k = 0; k < 8; k++) sums[k] = ((short_lanes *)(accumulator + column))[k];
        for (int i = 0; i < additions; i++) {
            const short_lanes *row = (const short_lanes *)(table + (size_t)added[i] * width + column);
            _Pragma("GCC unroll 8") for (int k = 0; k < 8; k++) sums[k] += row[k];
        }
        for (int i = 0; i < removals; i++) {
            const short_lanes *row = (const short_lanes *)(table + (size_t)removed[i] * width + column);
            _Pragma("GCC unroll 8") for (int k = 0; k < 8; k++) sums[k] -= row[k];
        }
        _Pragma("GCC unroll 8") for (int k = 0; k < 8; k++) ((short_lanes *)(accumulator + column))[k] = sums[k];
    }
}

#define WHERE_POSITIVE(test, value) ((lanes)((int_lanes)(value) & ((test) > 0)))
#define TOTAL(v) (((v[0] + v[4]) + (v[1] + v[5])) + ((v[2] + v[6]) + (v[3] + v[7])))

/* One output, from the second layer's integer sums. */
KERNEL float output_layer(const int *sums, const float *scales, const float *bias, const float *weights) {
    lanes total = {0};
    _Pragma("GCC unroll 4") for (int k = 0; k < SECOND_WIDTH / 8; k++) {
        lanes units = __builtin_convertvector(((const int_lanes *)sums)[k], lanes) * ((const lanes *)scales)[k];
        units += ((const lanes *)bias)[k];
        total += WHERE_POSITIVE(units, units) * ((const lanes *)weights)[k];
    }
    return TOTAL(total);
}

/* tanh by its Padé approximant of order 7 over 6: quicker than the library's, and the same on every machine. */
static inline double quick_tanh(double x) {
    x = x > 4.9 ? 4.9 : x < -4.9 ? -4.9 : x;
    double s = x * x;
    return x * (135135 + s * (17325 + s * (378 + s))) / (135135 + s * (62370 + s * (3150 + s * 28)));
}

/* Zero each value whose test is not above zero: a rectifier, or its derivative. `width` is a multiple of 8. */
KERNEL void keep_where_positive(float *values, const float *tests, int width) {
    for (int k = 0; k < width / 8; k++)
        ((lanes *)values)[k] = WHERE_POSITIVE(((const lanes *)tests)[k], ((lanes *)values)[k]);
}

/* out[i] = table[rows[i]] . vector. `count` is a multiple of 8. */
KERNEL void dot_rows(float *out, const float *table, const int *rows, int count, const float *vector, int width) {
    for (int i = 0; i < count; i += 8) {
        lanes sums[8];
        const lanes *row[8];
        _Pragma("GCC unroll 8") for (int k = 0; k < 8; k++) {
            sums[k] = (lanes){0};
            row[k] = (const lanes *)(table + (size_t)rows[i + k] * width);
        }
        for (int column = 0; column < width / 8; column++) {
            lanes part = ((const lanes *)vector)[column];
            _Pragma("GCC unroll 8") for (int k = 0; k < 8; k++) sums[k] += part * row[k][column];
        }
        /* Three rounds of adding neighbours leave the eight totals in one vector. */
        _Pragma("GCC unroll 3") for (int left = 4; left; left /= 2)
            _Pragma("GCC unroll 4") for (int k = 0; k < left; k++)
                sums[k] = __builtin_shufflevector(sums[2 * k], sums[2 * k + 1], 0, 2, 4, 6, 8, 10, 12, 14) +
                          __builtin_shufflevector(sums[2 * k], sums[2 * k + 1], 1, 3, 5, 7, 9, 11, 13, 15);
        *(lanes *)(out + i) = sums[0];
    }
}

/* table[rows[i]] += scales[i] * vector. */
KERNEL void add_to_rows(float *table, const int *rows, const float *scales, int count, const float *vector, int width) {
    for (int column = 0; column < width; column += 64) {
        lanes parts[8];
        _Pragma("GCC unroll 8") for (int k = 0; k < 8; k++) parts[k] = ((const lanes *)(vector + column))[k];
        for (int i = 0; i < count; i++) {
            lanes *row = (lanes *)(table + (size_t)rows[i] * width + column);
            float scale = scales[i];
            _Pragma("GCC unroll 8") for (int k = 0; k < 8; k++) row[k] += scale * parts[k];
        }
    }
}

/* One step of Adam on one row, which also clears its gradient. */
KERNEL void adam_row(
    float *restrict weights, float *restrict gradient, float *restrict means, float *restrict squares, float rate,
    float decay, float epsilon, int width
) {
    for (int k = 0; k < (width & ~63); k++) {
        float g = gradient[k] + 1e-15f; /* Keeps the moments of an idle unit from becoming denormal. */
        means[k] += 0.1f * (g - means[k]);
        squares[k] += 0.01f * (g * g - squares[k]);
        weights[k] = weights[k] * decay - rate * means[k] / (__builtin_sqrtf(squares[k]) + epsilon);
        gradient[k] = 0;
    }
}

#endif

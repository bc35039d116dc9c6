/* The two loops of a network's forward pass, in vector instructions that are chosen when the module loads.
   Every variant adds in the same order, so a model gives the same numbers on any machine. */
#ifndef DEEPEN_VECTORS_H
#define DEEPEN_VECTORS_H

#include <stddef.h>

#include "clones.h"

typedef float lanes __attribute__((vector_size(32), aligned(4), may_alias));

/* out = bias + the sum of scales[i] * table[rows[i]]. `width` is a multiple of 64: what fits in registers. */
KERNEL void sum_rows(
    float *out, const float *bias, const float *table, const int *rows, const float *scales, int count, int width
) {
    for (int column = 0; column < width; column += 64) {
        lanes sums[8];
        _Pragma("GCC unroll 8") for (int k = 0; k < 8; k++) sums[k] = ((const lanes *)(bias + column))[k];
        for (int i = 0; i < count; i++) {
            const lanes *row = (const lanes *)(table + (size_t)rows[i] * width + column);
            _Pragma("GCC unroll 8") for (int k = 0; k < 8; k++) sums[k] += scales[i] * row[k];
        }
        _Pragma("GCC unroll 8") for (int k = 0; k < 8; k++) ((lanes *)(out + column))[k] = sums[k];
    }
}

/* `width` is a multiple of 8. */
KERNEL float dot(const float *a, const float *b, int width) {
    lanes sums = {0};
    for (int k = 0; k < width / 8; k++) sums += ((const lanes *)a)[k] * ((const lanes *)b)[k];
    return ((sums[0] + sums[4]) + (sums[1] + sums[5])) + ((sums[2] + sums[6]) + (sums[3] + sums[7]));
}

#endif

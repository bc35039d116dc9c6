/* Arithmetic on whole columns of doubles, in vector instructions that are chosen when the module loads.
   Every variant does the same operations in the same order, so a seed gives the same formula on any machine.
   A column has room for a multiple of 4 rows. Where the rules language would fault, the result is NaN. */
#ifndef DEEPEN_COLUMNS_H
#define DEEPEN_COLUMNS_H

#pragma GCC diagnostic ignored "-Wpsabi"

#include "clones.h"
#define LANEWISE __attribute__((always_inline)) static inline

enum { CONSTANT, INPUT, ADD, SUBTRACT, MULTIPLY, DIVIDE, POWER, SQUARE, SQRT, EXP, LOG, SIN, COS, TANH, ABS };

typedef double quad __attribute__((vector_size(32), aligned(8), may_alias));
typedef long long quad_bits __attribute__((vector_size(32)));

#define ROUNDER 0x1.8p52 /* Adding this rounds to an integer, which is left in the low bits. */
#define LN2_HIGH 0x1.62e42feep-1
#define LN2_LOW 0x1.a39ef35793c76p-33
#define PI_HIGH 0x1.921fb544p1
#define PI_LOW 0x1.0b4611a626331p-33

LANEWISE quad all_lanes(double value) { return (quad){value, value, value, value}; }
LANEWISE quad pick(quad_bits mask, quad yes, quad no) { return (quad)((mask & (quad_bits)yes) | (~mask & (quad_bits)no)); }
LANEWISE quad only_where(quad_bits valid, quad x) { return (quad)(~valid | (quad_bits)x); } /* All ones is a NaN. */
LANEWISE quad quad_abs(quad x) { return (quad)((quad_bits)x & 0x7FFFFFFFFFFFFFFFLL); }

LANEWISE quad quad_exp(quad x) {
    x = pick(x < -700.0, all_lanes(-700), x);
    quad shifted = x * 0x1.71547652b82fep0 + ROUNDER, k = shifted - ROUNDER;
    quad r = x - k * LN2_HIGH - k * LN2_LOW, sum = all_lanes(1);
    _Pragma("GCC unroll 13") for (int n = 13; n > 0; n--) sum = 1 + sum * (r * (1.0 / n));
    return only_where(x < 700.0, sum * (quad)(((quad_bits)shifted + 1023) << 52));
}

/* x = m * 2^e with m near 1, and log(m) = 2 atanh((m - 1) / (m + 1)). */
LANEWISE quad quad_log(quad x) {
    quad_bits e = ((quad_bits)x - 0x3FE6A09E667F3BCDLL) >> 52;
    quad m = (quad)((quad_bits)x - (e << 52)), k = (quad)(e + (quad_bits)all_lanes(ROUNDER)) - ROUNDER;
    quad s = (m - 1) / (m + 1), square = s * s, sum = all_lanes(0);
    _Pragma("GCC unroll 11") for (int n = 21; n > 0; n -= 2) sum = sum * square + 2.0 / n;
    return only_where((x > 1e-300) & (x < 1e300), k * LN2_HIGH + (s * sum + k * LN2_LOW));
}

/* The sine of x + phase * pi. */
LANEWISE quad quad_sin(quad x, double phase) {
    quad shifted = x * 0x1.45f306dc9c883p-2 + phase + ROUNDER, k = shifted - ROUNDER - phase;
    quad r = x - k * PI_HIGH - k * PI_LOW, square = r * r, sum = all_lanes(1);
    _Pragma("GCC unroll 10") for (int n = 20; n > 0; n -= 2) sum = 1 - sum * (square * (1.0 / (n * (n + 1))));
    return only_where(quad_abs(x) < 1e6, (quad)((quad_bits)(r * sum) ^ (quad_bits)shifted << 63));
}

LANEWISE quad quad_sqrt(quad x) {
    return (quad){__builtin_sqrt(x[0]), __builtin_sqrt(x[1]), __builtin_sqrt(x[2]), __builtin_sqrt(x[3])};
}

LANEWISE quad quad_tanh(quad x) { return 1 - 2 / (quad_exp(2 * pick(x > 20.0, all_lanes(20), x)) + 1); }

#define EACH(result)                                                           \
    for (int row = 0; row < rows; row += 4) {                                  \
        quad a = *(const quad *)(left + row), b = *(const quad *)(right + row); \
        (void)b, *(quad *)(out + row) = (result);                              \
    }                                                                          \
    break

/* A function of one column is given it twice. */
KERNEL void operate(int op, double *out, const double *left, const double *right, int rows) {
    switch (op) {
    case ADD: EACH(a + b);
    case SUBTRACT: EACH(a - b);
    case MULTIPLY: case SQUARE: EACH(a * b);
    case DIVIDE: EACH(only_where(b != 0.0, a / b));
    case POWER: EACH(quad_exp(b * quad_log(a)));
    case SQRT: EACH(quad_sqrt(a));
    case EXP: EACH(quad_exp(a));
    case LOG: EACH(quad_log(a));
    case SIN: EACH(quad_sin(a, 0));
    case COS: EACH(quad_sin(a, 0.5));
    case TANH: EACH(quad_tanh(a));
    case ABS: EACH(quad_abs(a));
    }
}

KERNEL void rescale(double *out, const double *in, double scale, double offset, int rows) {
    for (int row = 0; row < rows; row += 4) *(quad *)(out + row) = *(const quad *)(in + row) * scale + offset;
}

KERNEL double inner_product(const double *a, const double *b, int rows) {
    quad even = {0}, odd = {0};
    int row = 0;
    for (; row + 8 <= rows; row += 8) {
        even += *(const quad *)(a + row) * *(const quad *)(b + row);
        odd += *(const quad *)(a + row + 4) * *(const quad *)(b + row + 4);
    }
    even += odd;
    double total = (even[0] + even[1]) + (even[2] + even[3]);
    for (; row < rows; row++) total += a[row] * b[row];
    return total;
}

#endif

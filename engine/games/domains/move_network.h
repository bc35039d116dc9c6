/* The inner loops of a move network. All is in integers, so every variant gives the same numbers. */
#ifndef DEEPEN_MOVE_NETWORK_H
#define DEEPEN_MOVE_NETWORK_H

#include "clones.h"

#define MOVE_UNITS 32

typedef short unit_lanes __attribute__((vector_size(32), aligned(2), may_alias));

static inline __attribute__((always_inline)) void sum_rows(
    short *sums, const short *rows, const short *features, int count
) {
    unit_lanes low = {0}, high = {0};
    for (int index = 0; index < count; index++) {
        const unit_lanes *row = (const unit_lanes *)(rows + features[index] * MOVE_UNITS);
        low += row[0], high += row[1];
    }
    ((unit_lanes *)sums)[0] = low, ((unit_lanes *)sums)[1] = high;
}

/* units = the sum of the features' rows, or 0 where that is negative. */
KERNEL void activate_units(short *units, const short *rows, const short *features, int count) {
    short sums[MOVE_UNITS];
    sum_rows(sums, rows, features, count);
    for (int k = 0; k < MOVE_UNITS; k++) units[k] = sums[k] < 0 ? 0 : sums[k];
}

/* The product of the units with the sum of the features' rows. */
KERNEL int read_out(const short *units, const short *rows, const short *features, int count) {
    short sums[MOVE_UNITS];
    sum_rows(sums, rows, features, count);
    int total = 0;
    for (int k = 0; k < MOVE_UNITS; k++) total += units[k] * sums[k];
    return total;
}

#endif

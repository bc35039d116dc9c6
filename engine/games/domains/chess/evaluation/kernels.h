/* The inner loops of the chess network. Every variant adds in the same order, so all give the same numbers. */
#ifndef DEEPEN_CHESS_KERNELS_H
#define DEEPEN_CHESS_KERNELS_H

#include "clones.h"

#define NETWORK_WIDTH 128
#define NETWORK_ONE 1024 /* What 1 is among the integer sums. */

typedef struct {
    short index, count;
} ListedTerm;

typedef short term_lanes __attribute__((vector_size(32), aligned(2), may_alias));

/* sums += count * rows[index], for each term from `first` up to `last`. */
KERNEL void add_terms(short *sums, const short *rows, const ListedTerm *first, const ListedTerm *last) {
    term_lanes totals[NETWORK_WIDTH / 16];
    _Pragma("GCC unroll 8") for (int k = 0; k < NETWORK_WIDTH / 16; k++) totals[k] = ((term_lanes *)sums)[k];
    for (const ListedTerm *term = first; term < last; term++) {
        const term_lanes *row = (const term_lanes *)(rows + term->index * NETWORK_WIDTH);
        _Pragma("GCC unroll 8") for (int k = 0; k < NETWORK_WIDTH / 16; k++) totals[k] += row[k] * term->count;
    }
    _Pragma("GCC unroll 8") for (int k = 0; k < NETWORK_WIDTH / 16; k++) ((term_lanes *)sums)[k] = totals[k];
}

/* Unit k adds the mover's sum k to the other's sum half a width away. It is clipped to [0, 1] and squared.
   `weights` holds a middlegame and then an endgame row, and `out` gets the total by each, times NETWORK_ONE. */
KERNEL void weigh_units(int *out, const short *mover, const short *other, const short *weights) {
    short units[NETWORK_WIDTH];
    for (int k = 0; k < NETWORK_WIDTH / 2; k++) {
        units[k] = mover[k] + other[k + NETWORK_WIDTH / 2];
        units[k + NETWORK_WIDTH / 2] = mover[k + NETWORK_WIDTH / 2] + other[k];
    }
    int middlegame = 0, endgame = 0;
    for (int k = 0; k < NETWORK_WIDTH; k++) {
        short clipped = units[k] < 0 ? 0 : units[k] > NETWORK_ONE ? NETWORK_ONE : units[k];
        short square = clipped * clipped / NETWORK_ONE;
        middlegame += square * weights[k];
        endgame += square * weights[k + NETWORK_WIDTH];
    }
    out[0] = middlegame, out[1] = endgame;
}

#endif

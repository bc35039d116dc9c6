/* Compiles a function for AVX2 as well, and chooses between the two when the module loads. */
#ifndef DEEPEN_CLONES_H
#define DEEPEN_CLONES_H

#include <stdlib.h> /* Defines __GLIBC__. */

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__SANITIZE_ADDRESS__)
#define KERNEL __attribute__((target_clones("avx2", "default"), unused)) static
#else
#define KERNEL __attribute__((unused)) static
#endif

#endif

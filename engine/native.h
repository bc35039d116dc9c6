/* What Cython cannot say: compiler intrinsics, atomics and the clock. Declared in native.pxd. */
#ifndef DEEPEN_NATIVE_H
#define DEEPEN_NATIVE_H

#include <stdint.h>
#include <sys/mman.h>
#include <time.h>

#define popcount(bits) __builtin_popcountll(bits)
#define lowest_bit(bits) __builtin_ctzll(bits)
#define highest_bit(bits) (63 - __builtin_clzll(bits))
#define reverse_bytes(bits) __builtin_bswap64(bits)
#define prefetch(address) __builtin_prefetch(address)

#define atomic_add(target, amount) __atomic_add_fetch(target, amount, __ATOMIC_ACQ_REL)
#define atomic_read(source) __atomic_load_n(source, __ATOMIC_ACQUIRE)
#define atomic_write(target, value) __atomic_store_n(target, value, __ATOMIC_RELEASE)
#define atomic_replace(target, expected, value) __sync_bool_compare_and_swap(target, expected, value)

static inline unsigned long long bit(int index) { return 1ULL << index; }

/* Both halves of the 128-bit product, folded together. */
static inline unsigned long long fold_multiply(unsigned long long a, unsigned long long b) {
    __uint128_t product = (__uint128_t)a * b;
    return (unsigned long long)product ^ (unsigned long long)(product >> 64);
}

/* A one-to-one scramble (SplitMix64's): distinct inputs give distinct hashes. */
static inline unsigned long long scramble(unsigned long long x) {
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9ULL;
    x = (x ^ (x >> 27)) * 0x94D049BB133111EBULL;
    return x ^ (x >> 31);
}

static inline double clock_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1e3 + now.tv_nsec * 1e-6;
}

#ifdef __SANITIZE_ADDRESS__ /* It guards only what comes from malloc. */
#define map_pages(size) calloc(size, 1)
#define remap_pages(pages, size, new_size) NULL
#define unmap_pages(pages, size) free(pages)
#else

/* Zeroed pages straight from the kernel: they cost nothing until touched, and freeing them shrinks the process. */
static inline void *map_pages(size_t size) {
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) return NULL;
#ifdef MADV_HUGEPAGE
    madvise(pages, size, MADV_HUGEPAGE);
#endif
    return pages;
}

/* Grows mapped pages without copying them, where the system can; NULL where it cannot. */
static inline void *remap_pages(void *pages, size_t size, size_t new_size) {
#ifdef MREMAP_MAYMOVE
    void *moved = mremap(pages, size, new_size, MREMAP_MAYMOVE);
    return moved == MAP_FAILED ? NULL : moved;
#else
    return NULL;
#endif
}

#define unmap_pages(pages, size) munmap(pages, size)
#endif

#endif

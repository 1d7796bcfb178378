// An ant's random numbers: from a generator such as libraries offer, or from rung 3 an inline one.

#include "random.h"

#if INLINE_GENERATOR

// A hash of the ant's key and its place in the tour. All that it needs is in two registers.
typedef Stream Generator;

INLINE Generator generator_of(u64 key, GLOBAL u32 *state, int is_new) { return stream_of(key); }

INLINE u32 next_bits(Generator generator, int place) { return random_bits(generator, place); }

#else

// Marsaglia's xorwow, which is cuRAND's default. Each call loads and stores its whole state.
typedef GLOBAL u32 *Generator;

INLINE Generator generator_of(u64 key, GLOBAL u32 *state, int is_new) {
    if (is_new)
        for (int k = 0; k < GENERATOR_WORDS; k++) state[k] = (u32)scramble(key + 1 + k);
    return state;
}

INLINE u32 next_bits(Generator state, int place) {
    u32 oldest = state[0] ^ (state[0] >> 2), newest = state[4];
    UNROLL for (int k = 0; k < 4; k++) state[k] = state[k + 1];
    state[4] = newest ^ (newest << 4) ^ oldest ^ (oldest << 1);
    state[5] += 362437;
    return state[4] + state[5];
}

#endif

// From 0 up to, but never, 1.
INLINE float next_share(Generator generator, int place) {
    return (float)(next_bits(generator, place) >> 8) * (1.0f / 0x1000000);
}

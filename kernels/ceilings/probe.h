// What all probes share. A team repeats its work for `rounds` rounds, and ends with a sum that
// grows by a known amount in each. The host checks it, so no compiler can drop the work.

#include "portable.h"

#define PROBE(name) \
    KERNEL name(GLOBAL u32 *RESTRICT sums, GLOBAL u32 *RESTRICT words, u32 mask, int rounds)

// PoCL packs separate values into vectors even where that is slower, unless they pass through this.
#if defined(POCL_DEVICE_ADDRESS_BITS) && (defined(__x86_64__) || defined(__aarch64__))
#define keep_scalar(x) __asm__("" : "+r"(x))
#else
#define keep_scalar(x)
#endif

INLINE u32 folded(vuint x) {
    u32 elements[VECTOR_WIDTH], sum = 0;
    vstore(x, elements);
    UNROLL for (int k = 0; k < VECTOR_WIDTH; k++) sum += elements[k];
    return sum;
}

INLINE void hand_in(Team team, GLOBAL u32 *sums, u32 sum) {
    sum = team_count(team, sum);
    if (team.lane == 0) sums[team.id] = sum;
}

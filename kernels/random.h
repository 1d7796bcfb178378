// Counter-based random numbers: a pure function of the seed, the step, who draws, and what for.
// No lane or launch shape enters, so a run repeats however its work is cut up.

typedef struct {
    u32 whitening;
    u32 offset;
} Stream;

// The finaliser of SplitMix64.
INLINE u64 scramble(u64 x) {
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9UL;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebUL;
    return x ^ (x >> 31);
}

INLINE u64 key_of(u64 seed, u64 step, u64 owner) {
    const u64 golden = 0x9e3779b97f4a7c15UL;
    return scramble(scramble(scramble(seed + golden) + step) + owner);
}

INLINE Stream stream_of(u64 key) {
    Stream stream = {(u32)key, (u32)(key >> 32)};
    return stream;
}

#define DEFINE_RANDOM_BITS(name, type)                      \
    INLINE type name(Stream stream, type choice) {          \
        type x = (choice ^ stream.whitening) * 0x9e3779b1u; \
        x = (x ^ (x >> 16)) * 0x21f0aaadu + stream.offset;  \
        return (x ^ (x >> 15)) * 0x735a2d97u;               \
    }
DEFINE_RANDOM_BITS(random_bits, u32)
DEFINE_RANDOM_BITS(random_vector_bits, vuint)

// Strictly between 0 and 1, and finest near 0.
INLINE vfloat uniform(Stream stream, vuint choice) {
    const float unit = 4.6566123e-10f;  // a little under 2^-31
    vint bits = to_vint(random_vector_bits(stream, choice) >> 1);
    return to_vfloat(bits) * unit + 0.5f * unit;
}

// How long a clock takes to ring, if it is as likely to at any moment. Between 2^-32 and 2^5.
INLINE vfloat exponential_wait(Stream stream, vuint choice) {
    vfloat u = uniform(stream, choice);
    vfloat wait = -fast_log2(1.0f - u);
    // The wait is never under u / ln 2, and is that where 1 - u has rounded u away.
    vfloat least = u * 1.44269504f;
    return wait > least ? wait : least;
}

// Add this to each of several log2 weights, and the largest sum falls to each in proportion to
// its weight: it is the first of independent exponential clocks to ring.
INLINE vfloat gumbel_noise(Stream stream, vuint choice) {
    return -fast_log2(exponential_wait(stream, choice));
}

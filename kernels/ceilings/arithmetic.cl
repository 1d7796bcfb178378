// The most that a device can compute. Each probe runs enough independent chains to fill every
// pipeline. `mask` is 1, which the compiler cannot know, so each chain just counts its steps.

#include "ceilings/probe.h"

#define FOR_CHAINS(c, chains) UNROLL for (int c = 0; c < chains; c++)
#define FOR_STEPS(rounds)                        \
    for (int round = 0; round < rounds; round++) \
        UNROLL for (int step = 0; step < STEPS; step++)

// Chains that started alike could be computed once.
INLINE vint start_of(Team team, int chain) { return team_column(team) + VECTOR_INDICES + chain; }
INLINE u32 steps_taken(Team team, int chain, vint end) {
    return folded(to_vuint(end - start_of(team, chain)));
}

#define MULTIPLY_ADD_PROBE(name, Scalar, Vector, to_vector, chains)       \
    PROBE(name) {                                                         \
        JOIN_TEAM(team);                                                  \
        Scalar one = (Scalar)mask;                                        \
        Vector x[chains];                                                 \
        FOR_CHAINS(c, chains) x[c] = to_vector(start_of(team, c));        \
        FOR_STEPS(rounds) FOR_CHAINS(c, chains) x[c] = x[c] * one + 1;    \
        u32 sum = 0;                                                      \
        FOR_CHAINS(c, chains) sum += steps_taken(team, c, to_vint(x[c])); \
        hand_in(team, sums, sum);                                         \
    }

MULTIPLY_ADD_PROBE(fp32, float, vfloat, to_vfloat, CHAINS)
MULTIPLY_ADD_PROBE(integer, int, vint, to_vint, CHAINS)

#if HAS_DOUBLES
#ifndef __CUDACC__
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
// On a CPU a vector of doubles takes two registers, and so is two chains.
#if VECTOR_WIDTH == 1
MULTIPLY_ADD_PROBE(fp64, double, double, (double), CHAINS / 2)
#else
MULTIPLY_ADD_PROBE(fp64, double, PASTE(double, VECTOR_WIDTH), PASTE(convert_double, VECTOR_WIDTH),
                   CHAINS / 2)
#endif
#endif

// A CPU's fast_sqrt is an estimate made of multiplications, and this is to time the real one.
#if VECTOR_WIDTH == 1
#define hardware_sqrt fast_sqrt
#else
#define hardware_sqrt sqrt
#endif

// Here it is the squares that count, to within the roots' rounding.
PROBE(square_root) {
    JOIN_TEAM(team);
    vfloat x[CHAINS];
    FOR_CHAINS(c, CHAINS) x[c] = hardware_sqrt(to_vfloat(start_of(team, c)));
    FOR_STEPS(rounds) FOR_CHAINS(c, CHAINS) x[c] = hardware_sqrt(x[c] * x[c] + (float)mask);
    u32 sum = 0;
    FOR_CHAINS(c, CHAINS) sum += steps_taken(team, c, to_vint(x[c] * x[c] + 0.5f));
    hand_in(team, sums, sum);
}

// As many integer operations as float ones, for devices that have pipelines for each.
PROBE(mixed) {
    JOIN_TEAM(team);
    float one = (float)mask;
    vfloat x[2 * CHAINS / 3];
    vint n[CHAINS / 3];
    FOR_CHAINS(c, 2 * CHAINS / 3) x[c] = to_vfloat(start_of(team, c));
    FOR_CHAINS(c, CHAINS / 3) n[c] = start_of(team, c);
    FOR_STEPS(rounds) {
        FOR_CHAINS(c, 2 * CHAINS / 3) x[c] = x[c] * one + 1;
        FOR_CHAINS(c, CHAINS / 3) n[c] = (n[c] + (int)mask) ^ (int)(mask - 1);
    }
    u32 sum = 0;
    FOR_CHAINS(c, 2 * CHAINS / 3) sum += steps_taken(team, c, to_vint(x[c]));
    FOR_CHAINS(c, CHAINS / 3) sum += steps_taken(team, c, n[c]);
    hand_in(team, sums, sum);
}

// For CPUs: code that uses no vectors. No two chains are alike, which keeps them out of one.
PROBE(scalar) {
    JOIN_TEAM(team);
    u32 zero = mask - 1, all = ~zero >> 1, a = 0, b = 0, c = 0;
    u64 wide_one = mask, wide_zero = zero, wide_all = all, d = 0, e = 0, f = 0;
    FOR_STEPS(rounds) {
        a = (a + mask) ^ zero, d = (d + wide_one) ^ wide_zero;
        b = (b + mask) | zero, e = (e + wide_one) | wide_zero;
        c = (c + mask) & all, f = (f + wide_one) & wide_all;
        keep_scalar(a); keep_scalar(b); keep_scalar(c);
        keep_scalar(d); keep_scalar(e); keep_scalar(f);
    }
    hand_in(team, sums, a + b + c + (u32)(d + e + f));
}

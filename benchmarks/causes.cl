// Kernels that are each built to be held back by one thing. They share no code with the probes.

#include "portable.h"
#include "random.h"

#define CAUSE(name) \
    KERNEL name(GLOBAL float *RESTRICT a, GLOBAL float *RESTRICT out, int size, int repeats)

#define RUN_VALUES (RUN_LENGTH * TEAM_WIDTH)

// Each team combines three arrays of `size` values into a fourth.
CAUSE(triad) {
    JOIN_TEAM(team);
    GLOBAL float *mine = a + (u64)team.id * 4 * size;
    for (int i = RUN_LENGTH * team_column(team); i < size; i += RUN_VALUES) {
        Run x = load_run_past_cache(mine + i), y = load_run_past_cache(mine + size + i);
        Run z = load_run_past_cache(mine + 2 * size + i);
        vfloat sum = (vfloat)(0.0f);
        UNROLL for (int j = 0; j < RUN_LENGTH; j++) sum += x.value[j] + y.value[j] * z.value[j];
        vstore(sum, mine + 3 * size + i / RUN_LENGTH);
    }
}

// Each team sums four windows at a time, of one array of `size` values.
CAUSE(windows) {
    JOIN_TEAM(team);
    vfloat sum[4] = {(vfloat)(0.0f), (vfloat)(0.0f), (vfloat)(0.0f), (vfloat)(0.0f)};
    u64 quarter = size / 4;
    for (int repeat = 0; repeat < repeats; repeat++) {
        GLOBAL const float *window = a + ((team.id * 37 + repeat) * 256 & (quarter - 1));
        window += RUN_LENGTH * team_column(team);
        UNROLL for (int i = 0; i < 256; i += RUN_VALUES)
            UNROLL for (int k = 0; k < 4; k++) {
                Run run = load_run_past_cache(window + k * quarter + i);
                UNROLL for (int j = 0; j < RUN_LENGTH; j++) sum[k] += run.value[j];
            }
    }
    out[team.id * TEAM_SIZE + team.lane] = vsum(sum[0] + sum[1] + sum[2] + sum[3]);
}

// Each lane runs eight logistic maps.
CAUSE(logistic) {
    JOIN_TEAM(team);
    if (team.id >= size) return;
    vfloat x[8], sum = (vfloat)(0.0f);
    UNROLL for (int k = 0; k < 8; k++)
        x[k] = to_vfloat(team_column(team) + VECTOR_INDICES + k + 1) / 99.0f;
    for (int repeat = 0; repeat < repeats; repeat++)
        UNROLL for (int k = 0; k < 32; k++) x[k % 8] = 1.0f - x[k % 8] * x[k % 8] * 1.9f;
    UNROLL for (int k = 0; k < 8; k++) sum += x[k];
    out[team.id * TEAM_SIZE + team.lane] = vsum(sum);
}

// Each team walks through `size` values, and needs each to know where the next is.
CAUSE(walk) {
    JOIN_TEAM(team);
    u64 luck = scramble(team.id + 1);
    for (int repeat = 0; repeat < repeats; repeat++)
        luck = scramble(luck + as_int(a[luck & (size - 1)]));
    out[team.id * TEAM_SIZE + team.lane] = (float)luck;
}

// Each team adds one to `size` values.
CAUSE(increment) {
    JOIN_TEAM(team);
    GLOBAL float *mine = a + (u64)team.id * size;
    for (int i = team_column(team); i < size; i += TEAM_WIDTH)
        vstore(vload(mine + i) + 1.0f, mine + i);
}

// The most that a device can read and compute. Each probe returns a sum that the host knows, so
// no compiler can drop its work.

#include "portable.h"

// A team's block holds 0, 1, ... 255, 0, 1, ...: memory that is all alike can be compressed.
KERNEL fill_blocks(GLOBAL float *RESTRICT data, int block, int count) {
    JOIN_TEAM(team);
    if (team.id >= count) return;
    for (int i = team_column(team); i < block; i += TEAM_WIDTH)
        vstore(to_vfloat((i + VECTOR_INDICES) & 255), data + (u64)team.id * block + i);
}

// A team sums its block as STREAMS interleaved parts, to keep that many reads under way.
KERNEL read_blocks(GLOBAL const float *RESTRICT data, GLOBAL float *RESTRICT sums, int block,
                   int count) {
    JOIN_TEAM(team);
    if (team.id >= count) return;
    GLOBAL const float *mine = data + (u64)team.id * block;
    vfloat sum = (vfloat)(0.0f);
    int part = block / STREAMS;
    for (int i = RUN_LENGTH * team_column(team); i < part; i += RUN_LENGTH * TEAM_WIDTH) {
        UNROLL for (int stream = 0; stream < STREAMS; stream++) {
            Run run = load_run_past_cache(mine + stream * part + i);
            UNROLL for (int j = 0; j < RUN_LENGTH; j++) sum += run.value[j];
        }
    }
    float total = team_sum(team, vsum(sum));
    if (team.lane == 0) sums[team.id] = total;
}

// CHAINS independent multiply-adds, enough to fill every pipeline. `one` is 1, so each counts up.
KERNEL multiply_add(GLOBAL float *RESTRICT sums, float one, int rounds, int count) {
    JOIN_TEAM(team);
    if (team.id >= count) return;
    vfloat x[CHAINS], sum = (vfloat)(0.0f);
    UNROLL for (int c = 0; c < CHAINS; c++)
        x[c] = to_vfloat(team_column(team) + VECTOR_INDICES + c);
    for (int round = 0; round < rounds; round++)
        UNROLL for (int repeat = 0; repeat < REPEATS; repeat++)
            UNROLL for (int c = 0; c < CHAINS; c++) x[c] = x[c] * one + 1.0f;
    UNROLL for (int c = 0; c < CHAINS; c++) sum += x[c];
    float total = team_sum(team, vsum(sum));
    if (team.lane == 0) sums[team.id] = total;
}

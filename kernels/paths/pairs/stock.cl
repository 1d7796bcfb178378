// What the host gets to see of the table: a summary of each source, and some sources in full.
//
// Both kernels stream what they read, so memory bounds them.

#include "paths/pairs/table.h"

typedef struct {
    i64 high_sum;  // of the distances' upper 32 bits, since the whole sum may not fit in 64
    u64 low_sum;
    i64 farthest;
    u32 reached;
    u32 digest;
} Summary;

// A team takes one of SUMMARY_PARTS parts of the vertices, for one band.
KERNEL summarise(GLOBAL const Distance *RESTRICT table, GLOBAL Summary *RESTRICT summaries,
                 int first, int count) {
    JOIN_TEAM(team);
    if (team.id >= count) return;
    u32 part = (first + team.id) % SUMMARY_PARTS;
    u32 source = (first + team.id) / SUMMARY_PARTS * TEAM_WIDTH + team_column(team);
    Share share = share_of(VERTICES, part, SUMMARY_PARTS);
    Summary own[VECTOR_WIDTH] = {{0}};
    OVERLAP_LOADS for (u32 vertex = share.at; vertex < share.end; vertex++) {
        GLOBAL const Distance *cells = table + cell_of(source, vertex);
        for (int k = 0; k < VECTOR_WIDTH; k++) {
            Distance cell = cells[k], distance = is_reached(cell) ? cell : 0;
            if (DISTANCE_BITS == 64) own[k].high_sum += (i64)distance >> 32;
            own[k].low_sum += DISTANCE_BITS == 64 ? (u32)distance : (i64)distance;
            own[k].farthest = max(own[k].farthest, (i64)distance);
            own[k].reached += is_reached(cell);
            own[k].digest += digest(vertex, distance);
        }
    }
    for (int k = 0; k < VECTOR_WIDTH; k++) summaries[(source + k) * SUMMARY_PARTS + part] = own[k];
}

// A team copies one part of the distances from one of `count` sources.
KERNEL copy_sources(GLOBAL const Distance *RESTRICT table, GLOBAL const u32 *RESTRICT sources,
                    GLOBAL Distance *RESTRICT rows, int count) {
    JOIN_TEAM(team);
    u32 row = team.id / SUMMARY_PARTS;
    if (row >= count) return;
    Share share = share_of(VERTICES, team.id % SUMMARY_PARTS, SUMMARY_PARTS);
    OVERLAP_LOADS for (u32 vertex = share.at + team.lane; vertex < share.end; vertex += TEAM_SIZE)
        rows[row * VERTICES + vertex] = table[cell_of(sources[row], vertex)];
}

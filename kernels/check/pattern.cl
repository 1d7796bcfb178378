// The memory test: one launch writes a pattern over a buffer, and a later one reads it back.
//
// Each word depends on its address, so two addresses that lead to one cell show too. `flip` is all
// zeros or all ones, which makes every bit hold both values. A team takes `count` words in a row.
//
// Memory bounds both kernels.

#include "portable.h"

#define PATTERN(name) \
    KERNEL name(GLOBAL u32 *RESTRICT words, GLOBAL u32 *RESTRICT right, u32 first, u32 flip, int count)

// `first` is the buffer's own place among all that are tested.
INLINE vuint pattern_at(u32 first, int index, u32 flip) {
    return (first + to_vuint(index + VECTOR_INDICES)) * PATTERN_FACTOR ^ flip;
}

PATTERN(write_pattern) {
    JOIN_TEAM(team);
    int start = team.id * count;
    for (int i = start + team_column(team); i < start + count; i += TEAM_WIDTH)
        vstore(pattern_at(first, i, flip), words + i);
    if (team.lane == 0) right[team.id] = 0;
}

// Counts the words that are right, not the wrong ones: a launch that does nothing must not pass.
PATTERN(check_pattern) {
    JOIN_TEAM(team);
    int start = team.id * count;
    vint found = 0;
    for (int i = start + team_column(team); i < start + count; i += TEAM_WIDTH)
        found += vload(words + i) == pattern_at(first, i, flip) ? (vint)(1) : (vint)(0);
    int total = team_count(team, (int)vsum(to_vfloat(found)));
    if (team.lane == 0) right[team.id] = total;
}

// Keeps the shortest tour so far, and tallies the step for the host to read later.
//
// One team does it all. It reads 16 bytes an ant, so the launch itself is most of its cost.

#include "portable.h"
#include "aco/colony.h"

typedef struct {
    u64 best_so_far;
    u64 nearby_draws;
    u64 scanned_blocks;
    float length_sum;
    u32 padding;
} Tally;

// Looks at `count` ants from `first` on. Among equal tours the earliest ant's is kept.
KERNEL keep_best(GLOBAL const Walk *RESTRICT walks, GLOBAL const u32 *RESTRICT links,
                 GLOBAL u64 *RESTRICT best_length, GLOBAL u16 *RESTRICT best_next,
                 GLOBAL Tally *RESTRICT tallies, int tally_index, int opens_step, int first,
                 int count) {
    JOIN_TEAM(team);
    if (team.id > 0 || count == 0) return;

    Tally tally = {0, 0, 0, 0.0f, 0};
    if (team.lane == 0 && !opens_step) tally = tallies[tally_index];
    u64 record = *best_length, shortest = record;
    int shortest_ant = 0;
    for (int start = team.lane; start < count; start += LOADS_IN_FLIGHT * TEAM_SIZE) {
        Walk walk[LOADS_IN_FLIGHT];
        UNROLL for (int k = 0; k < LOADS_IN_FLIGHT; k++)
            walk[k] = walks[first + min(start + k * TEAM_SIZE, count - 1)];
        UNROLL for (int k = 0; k < LOADS_IN_FLIGHT; k++) {
            // Past the last ant a lane has read that ant again, which must not count twice.
            u32 counts = start + k * TEAM_SIZE < count;
            if (walk[k].length < shortest) shortest_ant = first + min(start + k * TEAM_SIZE, count - 1);
            shortest = min(shortest, walk[k].length);
            tally.length_sum += (float)(counts * walk[k].length);
            tally.nearby_draws += counts * walk[k].nearby_draws;
            tally.scanned_blocks += counts * walk[k].scanned_blocks;
        }
    }
    tally.best_so_far = team_min_u64(team, shortest);
    tally.length_sum = team_sum(team, tally.length_sum);
    tally.nearby_draws = team_sum_u64(team, tally.nearby_draws);
    tally.scanned_blocks = team_sum_u64(team, tally.scanned_blocks);
    int ant = -team_max(team, shortest == tally.best_so_far ? -shortest_ant : -ROUND_ANTS);
    team_sync();

    if (tally.best_so_far < record)
        for (int city = team.lane; city < CITIES; city += TEAM_SIZE)
            best_next[city] = (u16)next_of(links[link_index(ant, city)]);
    if (team.lane == 0) {
        *best_length = tally.best_so_far;
        tallies[tally_index] = tally;
    }
}

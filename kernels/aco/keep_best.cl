// Keeps the shortest tour so far, and tallies the step for the host to read later.
//
// One team does it all. It reads 16 bytes an ant, so the launch itself is most of its cost.

#include "portable.h"
#include "aco/colony.h"

typedef struct {
    u64 best_so_far;
    u64 nearby_steps;
    u64 scans;
    u64 scanned_blocks;
    float length_sum;
    u32 tours_kept;
} Tally;

INLINE void keep(Team team, GLOBAL Kept *kept, GLOBAL const u32 *links, int ant,
                 u64 length) {
    PARTLY_UNROLL for (int city = team.lane; city < CITIES; city += TEAM_SIZE)
        kept->next[city] = (u16)next_of(links[link_index(ant, city)]);
    if (team.lane == 0) kept->length = length;
}

// Looks at `count` ants from `first` on. Among equal tours the earliest ant's is kept.
// With `glimpse` set, the best of these ants is kept too, however good it is.
KERNEL keep_best(GLOBAL const Walk *RESTRICT walks, GLOBAL const u32 *RESTRICT links,
                 GLOBAL Kept *RESTRICT best, GLOBAL Kept *RESTRICT latest,
                 GLOBAL Tally *RESTRICT tallies, int tally_index, int opens_step, int glimpse,
                 int first, int count) {
    JOIN_TEAM(team);
    if (team.id > 0 || count == 0) return;

    Tally tally = {0, 0, 0, 0, 0.0f, 0};
    if (team.lane == 0 && !opens_step) tally = tallies[tally_index];
    u64 record = best->length, lane_shortest = ~(u64)0;
    int lane_ant = 0;
    for (int start = team.lane; start < count; start += LOADS_IN_FLIGHT * TEAM_SIZE) {
        Walk walk[LOADS_IN_FLIGHT];
        UNROLL for (int k = 0; k < LOADS_IN_FLIGHT; k++)
            walk[k] = walks[first + min(start + k * TEAM_SIZE, count - 1)];
        UNROLL for (int k = 0; k < LOADS_IN_FLIGHT; k++) {
            if (walk[k].length < lane_shortest) lane_ant = min(start + k * TEAM_SIZE, count - 1);
            lane_shortest = min(lane_shortest, walk[k].length);
            // Past the last ant a lane has read that ant again, which must not count twice.
            u32 counts = start + k * TEAM_SIZE < count;
            tally.length_sum += (float)(counts * walk[k].length);
            tally.nearby_steps += counts * walk[k].nearby_steps;
            tally.scans += counts * walk[k].scans;
            tally.scanned_blocks += counts * walk[k].scanned_blocks;
        }
    }
    u64 shortest = team_min_u64(team, lane_shortest);
    int ant = first - team_max(team, lane_shortest == shortest ? -lane_ant : -count);
    tally.best_so_far = min(shortest, record);
    tally.length_sum = team_sum(team, tally.length_sum);
    tally.nearby_steps = team_sum_u64(team, tally.nearby_steps);
    tally.scans = team_sum_u64(team, tally.scans);
    tally.scanned_blocks = team_sum_u64(team, tally.scanned_blocks);
    tally.tours_kept += (shortest < record) + glimpse;
    team_sync();

    if (shortest < record) keep(team, best, links, ant, shortest);
    if (glimpse) keep(team, latest, links, ant, shortest);
    if (team.lane == 0) tallies[tally_index] = tally;
}

// Keeps the shortest tour so far, which outlives restarts, and tallies the step for the host.
//
// One team does it all. It moves little, so the launch itself is most of its cost.

#include "pool/pool.h"

typedef struct {
    u64 length;
    u64 renewals;
    City order[STRIDE];
} Kept;

typedef struct {
    u64 best;
    float mean;
    u32 padding;
} Tally;

INLINE void keep(Team team, GLOBAL Kept *kept, GLOBAL const Tour *tour, u64 length) {
    OVERLAP_LOADS for (int place = team.lane; place < CITIES; place += TEAM_SIZE)
        kept->order[place] = tour->order[place];
    if (team.lane > 0) return;
    kept->length = length;
    kept->renewals++;
}

// Looks at the first `count` tours. Of equal ones, the first counts. `afresh` forgets the record.
// Unless `glimpsed` is negative, that tour is kept too, however good it is.
KERNEL keep_best(GLOBAL const Tour *RESTRICT tours, GLOBAL const u64 *RESTRICT lengths,
                 GLOBAL Kept *RESTRICT champion, GLOBAL Kept *RESTRICT latest,
                 GLOBAL Tally *RESTRICT tallies, int tally_index, int afresh, int glimpsed,
                 int count) {
    JOIN_TEAM(team);
    if (team.id > 0 || count == 0) return;
    u64 record = afresh ? ~(u64)0 : champion->length, lane_shortest = ~(u64)0;
    int lane_member = 0;
    float sum = 0.0f;
    OVERLAP_LOADS for (int member = team.lane; member < count; member += TEAM_SIZE) {
        u64 length = lengths[member];
        lane_member = length < lane_shortest ? member : lane_member;
        lane_shortest = min(lane_shortest, length);
        sum += (float)length;
    }
    u64 shortest = team_min_u64(team, lane_shortest);
    int member = -team_max(team, lane_shortest == shortest ? -lane_member : -count);
    Tally tally = {min(shortest, record), team_sum(team, sum) / count, 0};
    team_sync();
    if (team.lane == 0) tallies[tally_index] = tally;
    if (shortest < record) keep(team, champion, tours + member, shortest);
    if (glimpsed >= 0) keep(team, latest, tours + glimpsed, lengths[glimpsed]);
}

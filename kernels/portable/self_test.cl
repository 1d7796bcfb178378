// Uses every team operation once, so that the host can tell whether a team form works.

#include "portable.h"

KERNEL self_test(GLOBAL u64 *results) {
    JOIN_TEAM(team);
    TEAM_ARRAY(u32, counter, 1);
    if (team.lane == 0) *counter = 0;
    team_sync();
    team_add(counter, 1);
    team_sync();

    int odd_lanes;
    int odd_before = team_rank(team, team.lane & 1, &odd_lanes);
    u64 highest = team_max(team, team.lane);
    u64 lanes = (u64)team_sum(team, 1.0f);
    u64 least = team_min_u64(team, (u64)(TEAM_SIZE - team.lane) << 40);
    u64 misranked = team_sum_u64(team, odd_before != team.lane / 2);
    u64 counted = team_count(team, 3);
    if (team.id == 0 && team.lane == 0) {
        results[0] = *counter;
        results[1] = odd_lanes;
        results[2] = highest;
        results[3] = lanes;
        results[4] = least >> 40;
        results[5] = misranked;
        results[6] = counted;
    }
}

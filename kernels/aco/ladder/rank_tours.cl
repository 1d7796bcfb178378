// Keeps the step's shortest tour and the run's, and works out what each ant will deposit.
//
// It is the same on every rung. One team does it all, so the launch itself is most of its cost.

#include "portable.h"
#include "aco/ladder/ladder.h"

typedef struct {
    u64 best_so_far;
    float length_sum;
} Summary;

INLINE void keep(Team team, GLOBAL Kept *kept, GLOBAL const u16 *tour, u64 length) {
    for (int place = team.lane; place < CITIES; place += TEAM_SIZE)
        kept->cities[place] = tour[place];
    if (team.lane == 0) kept->length = length;
}

KERNEL rank_tours(GLOBAL const Walk *RESTRICT walks, GLOBAL const u16 *RESTRICT tours,
                  GLOBAL Kept *RESTRICT best, GLOBAL Kept *RESTRICT latest,
                  GLOBAL u32 *RESTRICT amounts, GLOBAL Summary *RESTRICT summaries, int slot,
                  int ants) {
    JOIN_TEAM(team);
    if (team.id > 0 || ants == 0) return;

    u64 record = best->length, shortest = ~(u64)0;
    float sum = 0.0f;
    for (int ant = team.lane; ant < ants; ant += TEAM_SIZE) {
        shortest = min(shortest, walks[ant].length);
        sum += (float)walks[ant].length;
    }
    shortest = team_min_u64(team, shortest);
    sum = team_sum(team, sum);

    float unit = deposit_unit(min(shortest, record), ants);
    int winner = 0;
    for (int ant = team.lane; ant < ants; ant += TEAM_SIZE) {
        u64 length = walks[ant].length;
        amounts[ant] = (u32)(1.0f / ((float)max(length, (u64)1) * unit) + 0.5f);
        if (length == shortest) winner = ant;
    }
    GLOBAL const u16 *tour = tours + team_max(team, winner) * TOUR_PLACES;
    team_sync();

    keep(team, latest, tour, shortest);
    if (shortest < record) keep(team, best, tour, shortest);
    if (team.lane > 0) return;
    summaries[slot].best_so_far = min(shortest, record);
    summaries[slot].length_sum = sum;
}

// Order crossover. The child has a slice of the donor as it stands, and then the other cities in
// the order in which the receiver visits them, going on from the slice's last city.

#include "genetic/island.h"

// A lane's loads for so many places are under way at once.
#define PLACES_PER_LANE ((CITIES + TEAM_SIZE - 1) / TEAM_SIZE)
#define BATCH (PLACES_PER_LANE < LOADS_IN_FLIGHT ? PLACES_PER_LANE : LOADS_IN_FLIGHT)

// Gives how many of the receiver's cities it passed.
INLINE int cross(Team team, GLOBAL const Member *receiver, GLOBAL const Member *donor, int start,
                 int size, GLOBAL City *child) {
    int resume = receiver->places[donor->tour[unlapped(start + size - 1)]] + 1;
    for (int done = 0; done < size; done += BATCH * TEAM_SIZE) {
        City cities[BATCH];
        UNROLL for (int k = 0; k < BATCH; k++)
            cities[k] = donor->tour[unlapped(start + min(done + k * TEAM_SIZE + team.lane, size))];
        UNROLL for (int k = 0; k < BATCH; k++)
            if (done + k * TEAM_SIZE + team.lane < size)
                child[done + k * TEAM_SIZE + team.lane] = cities[k];
    }

    int filled = size, done = 0;
    for (; filled < CITIES; done += BATCH * TEAM_SIZE) {
        int cities[BATCH], is_missing[BATCH];
        UNROLL for (int k = 0; k < BATCH; k++) {
            // The last city that the receiver comes to is in the slice, and so will do as padding.
            int ahead = min(done + k * TEAM_SIZE + team.lane, CITIES - 1);
            cities[k] = receiver->tour[unlapped(resume + ahead)];
        }
        UNROLL for (int k = 0; k < BATCH; k++)
            is_missing[k] = lapped(donor->places[cities[k]] - start) >= (u32)size;
        UNROLL for (int k = 0; k < BATCH; k++) {
            int added, earlier = team_rank(team, is_missing[k], &added);
            // A lone lane may write regardless, which spares a CPU a branch that it cannot guess.
            if (TEAM_SIZE == 1 || is_missing[k]) child[filled + earlier] = (City)cities[k];
            filled += added;
        }
    }
    return min(done, CITIES);
}

// Whether the child is that member's tour over again, from whatever city.
INLINE int is_copy_of(Team team, GLOBAL const City *child, GLOBAL const Member *member) {
    int start = member->places[child[0]], differs = 0;
    OVERLAP_LOADS for (int place = team.lane; place < CITIES; place += TEAM_SIZE)
        differs |= child[place] != member->tour[unlapped(start + place)];
    return !team_max(team, differs);
}

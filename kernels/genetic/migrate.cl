// Between epochs: finds the best of the islands' leaders, and lets leaders migrate.
//
// A leader is a copy of an island's best tour, which other islands can read while that one changes.
// Both kernels move little, so the launch itself is most of their cost.

#include "portable.h"
#include "genetic/island.h"
#include "genetic/migration.h"
#include "random.h"

typedef struct {
    u64 best;
    float mean;
    u32 padding;
} Tally;

// One team does it all.
KERNEL keep_best(GLOBAL const City *RESTRICT leaders, GLOBAL const u64 *RESTRICT leader_lengths,
                 GLOBAL Champion *RESTRICT champion, GLOBAL Tally *RESTRICT tallies,
                 int tally_index, int islands) {
    JOIN_TEAM(team);
    if (team.id > 0) return;
    u64 island = first_shortest(team, leader_lengths, islands, 0);
    float sum = 0.0f;
    OVERLAP_LOADS for (int index = team.lane; index < islands; index += TEAM_SIZE)
        sum += (float)leader_lengths[index];
    Tally tally = {leader_lengths[island], team_sum(team, sum) / islands, 0};
    copy_tour(team, leaders + island * STRIDE, champion->tour);
    if (team.lane > 0) return;
    champion->length = tally.best;
    champion->island = island;
    tallies[tally_index] = tally;
}

INLINE int unshared_edges(Team team, GLOBAL const Member *member, GLOBAL const Member *other) {
    int unshared = 0;
    OVERLAP_LOADS for (int place = team.lane; place < CITIES; place += TEAM_SIZE) {
        int from = other->places[member->tour[place]];
        int to = other->places[member->tour[place_after(place)]];
        unshared += to != place_after(from) && !(SYMMETRIC && from == place_after(to));
    }
    return team_count(team, unshared);
}

// A team to each of `count` islands from `first` on. A migrant that is shorter than all the
// island's own tours takes the place of the longest.
KERNEL migrate(GLOBAL const City *RESTRICT leaders, GLOBAL const u64 *RESTRICT leader_lengths,
               GLOBAL const Champion *RESTRICT champion, GLOBAL Member *RESTRICT all_members,
               GLOBAL u64 *RESTRICT all_lengths, GLOBAL Island *RESTRICT islands, u64 seed,
               u64 epoch, int island_count, int first, int count) {
    JOIN_TEAM(team);
    if (team.id >= count) return;
    u64 index = first + team.id;
    GLOBAL Member *members = all_members + index * POPULATION;
    GLOBAL u64 *lengths = all_lengths + index * POPULATION;
    GLOBAL Island *island = islands + index;

    int best = island->best;
    int sample = mul_hi((u32)key_of(~seed, epoch, index), POPULATION - 1u);
    int unshared = unshared_edges(team, members + sample + (sample >= best), members + best);
    if (team.lane == 0) island->unshared_edges = unshared;
    if (MIGRATION == MIGRATION_NONE) return;

    u64 source = MIGRATION == MIGRATION_ALL ? champion->island : (index ? index : island_count) - 1;
    u64 length = leader_lengths[source];
    if (length >= leader_lengths[index]) return;
    int longest = first_shortest(team, lengths, POPULATION, ~(u64)0);
    team_sync();
    adopt(team, members + longest, leaders + source * STRIDE);
    if (team.lane > 0) return;
    lengths[longest] = island->best_length = length;
    island->best = longest;
    island->arrivals++;
    island->epoch_of_last_arrival = epoch;
}

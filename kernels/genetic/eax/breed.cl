// Edge assembly crossover, second part: children, and which of them replace their parents.
//
// A child is parent A with one cycle's edges of A exchanged for its edges of B, and the loops that
// this leaves joined up. It scores by what it gains for the diversity that its island would lose,
// as the entropy of how many members have each edge.
//
// In `breed` a team is one child, and elsewhere one member. Chains of dependent reads bound them.

#include "pool/join.h"
#include "pool/proposals.h"
#include "genetic/eax/mates.h"

// How far from a cut the joining of loops looks.
#define REACH 1024

// An island counts each edge's tours in a row of its city. Edges that share a counter are rare,
// since near cities have near numbers, and they only blur a score.
INLINE u32 counter_of(int city, int other) {
    int row = SYMMETRIC ? min(city, other) : city;
    return row * COUNTERS + ((city + other - 2 * row) & (COUNTERS - 1));
}

INLINE GLOBAL int *counters_of(GLOBAL int *all_counters, u64 member, int population) {
    return all_counters + member / population * CITIES * COUNTERS;
}

// Runs `work` for each edge that the patch takes out, with `change` -1, and puts in, with 1.
#define FOR_CHANGED_EDGES(team, patch, counter, change, work)                          \
    FOR_ENDS(team, patch, end) {                                                       \
        int port = (patch)->pieces->port[end], mate = new_mate_of(patch, end);         \
        UNROLL for (int change = -1; change <= 1; change += 2) {                       \
            int other = change < 0 ? facing(port) : mate;                              \
            if (mate == facing(port) || !counts_edge(port, other)) continue;           \
            u32 counter = counter_of(city_at(patch, port), city_at(patch, other));     \
            (patch)->effort.of[STEPS]++;                                               \
            work;                                                                      \
        }                                                                              \
    }

// `rises` has what entropy gains when one more member has an edge that so many have.
INLINE int entropy_lost(Team team, Patch *patch, GLOBAL const int *counters,
                        GLOBAL const int *rises, int population) {
    int lost = 0;
    FOR_CHANGED_EDGES(team, patch, counter, change,
                      lost -= change * rises[min(counters[counter] - (change < 0), population)]);
    return team_count(team, lost);
}

// Adds the edges of `count` members from `first` on to counters that were zero.
KERNEL count_edges(GLOBAL const Tour *RESTRICT tours, GLOBAL int *RESTRICT all_counters,
                   int population, int first, int count) {
    JOIN_TEAM(team);
    if (team.id >= count) return;
    GLOBAL const City *order = tours[first + team.id].order;
    GLOBAL int *counters = counters_of(all_counters, first + team.id, population);
    for (int place = team.lane; place < CITIES; place += TEAM_SIZE)
        global_atomic_add(counters + counter_of(order[place], order[place_after(place)]), 1);
}

// The edge of B from the far end of each of the cycle's edges leads to the next one's port.
INLINE void exchange_cycle(Patch *patch, GLOBAL const Proposal *cycle) {
    for (int i = 1; i < cycle->count; i++) swap(patch, facing(cycle->port[i - 1]), cycle->port[i]);
    patch->effort.of[PATCHES]++;
}

// Turns the cycles of `count` children from `first` on into proposals.
KERNEL breed(Distances RESTRICT distances, GLOBAL const Neighbour *RESTRICT neighbours,
             GLOBAL const Tour *RESTRICT tours, GLOBAL const u64 *RESTRICT lengths,
             GLOBAL int *RESTRICT all_counters, GLOBAL const int *RESTRICT rises,
             GLOBAL Proposal *RESTRICT proposals, GLOBAL int *RESTRICT scores,
             GLOBAL u32 *RESTRICT efforts, u64 seed, u64 step, int islands, int population,
             int first, int count) {
    JOIN_TEAM(team);
    TEAM_ARRAY(Pieces, pieces, 1);
    if (team.id >= count) return;
    int child = first + team.id, member = child / CHILDREN, score = NO_SCORE;
    GLOBAL Proposal *proposal = proposals + child;

    if (proposal->count > 0) {
        Patch patch = patch_on(team, tours + member, pieces, distances, neighbours);
        BY_ONE_LANE(team.lane == 0, exchange_cycle(&patch, proposal));
        i64 gain = join_loops(team, &patch, REACH, 0) ? gain_of(team, &patch) : 0;
        int mate = mate_of_member(seed, step, member, islands, population);
        // One that is as long as parent B is most likely its twin.
        if (gain > 0 && lengths[member] - gain != lengths[mate]) {
            GLOBAL const int *counters = counters_of(all_counters, member, population);
            int lost = entropy_lost(team, &patch, counters, rises, population);
            score = rough_log(gain) - (lost > 0 ? rough_log(lost) : 0);
            propose(team, &patch, proposal);
        }
        book(team, &patch.effort, efforts, child);
    }
    if (team.lane == 0) scores[child] = score;
}

// Each of `count` members from `first` on takes in up to `most` of its best children.
KERNEL adopt_children(Distances RESTRICT distances, GLOBAL Tour *tours,
                      GLOBAL City *RESTRICT spares, GLOBAL u64 *RESTRICT lengths,
                      GLOBAL int *RESTRICT all_counters, GLOBAL const Proposal *RESTRICT proposals,
                      GLOBAL const int *RESTRICT scores, GLOBAL u32 *RESTRICT efforts, int most,
                      int population, int first, int count) {
    JOIN_TEAM(team);
    TEAM_ARRAY(Pieces, pieces, 1);
    if (team.id >= count) return;
    u64 member = first + team.id;
    Patch patch = patch_on(team, tours + member, pieces, distances, 0);
    gather(team, &patch, proposals + member * CHILDREN, scores + member * CHILDREN, CHILDREN, most);

    GLOBAL int *counters = counters_of(all_counters, member, population);
    FOR_CHANGED_EDGES(team, &patch, counter, change, global_atomic_add(counters + counter, change));
    i64 gain = gain_of(team, &patch);
    if (team.lane == 0) lengths[member] -= gain;
    rewrite(team, &patch, tours + member, spares + member * STRIDE);
    book(team, &patch.effort, efforts, member);
}

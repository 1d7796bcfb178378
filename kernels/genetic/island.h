// An island in device memory. `workloads/genetic/plan.py` is the other half.

#include "tours/distance.h"

typedef struct {
    City tour[STRIDE];
    // Where each city is in the tour.
    City places[STRIDE];
} Member;

typedef struct {
    u64 best_length;
    // Since the start of the run.
    u64 crossovers;
    u64 cities_passed;
    u64 idle_crossovers;
    u64 mutations;
    u64 children_kept;
    u64 mutants_kept;
    u64 arrivals;
    u64 epoch_of_last_arrival;
    int best;
    // The edges of one member, drawn at random, that the best does not have.
    int unshared_edges;
} Island;

// The best tour of all, as the last `keep_best` found it.
typedef struct {
    u64 length;
    u64 island;
    City tour[STRIDE];
} Champion;

// These bring a place back onto the tour, from up to a lap past its end or before its start.
// Whichever is out of range is the larger, as an unsigned number.
INLINE u32 unlapped(u32 place) { return min(place, place - CITIES); }
INLINE u32 lapped(u32 place) { return min(place, place + CITIES); }

INLINE void copy_tour(Team team, GLOBAL const City *from, GLOBAL City *to) {
    OVERLAP_LOADS for (int place = team.lane; place < CITIES; place += TEAM_SIZE)
        to[place] = from[place];
}

INLINE void adopt(Team team, GLOBAL Member *member, GLOBAL const City *tour) {
    for (int start = team.lane; start < CITIES; start += LOADS_IN_FLIGHT * TEAM_SIZE) {
        City cities[LOADS_IN_FLIGHT];
        UNROLL for (int k = 0; k < LOADS_IN_FLIGHT; k++)
            cities[k] = tour[min(start + k * TEAM_SIZE, CITIES - 1)];
        UNROLL for (int k = 0; k < LOADS_IN_FLIGHT; k++) {
            int place = start + k * TEAM_SIZE;
            if (place >= CITIES) continue;
            member->tour[place] = cities[k];
            member->places[cities[k]] = (City)place;
        }
    }
}

// The first of the shortest of these lengths, or with `flip` all ones, of the longest.
INLINE int first_shortest(Team team, GLOBAL const u64 *lengths, int count, u64 flip) {
    u64 shortest = ~(u64)0;
    int first = 0;
    OVERLAP_LOADS for (int index = team.lane; index < count; index += TEAM_SIZE) {
        u64 length = lengths[index] ^ flip;
        if (length < shortest) first = index;
        shortest = min(shortest, length);
    }
    return -team_max(team, shortest == team_min_u64(team, shortest) ? -first : -count);
}

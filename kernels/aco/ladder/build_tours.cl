// Builds every ant's tour, in any of the ladder's eight ways.
//
// On rungs 1 to 6 a thread is an ant. That is few threads for a GPU, and each reads a row of its
// own, so it waits on its loads. On rungs 7 and 8 a team is an ant: its lanes read one row side by
// side, but look at every city at every step. Given ants enough, arithmetic bounds that.

#include "portable.h"
#include "aco/ladder/ladder.h"
#include "aco/ladder/ant.h"
#include "aco/ladder/roulette.h"
#include "aco/ladder/auction.h"

// Adds `count` edges to each tour, from its place `first` on. One whole tour can take a thread too
// long for one launch.
KERNEL build_tours(GLOBAL const float *trails, GLOBAL const Distance *distances,
                   GLOBAL const float *weights, GLOBAL const u16 *neighbours, GLOBAL u8 *visited,
                   GLOBAL u32 *generators, GLOBAL u16 *tours, GLOBAL Walk *walks, float alpha,
                   float beta, float shift, u64 seed, u64 step, int ants, int first, int count) {
    JOIN_TEAM(team);
    TEAM_ARRAY(u32, local_visited, VISITED_WORDS);
    int id = TEAM_PER_ANT ? team.id : team.id * TEAM_SIZE + team.lane;
    if (id >= ants) return;

    int is_scribe = !TEAM_PER_ANT || team.lane == 0;
    GLOBAL u16 *tour = tours + id * TOUR_PLACES;
    u64 key = key_of(seed, step, id);
    int home = mul_hi((u32)scramble(key), (u32)CITIES);
    Ant ant = {{alpha, beta, shift}, trails, distances, weights, neighbours,
               visited_of(team, local_visited, visited + id * STRIDE),
               generator_of(key, generators + id * GENERATOR_WORDS, first == 0),
               first == 0 ? home : tour[first], 0, 0};
    if (is_scribe && first == 0) tour[0] = home;
    // Local memory does not outlast a launch.
    if (LOCAL_VISITED || first == 0) {
        forget_all(team, ant.visited);
        visit(team, ant.visited, home);
        for (int place = 1; place <= first; place++) visit(team, ant.visited, tour[place]);
    }

    u64 length = 0;
    for (int place = first + 1; place <= first + count; place++) {
        int next = place < CITIES ? choose_city(team, &ant, place) : home;
        visit(team, ant.visited, next);
        length += distances[ant.here * STRIDE + next];
        if (is_scribe) tour[place] = next;
        ant.here = next;
    }

    if (!is_scribe) return;
    walks[id].length = first == 0 ? length : walks[id].length + length;
    walks[id].sectors += ant.sectors;
    walks[id].scans += ant.scans;
}

// Trails 1 and 2: each ant adds its amount to the edges of its tour.
//
// A team takes an ant, and a lane an edge. Ants share edges, so the additions must be atomic, and
// their rate bounds it.

#include "portable.h"
#include "aco/ladder/ladder.h"
#include "aco/ladder/tile.h"

// For `count` ants from `first` on.
KERNEL deposit(GLOBAL const u16 *RESTRICT tours, GLOBAL const u32 *RESTRICT amounts,
               GLOBAL u32 *RESTRICT deposits, int first, int count) {
    JOIN_TEAM(team);
    TEAM_ARRAY(u16, tile, TILE_PLACES);
    if (team.id >= count) return;

    int ant = first + team.id;
    u32 amount = amounts[ant];
    for (int start = 0; start < CITIES; start += TILE) {
        int edges = min(TILE, CITIES - start);
        Stretch stretch = stretch_of(team, tile, tours + ant * TOUR_PLACES + start, edges);
        for (int edge = team.lane; edge < edges; edge += TEAM_SIZE) {
            int from = stretch[edge], to = stretch[edge + 1];
            global_atomic_add(deposits + from * STRIDE + to, amount);
            if (SYMMETRIC) global_atomic_add(deposits + to * STRIDE + from, amount);
        }
    }
}

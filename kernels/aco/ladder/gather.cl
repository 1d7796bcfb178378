// Trails 3 to 5: each cell of the matrix looks for its own edge in every tour.
//
// A lane takes a cell, and is the only one to write it, so nothing is atomic. The price is that
// every cell reads every edge: cities^2 times the work of scattering. Comparisons bound it.

#include "portable.h"
#include "aco/ladder/ladder.h"
#include "aco/ladder/tile.h"

#define CELLS (HALVED ? CITIES * (CITIES - 1) / 2 : CITIES * CITIES)

// Where a cell is in the matrix.
INLINE int index_of(int cell) {
    int line = cell / CITIES, along = cell % CITIES;
    // Half of the diagonals, wrapped round, hold each edge once, in one direction or the other.
    return HALVED ? along * STRIDE + (along + 1 + line) % CITIES : line * STRIDE + along;
}

// For the cells of `teams` teams from `first_team` on, and `count` ants from `first` on.
KERNEL deposit(GLOBAL const u16 *RESTRICT tours, GLOBAL const u32 *RESTRICT amounts,
               GLOBAL u32 *RESTRICT deposits, int first_team, int teams, int first, int count) {
    JOIN_TEAM(team);
    TEAM_ARRAY(u16, tile, TILE_PLACES);
    if (team.id >= teams) return;

    int cell = (first_team + team.id) * TEAM_WIDTH + team_column(team);
    int indices[VECTOR_WIDTH], sums[VECTOR_WIDTH];
    for (int k = 0; k < VECTOR_WIDTH; k++) indices[k] = index_of(cell + k);

    vint own = vload(indices), sum = (vint)(0);
    for (int ant = first; ant < first + count; ant++) {
        vint amount = (vint)((int)amounts[ant]);
        for (int start = 0; start < CITIES; start += TILE) {
            int edges = min(TILE, CITIES - start);
            Stretch stretch = stretch_of(team, tile, tours + ant * TOUR_PLACES + start, edges);
            int from = stretch[0];
            PARTLY_UNROLL for (int edge = 0; edge < edges; edge++) {
                int to = stretch[edge + 1];
                vint is_own = own == from * STRIDE + to;
                if (SYMMETRIC) is_own |= own == to * STRIDE + from;
                sum += is_own ? amount : (vint)(0);
                from = to;
            }
        }
    }

    vstore(sum, sums);
    for (int k = 0; k < VECTOR_WIDTH && cell + k < CELLS; k++) {
        deposits[indices[k]] += sums[k];
        if (HALVED) deposits[indices[k] % STRIDE * STRIDE + indices[k] / STRIDE] += sums[k];
    }
}

// Evaporates the trails, and adds the step's deposits to them. It is the same on every rung.
//
// A team takes a row. It streams two matrices, so memory bounds it once they outgrow the cache.

#include "portable.h"
#include "aco/ladder/ladder.h"

// For `count` rows from `first` on. Trails are in units of `first_trail`.
KERNEL evaporate(GLOBAL const Kept *RESTRICT best, GLOBAL u32 *RESTRICT deposits,
                 GLOBAL float *RESTRICT trails, float first_trail, float kept, float least,
                 int ants, int first, int count) {
    JOIN_TEAM(team);
    if (team.id >= count) return;

    float unit = deposit_unit(best->length, ants) / first_trail;
    int row = (first + team.id) * STRIDE;
    for (int cell = row + team_column(team); cell < row + STRIDE; cell += TEAM_WIDTH) {
        vfloat laid = unit * to_vfloat(to_vint(vload(deposits + cell)));
        vstore(larger(kept * vload(trails + cell) + laid, (vfloat)(least)), trails + cell);
        vstore((vuint)(0u), deposits + cell);
    }
}

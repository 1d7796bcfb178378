// Works out every edge's weight once a step, so that no ant has to. It is what rung 2 adds.
//
// A team takes a row. It streams three matrices, so memory bounds it once they outgrow the cache.

#include "portable.h"
#include "aco/ladder/ladder.h"
#include "aco/ladder/weight.h"

KERNEL weigh_edges(GLOBAL const float *RESTRICT trails, GLOBAL const Distance *RESTRICT distances,
                   GLOBAL float *RESTRICT weights, float alpha, float beta, float shift,
                   int first, int count) {
    JOIN_TEAM(team);
    if (team.id >= count) return;

    Rule rule = {alpha, beta, shift};
    int row = (first + team.id) * STRIDE;
    for (int city = team_column(team); city < STRIDE; city += TEAM_WIDTH) {
        vfloat distance = to_vfloat(vload(distances + row + city));
        vfloat weight = edge_weight(rule, vload(trails + row + city), distance);
        vstore(city + VECTOR_INDICES < CITIES ? weight : (vfloat)(0.0f), weights + row + city);
    }
}

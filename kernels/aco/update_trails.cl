// Evaporates the trails, lays every ant's deposit, and works out the next step's weights.
//
// A team owns one city's row. It asks each ant where it went from there (and came from), and sums
// their rewards in local memory. No two teams write the same word, so there are no global atomics,
// which CPUs are slow at. The sums are fixed point, so their order cannot change them.
//
// It streams three matrices once each, so memory bounds it once they outgrow the cache.
//
// The host defines TILE: how many columns fit in a team's local memory.

#include "portable.h"
#include "aco/colony.h"
#include "aco/bids.h"
#include "aco/deposits.h"
#include "aco/tiers.h"

// A distance that rounded to 0 was under a half.
#define LEAST_DISTANCE 0.5f

INLINE vfloat at_least(vfloat x, float least) { return larger(x, (vfloat)(least)); }

INLINE vfloat log_weight(vfloat trail, vfloat distance, float alpha, float beta) {
    return alpha * fast_log2(trail) - beta * fast_log2(at_least(distance, LEAST_DISTANCE));
}

// Updates `count` rows from `first` on: trail = max(least, kept * trail + deposit_unit / length).
// A step with several rounds evaporates in its first, and sets `reweigh` in its last.
KERNEL update_trails(GLOBAL const u32 *RESTRICT links, GLOBAL const float *RESTRICT rewards,
                     GLOBAL const Kept *RESTRICT best,
                     GLOBAL const Distance *RESTRICT distances,
                     GLOBAL const u16 *RESTRICT nearby_cities, GLOBAL float *RESTRICT trails,
                     GLOBAL float *RESTRICT weights, GLOBAL float *RESTRICT nearby_weights,
                     GLOBAL float *RESTRICT bounds, GLOBAL Favourites *RESTRICT favourites,
                     float alpha, float beta, float deposit_unit, float kept, float least,
                     int ants, int reweigh, int first, int count) {
    JOIN_TEAM(team);
    TEAM_ARRAY(u32, sums, TILE);
    if (team.id >= count) return;

    int city = first + team.id;
    u32 row = city * STRIDE;
    float to_fixed_point = FULL_DEPOSIT / reward_of(best->length);
    float to_trail = deposit_unit / to_fixed_point;

    for (int tile_start = 0; tile_start < STRIDE; tile_start += TILE) {
        sum_deposits(team, sums, tile_start, city, favourites + city, links, rewards,
                     to_fixed_point, ants);
        int tile_end = min(tile_start + TILE, STRIDE);
        for (int start = tile_start + team_column(team); start < tile_end;
             start += LOADS_IN_FLIGHT * TEAM_WIDTH) {
            vfloat trail[LOADS_IN_FLIGHT], distance[LOADS_IN_FLIGHT];
            UNROLL for (int k = 0; k < LOADS_IN_FLIGHT; k++) {
                int column = min(start + k * TEAM_WIDTH, tile_end - TEAM_WIDTH + team_column(team));
                trail[k] = vload(trails + row + column);
                distance[k] = to_vfloat(vload(distances + row + column));
            }
            UNROLL for (int k = 0; k < LOADS_IN_FLIGHT; k++) {
                int column = start + k * TEAM_WIDTH;
                if (column >= tile_end) continue;
                vfloat laid = to_vfloat(to_vint(vload(sums + column - tile_start))) * to_trail;
                vfloat updated = at_least(kept * trail[k] + laid, least);
                vstore(updated, trails + row + column);
                if (!reweigh) continue;
                vint other = column + VECTOR_INDICES;
                vfloat weight = log_weight(updated, distance[k], alpha, beta);
                vstore(other < CITIES && other != city ? weight : (vfloat)(NEVER),
                       weights + row + column);
            }
        }
        team_sync();
    }

    if (!reweigh) return;
    split_off_nearby(team, weights + row, nearby_cities + city * SLOTS,
                     nearby_weights + city * SLOTS, city);
    if (BOUNDED_SCANS) record_bounds(team, weights + row, bounds + city * BLOCKS);
#if FULL_RULE
    float rest = log_total(team, weights + row);
    if (team.lane == 0) nearby_weights[city * SLOTS + SLOTS - 1] = rest;
    team_sync();
#endif
    Nearby nearby;
    load_nearby(team, &nearby, nearby_cities, nearby_weights, city);
    Favourites chosen = choose_favourites(team, &nearby, city);
    if (team.lane == 0) favourites[city] = chosen;
}

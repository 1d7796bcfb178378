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

// What the best tour so far deposits. No tour deposits more, so a round's sum fits 31 bits.
#define FULL_DEPOSIT ((float)(0x40000000 / ROUND_ANTS))

// A distance that rounded to 0 was under a half.
#define LEAST_DISTANCE 0.5f

INLINE void add_if_in_tile(LOCAL u32 *sums, int column, u32 deposit) {
    if (TILE >= STRIDE || (u32)column < TILE) team_add(sums + column, deposit);
}

INLINE void sum_deposits(Team team, LOCAL u32 *sums, GLOBAL const u32 *RESTRICT links,
                         GLOBAL const float *RESTRICT rewards, float to_fixed_point, int city,
                         int tile_start, int ants) {
    for (int column = team_column(team); column < TILE; column += TEAM_WIDTH)
        vstore((vuint)(0u), sums + column);
    team_sync();
    for (int start = team.lane; start < ants; start += LOADS_IN_FLIGHT * TEAM_SIZE) {
        u32 link[LOADS_IN_FLIGHT];
        float reward[LOADS_IN_FLIGHT];
        UNROLL for (int k = 0; k < LOADS_IN_FLIGHT; k++) {
            int ant = min(start + k * TEAM_SIZE, ants - 1);
            link[k] = links[link_index(ant, city)];
            reward[k] = rewards[ant];
        }
        UNROLL for (int k = 0; k < LOADS_IN_FLIGHT; k++) {
            if (start + k * TEAM_SIZE >= ants) break;
            u32 deposit = (u32)(int)(reward[k] * to_fixed_point + 0.5f);
            add_if_in_tile(sums, next_of(link[k]) - tile_start, deposit);
            if (SYMMETRIC) add_if_in_tile(sums, previous_of(link[k]) - tile_start, deposit);
        }
    }
    team_sync();
}

INLINE vfloat at_least(vfloat x, float least) { return x > least ? x : (vfloat)(least); }

INLINE vfloat log_weight(vfloat trail, vfloat distance, float alpha, float beta) {
    return alpha * fast_log2(trail) - beta * fast_log2(at_least(distance, LEAST_DISTANCE));
}

// Moves the nearby cities' weights out of the row and into their own short list.
INLINE void split_off_nearby(Team team, GLOBAL float *row, GLOBAL const u16 *RESTRICT cities,
                             GLOBAL float *RESTRICT nearby_weights, int city) {
    for (int slot = team.lane; slot < SLOTS - FULL_RULE; slot += TEAM_SIZE) {
        int other = cities[slot];
        nearby_weights[slot] = other == city ? NEVER : row[other];
        if (other != city) row[other] = NEVER;
    }
    team_sync();
}

// log2 of the sum of a row's weights, each taken relative to the largest so that none overflows.
INLINE float log_total(Team team, GLOBAL const float *row) {
    vfloat largest = (vfloat)(NEVER), total = (vfloat)(0.0f);
    PARTLY_UNROLL for (int column = team_column(team); column < STRIDE; column += TEAM_WIDTH) {
        vfloat weight = vload(row + column);
        largest = weight > largest ? weight : largest;
    }
    int top_rank = team_max(team, vmax(flip_negative(bits_of(largest))));
    float top = as_float(flip_negative(top_rank));
    PARTLY_UNROLL for (int column = team_column(team); column < STRIDE; column += TEAM_WIDTH)
        total += fast_exp2(vload(row + column) - top);
    return top + first_of(fast_log2((vfloat)(team_sum(team, vsum(total)))));
}

// Updates `count` rows from `first` on: trail = max(least, kept * trail + deposit_unit / length).
// A step with several rounds evaporates in its first, and sets `reweigh` in its last.
KERNEL update_trails(GLOBAL const u32 *RESTRICT links, GLOBAL const float *RESTRICT rewards,
                     GLOBAL const u64 *RESTRICT best_length,
                     GLOBAL const Distance *RESTRICT distances,
                     GLOBAL const u16 *RESTRICT nearby_cities, GLOBAL float *RESTRICT trails,
                     GLOBAL float *RESTRICT weights, GLOBAL float *RESTRICT nearby_weights,
                     float alpha, float beta, float deposit_unit, float kept, float least,
                     int ants, int reweigh, int first, int count) {
    JOIN_TEAM(team);
    TEAM_ARRAY(u32, sums, TILE);
    if (team.id >= count) return;

    int city = first + team.id;
    u32 row = city * STRIDE;
    float to_fixed_point = FULL_DEPOSIT / reward_of(*best_length);
    float to_trail = deposit_unit / to_fixed_point;

    for (int tile_start = 0; tile_start < STRIDE; tile_start += TILE) {
        sum_deposits(team, sums, links, rewards, to_fixed_point, city, tile_start, ants);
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
                if (column >= tile_end) break;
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
#if FULL_RULE
    float rest = log_total(team, weights + row);
    if (team.lane == 0) nearby_weights[city * SLOTS + SLOTS - 1] = rest;
#endif
}

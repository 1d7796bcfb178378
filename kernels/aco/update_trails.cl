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

// What the best tour so far deposits. No tour deposits more, so a round's sum fits 31 bits.
#define FULL_DEPOSIT ((float)(0x40000000 / ROUND_ANTS))

// A distance that rounded to 0 was under a half.
#define LEAST_DISTANCE 0.5f

// Most ants go to a city's favourites, and on a GPU the lanes that add to one word take turns.
// So there each lane sums those deposits by itself first.
#define BUSY_CITIES (TEAM_SIZE > 1 ? FAVOURITES : 0)

typedef struct {
    LOCAL u32 *tile;
    int tile_start;
    int busy_city[FAVOURITES];
    u32 busy_sum[FAVOURITES];
} Sums;

INLINE void add_to_tile(Sums *sums, int city, u32 deposit) {
    u32 column = city - sums->tile_start;
    if (TILE >= STRIDE || column < TILE) team_add(sums->tile + column, deposit);
}

INLINE void add_deposit(Sums *sums, int city, u32 deposit) {
    int is_busy = 0;
    UNROLL for (int k = 0; k < BUSY_CITIES; k++) {
        if (city == sums->busy_city[k]) sums->busy_sum[k] += deposit;
        is_busy |= city == sums->busy_city[k];
    }
    if (!is_busy) add_to_tile(sums, city, deposit);
}

INLINE void sum_deposits(Team team, LOCAL u32 *tile, int tile_start, int city,
                         GLOBAL const Favourites *favourites, GLOBAL const u32 *links,
                         GLOBAL const float *rewards, float to_fixed_point, int ants) {
    Sums sums = {tile, tile_start};
    UNROLL for (int k = 0; k < BUSY_CITIES; k++) sums.busy_city[k] = favourites->city[k];
    for (int column = team_column(team); column < TILE; column += TEAM_WIDTH)
        vstore((vuint)(0u), tile + column);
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
            u32 deposit = (u32)(int)(reward[k] * to_fixed_point + 0.5f);
            if (start + k * TEAM_SIZE >= ants) deposit = 0;
            add_deposit(&sums, next_of(link[k]), deposit);
            if (SYMMETRIC) add_deposit(&sums, previous_of(link[k]), deposit);
        }
    }
    UNROLL for (int k = 0; k < BUSY_CITIES; k++) add_to_tile(&sums, sums.busy_city[k], sums.busy_sum[k]);
    team_sync();
}

INLINE vfloat at_least(vfloat x, float least) { return larger(x, (vfloat)(least)); }

INLINE vfloat log_weight(vfloat trail, vfloat distance, float alpha, float beta) {
    return alpha * fast_log2(trail) - beta * fast_log2(at_least(distance, LEAST_DISTANCE));
}

// Moves the nearby cities' weights out of the row and into their own short list.
INLINE void split_off_nearby(Team team, GLOBAL float *row, GLOBAL const u16 *cities,
                             GLOBAL float *nearby_weights, int city) {
    for (int slot = team.lane; slot < SLOTS - FULL_RULE; slot += TEAM_SIZE) {
        int other = cities[slot];
        nearby_weights[slot] = other == city ? NEVER : row[other];
        if (other != city) row[other] = NEVER;
    }
    team_sync();
}

INLINE float team_largest(Team team, vfloat x) {
    int rank = team_max(team, vmax(flip_negative(bits_of(x))));
    return as_float(flip_negative(rank));
}

// log2 of the sum of a row's weights, each taken relative to the largest so that none overflows.
INLINE float log_total(Team team, GLOBAL const float *row) {
    vfloat largest = (vfloat)(NEVER), total = (vfloat)(0.0f);
    PARTLY_UNROLL for (int column = team_column(team); column < STRIDE; column += TEAM_WIDTH)
        largest = larger(largest, vload(row + column));
    float top = team_largest(team, largest);
    PARTLY_UNROLL for (int column = team_column(team); column < STRIDE; column += TEAM_WIDTH)
        total += fast_exp2(vload(row + column) - top);
    return top + first_of(fast_log2((vfloat)(team_sum(team, vsum(total)))));
}

INLINE void record_bounds(Team team, GLOBAL const float *row, GLOBAL float *bounds) {
    for (int block = team.lane; block < BLOCKS; block += TEAM_SIZE) {
        vfloat largest = (vfloat)(NEVER);
        UNROLL for (int i = 0; i < 32; i += RUN_LENGTH * VECTOR_WIDTH) {
            Run run = load_run_past_cache(row + 32 * block + i);
            UNROLL for (int j = 0; j < RUN_LENGTH; j++) largest = larger(largest, run.value[j]);
        }
        int rank = vmax(flip_negative(bits_of(largest)));
        bounds[block] = as_float(flip_negative(rank));
    }
}

// Removes the heaviest city from the list, and its part from `parts`. Returns that city, or
// `here` if the list has none left.
INLINE int take_heaviest(Team team, Nearby *nearby, int here, vfloat *parts, float *part_taken) {
    Bids bids = no_bids();
    FOR_NEARBY(v) {
        vint may_bid = (nearby->weight[v] > NEVER) & (nearby->city[v] != THE_REST);
        bids = bid(bids, nearby->city[v], nearby->weight[v], may_bid);
    }
    int heaviest = winner(team, bids);
    vfloat taken = (vfloat)(0.0f);
    FOR_NEARBY(v) {
        vint is_it = nearby->city[v] == heaviest;
        taken += is_it ? parts[v] : (vfloat)(0.0f);
        parts[v] = is_it ? (vfloat)(0.0f) : parts[v];
        nearby->weight[v] = is_it ? (vfloat)(NEVER) : nearby->weight[v];
    }
    *part_taken = team_sum(team, vsum(taken));
    return heaviest == NOBODY ? here : heaviest;
}

INLINE float sum_of_parts(Team team, const vfloat *parts) {
    vfloat sum = (vfloat)(0.0f);
    FOR_NEARBY(v) sum += parts[v];
    return team_sum(team, vsum(sum));
}

INLINE Favourites choose_favourites(Team team, Nearby *nearby, int here) {
    vfloat largest = (vfloat)(NEVER), parts[NEARBY_VECTORS];
    FOR_NEARBY(v) largest = larger(largest, nearby->weight[v]);
    float top = team_largest(team, largest);
    FOR_NEARBY(v) parts[v] = fast_exp2(nearby->weight[v] - top);
    float to_fixed_point = 2147483648.0f / sum_of_parts(team, parts);

    Favourites favourites;
    UNROLL for (int k = 0; k < FAVOURITES; k++) {
        float part;
        favourites.city[k] = take_heaviest(team, nearby, here, parts, &part);
        favourites.weight[k] = (u32)(part * to_fixed_point + 0.5f);
    }
    // Summed afresh: by subtraction, rounding would swamp it when it is small.
    favourites.others = (u32)(sum_of_parts(team, parts) * to_fixed_point + 0.5f);
    return favourites;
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

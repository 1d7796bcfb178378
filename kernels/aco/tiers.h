// Sorts a row of fresh weights into the tiers that draw.h draws from.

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

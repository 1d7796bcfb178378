// Sums what ants lay on the edges from one city, in fixed point, a tile of columns at a time.

// What the best tour so far deposits. No tour deposits more, so a round's sum fits 31 bits.
#define FULL_DEPOSIT ((float)(0x40000000 / ROUND_ANTS))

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
    UNROLL for (int k = 0; k < BUSY_CITIES; k++)
        add_to_tile(&sums, sums.busy_city[k], sums.busy_sum[k]);
    team_sync();
}

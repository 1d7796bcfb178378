// Choosing one city of many: each lane keeps its highest bid, and the team finds the highest.

#define NO_BID (-0x7fffffff - 1)
#define NOBODY (-1)

typedef struct {
    vint rank;
    vint city;
} Bids;

INLINE Bids no_bids(void) {
    Bids bids = {(vint)(NO_BID), (vint)(NOBODY)};
    return bids;
}

// `may_bid` is the result of a comparison.
INLINE Bids bid(Bids best, vint city, vfloat score, vint may_bid) {
    vint rank = may_bid ? flip_negative(bits_of(score)) : (vint)(NO_BID);
    best.city = rank > best.rank ? city : best.city;
    best.rank = rank > best.rank ? rank : best.rank;
    return best;
}

INLINE int winner(Team team, Bids bids) {
    int top = team_max(team, vmax(bids.rank));
    return team_max(team, vmax(bids.rank == top ? bids.city : (vint)(NOBODY)));
}

// A city's nearby list, spread over the team's lanes.

#define NEARBY_VECTORS (SLOTS / TEAM_WIDTH)
#define FOR_NEARBY(v) PARTLY_UNROLL for (int v = 0; v < NEARBY_VECTORS; v++)

typedef struct {
    vint city[NEARBY_VECTORS];
    vfloat weight[NEARBY_VECTORS];
} Nearby;

INLINE void load_nearby(Team team, Nearby *nearby, GLOBAL const u16 *cities,
                        GLOBAL const float *weights, int city) {
    FOR_NEARBY(v) {
        u32 slot = city * SLOTS + v * TEAM_WIDTH + team_column(team);
        nearby->city[v] = vload_u16_past_cache(cities + slot);
        nearby->weight[v] = vload_past_cache(weights + slot);
    }
}

// Draws an ant's next city. The draw is exact, and reads as little as it can, in three tiers:
//
//   1. The favourites: the few heaviest cities, and one figure for all the others. Once trails
//      have formed, this settles four steps in five with a handful of integer operations.
//   2. The nearby list. Lanes add noise to log weights and the highest bid wins, which is a
//      proportional draw with no prefix sum.
//   3. The rest of the row.
//
// Each tier bids for the next with that tier's whole weight, visited or not. If the draw then
// lands on a visited city, it is made afresh among the open ones: rejection sampling, which
// leaves the distribution as it was.

// Each step of a tour has 2^17 random choices of its own. City c's bid in a scan is choice c.
#define CHOICE_BITS 17
#define CHOICE_OTHERS 0x05000
#define CHOICE_NEARBY 0x0a000
#define CHOICE_AFRESH 0x0f000
#define CHOICE_COLUMN 0x14000
#define CHOICE_FAVOURITE 0x1fffe
#define CHOICE_LANDS_OPEN 0x1ffff

// ---- Tier 1 ----

// Under this, fixed point would round the open favourites' odds by more than a few in a million.
#define LEAST_EXACT_WEIGHT (1u << 18)

typedef struct {
    int counts;   // if not, the spin is to be ignored
    int settles;  // it counts, and fell on a favourite
    int favourite;
} Spin;

// A roulette wheel with a sector for each open favourite, and one for all the others.
INLINE Spin spin_wheel(const Favourites *favourites, OpenSet open, u32 die) {
    u32 reach[FAVOURITES], open_weight = 0;
    UNROLL for (int k = 0; k < FAVOURITES; k++) {
        open_weight += favourites->weight[k] * open_flag(open, favourites->city[k]);
        reach[k] = open_weight;
    }
    u32 ball = mul_hi(die, open_weight + favourites->others);
    int counts = open_weight >= LEAST_EXACT_WEIGHT;
    Spin spin = {counts, counts & (ball < open_weight),
                 first_above(ball, reach, favourites->city, FAVOURITES)};
    return spin;
}

// ---- Tier 2 ----

INLINE vfloat noisy_weight(Team team, const Nearby *nearby, int v, Stream stream, u32 choices) {
    vint slot = v * TEAM_WIDTH + team_column(team) + VECTOR_INDICES;
    return nearby->weight[v] + gumbel_noise(stream, choices + to_vuint(slot));
}

// Draws among the cities that are not favourites, visited or not. Gives NOBODY for a visited one.
INLINE int draw_other(Team team, const Nearby *nearby, const Favourites *favourites, OpenSet open,
                      Stream stream, u32 choices) {
    Bids bids = no_bids();
    FOR_NEARBY(v) {
        vint is_other = nearby->city[v] != favourites->city[0];
        UNROLL for (int k = 1; k < FAVOURITES; k++)
            is_other &= nearby->city[v] != favourites->city[k];
        bids = bid(bids, nearby->city[v], noisy_weight(team, nearby, v, stream, choices), is_other);
    }
    int drawn = winner(team, bids);
    return open_flag(open, drawn) ? drawn : NOBODY;
}

// Adds the bids of the open nearby cities, all but `barred`.
INLINE Bids bid_nearby(Team team, Bids bids, const Nearby *nearby, int barred, OpenSet open,
                       Stream stream, u32 choices) {
    FOR_NEARBY(v) {
        vint may_bid = are_open(open, nearby->city[v]) & (nearby->city[v] != barred);
        bids = bid(bids, nearby->city[v], noisy_weight(team, nearby, v, stream, choices), may_bid);
    }
    return bids;
}

// ---- Tier 3 ----

// With the full rule, when THE_REST was drawn. Its columns bid under the numbers after it.
INLINE int draw_from_the_rest(Team team, Row row, float rest_weight, const Nearby *nearby,
                              OpenSet open, Stream stream, u32 choices) {
    vfloat weight = open_weight_by_column(team, row, open);
    vint column = team_column(team) + VECTOR_INDICES;
    vfloat score = weight + gumbel_noise(stream, choices + CHOICE_COLUMN + to_vuint(column));
    Bids bids = bid(no_bids(), THE_REST + 1 + column, score, weight > NEVER);

    float open_share = team_sum(team, vsum(fast_exp2(weight - rest_weight)));
    float luck = first_of(uniform(stream, (vuint)(choices + CHOICE_LANDS_OPEN)));
    if (luck >= open_share)
        bids = bid_nearby(team, bids, nearby, THE_REST, open, stream, choices + CHOICE_AFRESH);
    int drawn = winner(team, bids);
    if (drawn < THE_REST) return drawn;
    return draw_in_column(team, row, drawn - THE_REST - 1, open, stream, choices);
}

// Reading the rest of a city's row of weights, in which the nearby cities weigh NEVER.

// Chosen blocks of a row, end to end. A place is an index into that.
typedef struct {
    GLOBAL const float *weights;
    LOCAL u16 *blocks;
    int places;
} Row;

INLINE void count_scan(Walk *walk, Row row) {
    walk->scans++;
    walk->scanned_blocks += row.places / 32;
}

// Each lane offers a block, and those that are wanted join the row.
INLINE void append_blocks(Team team, Row *row, int block, int is_wanted) {
    int found, place = (row->places >> 5) + team_rank(team, is_wanted, &found);
    // A lone lane can store without asking, and spare the CPU a branch that it would miss.
    if (is_wanted || TEAM_SIZE == 1) row->blocks[place] = (u16)block;
    row->places += 32 * found;
}

// Chooses the blocks that still have an open city. Cities are numbered along a short path, so
// the open ones crowd into few blocks. Given `bounds`, a block must also reach `least`.
INLINE void choose_blocks(Team team, Row *row, OpenSet open, GLOBAL const float *bounds,
                          float least) {
    team_sync();
    row->places = 0;
    for (int first = 0; first < BLOCKS; first += TEAM_SIZE) {
        int block = min(first + team.lane, BLOCKS - 1);
        int may_matter = first + team.lane < BLOCKS && (!bounds || bounds[block] >= least);
        int is_wanted = may_matter && block_has_open(open, block);
        append_blocks(team, row, block, is_wanted);
    }
    team_sync();
}

// Deals the blocks into PILES piles, and chooses from each the open one with the highest bound.
#define PILES (TEAM_SIZE > 8 ? TEAM_SIZE : 8)

INLINE void choose_promising_blocks(Team team, Row *row, OpenSet open, GLOBAL const float *bounds) {
    row->places = 0;
    for (int pile = team.lane; pile < PILES; pile += TEAM_SIZE) {
        float highest = NEVER;
        int chosen = NOBODY;
        PARTLY_UNROLL for (int block = pile; block < BLOCKS; block += PILES) {
            float bound = bounds[block];
            if (bound > highest && block_has_open(open, block)) {
                chosen = block;
                highest = bound;
            }
        }
        append_blocks(team, row, chosen, chosen != NOBODY);
    }
    team_sync();
}

// What a team loads before it uses any of it: a few runs for each lane.
#define RUN_PLACES (RUN_LENGTH * TEAM_WIDTH)
#define MOST_RUNS (TEAM_SIZE == 1 ? 1 : FULL_RULE ? 4 : 8)
#define RUNS (STRIDE < MOST_RUNS * RUN_PLACES ? (STRIDE + RUN_PLACES - 1) / RUN_PLACES : MOST_RUNS)

typedef struct {
    Run run[RUNS];
    int first_city[RUNS];
    int is_in_row[RUNS];
} Stretch;

#define FOR_STRETCHES(start, row) \
    for (int start = 0; start < row.places; start += RUNS * RUN_PLACES)
#define FOR_WEIGHTS(k, j) \
    UNROLL for (int k = 0; k < RUNS; k++) UNROLL for (int j = 0; j < RUN_LENGTH; j++)

// Past the row's end, lanes read its last block again.
INLINE void load_stretch(Team team, Stretch *stretch, Row row, int start) {
    UNROLL for (int k = 0; k < RUNS; k++) {
        int place = start + k * RUN_PLACES + RUN_LENGTH * team_column(team);
        stretch->is_in_row[k] = place < row.places;
        stretch->first_city[k] = 32 * row.blocks[min(place, row.places - 1) >> 5] + (place & 31);
        stretch->run[k] = load_run_past_cache(row.weights + stretch->first_city[k]);
    }
}

INLINE Bids bid_by_weight(Team team, Row row, OpenSet open) {
    vfloat heaviest = (vfloat)(NEVER);
    vint city = (vint)(NOBODY);
    FOR_STRETCHES(start, row) {
        Stretch stretch;
        load_stretch(team, &stretch, row, start);
        FOR_WEIGHTS(k, j) {
            vfloat weight = stretch.run[k].value[j];
            vint leads = are_open_in_run(open, stretch.first_city[k], j) & (weight > heaviest);
            city = leads ? stretch.first_city[k] + j + VECTOR_INDICES : city;
            heaviest = leads ? weight : heaviest;
        }
    }
    return bid(no_bids(), city, heaviest, city != NOBODY);
}

// With candidate lists, when none of them is open. In a long row, a few promising blocks go
// first, and then only the blocks that could match the best of those.
INLINE int heaviest_open(Team team, Row row, OpenSet open, GLOBAL const float *bounds, Walk *walk) {
#if BOUNDED_SCANS
    choose_promising_blocks(team, &row, open, bounds);
    count_scan(walk, row);
    int rank = team_max(team, vmax(bid_by_weight(team, row, open).rank));
    choose_blocks(team, &row, open, bounds, as_float(flip_negative(rank)));
#else
    choose_blocks(team, &row, open, 0, 0.0f);
#endif
    count_scan(walk, row);
    return winner(team, bid_by_weight(team, row, open));
}

// The row's places fall into TEAM_WIDTH columns. This is the log of each column's open weight.
INLINE vfloat open_weight_by_column(Team team, Row row, OpenSet open) {
    const vfloat nothing = (vfloat)(2 * NEVER);
    vfloat top = nothing, sum = (vfloat)(1.0f);  // the sum is in units of 2^top
    FOR_STRETCHES(start, row) {
        Stretch stretch;
        load_stretch(team, &stretch, row, start);
        vfloat old_top = top;
        FOR_WEIGHTS(k, j) {
            vfloat weight = stretch.is_in_row[k] ? stretch.run[k].value[j] : nothing;
            weight = are_open_in_run(open, stretch.first_city[k], j) ? weight : nothing;
            stretch.run[k].value[j] = weight;
            top = larger(weight, top);
        }
        sum *= fast_exp2(old_top - top);
        FOR_WEIGHTS(k, j) sum += fast_exp2(stretch.run[k].value[j] - top);
    }
    return top + fast_log2(sum);
}

// Draws among a column's open cities. City c bids with random choice `choices + c`.
INLINE int draw_in_column(Team team, Row row, int column, OpenSet open, Stream stream,
                          u32 choices) {
    Bids bids = no_bids();
    for (int start = 0; start * TEAM_WIDTH < row.places; start += TEAM_WIDTH) {
        vint nth = start + team_column(team) + VECTOR_INDICES;
        vint in_run = nth & (RUN_LENGTH - 1);
        vint place = (nth - in_run) * TEAM_WIDTH + column * RUN_LENGTH + in_run;
        vint block = (place < row.places ? place : (vint)(0)) >> 5;
        vint city = 32 * vgather(vint, row.blocks, block) + (place & 31);
        vfloat score = vgather(vfloat, row.weights, city);
        score += gumbel_noise(stream, choices + to_vuint(city));
        bids = bid(bids, city, score, are_open(open, city) & (place < row.places));
    }
    return winner(team, bids);
}

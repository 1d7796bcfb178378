// What the ladder's kernels share. Each rung is a few of these switches, which the host defines:
//
//   STORED_WEIGHTS    tours 2 to 8     weights come from their own kernel
//   INLINE_GENERATOR  tours 3 to 8     random numbers need no state in global memory
//   NEARBY            tours 4 to 6     the length of a city's list of neighbours; 0 is no list
//   LOCAL_VISITED     tours 5 to 8     the visited set is in local memory
//   READ_ONLY_PATH    tours 6 and 8    weights and lists are read through the read-only path
//   TEAM_PER_ANT      tours 7 and 8    a team builds a tour, and not a thread
//   TILED             trails 1, 3, 4   tours pass through local memory, TILE edges at a time
//   HALVED            trails 3         one thread gathers for both directions of an edge
//
// It also defines CITIES; STRIDE, which is that rounded up to whole teams; Distance, an unsigned
// type that holds every distance; and SYMMETRIC, if an edge is one trail in both directions.

// A tour is its cities in order, and then the first again.
#define TOUR_PLACES (CITIES + 1)

// One ant's. The last two are counts for the profile, and grow through the whole run.
typedef struct {
    u64 length;
    u64 sectors;  // of roulette wheels, passed before they stopped
    u64 scans;    // of a whole row, for want of an unvisited neighbour
} Walk;

// A tour for the host to read.
typedef struct {
    u64 length;
    u16 cities[STRIDE];
} Kept;

// Deposits are summed in fixed point, so their order cannot change them, and all five ways to lay
// them give the same trails. This is what one unit is worth, as 1 / length. No ant lays more than
// the best tour so far would, so no sum passes 2^30. A tour of length 0 counts as 1.
INLINE float deposit_unit(u64 best_length, int ants) {
    return 1.0f / ((float)max(best_length, (u64)1) * (float)(0x40000000 / ants));
}

// What the ant colony's kernels share. The host defines:
//
//   CITIES, STRIDE  the number of cities, and that rounded up to whole words and whole teams
//   Distance        the narrowest unsigned type that holds every distance
//   SLOTS           the length of a city's nearby list; spare slots hold the city itself
//   FAVOURITES      how many of that list an ant tries first
//   FULL_RULE       1: any open city can be drawn; 0: only nearby ones, while any is open
//   BOUNDED_SCANS   1: each block of 32 weights has its largest on record, to prune scans by
//   SYMMETRIC       1: an edge is one trail in both directions
//   ROUND_ANTS      how many ants' tours are held at once
//
// Weights are kept as log2(trail^alpha / distance^beta), so no alpha or beta can underflow them.

#define BLOCKS (STRIDE / 32)

// The log weight of an edge that is not to be taken.
#define NEVER (-1e30f)

// With the full rule, the last slot of a nearby list stands for all the cities not in the list.
#define THE_REST STRIDE

// The heaviest few of a city's nearby list, with their weights in fixed point. Together with
// `others`, the weight of all else that could be drawn from there, they sum to about 2^31.
typedef struct ALIGNED(16) {
    u32 weight[FAVOURITES];
    u32 others;
    int city[FAVOURITES];
} Favourites;

// A tour is held as one link for each city: where the ant came from, and where it went next.
#define link_between(previous, next) ((u32)(previous) + 0x10000u * (u32)(next))
#define previous_of(link) ((int)((link) & 0xffff))
#define next_of(link) ((int)((link) >> 16))

// An ant owns whole cache lines, and a city finds its link of every ant in consecutive lines.
INLINE u32 link_index(u32 ant, u32 city) {
    return ant * 16 + (city & ~15u) * (ROUND_ANTS - 1) + city;
}

typedef struct ALIGNED(16) {
    u64 length;
    u16 nearby_steps;    // steps that read a nearby list
    u16 scans;           // passes over a row of weights
    u32 scanned_blocks;  // blocks of 32 cities read in those passes
} Walk;

// A tour for the host to read: its length, and each city's successor.
typedef struct {
    u64 length;
    u16 next[STRIDE];
} Kept;

// What a tour lays on each of its edges. A tour of length 0 counts as 1.
INLINE float reward_of(u64 length) { return 1.0f / (float)max(length, (u64)1); }

// What the ant colony's kernels share. The host defines:
//
//   CITIES, STRIDE  the number of cities, and that rounded up to whole words and whole teams
//   Distance        the narrowest unsigned type that holds every distance
//   SLOTS           the length of a city's nearby list; spare slots hold the city itself
//   FULL_RULE       1: any open city can be drawn; 0: only nearby ones, while any is open
//   SYMMETRIC       1: an edge is one trail in both directions
//   ROUND_ANTS      how many ants' tours are held at once
//
// Weights are kept as log2(trail^alpha / distance^beta), so no alpha or beta can underflow them.

// The log weight of an edge that is not to be taken.
#define NEVER (-1e30f)

// With the full rule, the last slot of a nearby list stands for all the cities not in the list.
#define THE_REST STRIDE

// A tour is held as one link for each city: where the ant came from, and where it went next.
#define link_between(previous, next) ((u32)(previous) | (u32)(next) << 16)
#define previous_of(link) ((int)((link) & 0xffff))
#define next_of(link) ((int)((link) >> 16))

// An ant owns whole cache lines, and a city finds its link of every ant in consecutive lines.
INLINE u32 link_index(u32 ant, u32 city) {
    return (city / 16 * ROUND_ANTS + ant) * 16 + city % 16;
}

typedef struct {
    u64 length;
    u32 scans;          // steps that had to look beyond the nearby list
    u32 scanned_words;  // what they read, in words of 32 cities
} Walk;

// What a tour lays on each of its edges. A tour of length 0 counts as 1.
INLINE float reward_of(u64 length) { return 1.0f / (float)max(length, (u64)1); }

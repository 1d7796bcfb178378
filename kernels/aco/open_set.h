// The cities that an ant has yet to visit, in local memory. THE_REST is always one of them.

// A byte for each city is the quickest to test. On a GPU, many cities would then crowd other ants
// out of local memory, so they get a bit each.
#if STRIDE > 4096 && VECTOR_WIDTH == 1
#define CITIES_PER_BYTE 8
#else
#define CITIES_PER_BYTE 1
#endif

#define WORDS_PER_BLOCK (8 / CITIES_PER_BYTE)
#define OPEN_SET_WORDS ((BLOCKS * WORDS_PER_BLOCK + 4) / 4 * 4)

typedef LOCAL u8 *OpenSet;

#if CITIES_PER_BYTE == 1
#define byte_of(city) (city)
#define flag_in(byte, city) (byte)
#define without(byte, city) 0
#else
#define byte_of(city) ((city) >> 3)
#define flag_in(byte, city) ((byte) >> ((city) & 7) & 1)
#define without(byte, city) ((byte) & ~(1 << ((city) & 7)))
#endif

INLINE OpenSet open_all(Team team, LOCAL u32 *words) {
    OpenSet open = (OpenSet)words;
    for (int byte = team.lane; byte < byte_of(STRIDE); byte += TEAM_SIZE) {
        int cities = CITIES - byte * CITIES_PER_BYTE;
        open[byte] = cities >= CITIES_PER_BYTE ? (1 << CITIES_PER_BYTE) - 1
                     : cities > 0              ? (1 << cities) - 1
                                               : 0;
    }
    if (team.lane == 0) open[byte_of(THE_REST)] = 1;
    return open;
}

INLINE void close_city(OpenSet open, int city) {
    open[byte_of(city)] = without(open[byte_of(city)], city);
}

// 1 or 0.
INLINE u32 open_flag(OpenSet open, int city) { return flag_in(open[byte_of(city)], city); }

INLINE vint are_open(OpenSet open, vint cities) {
    vint bytes = byte_of(cities);
    return flag_in(vgather(vint, open, bytes), cities) != 0;
}

// For value j of the run that starts at `first_city`.
INLINE vint are_open_in_run(OpenSet open, int first_city, int j) {
#if VECTOR_WIDTH > 1
    return to_vint(vload(open + first_city)) != 0;
#else
    // One word holds the whole run's flags, so its values share one load.
    const int cities_per_word = 4 * CITIES_PER_BYTE, bits_per_city = 8 / CITIES_PER_BYTE;
    u32 word = ((LOCAL const u32 *)open)[(u32)first_city / cities_per_word];
    u32 run = word >> (first_city & (cities_per_word - RUN_LENGTH)) * bits_per_city;
    return (run & ((1u << bits_per_city) - 1) << j * bits_per_city) != 0;
#endif
}

INLINE int block_has_open(OpenSet open, int block) {
#if CITIES_PER_BYTE == 1
    LOCAL const uint4 *flags = (LOCAL const uint4 *)open + 2 * block;
    uint4 a = flags[0], b = flags[1];
    return (a.x | a.y | a.z | a.w | b.x | b.y | b.z | b.w) != 0;
#else
    return ((LOCAL const u32 *)open)[block] != 0;
#endif
}


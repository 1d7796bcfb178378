// A stretch of a tour, read where it lies or through local memory. It has up to TILE edges, and
// so one city more.

#if TILED

typedef LOCAL const u16 *Stretch;
#define TILE_PLACES (TILE + 8)

// The lanes fetch it together. The first wait is for the readers of the last one.
INLINE Stretch stretch_of(Team team, LOCAL u16 *tile, GLOBAL const u16 *cities, int edges) {
    team_sync();
    for (int place = team.lane; place <= edges; place += TEAM_SIZE) tile[place] = cities[place];
    team_sync();
    return tile;
}

#else

typedef GLOBAL const u16 *Stretch;
#define TILE_PLACES 8

INLINE Stretch stretch_of(Team team, LOCAL u16 *tile, GLOBAL const u16 *cities, int edges) {
    return cities;
}

#endif

// The cities that an ant has visited, in the three forms that the rungs keep them in.
// VISITED_WORDS is the local memory that a team needs for them.

#if TEAM_PER_ANT

// A byte for each city, in local memory. A lane touches only the cities that it bids for, so the
// lanes need never wait for each other.
typedef LOCAL u8 *Visited;
#define VISITED_WORDS (STRIDE / 4)

INLINE Visited visited_of(Team team, LOCAL u32 *words, GLOBAL u8 *bytes) { return (Visited)words; }

INLINE void forget_all(Team team, Visited visited) {
    for (int city = team_column(team); city < STRIDE; city += TEAM_WIDTH)
        for (int k = 0; k < VECTOR_WIDTH; k++) visited[city + k] = 0;
}

INLINE void visit(Team team, Visited visited, int city) {
    if (city / VECTOR_WIDTH % TEAM_SIZE == team.lane) visited[city] = 1;
}

#elif LOCAL_VISITED

// A bit for each city, since a whole team's ants must fit in local memory. Their words are
// interleaved, which gives each lane a bank of its own.
typedef LOCAL u32 *Visited;
#define VISITED_WORDS (STRIDE / 32 * TEAM_SIZE)

INLINE Visited visited_of(Team team, LOCAL u32 *words, GLOBAL u8 *bytes) {
    return words + team.lane;
}

INLINE void forget_all(Team team, Visited visited) {
    for (int word = 0; word < STRIDE / 32; word++) visited[word * TEAM_SIZE] = 0;
}

INLINE void visit(Team team, Visited visited, u32 city) {
    visited[city / 32 * TEAM_SIZE] |= 1u << city % 32;
}

INLINE int is_visited(Visited visited, u32 city) {
    return visited[city / 32 * TEAM_SIZE] >> city % 32 & 1;
}

#else

// A byte for each city, in global memory.
typedef GLOBAL u8 *Visited;
#define VISITED_WORDS 1

INLINE Visited visited_of(Team team, LOCAL u32 *words, GLOBAL u8 *bytes) { return bytes; }

INLINE void forget_all(Team team, Visited visited) {
    for (int city = 0; city < CITIES; city++) visited[city] = 0;
}

INLINE void visit(Team team, Visited visited, int city) { visited[city] = 1; }

INLINE int is_visited(Visited visited, int city) { return visited[city]; }

#endif

// Making a move: the cities between its two edges change places in pairs, from the ends inwards.

#include "two_opt/strip.h"

// A lane's loads for so many pairs are under way at once.
#define SWAP_BATCH (TEAM_SIZE > 1 && PRUNED && CITIES > 256 ? 4 : 1)

// A scan has a waypoint for every city, and keeps them in step with the tour. An edge's reach lies
// with the city before it, so the reaches pair up one place off from the cities.
INLINE void swap_waypoints(const Search *search, Move move, int pair) {
    GLOBAL Waypoint *waypoints = search->space->waypoints;
    GLOBAL Waypoint *low = waypoints + move.first + 1 + pair;
    GLOBAL Waypoint *high = waypoints + move.second - pair;
    Waypoint rising = {low->x, low->y, low->z, low->reach};
    Waypoint falling = {high->x, high->y, high->z, high[-1].reach};
    low->x = falling.x, low->y = falling.y, low->z = falling.z, low->reach = falling.reach;
    high->x = rising.x, high->y = rising.y, high->z = rising.z, high[-1].reach = rising.reach;
    if (pair > 0) return;
    low[-1].reach = reach_of_edge(search, move.first);
    high->reach = reach_of_edge(search, move.second);
}

INLINE void reverse(Team team, Crew crew, const Search *search, Move move) {
    Share pairs = share_of(crew, (move.second - move.first) / 2, TEAM_SIZE);
    GLOBAL City *tour = search->space->tour;
    GLOBAL City *low = tour + move.first + 1, *high = tour + move.second;
    for (int from = pairs.first + team.lane; from < pairs.end; from += SWAP_BATCH * TEAM_SIZE) {
        City lows[SWAP_BATCH], highs[SWAP_BATCH];
        UNROLL for (int k = 0; k < SWAP_BATCH; k++) {
            int pair = from + k * TEAM_SIZE < pairs.end ? from + k * TEAM_SIZE : from;
            lows[k] = low[pair];
            highs[k] = high[-pair];
        }
        UNROLL for (int k = 0; k < SWAP_BATCH; k++) {
            int pair = from + k * TEAM_SIZE;
            if (pair >= pairs.end) continue;
            low[pair] = highs[k];
            high[-pair] = lows[k];
            if (!PRUNED) swap_waypoints(search, move, pair);
        }
    }
}

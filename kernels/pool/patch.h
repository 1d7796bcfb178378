// A patch: a tour that differs from one of the pool's in a few edges, held without copying that.
//
// The base tour is cut into pieces, and each piece's two ends are mated with other ends. A change
// costs the same whatever the number of cities: nothing is reversed, and nothing has to be undone.
// So any number of teams can try patches on one tour at once. The pieces may make several loops.
//
// The pieces lie in the team's local memory. One lane changes them, between two team_syncs.

#include "pool/pool.h"

// Piece p has the ends 2p and 2p + 1. Piece 0 starts at place 0.
typedef struct {
    u32 by_place[PIECES];  // first place << 8 | piece, ascending
    int port[2 * PIECES];
    // Turns a port into its rank along the patched tour. It is odd if the piece lies backward.
    int origin[PIECES];
    int count;
    int traced_ports;
    int loops;
    int smallest_loop;
    u16 mate[2 * PIECES];
    u8 loop[PIECES];
    u8 is_awake[2 * PIECES];  // the end has a new edge, which local search has not yet looked at
} Pieces;

typedef struct {
    Distances distances;
    GLOBAL const Neighbour *neighbours;
    GLOBAL const Tour *base;
    LOCAL Pieces *pieces;
    Effort effort;
} Patch;

// A port, and the piece that it is in.
typedef struct {
    int port;
    int piece;
} Spot;

// ---- Reading ----

INLINE int piece_at(LOCAL const Pieces *pieces, int place) {
    u32 key = (u32)place << 8 | 0xff;
    int slot = 0;
    for (int left = pieces->count; left > 1; left -= left >> 1)
        slot += pieces->by_place[slot + (left >> 1)] <= key ? left >> 1 : 0;
    return pieces->by_place[slot] & 0xff;
}

INLINE Spot spot_at(Patch *patch, int port) {
    patch->effort.of[LOOKUPS]++;
    Spot spot = {port, piece_at(patch->pieces, place_of(port))};
    return spot;
}

INLINE Spot on_side(Spot spot, int side) {
    spot.port = (spot.port & ~1) | side;
    return spot;
}

INLINE Spot spot_of_end(const Patch *patch, int end) {
    Spot spot = {patch->pieces->port[end], end >> 1};
    return spot;
}

INLINE int is_end(const Patch *patch, Spot spot) {
    return patch->pieces->port[2 * spot.piece + (spot.port & 1)] == spot.port;
}

// The other end of the spot's edge.
INLINE Spot mate_of(const Patch *patch, Spot spot) {
    int side = spot.port & 1;
    if (is_end(patch, spot)) return spot_of_end(patch, patch->pieces->mate[2 * spot.piece + side]);
    spot.port += 2 * side - 1;
    return spot;
}

INLINE int city_at(const Patch *patch, int port) { return patch->base->order[place_of(port)]; }

INLINE Neighbour neighbour_of(Patch *patch, int city, int index) {
    patch->effort.of[NEIGHBOURS_READ]++;
    return patch->neighbours[city * NEAR + index];
}

INLINE Length measure(Patch *patch, int from, int to) {
    patch->effort.of[DISTANCES]++;
    return distance_between(patch->distances, from, to);
}

// Counts ports along the patched tour: a city is entered at an even rank, and left at an odd one.
INLINE int rank_of(const Patch *patch, Spot spot) {
    int origin = patch->pieces->origin[spot.piece];
    return origin & 1 ? origin - spot.port : origin + spot.port;
}

// Each edge that is at an end is counted once: at its lower end, or where it leaves its city.
INLINE int counts_edge(int port, int other) { return SYMMETRIC ? port < other : port & 1; }

#define FOR_ENDS(team, patch, end) \
    for (int end = (team).lane; end < 2 * (patch)->pieces->count; end += TEAM_SIZE)

INLINE int new_mate_of(const Patch *patch, int end) {
    return patch->pieces->port[patch->pieces->mate[end]];
}

// How much shorter than its base the patch is.
INLINE i64 gain_of(Team team, Patch *patch) {
    i64 gain = 0;
    FOR_ENDS(team, patch, end) {
        int port = patch->pieces->port[end], old = facing(port), mate = new_mate_of(patch, end);
        if (old == mate) continue;
        int city = city_at(patch, port);
        if (counts_edge(port, old)) gain += measure(patch, city, city_at(patch, old));
        if (counts_edge(port, mate)) gain -= measure(patch, city, city_at(patch, mate));
    }
    return team_sum_u64(team, gain);
}

// ---- Changing, by one lane ----

INLINE void link(LOCAL Pieces *pieces, int end, int other) {
    pieces->mate[end] = other;
    pieces->mate[other] = end;
}

// Makes an end of the port, and gives it.
INLINE int cut_at(LOCAL Pieces *pieces, int port) {
    int piece = piece_at(pieces, place_of(port)), end = 2 * piece + (port & 1);
    if (pieces->port[end] == port) return end;

    int high = 2 * piece + 1, added = pieces->count++, before = (port - 1) | 1;
    pieces->port[2 * added] = before + 1;
    pieces->port[2 * added + 1] = pieces->port[high];
    pieces->port[high] = before;
    pieces->is_awake[2 * added + 1] = pieces->is_awake[high];
    link(pieces, 2 * added + 1, pieces->mate[high]);
    link(pieces, high, 2 * added);

    u32 key = (u32)place_of(before + 1) << 8 | added;
    int slot = added;
    for (; pieces->by_place[slot - 1] > key; slot--)
        pieces->by_place[slot] = pieces->by_place[slot - 1];
    pieces->by_place[slot] = key;
    return port & 1 ? high : 2 * added;
}

// Joins two ports, and their former mates too. It takes room for two more pieces.
INLINE void swap(Patch *patch, int port, int other_port) {
    LOCAL Pieces *pieces = patch->pieces;
    patch->effort.of[SWAPS]++;
    int end = cut_at(pieces, port), other = cut_at(pieces, other_port);
    if (pieces->port[end] != port) end = 2 * pieces->count - 1;  // the second cut moved it
    int mate = pieces->mate[end], other_mate = pieces->mate[other];
    pieces->is_awake[end] = pieces->is_awake[mate] = 1;
    pieces->is_awake[other] = pieces->is_awake[other_mate] = 1;
    if (mate == other) return;
    link(pieces, end, other);
    link(pieces, mate, other_mate);
}

INLINE int ports_in(LOCAL const Pieces *pieces, int piece) {
    return pieces->port[2 * piece + 1] - pieces->port[2 * piece] + 1;
}

// Ranks the pieces on the loop through place 0.
INLINE void trace(Patch *patch) {
    LOCAL Pieces *pieces = patch->pieces;
    int end = 0, rank = 0;
    do {
        pieces->origin[end >> 1] = end & 1 ? rank + pieces->port[end] : rank - pieces->port[end];
        rank += ports_in(pieces, end >> 1);
        end = pieces->mate[end ^ 1];
    } while (end != 0);
    pieces->traced_ports = rank;
    patch->effort.of[PIECES_TRACED] += pieces->count;
}

// ---- By the whole team ----

#define BY_ONE_LANE(is_this_one, work) \
    do {                               \
        team_sync();                   \
        if (is_this_one) { work; }     \
        team_sync();                   \
    } while (0)

INLINE int has_room(const Patch *patch, int swaps) {
    return patch->pieces->count + 2 * swaps <= PIECES;
}

INLINE void make_whole(LOCAL Pieces *pieces) {
    pieces->count = 1;
    pieces->by_place[0] = pieces->port[0] = pieces->origin[0] = 0;
    pieces->port[1] = PORTS - 1;
    pieces->is_awake[0] = pieces->is_awake[1] = 0;
    link(pieces, 0, 1);
}

// A patch that changes nothing yet.
INLINE Patch patch_on(Team team, GLOBAL const Tour *base, LOCAL Pieces *pieces,
                      Distances distances, GLOBAL const Neighbour *neighbours) {
    Patch patch = {distances, neighbours, base, pieces, {{0}}};
    BY_ONE_LANE(team.lane == 0, make_whole(pieces));
    return patch;
}

// Writes a traced patch of one loop into its base, `tour`, and starts afresh on that.
INLINE void rewrite(Team team, Patch *patch, GLOBAL Tour *tour, GLOBAL City *spare) {
    LOCAL Pieces *pieces = patch->pieces;
    int moved_from = CITIES, moved_to = 0;
    for (int piece = 0; piece < pieces->count; piece++) {
        if (pieces->origin[piece] == 0) continue;
        int first = place_of(rank_of(patch, spot_of_end(patch, 2 * piece)));
        int last = place_of(rank_of(patch, spot_of_end(patch, 2 * piece + 1)));
        moved_from = min(moved_from, min(first, last));
        moved_to = max(moved_to, max(first, last) + 1);
    }
    for (int piece = 0; piece < pieces->count; piece++) {
        int origin = pieces->origin[piece], shift = origin >> 1, way = origin & 1 ? -1 : 1;
        int first = place_of(pieces->port[2 * piece]), last = place_of(pieces->port[2 * piece + 1]);
        if (origin == 0 && (last < moved_from || first >= moved_to)) continue;
        for (int start = first + team.lane; start <= last; start += LOADS_IN_FLIGHT * TEAM_SIZE) {
            City city[LOADS_IN_FLIGHT];
            UNROLL for (int k = 0; k < LOADS_IN_FLIGHT; k++)
                city[k] = tour->order[min(start + k * TEAM_SIZE, last)];
            UNROLL for (int k = 0; k < LOADS_IN_FLIGHT; k++)
                if (start + k * TEAM_SIZE <= last)
                    spare[shift + way * (start + k * TEAM_SIZE)] = city[k];
        }
    }
    team_sync();
    OVERLAP_LOADS for (int place = moved_from + team.lane; place < moved_to; place += TEAM_SIZE) {
        City city = spare[place];
        tour->order[place] = city;
        tour->places[city] = place;
    }
    patch->effort.of[CITIES_MOVED] += team.lane == 0 ? max(moved_to - moved_from, 0) : 0;
    BY_ONE_LANE(team.lane == 0, make_whole(pieces));
}

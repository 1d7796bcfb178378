// Joins a patch's loops into one tour. The smallest loop gives up an edge, a nearby city of another
// loop gives up one too, and the cheapest such exchange is made, until one loop is left.

#include "pool/patch.h"

#define NO_LOOP 0xff
#define JOIN_LANES INNER_LANES(NEAR > 8 ? 4 : 8)
// Below any real gain, and still in range after one.
#define LAST_RESORT (-((Length)1 << (LENGTH_BITS - 2)))

INLINE void find_loops(Patch *patch) {
    LOCAL Pieces *pieces = patch->pieces;
    int loops = 0, fewest_ports = PORTS + 1;
    for (int piece = 0; piece < pieces->count; piece++) pieces->loop[piece] = NO_LOOP;
    for (int piece = 0; piece < pieces->count; piece++) {
        if (pieces->loop[piece] != NO_LOOP) continue;
        int ports = 0, end = 2 * piece;
        do {
            pieces->loop[end >> 1] = loops;
            ports += ports_in(pieces, end >> 1);
            end = pieces->mate[end ^ 1];
        } while (end != 2 * piece);
        if (ports < fewest_ports) pieces->smallest_loop = loops;
        fewest_ports = min(fewest_ports, ports);
        loops++;
    }
    pieces->loops = loops;
    patch->effort.of[PIECES_TRACED] += 2 * pieces->count;
}

// Offers each way to exchange an edge of `here` and one of `there` for the edge between the two.
INLINE void offer_joins(Patch *patch, Offer *best, Spot here, Spot there, Neighbour near,
                        int index, int keeps_new_edges) {
    int city = city_at(patch, here.port);
    UNROLL for (int side = !SYMMETRIC; side < 2; side++) {
        Spot from = on_side(here, side);
        int left = city_at(patch, mate_of(patch, from).port);
        Length opening = measure(patch, city, left) - near.distance;
        UNROLL for (int other_side = 0; other_side <= SYMMETRIC; other_side++) {
            Spot to = on_side(there, other_side);
            if (keeps_new_edges && (is_end(patch, from) || is_end(patch, to))) continue;
            int freed = city_at(patch, mate_of(patch, to).port);
            Length gain = opening + measure(patch, freed, near.city) - measure(patch, freed, left);
            offer(best, gain, (from.port * NEAR + index) * 2 + other_side, from.port, to.port, 0);
        }
    }
}

// Looks at the cities that lie within `reach` of either end of the piece.
INLINE void offer_joins_of_piece(Team team, Patch *patch, Offer *best, int piece, int reach,
                                 int keeps_new_edges) {
    LOCAL const Pieces *pieces = patch->pieces;
    int first = place_of(pieces->port[2 * piece]), last = place_of(pieces->port[2 * piece + 1]);
    int count = min(last - first + 1, 2 * reach);
    for (int i = team.lane / JOIN_LANES; i < count; i += TEAM_SIZE / JOIN_LANES) {
        Spot here = {2 * (i < reach ? first + i : last - (i - reach)), piece};
        int city = city_at(patch, here.port);
        for (int index = team.lane % JOIN_LANES; index < NEAR; index += JOIN_LANES) {
            Neighbour near = neighbour_of(patch, city, index);
            int place = patch->base->places[near.city];
            if ((u32)(place - first) <= (u32)(last - first)) continue;
            Spot there = spot_at(patch, 2 * place);
            if (pieces->loop[there.piece] != pieces->smallest_loop)
                offer_joins(patch, best, here, there, near, index, keeps_new_edges);
        }
    }
}

// A far cluster has no neighbours outside itself, but some edge of the base led out of it.
INLINE void offer_old_edges(Team team, Patch *patch, Offer *best) {
    LOCAL const Pieces *pieces = patch->pieces;
    FOR_ENDS(team, patch, end) {
        if (pieces->loop[end >> 1] != pieces->smallest_loop) continue;
        int port = pieces->port[end];
        if (pieces->loop[spot_at(patch, facing(port)).piece] != pieces->smallest_loop)
            offer(best, LAST_RESORT, port, port, facing(port), 0);
    }
}

// False if the patch has run out of room. With `keeps_new_edges`, a join does not just undo it.
INLINE int join_loops(Team team, Patch *patch, int reach, int keeps_new_edges) {
    LOCAL const Pieces *pieces = patch->pieces;
    BY_ONE_LANE(team.lane == 0, find_loops(patch));
    while (pieces->loops > 1 && has_room(patch, 1)) {
        Offer best = {LAST_RESORT - 1, NO_OFFER};
        for (int piece = 0; piece < pieces->count; piece++)
            if (pieces->loop[piece] == pieces->smallest_loop)
                offer_joins_of_piece(team, patch, &best, piece, reach, keeps_new_edges);
        if (team_max(team, best.number != NO_OFFER) == 0) offer_old_edges(team, patch, &best);
        int is_mine = wins(team, &best, &patch->effort);
        BY_ONE_LANE(is_mine, swap(patch, best.port[0], best.port[1]); find_loops(patch));
    }
    return pieces->loops == 1;
}

// Local search on a patch: 2-opt, and Or-opt of stretches of any length, over neighbour lists.
//
// A move is a chain of one or two swaps. It opens the edge (t2, t1), joins t2 to a neighbour t3,
// which frees t4, and either closes with (t4, t1) or joins t4 to a neighbour t5 and closes with
// (t6, t1). A chain is followed only while it has gained. Each lane follows its own t3.
//
// Only cities with a new edge are looked at: the ends that are awake.

#include "pool/patch.h"

#define NO_PORT (-1)
#define WAY_LANES INNER_LANES(SYMMETRIC ? 4 : 1)

// How many ports on from t2 a port is, going the way that leads to t1. Even ones lead onward.
INLINE int along(const Patch *patch, int from_rank, Spot spot) {
    int ahead = from_rank & 1 ? rank_of(patch, spot) - from_rank : from_rank - rank_of(patch, spot);
    return ahead < 0 ? ahead + PORTS : ahead;
}

// Whether a second swap, with the port at `t5`, leaves one loop after the first with `t3`.
INLINE int makes_one_loop(int t3, int t5) {
    // The first swap split off the loop from t1 to t4, which any edge of the other loop takes in.
    if (t3 & 1) return t5 > t3 && (SYMMETRIC || t5 & 1);
    // It reversed the stretch from t1 to t3.
    return t5 & 1 ? t5 > t3 + 1 : t5 > 0 && t5 < t3;
}

INLINE void offer_moves(Patch *patch, Offer *best, Spot t2, int t1_city, Spot t3, int t3_city,
                        Length gain, int number) {
    int from_rank = rank_of(patch, t2), t3_along = along(patch, from_rank, t3);
    int t4_city = city_at(patch, mate_of(patch, t3).port);
    gain += measure(patch, t4_city, t3_city);
    if (!(t3_along & 1))
        offer(best, gain - measure(patch, t4_city, t1_city), number, t2.port, t3.port, NO_PORT);

    for (int index = 0; index < NEAR; index++) {
        Neighbour near = neighbour_of(patch, t4_city, index);
        if (near.distance >= gain) break;
        Spot place = spot_at(patch, 2 * patch->base->places[near.city]);
        UNROLL for (int side = 0; side <= SYMMETRIC; side++) {
            Spot t5 = on_side(place, side);
            if (!makes_one_loop(t3_along, along(patch, from_rank, t5))) continue;
            int t6_city = city_at(patch, mate_of(patch, t5).port);
            Length closing = measure(patch, t6_city, near.city) - measure(patch, t6_city, t1_city);
            offer(best, gain - near.distance + closing, number + 1 + 2 * index + side, t2.port,
                  t3.port, t5.port);
        }
    }
}

INLINE void make_move(Patch *patch, Offer move) {
    int t4 = mate_of(patch, spot_at(patch, move.port[1])).port;
    swap(patch, move.port[0], move.port[1]);
    if (move.port[2] != NO_PORT) swap(patch, t4, move.port[2]);
    trace(patch);
}

// Makes the best move that gives the city a nearer neighbour, and gives its gain, or 0.
INLINE Length improve_at(Team team, Patch *patch, Spot spot) {
    int city = city_at(patch, spot.port);
    Offer best = {1, NO_OFFER};
    // A way is a side of t2 and a side of t3. Without symmetry, t2 is left and t3 is entered.
    for (int way = team.lane % WAY_LANES; way < (SYMMETRIC ? 4 : 1); way += WAY_LANES) {
        Spot t2 = on_side(spot, ~way >> 1 & 1);
        int t1_city = city_at(patch, mate_of(patch, t2).port);
        Length opened = measure(patch, city, t1_city);
        for (int index = team.lane / WAY_LANES; index < NEAR; index += TEAM_SIZE / WAY_LANES) {
            Neighbour near = neighbour_of(patch, city, index);
            if (near.distance >= opened) break;
            Spot t3 = spot_at(patch, 2 * patch->base->places[near.city] + (way & 1));
            offer_moves(patch, &best, t2, t1_city, t3, near.city, opened - near.distance,
                        (way * NEAR + index) * (2 * NEAR + 1));
        }
    }
    int is_mine = wins(team, &best, &patch->effort);
    if (best.number == NO_OFFER) return 0;
    BY_ONE_LANE(is_mine, make_move(patch, best));
    return best.gain;
}

// The last end that is awake, now put to sleep, or -1.
INLINE int take_awake_end(Team team, Patch *patch) {
    int last = -1;
    FOR_ENDS(team, patch, end) last = patch->pieces->is_awake[end] ? end : last;
    last = team_max(team, last);
    BY_ONE_LANE(team.lane == 0 && last >= 0, patch->pieces->is_awake[last] = 0);
    return last;
}

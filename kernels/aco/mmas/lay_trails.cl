// The MAX-MIN rule: all trails evaporate, one good tour deposits, and none falls under a floor.
//
// Trails are held as logarithms, in units of their ceiling, 1 / (rho * length), at which they
// start. A team takes TRAIL_BLOCK cities. It streams the trails once, so memory bounds it where the
// launch itself does not.

#include "pool/pool.h"
#include "aco/mmas/slots.h"

// For `count` blocks from `first` on: trail = max(least, kept * trail + laid, if the tour has it).
KERNEL lay_trails(GLOBAL const Tour *RESTRICT tours, GLOBAL const City *RESTRICT candidates,
                  GLOBAL float *RESTRICT log_trails, float kept, float laid, float least,
                  int colony, int first, int count) {
    JOIN_TEAM(team);
    if (team.id >= count) return;
    GLOBAL const Tour *tour = tours + colony;
    int start = (first + team.id) * TRAIL_BLOCK;
    for (int city = start; city < min(start + TRAIL_BLOCK, CITIES); city++) {
        int place = tour->places[city], next = tour->order[place_after(place)];
        int previous = SYMMETRIC ? tour->order[place_before(place)] : next;
        FOR_SLOTS(team, city, slot) {
            vint other = to_vint(vload(candidates + slot));
            vfloat deposit = other == next || other == previous ? (vfloat)(laid) : (vfloat)(0.0f);
            vfloat trail = kept * fast_exp2(vload(log_trails + slot)) + deposit;
            vstore(fast_log2(larger(trail, (vfloat)(least))), log_trails + slot);
        }
    }
}

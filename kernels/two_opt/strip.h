// The inner loop of both searches: one edge, the row, against a strip of edges, the columns.
//
// It works on estimates in floats, which err only towards a larger gain, and passes the few moves
// that they cannot rule out to the exact test. A lane keeps COLUMNS consecutive edges in registers.
// As the row goes from city to city, each distance serves the row before it and the row after.

#include "two_opt/shortlist.h"

#define COLUMNS 4
#define STRIP_WIDTH (COLUMNS * TEAM_WIDTH)
// The reach of an edge that is not there.
#define NO_EDGE (-1e30f)

typedef struct {
    vfloat axis[AXES];
} Spots;

INLINE Spots spots_of(Waypoint waypoint) {
    Spots spots;
    float coordinates[] = {waypoint.x, waypoint.y, waypoint.z};
    UNROLL for (int axis = 0; axis < AXES; axis++) spots.axis[axis] = (vfloat)(coordinates[axis]);
    return spots;
}

INLINE Spots gather_spots(GLOBAL const Waypoint *waypoints, vint indices) {
#if VECTOR_WIDTH == 1
    return spots_of(waypoints[indices]);
#else
    Spots spots;
    UNROLL for (int axis = 0; axis < AXES; axis++)
        spots.axis[axis] = vgather(vfloat, &waypoints->x + axis, 4 * indices);
    return spots;
#endif
}

#ifndef NORM
// With no formula, a city's one coordinate is its number.
INLINE vfloat estimate(Distances table, Spots from, Spots to) {
    vuint cells = to_vuint(to_vint(from.axis[0]) * CITIES + to_vint(to.axis[0]));
    return vgather(vfloat, table, cells);
}
#else
// The host has scaled the coordinates, so that only the norm is left of each formula.
INLINE vfloat estimate(Distances table, Spots from, Spots to) {
    vfloat total;
    UNROLL for (int axis = 0; axis < AXES; axis++) {
        vfloat apart = from.axis[axis] - to.axis[axis];
        if (NORM != NORM_EUCLIDEAN) apart = larger(apart, -apart);
#if NORM == NORM_MOTORS
        if (axis == 0) apart = -larger(-apart, -larger(apart - FULL_TURN, FULL_TURN - apart));
#endif
        if (axis == 0) total = NORM == NORM_EUCLIDEAN ? apart * apart : apart;
        else if (NORM == NORM_EUCLIDEAN) total = apart * apart + total;
        else total = NORM == NORM_MANHATTAN ? total + apart : larger(total, apart);
    }
    return NORM == NORM_EUCLIDEAN ? fast_sqrt(total) : total;
}
#endif

// The two old edges of a move carry the allowance for all four estimates and for their rounding.
INLINE vfloat reach_between(Distances table, Spots from, Spots to) {
    return estimate(table, from, to) * (1.0f + 2.1f * SQRT_ERROR + 1e-6f) + EDGE_ALLOWANCE;
}

INLINE float reach_of_edge(const Search *search, int place) {
    GLOBAL const City *tour = search->space->tour;
    Spots from = spots_of(search->spots[tour[place]]);
    Spots to = spots_of(search->spots[tour[place_after(place)]]);
    return first_of(reach_between(search->distances, from, to));
}

// Where no detour is shorter than the direct way, a move gains at most twice either old edge.
INLINE int is_long(float reach, Length floor) { return !IS_METRIC || 2.0f * reach >= (float)floor; }

typedef struct {
    Spots ends[COLUMNS + 1];
    vfloat reach[COLUMNS];
    // To each end, from the city at which the row starts.
    vfloat from_row[COLUMNS + 1];
} Strip;

// The first column of each of a lane's elements, from the strip's own first.
INLINE vint columns_of(Team team) { return COLUMNS * (team_column(team) + VECTOR_INDICES); }

INLINE void start_row(const Search *search, Strip *strip, Waypoint start) {
    UNROLL for (int k = 0; k <= COLUMNS; k++)
        strip->from_row[k] = estimate(search->distances, spots_of(start), strip->ends[k]);
}

// Tries the row, and starts the next at its end. `spare` is the row's reach less the bar.
// Column k sets the bit `first_bit + k` of `suspects` if it might reach the bar.
INLINE vuint try_row(const Search *search, Strip *strip, Waypoint end, float spare,
                     vuint suspects, int first_bit) {
    Strip before = *strip;
    start_row(search, strip, end);
    UNROLL for (int k = 0; k < COLUMNS; k++) {
        vfloat added = before.from_row[k] + strip->from_row[k + 1];
        vfloat looped = before.from_row[k + 1] + strip->from_row[k];
        if (PRUNED) added = smaller(added, looped);
        suspects = added <= strip->reach[k] + spare ? suspects | 1u << (first_bit + k) : suspects;
    }
    return suspects;
}

// A lane's suspects, to be taken one at a time.
typedef struct {
    u32 bits[VECTOR_WIDTH];
    int element;
} Suspects;

INLINE Suspects suspects_from(vuint bits) {
    Suspects suspects;
    vstore(bits, suspects.bits);
    suspects.element = 0;
    return suspects;
}

// Gives false when none is left.
INLINE int take_suspect(Team team, Suspects *suspects, int *row, int *column) {
    int element = VECTOR_WIDTH == 1 ? 0 : suspects->element;
    while (!suspects->bits[element])
        if (++element == VECTOR_WIDTH) return 0;
    int bit = 31 - clz(suspects->bits[element]);
    suspects->bits[element] ^= 1u << bit;
    suspects->element = element;
    *row = bit / COLUMNS;
    *column = COLUMNS * (team_column(team) + element) + bit % COLUMNS;
    return 1;
}

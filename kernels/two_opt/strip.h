// The inner loop of both searches: one edge, the row, against a strip of edges, the columns.
//
// It works on estimates in floats, which err only towards a larger gain, and passes the few moves
// that they cannot rule out to the exact test. A lane keeps COLUMNS consecutive edges in registers.
// As the row goes from city to city, each distance serves the row before it and the row after.

#include "two_opt/suspects.h"

#define ROW_BITS ((1u << COLUMNS) - 1)
#define STRIP_WIDTH (COLUMNS * TEAM_WIDTH)
// The reach of an edge that is not there.
#define NO_EDGE (-1e30f)

typedef struct {
    vfloat axis[AXES];
} Spots;

INLINE Spots spots_of(GLOBAL const Waypoint *waypoint) {
    Spots spots;
    float coordinates[] = {waypoint->x, waypoint->y, waypoint->z};
    UNROLL for (int axis = 0; axis < AXES; axis++) spots.axis[axis] = (vfloat)(coordinates[axis]);
    return spots;
}

INLINE Spots gather_spots(GLOBAL const Waypoint *waypoints, vint indices) {
#if VECTOR_WIDTH == 1
    return spots_of(waypoints + indices);
#else
    Spots spots;
    UNROLL for (int axis = 0; axis < AXES; axis++)
        spots.axis[axis] = vgather(vfloat, &waypoints->x + axis, 4 * indices);
    return spots;
#endif
}

#ifndef NORM
// With no formula, a city's one coordinate is its number.
INLINE vfloat separation(Distances table, Spots from, Spots to) {
    vuint cells = to_vuint(to_vint(from.axis[0]) * CITIES + to_vint(to.axis[0]));
    return vgather(vfloat, table, cells);
}
#define IS_SQUARED 0
#else
// The host has scaled the coordinates, so that only the norm is left of each formula.
INLINE vfloat separation(Distances table, Spots from, Spots to) {
    vfloat total;
    UNROLL for (int axis = 0; axis < AXES; axis++) {
        vfloat apart = from.axis[axis] - to.axis[axis];
        if (NORM != NORM_EUCLIDEAN) apart = larger(apart, -apart);
#if NORM == NORM_MOTORS
        if (axis == 0) apart = smaller(apart, larger(apart - FULL_TURN, FULL_TURN - apart));
#endif
        if (axis == 0) total = NORM == NORM_EUCLIDEAN ? apart * apart : apart;
        else if (NORM == NORM_EUCLIDEAN) total = apart * apart + total;
        else total = NORM == NORM_MANHATTAN ? total + apart : larger(total, apart);
    }
    return total;
}
#define IS_SQUARED (NORM == NORM_EUCLIDEAN)
#endif

// A new edge is estimated from below, times SCALE. Halving a float's bits halves its exponent,
// which in one quick step gives this constant times its square root, or up to 6% less.
#define SCALE (IS_SQUARED ? 8.131518e-20f : 1.0f)
INLINE vfloat estimate(Distances table, Spots from, Spots to) {
    vfloat length = separation(table, from, to);
    return IS_SQUARED ? from_bits(bits_of(length) >> 1) : length;
}

// An old edge is estimated from above, and carries the allowance for one new edge's errors too.
// Coordinates lose digits in proportion to their size.
INLINE vfloat reach_between(Distances table, Spots from, Spots to) {
    vfloat length = separation(table, from, to);
    if (IS_SQUARED) length = fast_sqrt(length);
    length = length * (1.0f + IS_SQUARED * SQRT_ERROR + 4e-6f) + EDGE_ALLOWANCE;
#ifdef NORM
    UNROLL for (int axis = 0; axis < AXES; axis++)
        length += COORDINATE_ERROR * larger(from.axis[axis], -from.axis[axis]);
#endif
    return length;
}

INLINE float reach_of_edge(const Search *search, int place) {
    GLOBAL const City *tour = search->space->tour;
    Spots from = spots_of(search->spots + tour[place]);
    Spots to = spots_of(search->spots + tour[place + 1]);
    return first_of(reach_between(search->distances, from, to));
}

// Where no detour is shorter than the direct way, a move gains at most twice either old edge.
INLINE int is_long(float reach, Length floor) {
    return !LEAVES_EDGES_OUT || 2.0f * reach >= (float)floor;
}

typedef struct {
    Spots ends[COLUMNS + 1];
    vfloat reach[COLUMNS];
    // To each end, from the city at which the row starts.
    vfloat from_row[COLUMNS + 1];
} Strip;

// The first column of each of a lane's elements, from the strip's own first.
INLINE vint columns_of(Team team) { return COLUMNS * (team_column(team) + VECTOR_INDICES); }

INLINE void start_row(const Search *search, Strip *strip, GLOBAL const Waypoint *start) {
    UNROLL for (int k = 0; k <= COLUMNS; k++)
        strip->from_row[k] = estimate(search->distances, spots_of(start), strip->ends[k]);
}

// Tries the row, and starts the next at its end.
// Column k sets the bit `first_bit + k` of `suspects` if it might reach the bar. Where suspects are
// rare it is quicker to `lump` a lane's columns, so that any one sets the bits of all.
INLINE vuint try_row(const Search *search, Strip *strip, float reach, GLOBAL const Waypoint *end,
                     vuint suspects, int first_bit, int lump) {
    Strip before = *strip;
    start_row(search, strip, end);
    vint all_clear = (vint)(-1);
    UNROLL for (int k = 0; k < COLUMNS; k++) {
        vfloat added = before.from_row[k] + strip->from_row[k + 1];
        vfloat looped = before.from_row[k + 1] + strip->from_row[k];
        if (PRUNED) added = smaller(added, looped);
        vfloat spare = (strip->reach[k] - (float)search->bar) * SCALE;
        vint is_clear = added > (vfloat)(reach) * SCALE + spare;
        all_clear &= is_clear;
        if (!lump) suspects = is_clear ? suspects : suspects | 1u << (first_bit + k);
    }
    if (lump) suspects = all_clear ? suspects : suspects | ROW_BITS << first_bit;
    return suspects;
}

// Hands on the moves whose bits are set. Row k of the bits is `first_row + k * row_step`.
INLINE void hand_on(Team team, Search *search, vuint suspects, int first_row, int row_step,
                    int first_column) {
    if (VECTOR_WIDTH > 1 && !vany(suspects)) return;
    u32 elements[VECTOR_WIDTH];
    vstore(suspects, elements);
    for (int element = 0; element < VECTOR_WIDTH; element++) {
        int columns = first_column + COLUMNS * (team_column(team) + element), is_left;
        u32 bits = elements[element];
        do {
            u32 bit = 31 - clz(bits | 1);
            int row = first_row + bit / COLUMNS * row_step;
            is_left = queue_suspects(team, search, bits != 0, row, columns + bit % COLUMNS);
            bits &= ~(1u << bit);
        } while (is_left);
    }
}

// A sweep tries every pair of edges. First the tour is laid out as waypoints, for the pruned search
// without the edges that are too short to reach the floor.
//
// The pairs make a triangle, which is cut into strips of columns, and each strip into blocks of
// ROWS rows. The blocks are numbered through, so that a sweep can be shared out or broken off at
// any one. The strips end at the last edge: only the first, which has the fewest rows, is not full.

#include "two_opt/strip.h"

// A block has a bit for each of a lane's moves in one word.
#define ROWS 8
#define BLOCK_MOVES (ROWS * STRIP_WIDTH)

// Where a waypoint goes depends on all before it, so one team does this.
INLINE void lay_out(Team team, const Search *search, Climber *climber) {
    GLOBAL Workspace *space = search->space;
    int count = 0, long_edges = 0;
    for (int start = 0; start <= CITIES; start += TEAM_SIZE) {
        int place = start + team.lane, added;
        Waypoint waypoint = search->spots[space->tour[place]];
        float reach = reach_of_edge(search, place);
        float reach_here = reach_of_edge(search, max(place - 1, 0));
        int starts_edge = place < CITIES && is_long(reach, search->floor);
        int is_needed = starts_edge || (place <= CITIES && is_long(reach_here, search->floor));
        int index = count + team_rank(team, is_needed, &added);
        count += added;
        long_edges += starts_edge;
        waypoint.reach = starts_edge ? reach : NO_EDGE;
        if (is_needed) {
            space->waypoints[index] = waypoint;
            space->waypoint_places[index] = (City)place;
        }
    }
    // The last strip and the last block run over the end.
    Waypoint nowhere = {0.0f, 0.0f, 0.0f, NO_EDGE};
    for (int k = team.lane; k < ROWS; k += TEAM_SIZE) space->waypoints[count + k] = nowhere;
    if (team.lane == 0) space->next_entry = 0;
    climber->waypoints = count;
    climber->long_edges = team_count(team, long_edges);
}

// The edges, rounded up to whole blocks. The last strip has as many rows.
INLINE int sweep_size(int waypoints) { return (waypoints - 1 + ROWS - 1) / ROWS * ROWS; }

INLINE int blocks_in_sweep(int waypoints) {
    int size = sweep_size(waypoints), strips = (size + STRIP_WIDTH - 1) / STRIP_WIDTH;
    return strips * (size / ROWS) - strips * (strips - 1) / 2 * (STRIP_WIDTH / ROWS);
}

// The bits of a block whose column lies at least two past its row, for a lane's first column
// so far ahead of the block's first row.
INLINE u32 bits_ahead(int ahead) {
    u32 bits = 0;
    UNROLL for (int bit = 0; bit < ROWS * COLUMNS; bit++)
        bits |= (u32)(ahead + bit % COLUMNS >= bit / COLUMNS + 2) << bit;
    return bits;
}

INLINE vuint above_diagonal(vint ahead) {
    vuint bits = (vuint)(0u);
    UNROLL for (int least = 0; least <= ROWS + COLUMNS; least += COLUMNS)
        bits = ahead >= least ? (vuint)(bits_ahead(least)) : bits;
    return bits;
}

INLINE vuint try_block(const Search *search, Strip *strip, int row, int lump) {
    GLOBAL const Waypoint *rows = search->space->waypoints + row;
    vuint suspects = (vuint)(0u);
    UNROLL for (int k = 0; k < ROWS; k++)
        suspects = try_row(search, strip, rows[k].reach, rows + k + 1, suspects, k * COLUMNS, lump);
    return suspects;
}

INLINE void sweep_strip(Team team, Search *search, int first_column, int row, int last_row) {
    GLOBAL const Waypoint *waypoints = search->space->waypoints;
    vint columns = first_column + columns_of(team);
    vint loaded = columns < 0 ? (vint)(0) : columns;
    Strip strip;
    UNROLL for (int k = 0; k <= COLUMNS; k++) strip.ends[k] = gather_spots(waypoints + k, loaded);
    UNROLL for (int k = 0; k < COLUMNS; k++)
        strip.reach[k] = vgather(vfloat, &waypoints[k].reach, 4 * loaded);

    start_row(search, &strip, waypoints + row);
    // Away from the diagonal, a scan has few suspects.
    for (; !PRUNED && row < min(last_row, first_column - ROWS); row += ROWS)
        hand_on(team, search, try_block(search, &strip, row, 1), row, 1, first_column);
    for (; row < last_row; row += ROWS) {
        vuint suspects = try_block(search, &strip, row, 0);
        if (row + ROWS >= first_column) suspects &= above_diagonal(columns - row);
        hand_on(team, search, suspects, row, 1, first_column);
    }
}

// Sweeps the blocks from `first` up to `last`, which are counted from the last strip back.
INLINE void sweep(Team team, Search *search, int waypoints, int first, int last) {
    int before = 0;
    for (int end = sweep_size(waypoints); before < last; end -= STRIP_WIDTH) {
        int from = max(first - before, 0), to = min(last - before, end / ROWS);
        before += end / ROWS;
        if (from < to) sweep_strip(team, search, end - STRIP_WIDTH, from * ROWS, to * ROWS);
    }
}

// Tries the two edges that a move has made against all the others.
INLINE void sweep_new_edges(Team team, Crew crew, Search *search, Move move, const float *reach) {
    GLOBAL const City *tour = search->space->tour;
    int rows[2] = {move.first, move.second};
    Share share = share_of(crew, CITIES, STRIP_WIDTH);
    for (int first = share.first; first < share.end; first += STRIP_WIDTH) {
        Strip strip;
        UNROLL for (int k = 0; k <= COLUMNS; k++) {
            vint cities = vgather(vint, tour + first + k, columns_of(team));
            strip.ends[k] = gather_spots(search->spots, cities);
        }
        UNROLL for (int k = 0; k < COLUMNS; k++) {
            vfloat length = reach_between(search->distances, strip.ends[k], strip.ends[k + 1]);
            strip.reach[k] = first + k + columns_of(team) < CITIES ? length : (vfloat)(NO_EDGE);
        }
        vuint bits = (vuint)(0u);
        UNROLL for (int k = 0; k < 2; k++) {
            if (!is_long(reach[k], search->floor)) continue;
            start_row(search, &strip, search->spots + tour[rows[k]]);
            GLOBAL const Waypoint *end = search->spots + tour[rows[k] + 1];
            bits = try_row(search, &strip, reach[k], end, bits, k * COLUMNS, 0);
            // The row itself and its two neighbours would always be suspects, and are no moves.
            vuint ahead = to_vuint(first + columns_of(team) - rows[k] + COLUMNS);
            vuint beside = (vuint)(7u << (COLUMNS - 1)) >> (ahead & 31u) & ROW_BITS;
            bits = ahead < 32u ? bits & ~(beside << k * COLUMNS) : bits;
        }
        hand_on(team, search, bits, move.first, move.second - move.first, first);
    }
}

// Blocked Floyd-Warshall. Each phase lets paths pass through one more block of BLOCK vertices:
//
//     table = min(table, columns x (closure of the pivot x rows)),  where x is the min-plus product
//
// `columns` and `rows` are the block's part of the table, and the pivot is where they cross.
// Nearly all the time goes to `update_table`, in which a team takes tiles of the table, and each
// lane holds LANE_ROWS by LANE_COLUMNS cells in registers. An addition and a minimum for each cell
// and step bound it. Both panels are packed tile by tile, so that a team reads them in order.
//
// The table has a row for each vertex, SIDE cells long. The host defines the sizes named here.

#include "paths/pairs/table.h"

#define LANE_VECTORS (LANE_COLUMNS / VECTOR_WIDTH)
#define TILE_COLUMNS (LANES_ACROSS * LANE_COLUMNS)
#define TILE_ROWS (TEAM_SIZE / LANES_ACROSS * LANE_ROWS)
#define TILES_ACROSS (SIDE / TILE_COLUMNS)
#define TILES_DOWN (SIDE / TILE_ROWS)

// A lane's part of a tile's row, and of a column. They are aligned for a GPU's widest loads.
typedef struct ALIGNED(16) {
    vdistance at[LANE_VECTORS];
} Across;

typedef struct ALIGNED(16) {
    Distance at[LANE_ROWS];
} Down;

// A team takes one row. Rows and columns past the last vertex stand for vertices with no arcs.
KERNEL lay_out_arcs(GLOBAL const u32 *RESTRICT offsets, GLOBAL const HeldArc *RESTRICT arcs,
                    GLOBAL Distance *RESTRICT table, int first, int count) {
    JOIN_TEAM(team);
    if (team.id >= count) return;
    u32 vertex = first + team.id;
    GLOBAL Distance *row = table + (u64)vertex * SIDE;
    for (int i = team.lane; i < SIDE; i += TEAM_SIZE) row[i] = i == vertex ? 0 : UNREACHED;
    team_sync();
    if (vertex >= VERTICES) return;
    OVERLAP_LOADS for (u32 i = offsets[vertex] + team.lane; i < offsets[vertex + 1]; i += TEAM_SIZE)
        row[arc_at(arcs, i).vertex] = arc_at(arcs, i).weight;
}

INLINE u32 packed_column_cell(u32 row, u32 step) {
    return (row / TILE_ROWS * BLOCK + step) * TILE_ROWS + row % TILE_ROWS;
}

// A team packs one tile's rows of the block's columns. The pivot is copied out too, transposed.
KERNEL pack_columns(GLOBAL const Distance *RESTRICT table, GLOBAL Distance *RESTRICT columns,
                    GLOBAL Distance *RESTRICT pivots, int block_start) {
    JOIN_TEAM(team);
    if (team.id >= TILES_DOWN * PACK_PARTS) return;
    const int cells = TILE_ROWS * BLOCK / PACK_PARTS;
    OVERLAP_LOADS for (int i = team.lane; i < cells; i += TEAM_SIZE) {
        u32 row = team.id / PACK_PARTS * TILE_ROWS + i % TILE_ROWS;
        u32 step = team.id % PACK_PARTS * (BLOCK / PACK_PARTS) + i / TILE_ROWS;
        Distance cell = table[(u64)row * SIDE + block_start + step];
        columns[packed_column_cell(row, step)] = cell;
        if (row - block_start < BLOCK) pivots[step * BLOCK + row - block_start] = cell;
    }
}

// Squaring doubles the hops of the pivot's paths, and unlike Floyd-Warshall's own steps it has work
// for many teams. `pivots` has two sides, which squarings read and fill in turn.
KERNEL square_pivot(GLOBAL Distance *pivots, int side) {
    JOIN_TEAM(team);
    GLOBAL const Distance *before = pivots + side * BLOCK * BLOCK;
    Share share = share_of(BLOCK * BLOCK / TEAM_WIDTH, team.id, SQUARING_TEAMS);
    for (u32 strip = share.at; strip < share.end; strip++) {
        u32 cell = strip * TEAM_WIDTH + team_column(team);
        GLOBAL const Distance *row = before + cell / BLOCK * BLOCK, *column = before + cell % BLOCK;
        vdistance least = (vdistance)(UNREACHED);
        _Pragma("unroll 32") for (int step = 0; step < BLOCK; step++)
            least = shorter(least, row[step] + vload(column + step * BLOCK));
        vstore(least, pivots + !side * BLOCK * BLOCK + cell);
    }
}

// Lowers a lane's cells by the min-plus product of its parts of the two panels.
INLINE void multiply(Across *cells, GLOBAL const Down *down, u32 down_step,
                     GLOBAL const Across *across, u32 across_step) {
    _Pragma("unroll 4") for (u32 step = 0; step < BLOCK; step++) {
        Down left = down[step * down_step];
        Across top = across[step * across_step];
        UNROLL for (int row = 0; row < LANE_ROWS; row++)
            UNROLL for (int k = 0; k < LANE_VECTORS; k++)
                cells[row].at[k] = shorter(cells[row].at[k], left.at[row] + top.at[k]);
    }
}

// A team takes one tile of the block's rows, leads them through the closed pivot, and packs them.
KERNEL pack_rows(GLOBAL const Across *RESTRICT table, GLOBAL const Down *RESTRICT pivots,
                 GLOBAL Across *RESTRICT rows, int block_start, int side) {
    JOIN_TEAM(team);
    if (team.id >= TILES_ACROSS * (BLOCK / TILE_ROWS)) return;
    const u32 row_length = SIDE / LANE_COLUMNS;
    u32 tile = team.id / (BLOCK / TILE_ROWS), lane_column = team.lane % LANES_ACROSS;
    u32 lane_row = team.lane / LANES_ACROSS, column = tile * LANES_ACROSS + lane_column;
    u32 first_row = team.id % (BLOCK / TILE_ROWS) * TILE_ROWS + lane_row * LANE_ROWS;
    GLOBAL const Across *block = table + (u64)block_start * row_length + column;

    Across cells[LANE_ROWS];
    UNROLL for (int row = 0; row < LANE_ROWS; row++)
        cells[row] = block[(first_row + row) * row_length];
    GLOBAL const Down *pivot = pivots + (side * BLOCK * BLOCK + first_row) / LANE_ROWS;
    multiply(cells, pivot, BLOCK / LANE_ROWS, block, row_length);
    UNROLL for (int row = 0; row < LANE_ROWS; row++)
        rows[(tile * BLOCK + first_row + row) * LANES_ACROSS + lane_column] = cells[row];
}

// A team takes a run of RUN tiles across. Teams that follow each other share that part of `rows`.
KERNEL update_table(GLOBAL const Down *RESTRICT columns, GLOBAL const Across *RESTRICT rows,
                    GLOBAL Across *RESTRICT table, int first, int count) {
    JOIN_TEAM(team);
    if (team.id >= count) return;
    const u32 row_length = SIDE / LANE_COLUMNS, lanes_down = TEAM_SIZE / LANES_ACROSS;
    u32 tile_row = (first + team.id) % TILES_DOWN, run = (first + team.id) / TILES_DOWN * RUN;
    u32 lane_row = team.lane / LANES_ACROSS, lane_column = team.lane % LANES_ACROSS;
    GLOBAL const Down *down = columns + tile_row * BLOCK * lanes_down + lane_row;
    GLOBAL Across *own = table + (u64)(tile_row * TILE_ROWS + lane_row * LANE_ROWS) * row_length;

    for (u32 tile = run; tile < min(run + RUN, (u32)TILES_ACROSS); tile++) {
        GLOBAL Across *corner = own + tile * LANES_ACROSS + lane_column;
        Across cells[LANE_ROWS];
        UNROLL for (int row = 0; row < LANE_ROWS; row++) cells[row] = corner[row * row_length];
        GLOBAL const Across *across = rows + tile * BLOCK * LANES_ACROSS + lane_column;
        multiply(cells, down, lanes_down, across, LANES_ACROSS);
        UNROLL for (int row = 0; row < LANE_ROWS; row++) corner[row * row_length] = cells[row];
    }
}

// Random tours. Each place finds its city by itself, so lanes share no state and any number of
// them make the same tour.
//
// The places are laid out as a rectangle, SHUFFLE_COLUMNS wide. A round rotates every column by a
// random amount, then every row (a Feistel network). Whatever lands past the last city goes again.

#include "random.h"

#define SHUFFLE_ROWS ((CITIES + SHUFFLE_COLUMNS - 1) / SHUFFLE_COLUMNS)
// A small rectangle has few rotations to choose from, and mixes slowly.
#define SHUFFLE_ROUNDS (CITIES < 64 ? 16 : 4)

INLINE u32 rotated(u32 index, u32 size, u32 bits) {
    index += mul_hi(bits, size);
    return index < size ? index : index - size;
}

INLINE int shuffled(Stream stream, u32 place) {
    do {
        u32 row = place / SHUFFLE_COLUMNS, column = place % SHUFFLE_COLUMNS;
        for (u32 turn = 0; turn < 2 * SHUFFLE_ROUNDS; turn += 2) {
            row = rotated(row, SHUFFLE_ROWS, random_bits(stream, turn << 16 | column));
            column = rotated(column, SHUFFLE_COLUMNS, random_bits(stream, (turn + 1) << 16 | row));
        }
        place = row * SHUFFLE_COLUMNS + column;
    } while (place >= CITIES);
    return place;
}

// Who breeds with whom. Members are numbered island after island.

#include "genetic/migration.h"
#include "random.h"

// Parent B is so many members on from parent A. Between islands it is edges that migrate, and not
// whole tours: one member in each generation takes its mate from another island.
INLINE int mate_of_member(u64 seed, u64 step, int member, int islands, int population) {
    int island = member / population, index = member % population;
    u64 key = key_of(seed + 1, step, island);
    int mate = (index + 1 + mul_hi((u32)key, population - 1u)) % population;
    if (MIGRATION != MIGRATION_NONE && mate == step % population) {
        int hops = MIGRATION == MIGRATION_ALL ? mul_hi((u32)(key >> 32), islands - 1u) : 0;
        island = (island + islands - 1 - hops) % islands;
    }
    return island * population + mate;
}

// One dialect for CUDA and OpenCL C 1.2, on GPUs and CPUs.
//
// A kernel is written for a team: the lanes that work on one ant, row or block. On a GPU a team
// is many threads that each hold one value. On a CPU it is one thread that holds a vector of
// them. Either way it covers TEAM_WIDTH values at a time, and this loop visits each value once:
//
//     for (int i = team_column(team); i < count; i += TEAM_WIDTH) ... vload(array + i) ...
//
// The host defines TEAM_FORM, TEAM_SIZE, TEAMS_PER_GROUP, GROUPS_PER_UNIT and VECTOR_WIDTH.

#include "portable/language.h"
#include "portable/vectors.h"
#include "portable/teams.h"

#define TEAM_WIDTH (TEAM_SIZE * VECTOR_WIDTH)

INLINE int team_column(Team team) { return team.lane * VECTOR_WIDTH; }

// A GPU thread stalls at the first use of a load, so it should issue many before using any.
// A CPU runs ahead by itself.
#if TEAM_SIZE > 1
#define LOADS_IN_FLIGHT 8
#define OVERLAP_LOADS PARTLY_UNROLL
#else
#define LOADS_IN_FLIGHT 1
#define OVERLAP_LOADS
#endif

// Of up to four 16-bit items with rising limits, the first whose limit is above `x`, or else the
// last. A CPU compiler would turn the chain of selects into branches that cannot be predicted.
INLINE int first_above(u32 x, const u32 *limits, const int *items, int count) {
#if TEAM_SIZE == 1
    u64 packed = 0;
    int passed = 0;
    UNROLL for (int k = 0; k < count; k++) packed |= (u64)items[k] << 16 * k;
    UNROLL for (int k = 0; k < count - 1; k++) passed += x >= limits[k];
    return (u16)(packed >> 16 * passed);
#else
    int item = items[count - 1];
    UNROLL for (int k = count - 2; k >= 0; k--) item = x < limits[k] ? items[k] : item;
    return item;
#endif
}

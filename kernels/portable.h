// One dialect for CUDA and OpenCL C 1.2, on GPUs and CPUs.
//
// A kernel is written for a team: the lanes that work on one ant, row or block. On a GPU a team
// is many threads that each hold one value. On a CPU it is one thread that holds a vector of
// them. Either way it covers TEAM_WIDTH values at a time, and this loop visits each value once:
//
//     for (int i = team_column(team); i < count; i += TEAM_WIDTH) ... vload(array + i) ...
//
// The host defines TEAM_FORM, TEAM_SIZE, TEAMS_PER_GROUP and VECTOR_WIDTH for the device.

#include "portable/language.h"
#include "portable/vectors.h"
#include "portable/teams.h"

#define TEAM_WIDTH (TEAM_SIZE * VECTOR_WIDTH)

INLINE int team_column(Team team) { return team.lane * VECTOR_WIDTH; }

// A GPU thread stalls at the first use of a load, so it should issue many before using any.
// A CPU runs ahead by itself.
#if TEAM_SIZE > 1
#define LOADS_IN_FLIGHT 8
#else
#define LOADS_IN_FLIGHT 1
#endif

// `condition ? a : b` for a condition that is a coin toss, which a CPU must not branch on.
INLINE int choose(int condition, int a, int b) {
#if TEAM_SIZE == 1
    return b ^ ((a ^ b) & -condition);
#else
    return condition ? a : b;
#endif
}

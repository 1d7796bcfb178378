// An ant, and what it can see.

#include "aco/ladder/generator.h"
#include "aco/ladder/visited.h"
#include "aco/ladder/weight.h"

// No pointer here is RESTRICT: NVIDIA's compiler would then take the read-only path unasked.
typedef struct {
    Rule rule;
    GLOBAL const float *trails;
    GLOBAL const Distance *distances;
    GLOBAL const float *weights;
    GLOBAL const u16 *neighbours;
    Visited visited;
    Generator generator;
    int here;
    u32 sectors, scans;
} Ant;

#if READ_ONLY_PATH
#define read_float load_read_only
#define read_u16 load_u16_read_only
#define read_floats vload_read_only
#else
#define read_float(address) (*(address))
#define read_u16(address) (*(address))
#define read_floats vload
#endif

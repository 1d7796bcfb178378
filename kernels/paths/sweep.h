// What a team holds through a round, and how it leaves vertices for later.
// The host defines RING, a power of two: how many vertices a team can keep for itself.

#include "paths/rounds.h"

enum { TAKEN, RELAXED, IMPROVED, POSTED, BATCHES, EFFORTS };
#include "effort.h"

#define ARCS_IN_FLIGHT (TEAM_SIZE > 1 ? 4 : 1)
#define HAS_PILE (METHOD == NEAR_FAR)

#include "paths/outbox.h"

// Some arcs of a vertex.
typedef struct {
    u32 vertex;
    Distance distance;
    u32 first;
    u32 count;
} Task;

typedef struct {
    u32 vertex;
    u32 first;
} Chunk;

typedef struct {
    Distance distance;
    u32 vertex;
} Visit;

typedef struct {
    GLOBAL const u32 *offsets;
    GLOBAL const HeldArc *arcs;
    GLOBAL const Weight *lightest;  // of each vertex's arcs
    GLOBAL Distance *distances;
    GLOBAL u32 *parents;
    GLOBAL Chunk *next_chunks;
    GLOBAL Entry *next;
    Distance limit;
    Distance least;  // of what this lane has left for later rounds
    Outbox listed;
    Outbox piled;
    LOCAL Task *tasks;
    LOCAL u16 *hopeful;
    LOCAL Visit *ring;
    u32 ring_start;
    u32 ring_end;
    int batches;
    Effort effort;
} Sweep;

INLINE void note_least(Sweep *sweep, u32 vertex, Distance distance) {
    if (METHOD == DIJKSTRA) distance += sweep->lightest[vertex];
    sweep->least = min(sweep->least, distance);
}

// Limits only rise, so a far vertex stays on its list until it is near, and joins it only once.
INLINE void defer(Team team, Sweep *sweep, int has_one, u32 vertex, Distance distance,
                  int is_waiting) {
    int is_far = distance >= sweep->limit;
    if (has_one && (is_far || !HAS_PILE)) note_least(sweep, vertex, distance);
    if (METHOD == BELLMAN_FORD) return;
    has_one &= !(is_far && is_waiting);
    post(team, &sweep->listed, has_one && !(HAS_PILE && is_far), vertex);
    if (HAS_PILE) post(team, &sweep->piled, has_one && is_far, vertex);
}

INLINE void make_rooms(Team team, Sweep *sweep) {
    make_room(team, &sweep->listed, &sweep->effort);
    if (HAS_PILE) make_room(team, &sweep->piled, &sweep->effort);
}

// Keeps an improved vertex in the team's own ring if it can, and otherwise defers it.
INLINE void follow_up(Team team, Sweep *sweep, u32 vertex, Distance distance, Distance before) {
    int is_improved = distance < before, is_kept = 0;
    if (RING > 1 && sweep->batches > 0 && sweep->ring_end - sweep->ring_start <= RING - TEAM_SIZE) {
        is_kept = is_improved && distance < sweep->limit;
        int found, slot = (sweep->ring_end + team_rank(team, is_kept, &found)) % RING;
        Visit visit = {distance, vertex};
        if (is_kept) sweep->ring[slot] = visit;
        sweep->ring_end += found;
    }
    defer(team, sweep, is_improved && !is_kept, vertex, distance, before < UNREACHED);
    sweep->effort.of[IMPROVED] += is_improved;
}

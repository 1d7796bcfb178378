// The start and the end of a single-source solve, and the search for negative cycles.
//
// A team takes a share of the vertices. All these stream an array or two, so memory or the launch
// itself bounds them. The host defines STREAM_TEAMS.

#include "paths/rounds.h"

#define FOR_SHARE(team, vertex, count)                                       \
    for (u32 vertex = share_of(count, (team).id, STREAM_TEAMS).at + (team).lane, \
             end = share_of(count, (team).id, STREAM_TEAMS).end;             \
         vertex < end; vertex += TEAM_SIZE)

// With NOBODY for a source, every vertex is one. That reaches all negative cycles.
KERNEL start_solve(GLOBAL Distance *RESTRICT distances, GLOBAL u32 *RESTRICT parents,
                   GLOBAL u32 *RESTRICT lists, GLOBAL u32 *RESTRICT stamps,
                   GLOBAL Entry *RESTRICT ledger, GLOBAL u32 *RESTRICT frontiers, Distance width,
                   u32 source) {
    JOIN_TEAM(team);
    if (team.id >= STREAM_TEAMS) return;
    FOR_SHARE(team, vertex, VERTICES) {
        distances[vertex] = vertex == source || source == NOBODY ? 0 : UNREACHED;
        if (METHOD != BELLMAN_FORD) stamps[vertex] = 0;
        if (HAS_NEGATIVES) parents[vertex] = NOBODY;
        if (source == NOBODY) lists[vertex] = vertex;
    }
    FOR_SHARE(team, round, LOGGED_ROUNDS) frontiers[round] = 0;
    if (team.id > 0 || team.lane > 0) return;
    if (source != NOBODY) lists[0] = source;
    Entry start = blank_entry();
    start.listed = source == NOBODY ? VERTICES : 1u;
    start.least = METHOD == NEAR_FAR ? UNREACHED : 0;
    start.limit = width;
    ledger[0] = start;
    ledger[1] = blank_entry();
}

// Adds what the host wants to know to the entry of the round that would come next.
KERNEL take_stock(GLOBAL const Distance *RESTRICT distances, GLOBAL Entry *RESTRICT ledger,
                  u32 round) {
    JOIN_TEAM(team);
    if (team.id >= STREAM_TEAMS) return;
    u32 reached = 0, sum = 0;
    OVERLAP_LOADS FOR_SHARE(team, vertex, VERTICES) {
        Distance distance = distances[vertex];
        reached += distance < UNREACHED;
        sum += digest(vertex, distance);
        if (HAS_NEGATIVES && distance < LOWEST)
            global_atomic_add(&ledger[round % ENTRIES].sunk, 1u);
    }
    reached = team_count(team, reached);
    sum = team_sum_u64(team, sum);
    if (team.lane > 0) return;
    global_atomic_add(&ledger[round % ENTRIES].reached, reached);
    global_atomic_add(&ledger[round % ENTRIES].digest, sum);
}

// Each jump doubles how far back a vertex's ancestor lies. Once that is further than there are
// vertices, only those that descend from a cycle have one, and it is on the cycle.
// `ancestors` has two sides, which jumps read and fill in turn. The first reads the parents.
KERNEL jump_back(GLOBAL const u32 *parents, GLOBAL u32 *ancestors, u32 jump) {
    JOIN_TEAM(team);
    if (team.id >= STREAM_TEAMS) return;
    GLOBAL const u32 *before = jump == 0 ? parents : ancestors + (~jump & 1) * VERTICES;
    OVERLAP_LOADS FOR_SHARE(team, vertex, VERTICES) {
        u32 ancestor = before[vertex];
        ancestors[(jump & 1) * VERTICES + vertex] = ancestor == NOBODY ? NOBODY : before[ancestor];
    }
}

// One round of a single-source solve: takes vertices, and relaxes their arcs. The methods differ
// only in which vertices they take; rounds.h has that.
//
// A team takes a vertex for each lane, and then shares all their arcs out evenly. A vertex with more
// than CHUNK arcs is cut into chunks, which all teams share in the next round. Where paths have many
// hops, a team also goes on at once with the near vertices that it has improved itself, for so many
// `batches`. That saves most launches, and leaves chains of dependent reads and atomics as the
// bound. Where degrees are high, the scattered reads of distances are.
//
// The host defines CHUNK, the sizes CHUNKS, RING (a power of two) and LOGGED_ROUNDS; LOOKS_FIRST,
// if most arcs improve nothing; and LOWEST, below which no path without a cycle can lead.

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
    GLOBAL const Arc *arcs;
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
    LOCAL Visit *ring;
    u32 ring_start;
    u32 ring_end;
    int batches;
    Effort effort;
} Sweep;

// ---- Leaving vertices for later ----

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

// ---- Relaxing ----

// Lays the lanes' tasks end to end. Each then has where it starts in `count`. Gives their sum.
INLINE int line_up(Team team, Sweep *sweep, Task *task) {
    int total;
    task->count = team_scan(team, task->count, &total);
#if TEAM_SIZE > 1
    team_sync();
    sweep->tasks[team.lane] = *task;
    team_sync();
#endif
    return total;
}

INLINE Task task_with(const Sweep *sweep, Task own, u32 index) {
#if TEAM_SIZE > 1
    int lane = 0;
    UNROLL for (int step = TEAM_SIZE / 2; step > 0; step /= 2)
        lane += sweep->tasks[lane + step].count <= index ? step : 0;
    own = sweep->tasks[lane];
#endif
    return own;
}

INLINE void relax(Team team, Sweep *sweep, Task own) {
    sweep->effort.of[RELAXED] += own.count;
    int total = line_up(team, sweep, &own);
    for (int start = 0; start < total; start += ARCS_IN_FLIGHT * TEAM_SIZE) {
        u32 from[ARCS_IN_FLIGHT], to[ARCS_IN_FLIGHT];
        Distance offered[ARCS_IN_FLIGHT], held[ARCS_IN_FLIGHT];
        UNROLL for (int k = 0; k < ARCS_IN_FLIGHT; k++) {
            int index = start + k * TEAM_SIZE + team.lane, last = min(index, total - 1);
            Task task = task_with(sweep, own, last);
            Arc arc = sweep->arcs[task.first + last - task.count];
            from[k] = task.vertex;
            to[k] = arc.vertex;
            offered[k] = index < total ? task.distance + arc.weight : UNREACHED;
        }
        UNROLL for (int k = 0; k < ARCS_IN_FLIGHT; k++)
            held[k] = LOOKS_FIRST ? peek(sweep->distances + to[k]) : UNREACHED;
        int gains = 0;
        UNROLL for (int k = 0; k < ARCS_IN_FLIGHT; k++)
            if (offered[k] < held[k]) held[k] = lower_to(sweep->distances + to[k], offered[k]);
        UNROLL for (int k = 0; k < ARCS_IN_FLIGHT; k++) gains |= offered[k] < held[k];
        if (!team_max(team, gains)) continue;

        UNROLL for (int k = 0; k < ARCS_IN_FLIGHT; k++) {
            int is_improved = offered[k] < held[k];
            // Parents serve only to find negative cycles, which the host then checks.
            if (HAS_NEGATIVES && is_improved && peek(sweep->distances + to[k]) == offered[k])
                global_atomic_swap(sweep->parents + to[k], from[k]);
            follow_up(team, sweep, to[k], offered[k], held[k]);
        }
        make_rooms(team, sweep);
    }
}

// ---- Taking tasks ----

INLINE Task task_of(const Sweep *sweep, u32 vertex, Distance distance) {
    u32 first = sweep->offsets[vertex];
    Task task = {vertex, distance, first, sweep->offsets[vertex + 1] - first};
    return task;
}

INLINE void cut_into_chunks(Sweep *sweep, Task task) {
    u32 chunks = (task.count + CHUNK - 1) / CHUNK;
    GLOBAL Chunk *list = sweep->next_chunks + global_atomic_add(&sweep->next->chunks, chunks);
    for (u32 i = 0; i < chunks; i++) {
        Chunk chunk = {task.vertex, task.first + i * CHUNK};
        list[i] = chunk;
    }
    if (METHOD == DIJKSTRA || METHOD == BUCKETING) note_least(sweep, task.vertex, task.distance);
}

// Vertices under `done` have been relaxed since they were piled.
INLINE Task take_listed(Team team, Sweep *sweep, GLOBAL const u32 *list, Share *share,
                        Distance done) {
    u32 index = share->at + team.lane, last = min(index, share->end - 1);
    share->at += TEAM_SIZE;
    u32 vertex = METHOD == BELLMAN_FORD ? last : list[last];
    Distance distance = peek(sweep->distances + vertex);
    int is_due = index == last && distance >= done && distance < UNREACHED;
    int is_near = is_due && distance < sweep->limit;
    defer(team, sweep, is_due && !is_near, vertex, distance, 0);

    Task task = {vertex, distance, 0, 0};
    if (is_near) task = task_of(sweep, vertex, distance);
    sweep->effort.of[TAKEN] += is_near;
    if (task.count > CHUNK) {
        cut_into_chunks(sweep, task);
        task.count = 0;
    }
    return task;
}

INLINE Task take_chunk(Team team, Sweep *sweep, GLOBAL const Chunk *chunks, Share *share) {
    u32 index = share->at + team.lane;
    share->at += TEAM_SIZE;
    Chunk chunk = chunks[min(index, share->end - 1)];
    u32 left = sweep->offsets[chunk.vertex + 1] - chunk.first;
    Distance distance = peek(sweep->distances + chunk.vertex);
    int is_due = index < share->end && distance >= LOWEST;
    Task task = {chunk.vertex, distance, chunk.first, is_due ? min(left, (u32)CHUNK) : 0};
    return task;
}

// A vertex that has come nearer since is in other hands. One that cannot be taken now is deferred.
INLINE Task take_own(Team team, Sweep *sweep) {
    team_sync();
    u32 count = min(sweep->ring_end - sweep->ring_start, (u32)TEAM_SIZE);
    Visit visit = sweep->ring[(sweep->ring_start + min((u32)team.lane, count - 1)) % RING];
    sweep->ring_start += count;
    Task task = task_of(sweep, visit.vertex, visit.distance);
    int is_due = team.lane < count && peek(sweep->distances + visit.vertex) >= visit.distance;
    int is_taken = is_due && task.count <= CHUNK && sweep->batches > 0;
    sweep->batches--;
    defer(team, sweep, is_due && !is_taken, visit.vertex, visit.distance, 0);
    sweep->effort.of[TAKEN] += is_taken;
    task.count = is_taken ? task.count : 0;
    return task;
}

INLINE void sign_off(Team team, Sweep *sweep, GLOBAL u32 *frontier) {
    if (sweep->listed.count) send(team, &sweep->listed, &sweep->effort);
    if (HAS_PILE && sweep->piled.count) send(team, &sweep->piled, &sweep->effort);
#if DISTANCE_BITS == 32
    Distance least = -team_max(team, -sweep->least);
#else
    Distance least = team_min_u64(team, sweep->least + UNREACHED) - UNREACHED;
#endif
    int taken = team_count(team, sweep->effort.of[TAKEN]);
    if (team.lane > 0) return;
    if (least < UNREACHED) lower_to(&sweep->next->least, least);
    if (least < UNREACHED && METHOD == BELLMAN_FORD) global_atomic_add(&sweep->next->listed, 1u);
    if (taken) global_atomic_add(frontier, (u32)taken);
}

// Each list has two sides, which rounds read and fill in turn; the pile's change with each split.
// A round has TEAMS teams, of which a launch has LAUNCH_TEAMS, from `first` on.
KERNEL relax_round(GLOBAL const u32 *RESTRICT offsets, GLOBAL const Arc *RESTRICT arcs,
                   GLOBAL const Weight *RESTRICT lightest, GLOBAL Distance *distances,
                   GLOBAL u32 *parents, GLOBAL u32 *lists, GLOBAL u32 *stamps, GLOBAL Chunk *chunks,
                   GLOBAL Entry *ledger, GLOBAL u32 *frontiers, GLOBAL u32 *RESTRICT efforts,
                   Distance width, int batches, u32 round, int first) {
    JOIN_TEAM(team);
    TEAM_ARRAY(u32, boxes, (1 + HAS_PILE) * OUTBOX);
    TEAM_ARRAY(Task, tasks, TEAM_SIZE);
    TEAM_ARRAY(Visit, ring, RING);
    if (team.id >= LAUNCH_TEAMS) return;
    int id = first + team.id, side = round & 1;
    Entry now = ledger[round % ENTRIES];
    Plan plan = plan_of(now, width);
    if (id == 0 && team.lane == 0) carry_over(ledger, round, now, plan);
    if (!has_work(now)) return;

    GLOBAL u32 *piles = lists + 2 * VERTICES;
    GLOBAL const u32 *list = plan.splits_pile ? piles + (now.pile_number & 1) * VERTICES
                                              : lists + side * VERTICES;
    u32 length = plan.splits_pile ? now.piled_before + now.piled : now.listed;
    Share vertices = share_of(METHOD == BELLMAN_FORD ? VERTICES : length, id, TEAMS);
    // From the other end, so that a short list and a few chunks fall to different teams.
    Share heavy = share_of(now.chunks, TEAMS - 1 - id, TEAMS);
    if (vertices.at == vertices.end && heavy.at == heavy.end) return;

    GLOBAL Entry *next = ledger + (round + 1) % ENTRIES;
    GLOBAL u32 *pile = piles + (plan.pile_number & 1) * VERTICES + plan.pile_size;
    Sweep sweep = {offsets, arcs, lightest, distances, parents, chunks + !side * CHUNKS, next,
                   plan.limit, UNREACHED,
                   {boxes, 0, lists + !side * VERTICES, &next->listed, stamps, round + 1},
                   {boxes + OUTBOX, 0, pile, &next->piled, 0, 0},
                   tasks, ring, 0, 0, batches, {{0}}};
    for (;;) {
        Task task;
        if (vertices.at < vertices.end)
            task = take_listed(team, &sweep, list, &vertices, plan.splits_pile ? now.limit : LOWEST);
        else if (heavy.at < heavy.end)
            task = take_chunk(team, &sweep, chunks + side * CHUNKS, &heavy);
        else if (RING > 1 && sweep.ring_start != sweep.ring_end)
            task = take_own(team, &sweep);
        else
            break;
        make_rooms(team, &sweep);
        relax(team, &sweep, task);
        sweep.effort.of[BATCHES] += team.lane == 0;
    }
    sign_off(team, &sweep, frontiers + min(round, LOGGED_ROUNDS - 1u));
    book(team, &sweep.effort, efforts, id);
}

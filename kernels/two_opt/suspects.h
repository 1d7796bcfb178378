// The exact test of the moves that an estimate could not rule out.
//
// They are few and far apart, so they queue until there is one for every lane.

#include "two_opt/shortlist.h"

// Two ints for each suspect.
#define QUEUE_WORDS (4 * TEAM_SIZE)
#define LEAVES_EDGES_OUT (PRUNED && IS_METRIC)

// A lane with nothing to test passes one edge twice.
INLINE void examine(Team team, Search *search, int first, int second) {
    GLOBAL const City *tour = search->space->tour;
    Distances distances = search->distances;
    int a = tour[first], b = tour[first + 1], c = tour[second], d = tour[second + 1];
    Length removed = distance_between(distances, a, b) + distance_between(distances, c, d);
    if (second - first < 2 || second - first == CITIES - 1) removed = 0;
    Length joined = distance_between(distances, a, c) + distance_between(distances, b, d);
    Move move = {removed - joined < search->floor ? 0 : removed - joined, first, second};
    if (move.gain) search->find.move = better_move(search->find.move, move);

    // A list that has overflowed proves nothing, so from then on only the best move matters.
    if (PRUNED && search->next_entry <= SHORTLIST) {
        Length looped = distance_between(distances, a, d) + distance_between(distances, b, c);
        Length waiting = removed - looped < search->floor ? 0 : looped - removed;
        add_entries(team, search, move.gain, first, second);
        add_entries(team, search, waiting, first, second);
    } else {
        search->bar = max(search->bar, team_max_length(team, search->find.move.gain));
    }
}

// Examines the last suspects in the queue, one for each lane.
INLINE void drain_queue(Team team, Search *search) {
    int start = max(search->queued - TEAM_SIZE, 0), at = start + team.lane, first = 0, second = 0;
    team_sync();
    if (at < search->queued) {
        first = search->queue[2 * at];
        second = search->queue[2 * at + 1];
        if (LEAVES_EDGES_OUT && search->queues_waypoints) {
            first = search->space->waypoint_places[first];
            second = search->space->waypoint_places[second];
        }
    }
    team_sync();
    search->find.suspects += search->queued - start;
    search->queued = start;
    examine(team, search, first, second);
}

// Queues a pair of edges for each lane that has one. Gives false if none has.
INLINE int queue_suspects(Team team, Search *search, int has_one, int row, int column) {
    int added, at = search->queued + team_rank(team, has_one, &added);
    if (!added) return 0;
    if (has_one) {
        search->queue[2 * at] = min(row, column);
        search->queue[2 * at + 1] = max(row, column);
    }
    search->queued += added;
    if (search->queued >= TEAM_SIZE) drain_queue(team, search);
    return 1;
}

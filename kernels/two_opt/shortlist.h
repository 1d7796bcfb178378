// The pruned search's memory: every pair of edges that could gain as much as the floor.
//
// Two edges can be rejoined in two ways, of which one gives a tour and the other two loops. Which
// is which changes whenever a move reverses one of the edges and not the other, but the gains stay.
// So both ways are listed, and the one that gives two loops waits with its gain negated.

#include "two_opt/climber.h"

#if VECTOR_WIDTH == 1
#define to_vlength(x) ((Length)(x))
#elif LENGTH_BITS == 32
#define to_vlength(x) (x)
#else
#define to_vlength PASTE(convert_long, VECTOR_WIDTH)
#endif

// A list that has overflowed proves nothing, so from then on only the best move matters.
INLINE void add_entry(Search *search, Length gain, int first, int second) {
    GLOBAL Workspace *space = search->space;
    u32 entry = global_atomic_add(&space->next_entry, 1u);
    search->find.listed++;
    search->is_listing = entry < SHORTLIST;
    if (!search->is_listing) return;
    space->gains[entry] = gain;
    space->firsts[entry] = first;
    space->seconds[entry] = second;
}

// The exact test of two edges that an estimate could not rule out.
INLINE void examine(Search *search, int first, int second) {
    if (second - first < 2 || second - first == CITIES - 1) return;
    GLOBAL const City *tour = search->space->tour;
    Distances distances = search->distances;
    int a = tour[first], b = tour[first + 1], c = tour[second], d = tour[place_after(second)];
    Length removed = distance_between(distances, a, b) + distance_between(distances, c, d);
    Length joined = distance_between(distances, a, c) + distance_between(distances, b, d);
    Move move = {removed - joined, first, second};
    if (move.gain >= search->floor) search->find.move = better_move(search->find.move, move);

    if (PRUNED && search->is_listing) {
        Length looped = distance_between(distances, a, d) + distance_between(distances, b, c);
        if (move.gain >= search->floor) add_entry(search, move.gain, first, second);
        if (removed - looped >= search->floor) add_entry(search, looped - removed, first, second);
    }
    if (!search->is_listing) search->bar = max(search->bar, search->find.move.gain);
}

INLINE Move best_entry(Team team, Crew crew, GLOBAL const Workspace *space, int listed) {
    Move best = {0, 0, 0};
    int step = crew.size * TEAM_SIZE;
    for (int entry = crew.member * TEAM_SIZE + team.lane; entry < listed; entry += step) {
        Move move = {space->gains[entry], space->firsts[entry], space->seconds[entry]};
        // A CPU is quicker to guess this than to compare the rest.
        if (TEAM_SIZE > 1 || move.gain >= best.gain) best = better_move(best, move);
    }
    return best;
}

// Follows the entries' edges through a move. One that has lost an edge gains nothing from then on.
INLINE void update_entries(Team team, Crew crew, GLOBAL Workspace *space, int listed, Move move) {
    int step = crew.size * TEAM_WIDTH, mirror = move.first + move.second;
    for (int entry = crew.member * TEAM_WIDTH + team_column(team); entry < listed; entry += step) {
        vint first = vload(space->firsts + entry), second = vload(space->seconds + entry);
        vint first_turns = first > move.first && first < move.second;
        vint second_turns = second > move.first && second < move.second;
        vint is_gone = first == move.first || first == move.second || second == move.first ||
                       second == move.second;
        vint sign = is_gone ? (vint)(0) : first_turns == second_turns ? (vint)(1) : (vint)(-1);
        first = first_turns ? mirror - first : first;
        second = second_turns ? mirror - second : second;
        vstore(vload(space->gains + entry) * to_vlength(sign), space->gains + entry);
        vstore(first < second ? first : second, space->firsts + entry);
        vstore(first < second ? second : first, space->seconds + entry);
    }
}

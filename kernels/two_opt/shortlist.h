// The pruned search's memory: every pair of edges that could gain as much as the floor.
//
// Two edges can be rejoined in two ways, of which one gives a tour and the other two loops. Which
// is which changes whenever a move reverses one of the edges and not the other, but the gains stay.
// So both ways are listed, and the one that gives two loops waits with its gain negated.

#include "two_opt/climber.h"

#if VECTOR_WIDTH == 1
typedef Length vlength;
#define to_vlength(x) ((Length)(x))
#elif LENGTH_BITS == 32
typedef vint vlength;
#define to_vlength(x) (x)
#else
typedef PASTE(long, VECTOR_WIDTH) vlength;
#define to_vlength PASTE(convert_long, VECTOR_WIDTH)
#endif

// A lane's loads for so many entries are under way at once.
#define ENTRY_BATCH (TEAM_SIZE > 1 ? 4 : 1)

// Every lane calls this, with a gain of 0 if it has nothing to add.
INLINE void add_entries(Team team, Search *search, Length gain, int first, int second) {
    GLOBAL Workspace *space = search->space;
    int added, entry = team_rank(team, gain != 0, &added);
    if (!added) return;
    int start = search->next_entry;
    if (LOOKERS > 1)
        start = team_count(team, team.lane ? 0 : global_atomic_add(&space->next_entry, added));
    search->find.listed += added;
    search->next_entry = start + added;
    entry += start;
    if (gain == 0 || entry >= SHORTLIST) return;
    space->gains[entry] = gain;
    space->firsts[entry] = first;
    space->seconds[entry] = second;
}

// Each lane gives the best of its own entries, if that gains as much as any of the team's.
INLINE Move best_entry(Team team, Crew crew, GLOBAL const Workspace *space, int listed) {
    Share share = share_of(crew, listed, TEAM_SIZE);
    Length most = 0, runner_up = 0;
    int first = share.first + team.lane, where = 0;
    OVERLAP_LOADS for (int entry = first; entry < share.end; entry += TEAM_SIZE) {
        Length gain = space->gains[entry];
        runner_up = max(runner_up, min(gain, most));
        where = gain >= most ? entry : where;
        most = max(most, gain);
    }
    Move best = {0, 0, 0};
    if (team_max_length(team, most) != most || most == 0) return best;
    // The last of the largest is the only one, unless there is a tie.
    for (int entry = runner_up == most ? first : where; entry <= where; entry += TEAM_SIZE) {
        Move move = {space->gains[entry], space->firsts[entry], space->seconds[entry]};
        if (move.gain == most) best = better_move(best, move);
    }
    return best;
}

// Closes the gaps of the entries that have lost an edge, and gives the list's new length.
INLINE int compacted(Team team, GLOBAL Workspace *space, int listed) {
    int kept = 0;
    for (int start = 0; start < listed; start += TEAM_SIZE) {
        int entry = start + team.lane, added;
        Move move = {space->gains[entry], space->firsts[entry], space->seconds[entry]};
        int stays = entry < listed && move.gain != 0;
        entry = kept + team_rank(team, stays, &added);
        kept += added;
        team_sync();
        // A lone lane may write regardless, which spares a CPU a branch that it cannot guess.
        if (TEAM_SIZE > 1 && !stays) continue;
        space->gains[entry] = move.gain;
        space->firsts[entry] = move.first;
        space->seconds[entry] = move.second;
    }
    if (team.lane == 0) space->next_entry = kept;
    return kept;
}

// Follows the entries' edges through a move. One that has lost an edge gains nothing from then on.
INLINE void update_entries(Team team, Crew crew, GLOBAL Workspace *space, int listed, Move move) {
    int batch = ENTRY_BATCH * TEAM_WIDTH, mirror = move.first + move.second;
    Share share = share_of(crew, listed, batch);
    for (int start = share.first; start < share.end; start += batch) {
        vint firsts[ENTRY_BATCH], seconds[ENTRY_BATCH];
        vlength gains[ENTRY_BATCH];
        UNROLL for (int k = 0; k < ENTRY_BATCH; k++) {
            int entry = start + k * TEAM_WIDTH + team_column(team);
            firsts[k] = vload(space->firsts + entry);
            seconds[k] = vload(space->seconds + entry);
            gains[k] = vload(space->gains + entry);
        }
        UNROLL for (int k = 0; k < ENTRY_BATCH; k++) {
            int entry = start + k * TEAM_WIDTH + team_column(team);
            vint first = firsts[k], second = seconds[k];
            vint first_turns = first > move.first && first < move.second;
            vint second_turns = second > move.first && second < move.second;
            vint is_gone = first == move.first || first == move.second || second == move.first ||
                           second == move.second;
            vint sign = is_gone ? (vint)(0) : first_turns == second_turns ? (vint)(1) : (vint)(-1);
            first = first_turns ? mirror - first : first;
            second = second_turns ? mirror - second : second;
            vstore(gains[k] * to_vlength(sign), space->gains + entry);
            vstore(first < second ? first : second, space->firsts + entry);
            vstore(first < second ? second : first, space->seconds + entry);
        }
    }
}

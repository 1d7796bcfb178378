// Patches on their way from the teams that tried them to the team that owns their base.

#include "pool/patch.h"

#define NO_SCORE (-0x7fffffff - 1)

typedef struct {
    int count;
    int port[2 * PIECES + 1];  // each two are a new edge
} Proposal;

// Logarithms that every device rounds alike: a float's bits, which are out by 6% at most.
INLINE int rough_log(u64 x) { return as_int((float)x); }

// False if the patch has no edge that its base lacks.
INLINE int propose(Team team, const Patch *patch, GLOBAL Proposal *proposal) {
    int count = 0, is_new = 0, ends = 2 * patch->pieces->count;
    for (int start = 0; start < ends; start += TEAM_SIZE) {
        int end = min(start + team.lane, ends - 1), found;
        int port = patch->pieces->port[end], mate = new_mate_of(patch, end);
        int is_listed = start + team.lane < ends && port < mate && mate != facing(port);
        int slot = count + 2 * team_rank(team, is_listed, &found);
        count += 2 * found;
        if (!is_listed) continue;
        proposal->port[slot] = port;
        proposal->port[slot + 1] = mate;
        // A lone city that is turned round has new ports, but the same edges.
        int apart = place_of(mate) - place_of(port);
        is_new |= !SYMMETRIC || (apart != 1 && apart != CITIES - 1);
    }
    if (team.lane == 0) proposal->count = count;
    return team_max(team, is_new);
}

// Whether the patch has left all the proposal's edges alone, and has room for it.
INLINE int can_add(Team team, Patch *patch, GLOBAL const Proposal *proposal) {
    int clashes = patch->pieces->count + proposal->count / 2 > PIECES;
    for (int i = team.lane; i < proposal->count; i += TEAM_SIZE) {
        int port = proposal->port[i];
        clashes |= mate_of(patch, spot_at(patch, port)).port != facing(port);
    }
    return !team_max(team, clashes);
}

// Two patches that each leave one loop may together leave several. Then the second is taken back.
INLINE void try_to_add(Patch *patch, GLOBAL const Proposal *proposal) {
    GLOBAL const int *ports = proposal->port;
    for (int i = 0; i < proposal->count; i += 2) swap(patch, ports[i], ports[i + 1]);
    trace(patch);
    if (patch->pieces->traced_ports == PORTS) {
        patch->effort.of[PATCHES]++;
        return;
    }
    for (int i = 0; i < proposal->count; i++) swap(patch, ports[i], facing(ports[i]));
    trace(patch);
}

// Adds up to `most` of so many proposals to the patch, the highest scores first.
INLINE void gather(Team team, Patch *patch, GLOBAL const Proposal *proposals,
                   GLOBAL const int *scores, int count, int most) {
    int last_score = 0x7fffffff, last = -1;
    for (int tried = 0; tried < most; tried++) {
        int score = NO_SCORE, index = 0;
        OVERLAP_LOADS for (int i = team.lane; i < count; i += TEAM_SIZE) {
            int each = scores[i];
            int is_next = each > score && (each < last_score || (each == last_score && i > last));
            score = is_next ? each : score;
            index = is_next ? i : index;
        }
        patch->effort.of[STEPS] += team.lane == 0 ? count : 0;
        last_score = team_max(team, score);
        if (last_score == NO_SCORE) break;
        last = -team_max(team, score == last_score ? -index : -count);
        if (can_add(team, patch, proposals + last))
            BY_ONE_LANE(team.lane == 0, try_to_add(patch, proposals + last));
    }
}

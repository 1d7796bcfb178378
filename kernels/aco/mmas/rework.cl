// MAX-MIN Ant System, with ants that rework only part of a good tour.
//
// Each colony keeps one tour, and all colonies share the trails. An ant opens its colony's tour at
// a random edge. From the loose end it draws a new edge, in proportion to trail^alpha /
// distance^beta; the city that it reaches gives up its fainter edge, whose other city is the next
// loose end. Where the trails differ from the tour, the ant follows them until it is back, and so
// brings in a part of another colony's tour. Elsewhere it stops after a few edges. Loops that this
// leaves are joined, and local search tidies up. A colony takes in all its ants' gains that fit.
//
// In `rework` a team is one ant, and in `adopt_patches` one colony. Chains of dependent reads bound
// both. The host defines LOCAL_SEARCH.

#include "pool/join.h"
#include "pool/polish.h"
#include "pool/proposals.h"
#include "random.h"
#include "aco/bids.h"
#include "aco/mmas/slots.h"

// A stray is a new edge whose trail is no better than that of the edge it replaces. Each ant stops
// at a number of them that it draws, up to this.
#define MOST_STRAYS 3
#define MOST_DRAWS 40
#define MOST_LOOKS 100
// How far from a cut the joining of loops looks, after strays and without any.
#define STRAY_REACH 8
#define TRAIL_REACH 256

typedef struct {
    GLOBAL const City *candidates;  // spare slots hold the city itself
    GLOBAL const float *log_distances;
    GLOBAL const float *log_trails;
    float alpha;
    float beta;
} Trails;

// As an integer that sorts as the trail does. An edge that is no candidate has the faintest of all.
INLINE int trail_between(Team team, const Trails *trails, int city, int other) {
    vint found = (vint)(NO_BID);
    FOR_SLOTS(team, city, slot) {
        vint trail = flip_negative(bits_of(vload(trails->log_trails + slot)));
        found = to_vint(vload(trails->candidates + slot)) == other ? trail : found;
    }
    return team_max(team, vmax(found));
}

// Among the city's candidates but for those that the base tour joins it to. NOBODY if none is left.
INLINE int draw_edge(Team team, const Patch *patch, const Trails *trails, int port, Stream stream,
                     u32 choices) {
    int city = city_at(patch, port), old = city_at(patch, facing(port));
    int other = SYMMETRIC ? city_at(patch, facing(port ^ 1)) : old;
    Bids bids = no_bids();
    FOR_SLOTS(team, city, slot) {
        vint next = to_vint(vload(trails->candidates + slot));
        vfloat weight = trails->alpha * vload(trails->log_trails + slot) -
                        trails->beta * vload(trails->log_distances + slot);
        bids = bid(bids, next, weight + gumbel_noise(stream, choices + to_vuint(next)),
                   next != city && next != old && next != other);
    }
    return winner(team, bids);
}

// The port by which the ant enters the city: that of its fainter edge, and never of a new one.
INLINE Spot entrance(Team team, Patch *patch, const Trails *trails, int city, u32 coin) {
    Spot back = spot_at(patch, 2 * patch->base->places[city]), front = on_side(back, 1);
    if (!SYMMETRIC || is_end(patch, front)) return back;
    if (is_end(patch, back)) return front;
    int behind = trail_between(team, trails, city, city_at(patch, facing(back.port)));
    int ahead = trail_between(team, trails, city, city_at(patch, facing(front.port)));
    return (behind == ahead ? coin : ahead < behind) ? front : back;
}

// Lays new edges. Gives how many of them were strays.
INLINE int walk(Team team, Patch *patch, const Trails *trails, u64 key) {
    Stream stream = stream_of(key);
    u64 dice = scramble(key);
    int loose = mul_hi((u32)dice, (u32)PORTS) | !SYMMETRIC, home = city_at(patch, facing(loose));
    int strays = 0, most_strays = 1 + mul_hi((u32)(dice >> 32), (u32)MOST_STRAYS);
    for (u32 draw = 0; draw < MOST_DRAWS && strays < most_strays; draw++) {
        int here = city_at(patch, loose);
        int next = draw_edge(team, patch, trails, loose, stream, draw << 20);
        patch->effort.of[STEPS] += team.lane == 0;
        if (next == NOBODY || next == home) break;
        Spot entry = entrance(team, patch, trails, next, dice >> draw & 1);
        int freed = mate_of(patch, entry).port;
        if (freed != facing(entry.port)) break;
        strays += trail_between(team, trails, here, next) <=
                  trail_between(team, trails, here, city_at(patch, facing(loose)));
        BY_ONE_LANE(team.lane == 0, swap(patch, loose, entry.port));
        loose = freed;
    }
    return strays;
}

// Gives what the patch gains in the end.
INLINE i64 tidy_up(Team team, Patch *patch) {
    i64 gain = gain_of(team, patch);
    BY_ONE_LANE(team.lane == 0, trace(patch));
    // At no gain, the search has nearly always just undone the ant's work.
    for (int looks = 0; looks < LOCAL_SEARCH * MOST_LOOKS && gain && has_room(patch, 2); looks++) {
        int end = take_awake_end(team, patch);
        if (end < 0) break;
        gain += improve_at(team, patch, spot_of_end(patch, end));
    }
    return gain;
}

// A colony's ants are those from this one on, up to the next colony's.
INLINE u64 first_ant_of(u64 colony, int colonies, int ants) {
    return (colony * ants + colonies - 1) / colonies;
}

// Sends out `count` ants from `first` on, in a round of `ants` that began at ant `round_start`.
KERNEL rework(Distances RESTRICT distances, GLOBAL const Neighbour *RESTRICT neighbours,
              GLOBAL const City *RESTRICT candidates, GLOBAL const float *RESTRICT log_distances,
              GLOBAL const float *RESTRICT log_trails, GLOBAL const Tour *RESTRICT tours,
              GLOBAL Proposal *RESTRICT proposals, GLOBAL int *RESTRICT scores,
              GLOBAL u32 *RESTRICT efforts, u64 seed, u64 step, u64 round_start, float alpha,
              float beta, int colonies, int ants, int first, int count) {
    JOIN_TEAM(team);
    TEAM_ARRAY(Pieces, pieces, 1);
    if (team.id >= count) return;
    int ant = first + team.id, score = NO_SCORE;
    Trails trails = {candidates, log_distances, log_trails, alpha, beta};
    Patch patch = patch_on(team, tours + (u64)ant * colonies / ants, pieces, distances, neighbours);

    int strays = walk(team, &patch, &trails, key_of(seed, step, round_start + ant));
    if (join_loops(team, &patch, strays ? STRAY_REACH : TRAIL_REACH, strays)) {
        i64 gain = tidy_up(team, &patch);
        // A tour that is only as good is taken too, which lets a colony drift across plateaus.
        if (gain >= 0 && propose(team, &patch, proposals + ant)) score = rough_log(gain);
    }
    if (team.lane == 0) scores[ant] = score;
    patch.effort.of[PATCHES] += team.lane == 0;
    book(team, &patch.effort, efforts, ant);
}

// Each of `count` colonies from `first` on takes in up to `most` of its ants' patches.
KERNEL adopt_patches(Distances RESTRICT distances, GLOBAL Tour *tours, GLOBAL City *RESTRICT spares,
                     GLOBAL u64 *RESTRICT lengths, GLOBAL const Proposal *RESTRICT proposals,
                     GLOBAL const int *RESTRICT scores, GLOBAL u32 *RESTRICT efforts, int most,
                     int colonies, int ants, int first, int count) {
    JOIN_TEAM(team);
    TEAM_ARRAY(Pieces, pieces, 1);
    if (team.id >= count) return;
    u64 colony = first + team.id, first_ant = first_ant_of(colony, colonies, ants);
    Patch patch = patch_on(team, tours + colony, pieces, distances, 0);
    gather(team, &patch, proposals + first_ant, scores + first_ant,
           first_ant_of(colony + 1, colonies, ants) - first_ant, most);
    i64 gain = gain_of(team, &patch);
    if (team.lane == 0) lengths[colony] -= gain;
    rewrite(team, &patch, tours + colony, spares + colony * STRIDE);
    book(team, &patch.effort, efforts, colony);
}

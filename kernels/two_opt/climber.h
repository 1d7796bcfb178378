// A climber in device memory. `workloads/two_opt/plan.py` is the other half.
//
// Edge p of a tour joins the cities at places p and p + 1. The move (first, second) takes out those
// two edges and reverses the cities between them. Its gain is what the tour loses in length.

#include "tours/distance.h"

typedef struct {
    Length gain;
    int first;
    int second;
} Move;

// The larger gain wins, and of equal gains the earlier edges.
INLINE Move better_move(Move a, Move b) {
    int is_earlier = a.first < b.first || (a.first == b.first && a.second < b.second);
    return a.gain > b.gain || (a.gain == b.gain && is_earlier) ? a : b;
}

INLINE Length team_max_length(Team team, Length x) {
    return sizeof(Length) == 4 ? team_max(team, (int)x) : (Length)~team_min_u64(team, ~(u64)x);
}

INLINE Move team_best(Team team, Move mine) {
    Move best;
    best.gain = team_max_length(team, mine.gain);
    int leads = mine.gain == best.gain;
    best.first = -team_max(team, leads ? -mine.first : -CITIES);
    best.second = -team_max(team, leads && mine.first == best.first ? -mine.second : -CITIES);
    return best;
}

// What a search has found: its best move, with a gain of 0 for none, and how many it has listed.
typedef struct {
    Move move;
    int listed;
    // The pairs of edges that went to the exact test.
    int suspects;
} Find;

// A city as a sweep sees it. `reach` is at least the length of the edge that leaves it.
typedef struct ALIGNED(16) {
    float x, y, z;
    float reach;
} Waypoint;

typedef struct {
    Waypoint waypoints[STRIDE];
    // The shortlist. See shortlist.h.
    Length gains[ENTRY_ROOM];
    int firsts[ENTRY_ROOM];
    int seconds[ENTRY_ROOM];
    // No move shifts the first city, which fills the rest of this array to close the loop.
    City tour[STRIDE];
    City waypoint_places[STRIDE];
    // The shortest local optimum that this climber has reached.
    City kept[STRIDE];
    int next_entry;
    int padding[3];
} Workspace;

enum { RESTING, LAYING_OUT, COMPACTING, SWEEPING, REVISITING };

// What a climber has done in one round of launches.
typedef struct {
    u64 effort;
    u64 moves_tried;
    u32 turns;
    u32 layouts;
    u32 blocks;
    u32 new_edge_sweeps;
    u32 suspects;
    u32 entries_updated;
    u32 cities_swapped;
    int round;
    // It has found no climb left to start.
    int is_idle;
} Account;

typedef struct {
    // Climbs are numbered from 1.
    u64 number;
    u64 length;
    u64 kept_number;
    u64 kept_length;
    Account account;
    // The best so far of the sweep in hand, or else the move last made.
    Move move;
    // Moves that gain less are not looked for.
    Length floor;
    // How far the floor falls at a time, in powers of two.
    float stride;
    int phase;
    int moves_made;
    int waypoints;
    int long_edges;
    int blocks_swept;
    int listed;
    int has_searched;
} Climber;

// A team's place among the teams that share one climber's work.
typedef struct {
    int member;
    int size;
} Crew;

typedef struct {
    int first;
    int end;
} Share;

// A member's part of `count` things, in whole grains. Parts are unbroken, or CPU cores would
// fight over cache lines.
INLINE Share share_of(Crew crew, int count, int grain) {
    int each = (count + crew.size * grain - 1) / (crew.size * grain) * grain;
    Share share = {crew.member * each, min((crew.member + 1) * each, count)};
    return share;
}

// One lane's view of a search.
typedef struct {
    Distances distances;
    GLOBAL const Waypoint *spots;
    GLOBAL Workspace *space;
    LOCAL int *queue;
    Length floor;
    // A move that gains less is of no interest.
    Length bar;
    // Where the shortlist ends, as far as this team knows.
    int next_entry;
    // Whether the queue has indices of waypoints, and not places in the tour.
    int queues_waypoints;
    int queued;
    Find find;
} Search;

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

// What a search has found: its best move, with a gain of 0 for none, and how many it has listed.
typedef struct {
    Move move;
    int listed;
} Find;

INLINE Find pooled(Team team, Find mine) {
    Find all;
    all.move.gain = team_max_length(team, mine.move.gain);
    int leads = mine.move.gain == all.move.gain;
    all.move.first = -team_max(team, leads ? -mine.move.first : -CITIES);
    leads = leads && mine.move.first == all.move.first;
    all.move.second = -team_max(team, leads ? -mine.move.second : -CITIES);
    all.listed = PRUNED ? team_count(team, mine.listed) : 0;
    return all;
}

// A city as a sweep sees it. `reach` is at least the length of the edge that leaves it.
typedef struct ALIGNED(16) {
    float x, y, z;
    float reach;
} Waypoint;

typedef struct {
    Waypoint waypoints[STRIDE];
    // The shortlist. See shortlist.h.
    Length gains[SHORTLIST];
    int firsts[SHORTLIST];
    int seconds[SHORTLIST];
    City tour[STRIDE];
    City waypoint_places[STRIDE];
    // The shortest local optimum that this climber has reached.
    City kept[STRIDE];
    u32 next_entry;
    u32 padding[3];
} Workspace;

enum { RESTING, LAYING_OUT, SWEEPING, REVISITING };

// What a climber has done in one round of launches.
typedef struct {
    u64 effort;
    u64 moves_tried;
    u64 entries_updated;
    u64 cities_swapped;
    int round;
    int turns;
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

// One lane's view of a search.
typedef struct {
    Distances distances;
    GLOBAL const Waypoint *spots;
    GLOBAL Workspace *space;
    Length floor;
    // A move that gains less is of no interest.
    Length bar;
    int is_listing;
    Find find;
} Search;

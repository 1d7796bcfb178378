// A pool of good tours, which the strong solvers improve by patches. The host defines:
//
//   STRIDE     the number of cities, rounded up to whole cache lines
//   SYMMETRIC  1: a stretch of a tour is as long in either direction
//   NEAR       the length of a city's list of neighbours
//   PIECES     the most pieces that a patch can cut a tour into, up to 255
//
// All that is here works in integers and breaks ties by fixed rules, so every device and every
// form of team gives the same tours.

#include "portable.h"
#include "tours/distance.h"

typedef struct {
    City order[STRIDE];
    City places[STRIDE];  // of each city, in that order
} Tour;

// A list of these is sorted, nearest first.
typedef struct ALIGNED(8) {
    int city;
    Length distance;
} Neighbour;

INLINE int place_before(int place) { return place == 0 ? CITIES - 1 : place - 1; }

// Every place in a tour has two ports: 2 * place faces backward, and 2 * place + 1 forward.
// An edge joins two ports. Unlike its two cities, they also say which way round it lies.
#define PORTS (2 * CITIES)
#define place_of(port) ((port) >> 1)

INLINE int facing(int port) {
    int other = port + (port & 1 ? 1 : -1);
    return other < 0 ? PORTS - 1 : other == PORTS ? 0 : other;
}

enum {
    NEIGHBOURS_READ,
    LOOKUPS,
    DISTANCES,
    CHOICES,
    SWAPS,
    PIECES_TRACED,
    CITIES_MOVED,
    STEPS,    // of a loop that is the kernel's own
    PATCHES,  // tried, or taken in
    EFFORTS
};

#include "effort.h"

// Two nested loops share a team: the inner takes up to `lanes` lanes, and the outer the rest.
#define INNER_LANES(lanes) (TEAM_SIZE % (lanes) ? 1 : (lanes))

// A choice among a team's offers. Of equal gains, the lowest number's wins.
typedef struct {
    Length gain;
    int number;
    int port[3];
} Offer;

#define NO_OFFER 0x7fffffff

INLINE void offer(Offer *best, Length gain, int number, int a, int b, int c) {
    if (gain < best->gain || (gain == best->gain && number >= best->number)) return;
    Offer better = {gain, number, {a, b, c}};
    *best = better;
}

INLINE Length team_largest(Team team, Length x) {
#if LENGTH_BITS == 32
    return team_max(team, x);
#else
    const u64 all_but_sign = ~(u64)0 >> 1;
    return team_min_u64(team, x ^ all_but_sign) ^ all_but_sign;
#endif
}

// Gives every lane the winning gain and number, and says whether they are this lane's own.
INLINE int wins(Team team, Offer *best, Effort *effort) {
    effort->of[CHOICES]++;
    Length gain = team_largest(team, best->gain);
    int number = -team_max(team, best->gain == gain ? -best->number : -NO_OFFER);
    int is_mine = number == best->number && number != NO_OFFER;
    best->gain = gain;
    best->number = number;
    return is_mine;
}

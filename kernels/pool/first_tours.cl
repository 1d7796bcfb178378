// The pool's first tours: a walk from a random city to near ones, and then local search.
//
// A team is one tour. Both kernels are long chains of dependent reads, so latency bounds them.
// They take a range of the work, so that a launch can be short. The host defines CHUNK: ranges
// start at multiples of it, which is why their sizes do not change the tours.

#include "pool/polish.h"
#include "random.h"

#define UNVISITED CITIES
// A neighbour's rank in its list is blurred by up to this many places.
#define BLUR 2

INLINE int open_neighbour(Team team, GLOBAL const Tour *tour, GLOBAL const Neighbour *list,
                          Stream stream, int place, Effort *effort) {
    int best = -NO_OFFER;
    effort->of[CHOICES]++;
    for (int index = team.lane; index < NEAR; index += TEAM_SIZE) {
        effort->of[NEIGHBOURS_READ]++;
        if (tour->places[list[index].city] != UNVISITED) continue;
        int rank = 16 * index + mul_hi(random_bits(stream, place * NEAR + index), 16u * BLUR);
        best = max(best, -(rank << 8 | index));
    }
    best = team_max(team, best);
    return best == -NO_OFFER ? UNVISITED : list[-best & 0xff].city;
}

// The host has numbered the cities so that those of near numbers tend to be near.
INLINE int city_by_number(int here, int turn) {
    return turn & 1 ? here - 1 - (turn >> 1) : here + 1 + (turn >> 1);
}

INLINE int open_by_number(Team team, GLOBAL const Tour *tour, int here, Effort *effort) {
    int first = NO_OFFER;
    for (int turn = team.lane; first == NO_OFFER; turn += TEAM_SIZE) {
        u32 city = city_by_number(here, turn);
        effort->of[STEPS] += city < CITIES;
        int is_open = city < CITIES && tour->places[city] == UNVISITED;
        first = -team_max(team, is_open ? -turn : -NO_OFFER);
    }
    return city_by_number(here, first);
}

// Fills the places from `from` to `to` of `count` tours from `first` on.
KERNEL wander(Distances RESTRICT distances, GLOBAL const Neighbour *RESTRICT neighbours,
              GLOBAL Tour *RESTRICT tours, GLOBAL u64 *RESTRICT lengths,
              GLOBAL u32 *RESTRICT efforts, u64 seed, u64 step, int from, int to, int first,
              int count) {
    JOIN_TEAM(team);
    if (team.id >= count) return;
    int member = first + team.id;
    GLOBAL Tour *tour = tours + member;
    u64 key = key_of(~seed, step, member);
    Effort effort = {{0}};

    if (from == 0)
        for (int city = team.lane; city < CITIES; city += TEAM_SIZE) tour->places[city] = UNVISITED;
    int here = from ? tour->order[from - 1] : mul_hi((u32)scramble(key), (u32)CITIES);
    for (int place = from; place < to; place++) {
        int next = here;
        if (place > 0) {
            GLOBAL const Neighbour *list = neighbours + here * NEAR;
            next = open_neighbour(team, tour, list, stream_of(key), place, &effort);
            if (next == UNVISITED) next = open_by_number(team, tour, here, &effort);
        }
        BY_ONE_LANE(team.lane == 0, tour->order[place] = next; tour->places[next] = place);
        here = next;
    }
    if (to == CITIES) {
        u64 length = tour_length(team, distances, tour->order);
        if (team.lane == 0) lengths[member] = length;
        effort.of[DISTANCES] = team.lane == 0 ? CITIES : 0;
    }
    book(team, &effort, efforts, member);
}

// Looks for moves at the cities from `from` to `to`, and at all that those moves touch.
KERNEL polish(Distances RESTRICT distances, GLOBAL const Neighbour *RESTRICT neighbours,
              GLOBAL Tour *tours, GLOBAL City *RESTRICT spares, GLOBAL u64 *RESTRICT lengths,
              GLOBAL u32 *RESTRICT efforts, int from, int to, int first, int count) {
    JOIN_TEAM(team);
    TEAM_ARRAY(Pieces, pieces, 1);
    if (team.id >= count) return;
    u64 member = first + team.id, gain = 0;
    GLOBAL Tour *tour = tours + member;
    Patch patch = patch_on(team, tour, pieces, distances, neighbours);

    for (int city = from; city < to;) {
        int chunk_end = min(to, (city / CHUNK + 1) * CHUNK);
        while (has_room(&patch, 2)) {
            int end = take_awake_end(team, &patch);
            if (end < 0 && city == chunk_end) break;
            Spot spot = end < 0 ? spot_at(&patch, 2 * tour->places[city++])
                                : spot_of_end(&patch, end);
            gain += improve_at(team, &patch, spot);
        }
        rewrite(team, &patch, tour, spares + member * STRIDE);
    }
    if (team.lane == 0) lengths[member] -= gain;
    book(team, &patch.effort, efforts, member);
}

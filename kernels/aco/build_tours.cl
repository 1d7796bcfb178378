// Each ant builds a tour, drawing every next city in proportion to its weight.
//
// A team is one ant, and draw.h has its draw. A tour is a chain of CITIES dependent steps, so
// latency bounds it.

#include "portable.h"
#include "random.h"
#include "aco/colony.h"
#include "aco/bids.h"
#include "aco/open_set.h"
#include "aco/scan.h"
#include "aco/draw.h"

// ---- A step ----

typedef struct {
    GLOBAL const Favourites *favourites_of;
    GLOBAL const u16 *nearby_cities;
    GLOBAL const float *nearby_weights;
    GLOBAL const float *weights;
    GLOBAL const float *bounds;
    OpenSet open;
    LOCAL u16 *open_blocks;
    Stream stream;
    Walk walk;
    int here;
    Favourites favourites;
} Ant;

INLINE void move_to(Team team, Ant *ant, int city, LOCAL u32 *note) {
    // The next step's load goes first; the bookkeeping happens while it is under way.
    ant->favourites = ant->favourites_of[city];
    ant->here = city;
    team_sync();
    if (team.lane == 0) {
        close_city(ant->open, city);
        *note = city;
    }
    team_sync();
}

// For the steps that the wheel does not settle.
INLINE int draw_further(Team team, Ant *ant, Spin spin, u32 choices) {
    int here = ant->here;
    Nearby nearby;
    load_nearby(team, &nearby, ant->nearby_cities, ant->nearby_weights, here);
    int next = NOBODY;
    ant->walk.nearby_steps++;
    if (spin.counts)
        next = draw_other(team, &nearby, &ant->favourites, ant->open, ant->stream,
                          choices + CHOICE_OTHERS);
    if (next == NOBODY)
        next = winner(team, bid_nearby(team, no_bids(), &nearby, NOBODY, ant->open, ant->stream,
                                       choices + CHOICE_NEARBY));
    if (next != (FULL_RULE ? THE_REST : NOBODY)) return next;

    Row row = {ant->weights + (u32)(here * STRIDE), ant->open_blocks, 0};
    if (!FULL_RULE)
        return heaviest_open(team, row, ant->open, ant->bounds + here * BLOCKS, &ant->walk);
    choose_blocks(team, &row, ant->open, 0, 0.0f);
    count_scan(&ant->walk, row);
    float rest_weight = ant->nearby_weights[here * SLOTS + SLOTS - 1];
    return draw_from_the_rest(team, row, rest_weight, &nearby, ant->open, ant->stream, choices);
}

// ---- The tour ----

// An ant walks in legs of this many steps. What need not wait for the step before is done for a
// whole leg at once, by all lanes: rolling the dice before it, and writing its links after it.
#define LEG 128

INLINE void roll_dice(Team team, LOCAL u32 *dice, Stream stream, int first_position) {
    for (int i = team_column(team); i < LEG; i += TEAM_WIDTH) {
        vuint positions = to_vuint(first_position + i + VECTOR_INDICES);
        vstore(random_vector_bits(stream, positions << CHOICE_BITS | CHOICE_FAVOURITE), dice + i);
    }
    team_sync();
}

// Each step uses up its die, and notes the city that it reached in the die's place.
INLINE void walk_leg(Team team, Ant *ant, LOCAL u32 *dice, int first_position, int steps) {
    for (int step = 0; step < steps; step++) {
        Spin spin = spin_wheel(&ant->favourites, ant->open, dice[step]);
        // Most of a tour is spent in this loop, so it is kept to one branch.
        while (spin.settles & (step < steps - 1)) {
            move_to(team, ant, spin.favourite, dice + step++);
            spin = spin_wheel(&ant->favourites, ant->open, dice[step]);
        }
        u32 choices = (u32)(first_position + step) << CHOICE_BITS;
        int next = spin.settles ? spin.favourite : draw_further(team, ant, spin, choices);
        move_to(team, ant, next, dice + step);
    }
}

// `path` has the two cities before the leg and then the leg's own. Its last two move to the front.
INLINE void write_links(Team team, GLOBAL u32 *links, int ant, LOCAL u32 *path, int steps) {
    for (int i = team.lane; i < steps; i += TEAM_SIZE)
        links[link_index(ant, path[i + 1])] = link_between(path[i], path[i + 2]);
    team_sync();
    if (team.lane == 0) {
        path[0] = path[steps];
        path[1] = path[steps + 1];
    }
    team_sync();
}

INLINE u64 tour_length(Team team, GLOBAL const u32 *links,
                       GLOBAL const Distance *distances, int ant) {
    u64 length = 0;
    for (int start = team.lane; start < CITIES; start += LOADS_IN_FLIGHT * TEAM_SIZE) {
        UNROLL for (int k = 0; k < LOADS_IN_FLIGHT; k++) {
            int city = min(start + k * TEAM_SIZE, CITIES - 1);
            Distance edge = distances[(u32)(city * STRIDE + next_of(links[link_index(ant, city)]))];
            length += start + k * TEAM_SIZE < CITIES ? edge : 0;
        }
    }
    return team_sum_u64(team, length);
}

// Reads the whole table into a GPU's nearest cache at once, so that no step waits for its own
// line. Gives 0: no city is negative, but the compiler cannot know that, and keeps the loads.
INLINE u32 warm_cache(GLOBAL const Favourites *table) {
    u32 cities = 0;
#if TEAM_SIZE > 1
    PARTLY_UNROLL for (int i = local_id(); i < CITIES; i += GROUP_SIZE) cities |= table[i].city[0];
#endif
    return cities >> 31;
}

// Builds the tours of `count` ants from `first` on, in a round that began at ant `round_start`.
KERNEL build_tours(GLOBAL const Favourites *RESTRICT favourites_of,
                   GLOBAL const u16 *RESTRICT nearby_cities,
                   GLOBAL const float *RESTRICT nearby_weights,
                   GLOBAL const float *RESTRICT weights, GLOBAL const float *RESTRICT bounds,
                   GLOBAL const Distance *RESTRICT distances,
                   GLOBAL u32 *RESTRICT links, GLOBAL Walk *RESTRICT walks,
                   GLOBAL float *RESTRICT rewards,
                   u64 seed, u64 step, u64 round_start, int first, int count) {
    JOIN_TEAM(team);
    TEAM_ARRAY(u32, open_words, OPEN_SET_WORDS);
    TEAM_ARRAY(u16, open_blocks, BLOCKS + 1);
    TEAM_ARRAY(u32, path, 2 + LEG);
    if (team.id >= count) return;

    int id = first + team.id;
    u64 key = key_of(seed, step, round_start + id);
    Ant ant = {favourites_of, nearby_cities, nearby_weights, weights, bounds,
               open_all(team, open_words), open_blocks, stream_of(key)};
    ant.walk.nearby_steps = warm_cache(favourites_of);
    int home = mul_hi((u32)scramble(key), (u32)CITIES);
    if (team.lane == 0) path[0] = home;
    move_to(team, &ant, home, path + 1);

    for (int position = 1; position < CITIES; position += LEG) {
        int steps = min(LEG, CITIES - position);
        roll_dice(team, path + 2, ant.stream, position);
        walk_leg(team, &ant, path + 2, position, steps);
        write_links(team, links, id, path, steps);
    }
    if (team.lane == 0) {
        links[link_index(id, ant.here)] = link_between(path[0], home);
        links[link_index(id, home)] = link_between(ant.here, next_of(links[link_index(id, home)]));
    }
    team_sync();

    ant.walk.length = tour_length(team, links, distances, id);
    if (team.lane == 0) {
        walks[id] = ant.walk;
        rewards[id] = reward_of(ant.walk.length);
    }
}

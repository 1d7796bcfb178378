// Local search for Ant System: hands the ants' tours to `polish` as a pool, and takes them back.
//
// A team is one ant. Following its links is a chain of dependent reads, so latency bounds that.

#include "pool/pool.h"
#include "aco/colony.h"

KERNEL unlink_tours(GLOBAL const u32 *RESTRICT links, GLOBAL const Walk *RESTRICT walks,
                    GLOBAL Tour *RESTRICT tours, GLOBAL u64 *RESTRICT lengths, int first,
                    int count) {
    JOIN_TEAM(team);
    if (team.id >= count || team.lane > 0) return;
    int ant = first + team.id, city = 0;
    for (int place = 0; place < CITIES; place++) {
        tours[ant].order[place] = city;
        tours[ant].places[city] = place;
        city = next_of(links[link_index(ant, city)]);
    }
    lengths[ant] = walks[ant].length;
}

KERNEL relink_tours(GLOBAL const Tour *RESTRICT tours, GLOBAL const u64 *RESTRICT lengths,
                    GLOBAL u32 *RESTRICT links, GLOBAL Walk *RESTRICT walks,
                    GLOBAL float *RESTRICT rewards, int first, int count) {
    JOIN_TEAM(team);
    if (team.id >= count) return;
    int ant = first + team.id;
    GLOBAL const City *order = tours[ant].order;
    for (int place = team.lane; place < CITIES; place += TEAM_SIZE)
        links[link_index(ant, order[place])] =
            link_between(order[place_before(place)], order[place_after(place)]);
    if (team.lane > 0) return;
    walks[ant].length = lengths[ant];
    rewards[ant] = reward_of(lengths[ant]);
}

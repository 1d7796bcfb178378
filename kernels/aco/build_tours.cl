// Each ant builds a tour, drawing every next city in proportion to its weight.
//
// A team is one ant. Its lanes hold the cities nearby, each adds noise to its log weight, and the
// highest bid wins: an exact proportional draw with no prefix sum. The whole row of weights is
// scanned only when the nearby cities cannot settle the draw.
//
// A tour is a chain of CITIES dependent steps, so latency bounds it: per step, one read of a
// nearby list, one look at the open set, and two reductions.

#include "portable.h"
#include "random.h"
#include "aco/colony.h"

#define WORDS (STRIDE / 32)
#define NEARBY_VECTORS (SLOTS / TEAM_WIDTH)

// Each step of a tour has 65,536 random choices of its own. City c's bid in a scan is choice c.
#define CHOICE_NEARBY 0x5000
#define CHOICE_REDRAW 0xa000
#define CHOICE_ACCEPT 0xffff

// ---- The open set: a bit for each city not yet visited, and one for THE_REST ----

INLINE void open_all(Team team, LOCAL u32 *open) {
    for (int word = team.lane; word <= WORDS; word += TEAM_SIZE) {
        int cities = CITIES - 32 * word;
        open[word] = word == WORDS ? 1u : cities >= 32 ? ~0u : (1u << max(cities, 0)) - 1;
    }
    team_sync();
}

INLINE void close_city(Team team, LOCAL u32 *open, int city) {
    if (team.lane == 0) open[city >> 5] &= ~(1u << (city & 31));
    team_sync();
}

// `words` holds the word of the open set that each of the cities is in.
#define is_open(words, cities) (((words) & (vuint)(1u) << to_vuint((cities) & 31)) != 0u)

// Cities are numbered along a short path, so the open ones crowd into few words.
INLINE int list_open_words(Team team, LOCAL const u32 *open, LOCAL u16 *listed) {
    int count = 0;
    for (int first = 0; first < WORDS; first += TEAM_SIZE) {
        int word = first + team.lane, found;
        int has_open = open[min(word, WORDS)] != 0 && word < WORDS;
        int place = count + team_rank(team, has_open, &found);
        if (has_open) listed[place] = (u16)word;
        count += found;
    }
    team_sync();
    return count;
}

// ---- Bids: each lane keeps its highest, and the team finds the highest of those ----

#define NO_BID (-0x7fffffff - 1)
#define NOBODY (-1)

typedef struct {
    vint rank;
    vint city;
} Bids;

INLINE Bids no_bids(void) {
    Bids bids = {(vint)(NO_BID), (vint)(NOBODY)};
    return bids;
}

INLINE Bids bid(Bids best, vint city, vfloat score, vuint open_word) {
    vint rank = is_open(open_word, city) ? flip_negative(bits_of(score)) : (vint)(NO_BID);
    best.city = rank > best.rank ? city : best.city;
    best.rank = max(rank, best.rank);
    return best;
}

INLINE int winner(Team team, Bids bids) {
    int top = team_max(team, vmax(bids.rank));
    return team_max(team, vmax(bids.rank == top ? bids.city : (vint)(NOBODY)));
}

// ---- The nearby list ----

typedef struct {
    vint city[NEARBY_VECTORS];
    vfloat weight[NEARBY_VECTORS];
} Nearby;

INLINE void load_nearby(Team team, Nearby *nearby, GLOBAL const u16 *RESTRICT cities,
                        GLOBAL const float *RESTRICT weights, int here) {
    for (int v = 0; v < NEARBY_VECTORS; v++) {
        u32 slot = here * SLOTS + v * TEAM_WIDTH + team_column(team);
        nearby->city[v] = to_vint(vload(cities + slot));
        nearby->weight[v] = vload(weights + slot);
    }
}

INLINE Bids bid_nearby(Team team, Bids bids, const Nearby *nearby, LOCAL const u32 *open,
                       Stream stream, int choices) {
    for (int v = 0; v < NEARBY_VECTORS; v++) {
        vint slot = v * TEAM_WIDTH + team_column(team) + VECTOR_INDICES;
        vfloat score = nearby->weight[v] + gumbel_noise(stream, choices + slot);
        vint word = nearby->city[v] >> 5;
        bids = bid(bids, nearby->city[v], score, vgather(open, word));
    }
    return bids;
}

// ---- The rest of the row, where the nearby cities weigh NEVER ----

typedef struct {
    Bids bids;         // noisy under the full rule; otherwise the heaviest city wins
    vfloat open_share; // the part of the rest's weight that is open, spread over the lanes
} Scan;

INLINE Scan scan_row(Team team, GLOBAL const float *RESTRICT row, float rest_weight,
                     LOCAL const u32 *open, LOCAL const u16 *listed, int words, Stream stream,
                     int choices) {
    Scan scan = {no_bids(), (vfloat)(0.0f)};
    for (int start = 0; start < 32 * words; start += LOADS_IN_FLIGHT * TEAM_WIDTH) {
        int first_city[LOADS_IN_FLIGHT];
        vfloat weight[LOADS_IN_FLIGHT];
        UNROLL for (int k = 0; k < LOADS_IN_FLIGHT; k++) {
            int place = start + k * TEAM_WIDTH + team_column(team);
            // Past the list's end, a lane bids for the last word again, to no effect.
            first_city[k] = 32 * listed[min(place >> 5, words - 1)] + (place & 31);
            weight[k] = vload(row + first_city[k]);
        }
        UNROLL for (int k = 0; k < LOADS_IN_FLIGHT; k++) {
            vint city = first_city[k] + VECTOR_INDICES;
            vuint word = (vuint)(open[first_city[k] >> 5]);
            vfloat score = weight[k];
#if FULL_RULE
            if (start + k * TEAM_WIDTH + team_column(team) >= 32 * words) break;
            vfloat share = fast_exp2(weight[k] - rest_weight);
            scan.open_share += is_open(word, city) ? share : (vfloat)(0.0f);
            score += gumbel_noise(stream, choices + city);
#endif
            scan.bids = bid(scan.bids, city, score, word);
        }
    }
    return scan;
}

// THE_REST bid with its whole weight R, of which only U is open. Its win stands with probability
// U / R. Otherwise the open cities, near and far, bid afresh. Together that is the exact draw.
INLINE Bids settle_full_rule(Team team, Scan scan, Nearby *nearby, LOCAL const u32 *open,
                             Stream stream, int choices) {
    float open_share = team_sum(team, vsum(scan.open_share));
    if (first_of(uniform(stream, (vint)(choices + CHOICE_ACCEPT))) < open_share) return scan.bids;
    vint last = nearby->city[NEARBY_VECTORS - 1];
    nearby->weight[NEARBY_VECTORS - 1] =
        last == THE_REST ? (vfloat)(2 * NEVER) : nearby->weight[NEARBY_VECTORS - 1];
    return bid_nearby(team, scan.bids, nearby, open, stream, choices + CHOICE_REDRAW);
}

INLINE u64 tour_length(Team team, GLOBAL const u32 *links, GLOBAL const Distance *RESTRICT distances,
                       int ant) {
    u64 length = 0;
    for (int start = team.lane; start < CITIES; start += LOADS_IN_FLIGHT * TEAM_SIZE) {
        UNROLL for (int k = 0; k < LOADS_IN_FLIGHT; k++) {
            int city = min(start + k * TEAM_SIZE, CITIES - 1);
            Distance leg = distances[(u32)(city * STRIDE + next_of(links[link_index(ant, city)]))];
            length += start + k * TEAM_SIZE < CITIES ? leg : 0;
        }
    }
    return team_sum_u64(team, length);
}

// Builds the tours of `count` ants from `first` on, in a round that began at ant `round_start`.
KERNEL build_tours(GLOBAL const u16 *RESTRICT nearby_cities,
                   GLOBAL const float *RESTRICT nearby_weights,
                   GLOBAL const float *RESTRICT weights,
                   GLOBAL const Distance *RESTRICT distances,
                   GLOBAL u32 *RESTRICT links, GLOBAL Walk *RESTRICT walks,
                   GLOBAL float *RESTRICT rewards,
                   u64 seed, u64 step, u64 round_start, int first, int count) {
    JOIN_TEAM(team);
    TEAM_ARRAY(u32, open, WORDS + 1);
    TEAM_ARRAY(u16, listed, WORDS);
    if (team.id >= count) return;

    int ant = first + team.id;
    u64 key = key_of(seed, step, round_start + ant);
    Stream stream = stream_of(key);
    int home = (int)(scramble(key) % CITIES), here = home, previous = home;
    Walk walk = {0, 0, 0};
    open_all(team, open);

    for (int position = 1; position < CITIES; position++) {
        int choices = position << 16;
        Nearby nearby;
        // Loaded first, so that closing the city happens while the load is under way.
        load_nearby(team, &nearby, nearby_cities, nearby_weights, here);
        close_city(team, open, here);
        int next = winner(
            team, bid_nearby(team, no_bids(), &nearby, open, stream, choices + CHOICE_NEARBY));

        if (next == (FULL_RULE ? THE_REST : NOBODY)) {
            int words = list_open_words(team, open, listed);
            Scan scan = scan_row(team, weights + (u32)(here * STRIDE),
                                 nearby_weights[here * SLOTS + SLOTS - 1], open, listed, words,
                                 stream, choices);
            next = winner(team, FULL_RULE ? settle_full_rule(team, scan, &nearby, open, stream, choices)
                                          : scan.bids);
            walk.scans++;
            walk.scanned_words += words;
        }

        if (team.lane == 0) links[link_index(ant, here)] = link_between(previous, next);
        previous = here;
        here = next;
    }

    if (team.lane == 0) {
        links[link_index(ant, here)] = link_between(previous, home);
        links[link_index(ant, home)] = link_between(here, next_of(links[link_index(ant, home)]));
    }
    team_sync();
    walk.length = tour_length(team, links, distances, ant);
    if (team.lane == 0) {
        walks[ant] = walk;
        rewards[ant] = reward_of(walk.length);
    }
}

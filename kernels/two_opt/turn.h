// A climb as a series of turns. In each, `look` only reads the tour and `act` then changes it, so
// that one team can take both in a loop, or many teams can share each in a launch of its own.
//
// Both searches look only for moves that gain as much as a floor, and lower it when there is none.
// A scan sweeps once for each move. The pruned search lists all that its sweep finds, and then
// makes move after move from that list, adding what each move's two new edges bring. Floors and
// lists decide only how soon the best move is found, never which it is.

#include "tours/shuffle.h"
#include "two_opt/reverse.h"
#include "two_opt/sweep.h"

// Effort is in moves swept, or other work that takes as long. It keeps launches short.
#define EFFORT_OF_TURN (8 * STRIP_WIDTH)
#define EFFORT_OF_CITY 8
#define EFFORT_OF_ENTRY 4

// A scan's floor lies at least this many powers of two under the last gain.
#define SCAN_STRIDE 0.5f
#define LEAST_STRIDE (1.0f / 65536)
// A floor that would fall further than this falls all the way.
#define LAST_STRIDE 1.5f
// A GPU's crew gets through dead entries quicker than its first team could clear them away.
#define COMPACTS (PRUNED && (LOOKERS == 1 || TEAM_SIZE == 1))
#define MOVES_PER_COMPACTION (LOOKERS == 1 ? 16 : 64)

// What the host tells the climbers for one round of launches.
typedef struct {
    u64 seed;
    // The climbs that may be started.
    u64 first_number;
    u64 last_number;
    // The effort that each team may spend.
    u64 allowance;
    int round;
    // Two counters of the climbs started: one for this round, while the other is cleared.
    GLOBAL u32 *tickets;
    // The length of each finished climb, at its number modulo RESULTS.
    GLOBAL u64 *results;
    // With HAS_START, the tour from which the first climb starts.
    GLOBAL const City *start;
} Round;

INLINE void join_round(Team team, Round round, Climber *climber) {
    if (climber->account.round == round.round) return;
    Account fresh = {0};
    climber->account = fresh;
    climber->account.round = round.round;
    if (team.id == 0 && team.lane == 0) round.tickets[~round.round & 1] = 0;
}

INLINE void start_sweep(Climber *climber) {
    climber->move.gain = climber->blocks_swept = climber->listed = 0;
    climber->phase = SWEEPING;
}

INLINE void lower_floor(Climber *climber, Length most) {
    Length floor = (Length)((float)most * first_of(fast_exp2((vfloat)(-climber->stride))));
    climber->floor = climber->stride > LAST_STRIDE ? 1 : max(min(floor, most), (Length)1);
    if (PRUNED || climber->phase == RESTING) climber->phase = LAYING_OUT;
    else start_sweep(climber);
}

// Aims the next sweep at a list of an entry for each city, which pays best. A list grows about as
// the cube of the stride.
INLINE void adapt_stride(Climber *climber, int has_move) {
    float shortfall = (float)CITIES / (float)(climber->listed + 1);
    float change = first_of(fast_exp2(fast_log2((vfloat)(shortfall)) / 3.0f));
    change = has_move ? min(change, 2.0f) : 2.0f;
    climber->stride = !PRUNED && has_move ? SCAN_STRIDE
                                          : max(climber->stride * change, LEAST_STRIDE);
}

// Takes the next climb that nobody has, if there is one.
INLINE void start_climb(Team team, Round round, const Search *search, Climber *climber) {
    u32 ticket = team.lane == 0 ? global_atomic_add(round.tickets + (round.round & 1), 1u) : 0;
    u64 number = round.first_number + team_count(team, ticket);
    if (number > round.last_number) {
        climber->account.is_idle = 1;
        return;
    }
    GLOBAL City *tour = search->space->tour;
    Stream stream = stream_of(key_of(round.seed, 0, number));
    for (int place = team.lane; place < CITIES; place += TEAM_SIZE)
        tour[place] = HAS_START && number == 1 ? round.start[place] : shuffled(stream, place);
    team_sync();
    for (int place = CITIES + team.lane; place < STRIDE; place += TEAM_SIZE) tour[place] = tour[0];
    team_sync();

    Length longest = 0;
    for (int place = team.lane; place < CITIES; place += TEAM_SIZE)
        longest = max(longest, (Length)reach_of_edge(search, place));
    climber->number = number;
    climber->length = tour_length(team, search->distances, tour);
    climber->moves_made = 0;
    climber->stride = FIRST_STRIDE;
    lower_floor(climber, 2 * team_max_length(team, longest));
    climber->account.effort += 4 * EFFORT_OF_CITY * CITIES;
}

INLINE void finish_climb(Team team, Round round, GLOBAL Workspace *space, Climber *climber) {
    if (team.lane == 0) round.results[climber->number % RESULTS] = climber->length;
    if (climber->kept_number && climber->kept_length <= climber->length) return;
    climber->kept_number = climber->number;
    climber->kept_length = climber->length;
    for (int place = team.lane; place < CITIES; place += TEAM_SIZE)
        space->kept[place] = space->tour[place];
}

// Goes on with the sweep for as long as the allowance lasts.
INLINE void sweep_on(Team team, Crew crew, Round round, Search *search, Climber *climber) {
    int first = climber->blocks_swept, left = blocks_in_sweep(climber->waypoints) - first;
    u64 spent = min(climber->account.effort, round.allowance);
    u64 allowed = (round.allowance - spent) / BLOCK_MOVES + 1;
    int share = (int)min(allowed, (u64)((left + crew.size - 1) / crew.size));
    int last = first + min(left, share * crew.size), mine = first + share * crew.member;
    if (mine < last) sweep(team, search, climber->waypoints, mine, min(mine + share, last));
    climber->blocks_swept = last;
    climber->account.blocks += last - first;
    climber->account.effort += (u64)share * BLOCK_MOVES;
}

INLINE void revisit(Team team, Crew crew, Search *search, Climber *climber) {
    Move last = climber->move;
    float reach[2] = {reach_of_edge(search, last.first), reach_of_edge(search, last.second)};
    search->find.move = best_entry(team, crew, search->space, climber->listed);
    int long_edges = is_long(reach[0], search->floor) + is_long(reach[1], search->floor);
    if (!long_edges) return;
    sweep_new_edges(team, crew, search, last, reach);
    climber->account.new_edge_sweeps++;
    climber->account.moves_tried += long_edges * (CITIES - 3);
    climber->account.effort += EFFORT_OF_CITY * CITIES / crew.size;
}

INLINE int has_turn(Round round, const Climber *climber) {
    return climber->account.effort < round.allowance && !climber->account.is_idle;
}

// Only the first member's `climber` is sure to be up to date afterwards.
INLINE Find look(Team team, Crew crew, Round round, Search search, Climber *climber) {
    search.floor = search.bar = climber->floor;
    search.next_entry = climber->listed;
    search.queues_waypoints = climber->phase == SWEEPING;
    climber->account.turns++;
    climber->account.effort += EFFORT_OF_TURN;
    climber->has_searched = climber->phase >= SWEEPING;
    if (climber->phase == RESTING) {
        if (crew.member == 0) start_climb(team, round, &search, climber);
    } else if (climber->phase == LAYING_OUT) {
        if (crew.member == 0) lay_out(team, &search, climber);
        climber->account.layouts++;
        climber->account.effort += EFFORT_OF_CITY * CITIES;
        start_sweep(climber);
    } else if (COMPACTS && climber->phase == COMPACTING) {
        if (crew.member == 0) climber->listed = compacted(team, search.space, climber->listed);
        climber->phase = REVISITING;
    } else if (climber->phase == SWEEPING) {
        sweep_on(team, crew, round, &search, climber);
    } else if (PRUNED) {
        revisit(team, crew, &search, climber);
    }
    if (search.queued) drain_queue(team, &search);
    search.find.move = team_best(team, search.find.move);
    return search.find;
}

// `find` is what all the teams that looked have found between them.
INLINE void act(Team team, Crew crew, Round round, Search search, Climber *climber, Find find) {
    GLOBAL Workspace *space = search.space;
    climber->listed += find.listed;
    climber->account.suspects += find.suspects;
    Move move = find.move;
    if (climber->phase == SWEEPING) {
        climber->move = move = better_move(climber->move, move);
        if (climber->blocks_swept < blocks_in_sweep(climber->waypoints)) return;
        u64 edges = max(climber->long_edges, 3);
        climber->account.moves_tried += edges * (edges - 3) / 2;
        adapt_stride(climber, move.gain > 0);
    }

    if (move.gain == 0 && climber->floor > 1) {
        lower_floor(climber, climber->floor - 1);
    } else if (move.gain == 0) {
        if (crew.member == 0) finish_climb(team, round, space, climber);
        climber->phase = RESTING;
    } else {
        reverse(team, crew, &search, move);
        climber->move = move;
        climber->length -= move.gain;
        climber->moves_made++;
        climber->account.cities_swapped += move.second - move.first;
        if (PRUNED && climber->listed <= SHORTLIST) {
            update_entries(team, crew, space, climber->listed, move);
            climber->account.entries_updated += climber->listed;
            climber->account.effort += (EFFORT_OF_ENTRY * climber->listed + CITIES) / crew.size;
            int is_due = COMPACTS && climber->moves_made % MOVES_PER_COMPACTION == 0;
            climber->phase = is_due ? COMPACTING : REVISITING;
        } else {
            // Gains leap up now and then, and fall back at once, so a scan's floor never rises.
            Length floor = climber->floor;
            lower_floor(climber, move.gain);
            if (!PRUNED) climber->floor = min(climber->floor, floor);
        }
    }
}

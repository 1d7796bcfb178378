// Steady-state evolution: a team to each island, which makes one child after another.
//
// The lanes share each pass over a tour. A child is a short chain of such passes, each waiting for
// the loads of the one before, so it takes many islands to keep a GPU busy.

#include "portable.h"
#include "genetic/crossover.h"
#include "genetic/mutation.h"
#include "tours/shuffle.h"

enum { OPERATOR, PARENT, DONOR, RIVAL, SLICE_START, SLICE_SIZE, MUTATION, CHOICES = 16 };

// Gives `count` members from `first` on a random tour each. They are numbered through all islands.
KERNEL populate(Distances RESTRICT distances, GLOBAL Member *RESTRICT members,
                GLOBAL u64 *RESTRICT lengths, u64 seed, u64 first, int count) {
    JOIN_TEAM(team);
    if (team.id >= count) return;
    u64 index = first + team.id;
    GLOBAL Member *member = members + index;
    Stream stream = stream_of(key_of(seed, 0, index));
    for (int place = team.lane; place < CITIES; place += TEAM_SIZE) {
        int city = shuffled(stream, place);
        member->tour[place] = (City)city;
        member->places[city] = (City)place;
    }
    team_sync();
    u64 length = tour_length(team, distances, member->tour);
    if (team.lane == 0) lengths[index] = length;
}

// The shorter of two members other than `parent`.
INLINE int tournament(GLOBAL const u64 *lengths, int parent, Stream stream, u32 choice) {
    int donor = mul_hi(random_bits(stream, choice + DONOR), POPULATION - 1u);
    int rival = mul_hi(random_bits(stream, choice + RIVAL), POPULATION - 1u);
    donor += donor >= parent;
    rival += rival >= parent;
    return lengths[rival] < lengths[donor] ? rival : donor;
}

// Takes the steps of an epoch from `first_step` on, on `count` islands from `first` on. A step is a
// crossover if its random bits are under `crossover_odds`.
KERNEL evolve(Distances RESTRICT distances, GLOBAL const City *RESTRICT neighbours,
              GLOBAL Member *RESTRICT all_members, GLOBAL u64 *RESTRICT all_lengths,
              GLOBAL City *RESTRICT children, GLOBAL Island *RESTRICT islands,
              GLOBAL City *RESTRICT leaders, GLOBAL u64 *RESTRICT leader_lengths, u64 seed,
              u64 epoch, u32 crossover_odds, int first, int count, int first_step, int steps) {
    JOIN_TEAM(team);
    if (team.id >= count) return;
    u64 index = first + team.id;
    GLOBAL Member *members = all_members + index * POPULATION;
    GLOBAL u64 *lengths = all_lengths + index * POPULATION;
    GLOBAL City *child = children + index * STRIDE;
    Stream stream = stream_of(key_of(seed, epoch, index));

    // Epoch 0 has no steps. It finds the best of the random tours.
    int best = epoch ? islands[index].best : first_shortest(team, lengths, POPULATION, 0);
    u64 best_length = lengths[best], published = epoch ? leader_lengths[index] : ~(u64)0;
    u32 crossovers = 0, cities_passed = 0, idle_crossovers = 0, children_kept = 0, mutants_kept = 0;
    for (int step = first_step; step < first_step + steps; step++) {
        u32 choice = (u32)step * CHOICES;
        int parent = mul_hi(random_bits(stream, choice + PARENT), (u32)POPULATION);
        u64 to_beat = lengths[parent], length = to_beat;
        int mutates = random_bits(stream, choice + OPERATOR) >= crossover_odds;
        if (!mutates) {
            int donor = tournament(lengths, parent, stream, choice);
            int start = mul_hi(random_bits(stream, choice + SLICE_START), (u32)CITIES);
            int size = 2 + mul_hi(random_bits(stream, choice + SLICE_SIZE), CITIES - 2u);
            cities_passed += cross(team, members + parent, members + donor, start, size, child);
            team_sync();
            length = tour_length(team, distances, child);
            mutates = length == to_beat && is_copy_of(team, child, members + parent);
            crossovers++;
            idle_crossovers += mutates;
            team_sync();
        }
        if (mutates) {
            Mutation mutation =
                draw_mutation(members + parent, neighbours, stream, choice + MUTATION);
            length += change_in_length(distances, members + parent, mutation);
            if (length < to_beat) write_mutant(team, members + parent, mutation, child);
        }
        if (length >= to_beat) continue;

        children_kept++;
        mutants_kept += mutates;
        team_sync();
        adopt(team, members + parent, child);
        if (team.lane == 0) lengths[parent] = length;
        team_sync();
        if (length < best_length) best = parent;
        best_length = min(best_length, length);
    }

    team_sync();
    if (best_length < published) copy_tour(team, members[best].tour, leaders + index * STRIDE);
    if (team.lane > 0) return;
    GLOBAL Island *island = islands + index;
    leader_lengths[index] = island->best_length = best_length;
    island->best = best;
    island->crossovers += crossovers;
    island->cities_passed += cities_passed;
    island->idle_crossovers += idle_crossovers;
    island->mutations += steps - crossovers + idle_crossovers;
    island->children_kept += children_kept;
    island->mutants_kept += mutants_kept;
}

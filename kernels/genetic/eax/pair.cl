// Edge assembly crossover, first part: where two parents differ.
//
// Each member of an island is parent A once in a generation, and parent B once. The edges that only
// one of the two has fall into cycles that alternate between them. Each cycle makes one child.
//
// A team is one pair. All its lanes compare the tours, which streams both; then one lane walks the
// cycles, a chain of dependent reads. The host defines CHILDREN, the most of a pair.

#include "pool/proposals.h"
#include "genetic/eax/mates.h"

// A mark for each place in A: which of its city's four edges are unshared and not yet walked.
#define A_EDGE(side) (1 << (side))
#define B_EDGE(side) (4 << (side))
#define WAS_LEFT 16     // by an edge of A
#define WAS_REACHED 32  // by an edge of A

#define LONGEST_PATH 512
#define LONGEST_CYCLE (PIECES - 8)

// Marks every place, and lists those that have an unshared edge. Gives how many do.
INLINE int compare(Team team, GLOBAL const Tour *a, GLOBAL const Tour *b, GLOBAL u8 *marks,
                   GLOBAL City *differing) {
    int count = 0;
    for (int start = 0; start < CITIES; start += LOADS_IN_FLIGHT * TEAM_SIZE) {
        int mark[LOADS_IN_FLIGHT];
        UNROLL for (int k = 0; k < LOADS_IN_FLIGHT; k++) {
            int place = min(start + k * TEAM_SIZE + team.lane, CITIES - 1);
            int in_b = b->places[a->order[place]];
            int a0 = a->order[place_before(place)], a1 = a->order[place_after(place)];
            int b0 = b->order[place_before(in_b)], b1 = b->order[place_after(in_b)];
            int same0 = a0 == b0, same1 = a1 == b1;
            int crossed0 = SYMMETRIC & (a0 == b1), crossed1 = SYMMETRIC & (a1 == b0);
            mark[k] = 15 ^ (same0 * (A_EDGE(0) | B_EDGE(0)) | crossed0 * (A_EDGE(0) | B_EDGE(1)) |
                            same1 * (A_EDGE(1) | B_EDGE(1)) | crossed1 * (A_EDGE(1) | B_EDGE(0)));
        }
        UNROLL for (int k = 0; k < LOADS_IN_FLIGHT; k++) {
            int place = start + k * TEAM_SIZE + team.lane, found;
            int is_listed = place < CITIES && mark[k] & A_EDGE(1);
            int slot = count + team_rank(team, is_listed, &found);
            count += found;
            if (place < CITIES) marks[place] = mark[k];
            if (is_listed) differing[slot] = place;
        }
    }
    return count;
}

typedef struct {
    GLOBAL const Tour *a;
    GLOBAL const Tour *b;
    GLOBAL u8 *marks;
    GLOBAL Proposal *cycles;
    // The ports by which the walk has left cities along edges of A, without its finished cycles.
    LOCAL int *path;
    Stream stream;
    int depth;
    int found;
    u32 steps;
} Walk;

// Of a pair of bits: one that is set, at random, or -1. One-way edges leave no choice.
INLINE int open_side(Walk *walk, int bits, int one_way) {
    bits &= SYMMETRIC ? 3 : 1 << one_way;
    return bits == 3 ? (int)(random_bits(walk->stream, walk->steps) >> 31) : bits - 1;
}

INLINE void cut_off_cycle(Walk *walk, int from) {
    int edges = walk->depth - from;
    walk->depth = from;
    if (edges > LONGEST_CYCLE) return;
    GLOBAL Proposal *cycle = walk->cycles + walk->found++;
    cycle->count = edges;
    for (int i = 0; i < edges; i++) cycle->port[i] = walk->path[from + i];
}

// Walks A's and B's edges in turn from the place, and cuts off a cycle whenever it has closed one.
INLINE void walk_from(Walk *walk, int place) {
    GLOBAL u8 *marks = walk->marks;
    walk->depth = 0;
    while (walk->found < CHILDREN && walk->depth < LONGEST_PATH) {
        int side = open_side(walk, marks[place], 1);
        if (side < 0) return;
        marks[place] ^= A_EDGE(side);
        marks[place] |= WAS_LEFT;
        int port = 2 * place + side;
        walk->path[walk->depth++] = port;
        place = place_of(facing(port));
        int mark = marks[place] & ~A_EDGE(!side);
        if (mark & WAS_REACHED)
            for (int i = walk->depth - 2; i >= 0; i--)
                if (place_of(facing(walk->path[i])) == place) {
                    cut_off_cycle(walk, i + 1);
                    break;
                }
        walk->steps++;

        side = open_side(walk, mark >> 2, 0);
        marks[place] = side < 0 ? mark : (mark ^ B_EDGE(side)) | WAS_REACHED;
        if (side < 0 || walk->found == CHILDREN) return;
        int in_b = walk->b->places[walk->a->order[place]];
        place = walk->a->places[walk->b->order[side ? place_after(in_b) : place_before(in_b)]];
        mark = marks[place] &= ~B_EDGE(!side);
        if (mark & WAS_LEFT)
            for (int i = walk->depth - 1; i >= 0; i--)
                if (place_of(walk->path[i]) == place) {
                    cut_off_cycle(walk, i);
                    break;
                }
        walk->steps++;
        if (walk->depth == 0) return;
    }
}

// Leaves a cycle, as the ports of its edges of A, in each child's proposal. Spare ones are empty.
KERNEL pair_parents(GLOBAL const Tour *RESTRICT tours, GLOBAL u8 *RESTRICT all_marks,
                    GLOBAL City *RESTRICT spares, GLOBAL Proposal *RESTRICT proposals,
                    GLOBAL int *RESTRICT unshared, GLOBAL u32 *RESTRICT efforts, u64 seed, u64 step,
                    int islands, int population, int first, int count) {
    JOIN_TEAM(team);
    TEAM_ARRAY(int, path, LONGEST_PATH);
    if (team.id >= count) return;
    u64 member = first + team.id, key = key_of(seed, step, member);
    GLOBAL City *differing = spares + member * STRIDE;
    Walk walk = {tours + member, tours + mate_of_member(seed, step, member, islands, population),
                 all_marks + member * STRIDE, proposals + member * CHILDREN, path, stream_of(key)};
    int starts = compare(team, walk.a, walk.b, walk.marks, differing);
    team_sync();

    Effort effort = {{0}};
    if (team.lane == 0) {
        // Any prime that is larger than the list steps through all of it, in a scattered order.
        const u32 prime = 1000003;
        u32 start = mul_hi((u32)scramble(key), (u32)starts), stride = prime % max(starts, 1);
        for (int tried = 0; tried < starts && walk.found < CHILDREN; tried++) {
            walk_from(&walk, differing[start]);
            start += start + stride < starts ? stride : stride - starts;
            effort.of[LOOKUPS]++;
        }
        for (int child = walk.found; child < CHILDREN; child++) walk.cycles[child].count = 0;
        unshared[member] = starts;
        effort.of[STEPS] = walk.steps;
    }
    book(team, &effort, efforts, member);
}

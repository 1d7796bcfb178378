// A mutation takes a stretch out of a tour and puts it in after another city, the anchor, either
// way round. That changes two or three edges, so it is scored before the child is written out.
//
// Its new edges are drawn mostly from near cities: between two cities drawn from all, nearly none
// would be worth having.

#include "genetic/island.h"
#include "random.h"

// One new edge in so many goes to any city, so that every tour stays within reach.
#define FAR_ODDS 16

// Its cities are counted along the tour from the anchor, in one direction.
typedef struct {
    int anchor;
    int direction;
    // The stretch, from the end that joins the anchor to the other.
    int head;
    int tail;
} Mutation;

INLINE int city_at(GLOBAL const Member *parent, Mutation mutation, int ahead) {
    return parent->tour[unlapped(lapped(mutation.anchor + mutation.direction * ahead))];
}

// How far ahead a near neighbour of `city` is. `next` moves on to another.
INLINE int neighbour_ahead(GLOBAL const Member *parent, GLOBAL const City *neighbours,
                           Mutation mutation, int city, u32 bits, int next) {
    int rank = min(mul_hi(bits, (u32)NEIGHBOURS), mul_hi(bits << 8, (u32)NEIGHBOURS));
    int neighbour = neighbours[city * NEIGHBOURS + (rank + next) % NEIGHBOURS];
    return lapped(mutation.direction * (parent->places[neighbour] - mutation.anchor));
}

// Takes the four random choices from `choice` on.
INLINE Mutation draw_mutation(GLOBAL const Member *parent, GLOBAL const City *neighbours,
                              Stream stream, u32 choice) {
    u32 kind = random_bits(stream, choice) >> 16;
    u32 head_bits = random_bits(stream, choice + 1), tail_bits = random_bits(stream, choice + 2);
    Mutation mutation;
    mutation.anchor = mul_hi(random_bits(stream, choice + 3), (u32)CITIES);
    mutation.direction = SYMMETRIC && kind & 1 ? -1 : 1;

    int anchor = city_at(parent, mutation, 0), follower = city_at(parent, mutation, 1);
    int head = neighbour_ahead(parent, neighbours, mutation, anchor, head_bits, 0);
    if (head == 1) head = neighbour_ahead(parent, neighbours, mutation, anchor, head_bits, 1);
    if (kind / 8 % FAR_ODDS == 0) head = 2 + mul_hi(head_bits, (u32)(CITIES - 2));

    int tail = 1;  // all that lies between is reversed, as in 2-opt
    if (kind / 2 % 4 == 1) tail = head - 2 + mul_hi(tail_bits, 5u);  // one to three cities move
    if (kind / 2 % 4 >= 2)
        tail = neighbour_ahead(parent, neighbours, mutation, follower, tail_bits, 0);
    mutation.head = head;
    // With one-way distances, a reversed stretch would change every edge in it.
    mutation.tail = min(max(tail, SYMMETRIC ? 1 : head), CITIES - 1);
    return mutation;
}

INLINE Length change_in_length(Distances distances, GLOBAL const Member *parent,
                               Mutation mutation) {
    int low = min(mutation.head, mutation.tail), high = max(mutation.head, mutation.tail);
    int anchor = city_at(parent, mutation, 0), follower = city_at(parent, mutation, 1);
    int head = city_at(parent, mutation, mutation.head);
    int tail = city_at(parent, mutation, mutation.tail);
    int before = city_at(parent, mutation, low - 1), after = city_at(parent, mutation, high + 1);
    int first = low == mutation.head ? head : tail, last = low == mutation.head ? tail : head;

    Length change = distance_between(distances, anchor, head) -
                    distance_between(distances, anchor, follower) -
                    distance_between(distances, last, after);
    if (low == 1) return change + distance_between(distances, tail, after);
    return change + distance_between(distances, tail, follower) +
           distance_between(distances, before, after) - distance_between(distances, before, first);
}

INLINE void write_mutant(Team team, GLOBAL const Member *parent, Mutation mutation,
                         GLOBAL City *child) {
    int high = max(mutation.head, mutation.tail), step = mutation.tail < mutation.head ? -1 : 1;
    int size = step * (mutation.tail - mutation.head) + 1;
    for (int place = team.lane; place < CITIES; place += TEAM_SIZE) {
        int ahead = place == 0 || place > high ? place
                    : place <= size            ? mutation.head + step * (place - 1)
                                               : place - size;
        // The child runs the same way as its parent, which crossover depends on.
        child[lapped(mutation.direction * place)] = (City)city_at(parent, mutation, ahead);
    }
}

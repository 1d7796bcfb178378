// The most that a device's memories can give. All teams share one working set, which is the first
// `mask + 1` words, so a cache shows at its own size.
//
// Word i holds i * MULTIPLIER + INCREMENT. That cannot be compressed, has sums that are easy to
// know, and, cut to any mask, leads from word to word through the whole set.

#include "ceilings/probe.h"
#include "random.h"

// The most that a lane loads at once.
#if VECTOR_WIDTH == 1
typedef uint4 Chunk;
INLINE u32 gathered(Chunk chunk) { return chunk.x + chunk.y + chunk.z + chunk.w; }
#else
typedef vuint Chunk;
#define gathered(chunk) (chunk)
#endif
#define CHUNK_WORDS ((int)sizeof(Chunk) / 4)
#define PAGE_CHUNKS (PAGE_WORDS / CHUNK_WORDS)

#define FOR_STREAMS(stream) UNROLL for (int stream = 0; stream < STREAMS; stream++)

INLINE u32 word_at(u32 index) { return index * MULTIPLIER + INCREMENT; }

// A team fills `rounds` pages.
PROBE(fill) {
    JOIN_TEAM(team);
    u32 first = team.id * rounds * PAGE_WORDS;
    for (int i = team_column(team); i < rounds * PAGE_WORDS; i += TEAM_WIDTH)
        vstore((first + to_vuint(i + VECTOR_INDICES)) * MULTIPLIER + INCREMENT, words + first + i);
}

// A round reads STREAMS pieces of memory side by side, to keep that many loads under way. The teams
// share out each pass over the set, and each pass starts somewhere else, so that none is in step
// with another.
PROBE(stream) {
    JOIN_TEAM(team);
    u32 spacing = min((mask + 1) / STREAMS, (u32)STREAM_WORDS), block_words = STREAMS * spacing;
    u32 rounds_in_pass = (mask + 1) / (STREAMS * PIECE_WORDS), round = team.id * rounds;
    round += (u32)scramble(round / rounds_in_pass);
    u32 offset = round * PIECE_WORDS % spacing;
    u32 block = round / (spacing / PIECE_WORDS) * block_words, starts = 0;
    u64 apart = spacing / CHUNK_WORDS;
    vuint sum[STREAMS];
    FOR_STREAMS(stream) sum[stream] = (vuint)(0u);
    for (int left = rounds; left > 0; left--) {
        u32 start = (block & mask) + offset;
        GLOBAL const Chunk *chunks = (GLOBAL const Chunk *)(words + start) + team.lane;
        UNROLL for (int i = 0; i < PIECE_WORDS / CHUNK_WORDS; i += TEAM_SIZE)
            FOR_STREAMS(stream) sum[stream] += gathered(chunks[stream * apart + i]);
        starts += 2 * start + (STREAMS - 1) * spacing;
        offset = (offset + PIECE_WORDS) & (spacing - 1);
        if (offset == 0) block += block_words;
    }
    FOR_STREAMS(stream) if (stream > 0) sum[0] += sum[stream];
    u32 due_to_starts = team.lane ? 0 : starts * (STREAMS / 2) * PIECE_WORDS * MULTIPLIER;
    hand_in(team, sums, folded(sum[0]) - due_to_starts);
}

// Each lane reads single words at random, STREAMS at a time.
PROBE(gather) {
    JOIN_TEAM(team);
    u32 luck = (u32)scramble(team.id * TEAM_SIZE + team.lane), indices = 0, sum = 0;
    int shift = clz(mask);
    for (int round = 0; round < rounds; round++) {
        luck = word_at(luck);
        FOR_STREAMS(stream) {
            u32 index = (luck + stream * 0x9e3779b9u) >> shift;
            keep_scalar(index);
            sum += words[index];
            keep_scalar(sum);
            indices += index;
        }
    }
    hand_in(team, sums, sum - indices * MULTIPLIER);
}

// One lane follows the words from each to the next. It goes on from where its last launch ended,
// which it keeps beside its sum, so that it never finds its path in a cache.
PROBE(chase) {
    JOIN_TEAM(team);
    if (team.id > 0 || team.lane > 0) return;
    u32 found = (u32)scramble(sums[1]), expected = found;
    for (int round = 0; round < rounds; round++) {
        found = words[found & mask];
        expected = word_at(expected);
    }
    sums[0] = rounds + ((found ^ expected) & mask);
    sums[1] = expected;
}

// In the probes from here on, each team has a page of `words` to itself, and `mask` spans one page.

// Each round writes the whole page, in an order that puts no two lanes side by side.
PROBE(scatter) {
    JOIN_TEAM(team);
    GLOBAL u32 *page = words + team.id * PAGE_WORDS;
    for (int round = 1; round <= rounds; round++)
        PARTLY_UNROLL for (int i = team.lane; i < PAGE_WORDS; i += TEAM_SIZE)
            page[i * 633 & mask] = round;
    team_sync();
    u32 sum = 0;
    for (int i = team.lane; i < PAGE_WORDS; i += TEAM_SIZE) sum += page[i];
    hand_in(team, sums, sum);
}

// Each lane adds to a word of its own, so none waits for another.
PROBE(atomics) {
    JOIN_TEAM(team);
    GLOBAL u32 *counter = words + team.id * PAGE_WORDS + team.lane;
    u32 before = global_atomic_add(counter, 0u);
    for (int round = 0; round < rounds; round++) global_atomic_add(counter, 1u);
    hand_in(team, sums, global_atomic_add(counter, 0u) - before);
}

// Each round reads a page of ones in local memory, from a start that moves on.
PROBE(local_memory) {
    JOIN_TEAM(team);
    LOCAL_ARRAY Chunk pages[2 * PAGE_CHUNKS];
    for (int i = local_id() * VECTOR_WIDTH; i < 2 * PAGE_WORDS; i += GROUP_SIZE * VECTOR_WIDTH)
        vstore((vuint)(mask & 1), (LOCAL u32 *)pages + i);
#if GROUP_SIZE > 1
    group_barrier();
#endif
    vuint sum[STREAMS];
    FOR_STREAMS(stream) sum[stream] = (vuint)(0u);
    for (int round = 0; round < rounds; round++) {
        LOCAL const Chunk *page = pages + (round * TEAM_SIZE & mask / CHUNK_WORDS) + team.lane;
        UNROLL for (int i = 0; i < PAGE_CHUNKS / TEAM_SIZE; i++)
            sum[i % STREAMS] += gathered(page[i * TEAM_SIZE]);
    }
    FOR_STREAMS(stream) if (stream > 0) sum[0] += sum[stream];
    hand_in(team, sums, folded(sum[0]));
}

// What a team has done, for the profile. Each lane counts its own part, in EFFORTS kinds.

typedef struct {
    u32 of[EFFORTS];
} Effort;

// Teams share EFFORT_SLOTS sets of counters. None waits for its sums to be added.
INLINE void book(Team team, const Effort *effort, GLOBAL u32 *efforts, u32 index) {
    UNROLL for (int kind = 0; kind < EFFORTS; kind++) {
        u32 total = team_count(team, effort->of[kind]);
        if (team.lane == 0 && total)
            global_atomic_add(efforts + index % EFFORT_SLOTS * EFFORTS + kind, total);
    }
}

// Vertices on their way from a team to a list that all teams share. They go in batches, since each
// batch takes an atomic on one word that every team wants. The host defines OUTBOX, its size.

typedef struct {
    LOCAL u32 *vertices;
    int count;
    GLOBAL u32 *list;
    GLOBAL u32 *list_length;
    // A vertex whose stamp is this one is on the list already. With 0, no vertex comes twice.
    GLOBAL u32 *stamps;
    u32 stamp;
} Outbox;

// Gives how many are left.
INLINE int drop_listed(Team team, Outbox *box) {
    int fresh = 0;
    for (int start = 0; start < box->count; start += ARCS_IN_FLIGHT * TEAM_SIZE) {
        u32 vertex[ARCS_IN_FLIGHT], stamp[ARCS_IN_FLIGHT];
        UNROLL for (int k = 0; k < ARCS_IN_FLIGHT; k++) {
            int i = start + k * TEAM_SIZE + team.lane;
            vertex[k] = i < box->count ? box->vertices[i] : 0;
            stamp[k] = i < box->count ? global_atomic_swap(box->stamps + vertex[k], box->stamp)
                                      : box->stamp;
        }
        team_sync();
        UNROLL for (int k = 0; k < ARCS_IN_FLIGHT; k++) {
            int is_fresh = stamp[k] != box->stamp, found;
            int slot = fresh + team_rank(team, is_fresh, &found);
            if (is_fresh) box->vertices[slot] = vertex[k];
            fresh += found;
        }
    }
    team_sync();
    return fresh;
}

INLINE void send(Team team, Outbox *box, Effort *effort) {
    team_sync();
    int fresh = box->stamp ? drop_listed(team, box) : box->count;
    int first = team.lane == 0 && fresh ? global_atomic_add(box->list_length, (u32)fresh) : 0;
    first = team_max(team, first);
    for (int i = team.lane; i < fresh; i += TEAM_SIZE) box->list[first + i] = box->vertices[i];
    effort->of[POSTED] += team.lane == 0 ? box->count : 0;
    box->count = 0;
    team_sync();
}

// It must have room for a vertex from every lane.
INLINE void post(Team team, Outbox *box, int has_one, u32 vertex) {
    int found, slot = box->count + team_rank(team, has_one, &found);
    if (has_one) box->vertices[slot] = vertex;
    box->count += found;
}

INLINE void make_room(Team team, Outbox *box, Effort *effort) {
    if (box->count > OUTBOX - ARCS_IN_FLIGHT * TEAM_SIZE) send(team, box, effort);
}

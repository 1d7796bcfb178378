// Teams: how their lanes meet. Every lane of a team must reach each team_ call.
//
//   team_sync        makes the lanes' writes visible to each other
//   team_max         the largest int
//   team_sum         the sum of a float
//   team_count       the sum of an int
//   team_min_u64, team_sum_u64
//   team_rank        how many earlier lanes raised a flag, and how many did in all
//   team_scan        the sum of earlier lanes' ints, and of all
//   team_add         adds to a word of team-local memory that other lanes may add to

#define FORM_THREAD 0    // one work-item: CPUs
#define FORM_WARP 1      // NVIDIA, through CUDA or OpenCL
#define FORM_SUBGROUP 2  // a work-group that is exactly one sub-group
#define FORM_GROUP 3     // a work-group over local memory: any device

typedef struct {
    int id;
    int lane;
#if TEAM_FORM == FORM_GROUP
    LOCAL u64 *scratch;
#endif
} Team;

#if TEAM_FORM == FORM_WARP
// Taken from lane 0, which shows the compiler that the lanes agree: it then leaves out the code
// that would bring them back together after each branch.
INLINE int team_in_group(void) {
    int index = local_id() / TEAM_SIZE;
    asm("shfl.sync.idx.b32 %0, %0, 0, 31, 0xffffffff;" : "+r"(index));
    return index;
}
#define TEAM_IN_GROUP team_in_group()
#elif TEAMS_PER_GROUP > 1
#define TEAM_IN_GROUP local_id()
#else
#define TEAM_IN_GROUP 0
#endif
#define TEAM_ID_AND_LANE group_id() * TEAMS_PER_GROUP + TEAM_IN_GROUP, local_id() % TEAM_SIZE

// Both of these declare local memory, so they stand at the top level of a kernel.
#if TEAM_FORM == FORM_GROUP
#define JOIN_TEAM(team) \
    LOCAL_ARRAY u64 team_scratch[TEAM_SIZE]; \
    Team team = {TEAM_ID_AND_LANE, team_scratch}
#else
#define JOIN_TEAM(team) Team team = {TEAM_ID_AND_LANE}
#endif
#define TEAM_ARRAY(type, name, count)                                  \
    LOCAL_ARRAY ALIGNED(16) type name##_of_group[TEAMS_PER_GROUP * (count)]; \
    LOCAL type *name = name##_of_group + TEAM_IN_GROUP * (count)

#define COMBINE_add(a, b) ((a) + (b))
#define COMBINE_min min
#define COMBINE_max max

#if TEAM_FORM == FORM_THREAD

#define team_sync()
#define REDUCE(type, operation, x) return x

INLINE int team_rank(Team team, int flag, int *total) {
    *total = flag;
    return 0;
}

#elif TEAM_FORM == FORM_WARP

// NVIDIA's OpenCL has no sub-groups, but it takes the same PTX as CUDA.
INLINE void team_sync(void) { asm volatile("bar.warp.sync 0xffffffff;" ::: "memory"); }

INLINE int swap_int(int x, int lanes) {
    asm volatile("shfl.sync.bfly.b32 %0, %0, %1, 31, 0xffffffff;" : "+r"(x) : "r"(lanes));
    return x;
}
INLINE float swap_float(float x, int lanes) { return as_float(swap_int(as_int(x), lanes)); }
INLINE u64 swap_u64(u64 x, int lanes) {
    return (u64)(u32)swap_int((int)(x >> 32), lanes) << 32 | (u32)swap_int((int)x, lanes);
}

#define REDUCE(type, operation, x)                         \
    UNROLL for (int lanes = 16; lanes > 0; lanes >>= 1)    \
        x = COMBINE_##operation(x, swap_##type(x, lanes)); \
    return x

INLINE int team_rank(Team team, int flag, int *total) {
    u32 raised;
    asm volatile("{ .reg .pred p; setp.ne.s32 p, %1, 0; vote.sync.ballot.b32 %0, p, 0xffffffff; }"
                 : "=r"(raised) : "r"(flag));
    *total = popcount(raised);
    return popcount(raised & ((1u << team.lane) - 1));
}

#elif TEAM_FORM == FORM_SUBGROUP

#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

#define team_sync() sub_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define REDUCE(type, operation, x) return sub_group_reduce_##operation(x)

INLINE int team_rank(Team team, int flag, int *total) {
    *total = sub_group_reduce_add(flag);
    return sub_group_scan_exclusive_add(flag);
}

#else

#define team_sync() group_barrier()

// Leaves every lane's x in `all`. The first barrier waits for the readers of the last call.
#define SHARE(type, x)                           \
    LOCAL type *all = (LOCAL type *)team.scratch; \
    team_sync();                                 \
    all[team.lane] = x;                          \
    team_sync()

#define REDUCE(type, operation, x)                                                   \
    SHARE(type, x);                                                                  \
    x = all[0];                                                                      \
    for (int lane = 1; lane < TEAM_SIZE; lane++) x = COMBINE_##operation(x, all[lane]); \
    return x

INLINE int team_rank(Team team, int flag, int *total) {
    SHARE(int, flag);
    int earlier = 0, raised = 0;
    for (int lane = 0; lane < TEAM_SIZE; lane++) {
        earlier += lane < team.lane ? all[lane] : 0;
        raised += all[lane];
    }
    *total = raised;
    return earlier;
}

#endif

#if TEAM_FORM == FORM_WARP && NVIDIA_ARCHITECTURE >= 80
#define REDUCE_INT(operation, x)                                                 \
    asm volatile("redux.sync." #operation ".s32 %0, %0, 0xffffffff;" : "+r"(x)); \
    return x
#else
#define REDUCE_INT(operation, x) REDUCE(int, operation, x)
#endif

INLINE int team_max(Team team, int x) { REDUCE_INT(max, x); }
INLINE int team_count(Team team, int x) { REDUCE_INT(add, x); }
INLINE float team_sum(Team team, float x) { REDUCE(float, add, x); }
INLINE u64 team_min_u64(Team team, u64 x) { REDUCE(u64, min, x); }
INLINE u64 team_sum_u64(Team team, u64 x) { REDUCE(u64, add, x); }

INLINE int team_scan(Team team, int x, int *total) {
#if TEAM_FORM == FORM_THREAD
    int earlier = 0;
#elif TEAM_FORM == FORM_WARP
    int through = x;
    UNROLL for (int lanes = 1; lanes < 32; lanes <<= 1) {
        int below = through;
        asm volatile("shfl.sync.up.b32 %0, %0, %1, 0, 0xffffffff;" : "+r"(below) : "r"(lanes));
        through += team.lane >= lanes ? below : 0;
    }
    int earlier = through - x;
#elif TEAM_FORM == FORM_SUBGROUP
    int earlier = sub_group_scan_exclusive_add(x);
#else
    int earlier = team_rank(team, x, total);
#endif
    *total = team_count(team, x);
    return earlier;
}

INLINE void team_add(LOCAL u32 *word, u32 amount) {
#if TEAM_SIZE == 1
    *word += amount;
#else
    local_atomic_add(word, amount);
#endif
}

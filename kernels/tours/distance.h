// The exact distance between two cities: from a table, or by TSPLIB's formula in doubles.
//
// The host defines CITIES, the types City and Length (signed, and wide enough for the sum of four
// distances), and either the type Tabulated or the formula's AXES, NORM and ROUNDS_UP.

#define NORM_EUCLIDEAN 0
#define NORM_MANHATTAN 1
#define NORM_MAXIMUM 2
#define NORM_MOTORS 3  // the slowest of three motors, the first of which turns full circle

#ifdef Tabulated

#ifndef TABLE_STRIDE
#define TABLE_STRIDE CITIES
#endif

typedef GLOBAL const Tabulated *Distances;

INLINE Length distance_between(Distances table, int from, int to) {
    return (Length)table[(u32)(from * TABLE_STRIDE + to)];
}

#else

#ifndef __CUDACC__
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

typedef GLOBAL const double *Distances;

// Never fused with the sum that follows, which would round differently from the host.
INLINE double rounded_product(double a, double b) {
#ifdef NVIDIA_ARCHITECTURE
    asm("mul.rn.f64 %0, %0, %1;" : "+d"(a) : "d"(b));
    return a;
#else
#pragma OPENCL FP_CONTRACT OFF
    return a * b;
#endif
}

INLINE Length distance_between(Distances points, int from, int to) {
    double total = 0.0;
    UNROLL for (int axis = 0; axis < AXES; axis++) {
        double apart = fabs(points[from * AXES + axis] - points[to * AXES + axis]);
#if NORM == NORM_MOTORS
        const double speeds[] = {MOTOR_SPEEDS};
        if (axis == 0) apart = min(apart, fabs(apart - 360.0));
        apart = rounded_product(100.0, apart / speeds[axis]);
#endif
        total = NORM == NORM_EUCLIDEAN   ? total + rounded_product(apart, apart)
                : NORM == NORM_MANHATTAN ? total + apart
                                         : max(total, apart);
    }
    if (NORM == NORM_EUCLIDEAN) total = sqrt(total / SQUARE_DIVISOR);
    return (Length)(ROUNDS_UP ? ceil(total) : total + 0.5);
}

#endif

INLINE int place_after(int place) { return place == CITIES - 1 ? 0 : place + 1; }

// Every lane gets the length of the whole tour.
INLINE u64 tour_length(Team team, Distances distances, GLOBAL const City *tour) {
    u64 length = 0;
    OVERLAP_LOADS for (int place = team.lane; place < CITIES; place += TEAM_SIZE)
        length += distance_between(distances, tour[place], tour[place_after(place)]);
    return team_sum_u64(team, length);
}

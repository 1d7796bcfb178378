// vfloat, vint and vuint: VECTOR_WIDTH values at once, which is one on a GPU.
// Arithmetic, comparisons and `condition ? a : b` work on them element by element.

// PoCL has macros of these names.
#undef vload
#undef vstore

#if VECTOR_WIDTH == 1

typedef float vfloat;
typedef int vint;
typedef u32 vuint;

#define VECTOR_INDICES 0
#define to_vfloat(x) ((float)(x))
#define to_vint(x) ((int)(x))
#define to_vuint(x) ((u32)(x))
#define bits_of(x) as_int(x)
#define from_bits(x) as_float(x)
#define vload(address) (*(address))
#define vstore(value, address) (*(address) = (value))
#define vgather(type, table, indices) ((type)(table)[indices])
#define vmax(x) (x)
#define vsum(x) (x)
#define first_of(x) (x)
#define vany(x) ((x) != 0)

// How far fast_sqrt can be from the true root, as a share of it.
#define SQRT_ERROR 1e-6f

#ifdef NVIDIA_ARCHITECTURE
// The .ftz forms are one instruction each; the built-in ones add four to handle subnormals.
INLINE float fast_log2(float x) { asm("lg2.approx.ftz.f32 %0, %0;" : "+f"(x)); return x; }
INLINE float fast_exp2(float x) { asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x)); return x; }
INLINE float fast_sqrt(float x) { asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(x)); return x; }
// CUDA's own division branches to handle them, and loads cannot overlap across it.
INLINE float fast_divide(float a, float b) {
    asm("div.approx.ftz.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
    return a;
}
#else
#define fast_divide(a, b) ((a) / (b))
#define fast_sqrt sqrt
#define fast_log2 native_log2
#define fast_exp2 native_exp2
#endif

#else

typedef PASTE(float, VECTOR_WIDTH) vfloat;
typedef PASTE(int, VECTOR_WIDTH) vint;
typedef PASTE(uint, VECTOR_WIDTH) vuint;

#define to_vfloat PASTE(convert_float, VECTOR_WIDTH)
#define to_vint PASTE(convert_int, VECTOR_WIDTH)
#define to_vuint PASTE(convert_uint, VECTOR_WIDTH)
#define bits_of PASTE(as_int, VECTOR_WIDTH)
#define from_bits PASTE(as_float, VECTOR_WIDTH)
#define first_of(x) ((x).s0)
#define fast_divide(a, b) ((a) / (b))
#define vload(address) PASTE(vload, VECTOR_WIDTH)(0, address)
#define vstore(value, address) PASTE(vstore, VECTOR_WIDTH)(value, 0, address)

#define GATHER_8(t, i) t[i.s0], t[i.s1], t[i.s2], t[i.s3], t[i.s4], t[i.s5], t[i.s6], t[i.s7]
#if VECTOR_WIDTH == 8
#define VECTOR_INDICES ((vint)(0, 1, 2, 3, 4, 5, 6, 7))
#define vgather(type, table, indices) ((type)(GATHER_8((table), (indices))))
#define FOLD_TO_8(combine, x) (x)
#else
#define VECTOR_INDICES ((vint)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))
#define vgather(type, table, indices) \
    ((type)(GATHER_8((table), (indices).lo), GATHER_8((table), (indices).hi)))
#define FOLD_TO_8(combine, x) combine(x.lo, x.hi)
#endif

#define ADD(a, b) ((a) + (b))
#define LARGER(a, b) ((a) > (b) ? (a) : (b))
#define DEFINE_FOLD(name, type, combine)                 \
    INLINE type name(PASTE(type, VECTOR_WIDTH) x) {      \
        type##8 eight = FOLD_TO_8(combine, x);           \
        type##4 four = combine(eight.lo, eight.hi);      \
        type##2 two = combine(four.lo, four.hi);         \
        return combine(two.lo, two.hi);                  \
    }
DEFINE_FOLD(vmax, int, LARGER)
DEFINE_FOLD(vsum, float, ADD)
#define EITHER(a, b) ((a) | (b))
DEFINE_FOLD(vany, uint, EITHER)

// A CPU's own square root takes as long as twenty multiplications. This guesses 1 / sqrt(x) from
// the bits of x, and takes one step of Newton's method with constants fitted to the guess.
#define SQRT_ERROR 7e-4f
INLINE vfloat fast_sqrt(vfloat x) {
    vfloat inverse = from_bits(0x5f1ffff9 - (bits_of(x) >> 1));
    vfloat root = x * inverse;
    return root * 0.703952253f * (2.38924456f - root * inverse);
}

// CPU runtimes call a library for their logarithms. These inline, and are as close as a GPU's.

// For normal, positive x. The polynomial is fitted to log2(1 + f) / f, to 1.1e-6 of its value.
INLINE vfloat fast_log2(vfloat x) {
    const int sqrt_half = 0x3f3504f3;
    vint exponent = (bits_of(x) - sqrt_half) >> 23;
    vfloat f = from_bits(bits_of(x) - (exponent << 23)) - 1.0f;
    // In pairs (Estrin's scheme), so that the terms need not wait for each other.
    vfloat f2 = f * f;
    vfloat low = (-0.359371652f * f + 0.480626767f) * f2 + (-0.721363576f * f + 1.44269645f);
    vfloat high = 0.171624364f * f2 + (-0.269320144f * f + 0.295699547f);
    return (high * (f2 * f2) + low) * f + to_vfloat(exponent);
}

// For x up to 127; anything under -126 counts as -126.
INLINE vfloat fast_exp2(vfloat x) {
    const float rounder = 12582912.0f;  // 1.5 * 2^23: adding it leaves the integer in the low bits
    x = x > -126.0f ? x : (vfloat)(-126.0f);
    vfloat rounded = x + rounder;
    vfloat f = x - (rounded - rounder);
    vfloat p = 0.00132764715f * f + 0.00967554133f;
    p = p * f + 0.0555071327f;
    p = p * f + 0.240221197f;
    p = p * f + 0.693146967f;
    p = p * f + 1.00000007f;
    return from_bits(bits_of(p) + (bits_of(rounded) << 23));
}

#endif

// Loads that pass the nearest cache by, where they can, and so leave it to data that is read more.
#if VECTOR_WIDTH == 1 && defined(NVIDIA_ARCHITECTURE)
INLINE float vload_past_cache(GLOBAL const float *address) {
    float x;
    asm volatile("ld.global.cg.f32 %0, [%1];" : "=f"(x) : "l"(address));
    return x;
}
INLINE int vload_u16_past_cache(GLOBAL const u16 *address) {
    int x;
    asm volatile("ld.global.cg.u16 %0, [%1];" : "=r"(x) : "l"(address));
    return x;
}
#else
#define vload_past_cache vload
#define vload_u16_past_cache(address) to_vint(vload(address))
#endif

// Loads through NVIDIA's read-only (texture) path, of data that the launch never writes.
// Elsewhere they are plain loads.
#if VECTOR_WIDTH == 1 && defined(NVIDIA_ARCHITECTURE)
INLINE float load_read_only(GLOBAL const float *address) {
    float x;
    asm("ld.global.nc.f32 %0, [%1];" : "=f"(x) : "l"(address));
    return x;
}
INLINE int load_u16_read_only(GLOBAL const u16 *address) {
    int x;
    asm("ld.global.nc.u16 %0, [%1];" : "=r"(x) : "l"(address));
    return x;
}
#define vload_read_only load_read_only
#else
#define load_read_only(address) (*(address))
#define load_u16_read_only(address) (*(address))
#define vload_read_only vload
#endif

// A run is the most consecutive floats that a lane loads at once. It starts on a multiple of that.
#define RUN_LENGTH (VECTOR_WIDTH == 1 ? 4 : 1)

typedef struct {
    vfloat value[RUN_LENGTH];
} Run;

INLINE Run load_run_past_cache(GLOBAL const float *address) {
#if VECTOR_WIDTH > 1
    Run run = {{vload(address)}};
#elif defined(NVIDIA_ARCHITECTURE)
    Run run;
    asm volatile("ld.global.cg.v4.f32 {%0, %1, %2, %3}, [%4];"
        : "=f"(run.value[0]), "=f"(run.value[1]), "=f"(run.value[2]), "=f"(run.value[3])
        : "l"(address));
#else
    float4 four = *(GLOBAL const float4 *)address;
    Run run = {{four.x, four.y, four.z, four.w}};
#endif
    return run;
}

INLINE vfloat larger(vfloat a, vfloat b) { return a > b ? a : b; }
#if VECTOR_WIDTH == 1
#define smaller min
#else
INLINE vfloat smaller(vfloat a, vfloat b) { return a < b ? a : b; }
#endif

// An integer that sorts as the float does, so that integer reductions can compare floats.
// It is its own inverse.
#define flip_negative(bits) ((bits) ^ (((bits) >> 31) & 0x7fffffff))

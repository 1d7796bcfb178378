// The words that CUDA and OpenCL C spell differently.

#define GROUP_SIZE (TEAM_SIZE * TEAMS_PER_GROUP)
#define UNROLL _Pragma("unroll")
#define PARTLY_UNROLL _Pragma("unroll 8")

#ifdef __CUDACC__

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;
typedef int i32;
typedef long long i64;

// Without the second bound, the compiler saves registers by recomputing values in inner loops.
#define KERNEL extern "C" __global__ __launch_bounds__(GROUP_SIZE, GROUPS_PER_UNIT) void
#define INLINE static __device__ __forceinline__
#define GLOBAL
#define LOCAL
#define LOCAL_ARRAY __shared__
#define RESTRICT __restrict__
#define ALIGNED(bytes) __align__(bytes)

#define group_id() ((int)blockIdx.x)
#define local_id() ((int)threadIdx.x)
#define group_barrier() __syncthreads()
#define local_atomic_add atomicAdd
#define global_atomic_add atomicAdd
#define global_atomic_swap atomicExch
#define global_atomic_min_32 atomicMin
#define global_atomic_min_64 atomicMin
#define clz __clz
#define popcount __popc
#define mul_hi __umulhi
#define as_int __float_as_int
#define as_float __int_as_float

#else

typedef uchar u8;
typedef ushort u16;
typedef uint u32;
typedef ulong u64;
typedef int i32;
typedef long i64;

#define GROUP_SHAPE __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
#if defined(NVIDIA_ARCHITECTURE)
// Given a group's size, NVIDIA's compiler ignores the host's allowance of registers and uses 32.
#define KERNEL __kernel void
#elif defined(PIN_SUB_GROUP_SIZE)
#define KERNEL __kernel GROUP_SHAPE __attribute__((intel_reqd_sub_group_size(TEAM_SIZE))) void
#else
#define KERNEL __kernel GROUP_SHAPE void
#endif
#define INLINE static inline __attribute__((always_inline))
#define GLOBAL __global
#define LOCAL __local
#define LOCAL_ARRAY __local
#define RESTRICT restrict
#define ALIGNED(bytes) __attribute__((aligned(bytes)))

#define group_id() ((int)get_group_id(0))
#define local_id() ((int)get_local_id(0))
#define group_barrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define local_atomic_add atomic_add
#define global_atomic_add atomic_add
#define global_atomic_swap atomic_xchg
#define global_atomic_min_32 atomic_min
#define global_atomic_min_64 atom_min  // optional: cl_khr_int64_extended_atomics
// CPU runtimes call a library for the built-in one.
#undef mul_hi
#define mul_hi(a, b) ((u32)((u64)(a) * (b) >> 32))

#endif

#define PASTE_EXPANDED(a, b) a##b
#define PASTE(a, b) PASTE_EXPANDED(a, b)

#pragma once

// Code that every back end shares is always inlined. An out-of-line copy built for AVX-512 could otherwise be the one
// that the linker keeps for all callers.
#ifdef __CUDACC__
#define LOCKSTEP_INLINE __host__ __device__ __forceinline__
#else
#define LOCKSTEP_INLINE inline __attribute__((always_inline))
#endif

#define LOCKSTEP_LAMBDA __attribute__((always_inline))

// Loops over axes and lanes must unroll, or their arrays leave the registers.
#if defined(__CUDA_ARCH__) || defined(__clang__)
#define LOCKSTEP_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define LOCKSTEP_UNROLL
#else
#define LOCKSTEP_UNROLL _Pragma("GCC unroll 16")
#endif

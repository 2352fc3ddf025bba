#pragma once

// Reading and writing the per-atom arrays.

#include "lockstep/backend/cuda/box_phase.cuh"

namespace lockstep::gpu {
namespace {

/// One 16-byte access, which the compiler may otherwise split into those of the members that are used.
LOCKSTEP_INLINE uint4 load_16(const void* from) {
#ifdef __CUDA_ARCH__
  uint4 words;
  asm volatile("ld.global.v4.u32 {%0, %1, %2, %3}, [%4];"
               : "=r"(words.x), "=r"(words.y), "=r"(words.z), "=r"(words.w)
               : "l"(from));
  return words;
#else
  return *static_cast<const uint4*>(from);
#endif
}

/// For what is used once a step. It leaves the cache to the points, which are used a hundred times.
__device__ __forceinline__ uint4 load_once(const void* from) {
  uint4 words;
  asm volatile("ld.global.L1::no_allocate.v4.u32 {%0, %1, %2, %3}, [%4];"
               : "=r"(words.x), "=r"(words.y), "=r"(words.z), "=r"(words.w)
               : "l"(from)
               : "memory");
  return words;
}

__device__ __forceinline__ double load_once(const double* from) {
  double value;
  asm volatile("ld.global.L1::no_allocate.f64 %0, [%1];" : "=d"(value) : "l"(from) : "memory");
  return value;
}

__device__ __forceinline__ void store_once(double* to, double value) {
  asm volatile("st.global.L1::no_allocate.f64 [%0], %1;" ::"l"(to), "d"(value) : "memory");
}

template <class T>
__device__ __forceinline__ void store_once(T* to, const T& value) {
  LOCKSTEP_UNROLL
  for (unsigned part = 0; part < sizeof(T) / sizeof(uint4); ++part) {  // NOLINT(bugprone-sizeof-expression)
    uint4 words;
    __builtin_memcpy(&words, reinterpret_cast<const char*>(&value) + part * sizeof words, sizeof words);
    asm volatile("st.global.L1::no_allocate.v4.u32 [%0], {%1, %2, %3, %4};" ::"l"(reinterpret_cast<uint4*>(to) + part),
                 "r"(words.x), "r"(words.y), "r"(words.z), "r"(words.w)
                 : "memory");
  }
}

template <class T>
LOCKSTEP_INLINE T load_whole(const T* from) {
  if constexpr (sizeof(T) == sizeof(uint4)) {
    return math::bit_cast<T>(load_16(from));
  } else {
    return math::bit_cast<T>(TwoHalves{{load_16(from), load_16(reinterpret_cast<const uint4*>(from) + 1)}});
  }
}

struct Sites {
  uint4* planes;
  std::uint32_t stride;

  LOCKSTEP_INLINE Site load(std::uint32_t slot) const {
    return math::bit_cast<Site>(TwoHalves{{load_16(planes + slot), load_16(planes + (slot + stride))}});
  }
  __device__ __forceinline__ Site load_once(std::uint32_t slot) const {
    return math::bit_cast<Site>(TwoHalves{{gpu::load_once(planes + slot), gpu::load_once(planes + (slot + stride))}});
  }
  __device__ __forceinline__ void store(std::uint32_t slot, const Site& site) const {
    const auto halves = math::bit_cast<TwoHalves>(site);
    store_once(planes + slot, halves.half[0]);
    store_once(planes + (slot + stride), halves.half[1]);
  }
  __device__ __forceinline__ void fetch_ahead(std::uint32_t slot) const {
    prefetch(planes + slot);
    prefetch(planes + (slot + stride));
  }
};

struct Vectors {
  double* planes;
  std::uint32_t stride;

  __device__ __forceinline__ Vec3<double> load(std::uint32_t slot) const {
    return {load_once(planes + slot), load_once(planes + (slot + stride)), load_once(planes + (slot + 2 * stride))};
  }
  __device__ __forceinline__ void store(std::uint32_t slot, const Vec3<double>& values) const {
    LOCKSTEP_UNROLL
    for (int axis = 0; axis < 3; ++axis) store_once(planes + (slot + axis * stride), values[axis]);
  }
  __device__ __forceinline__ void fetch_ahead(std::uint32_t slot) const {
    LOCKSTEP_UNROLL
    for (int axis = 0; axis < 3; ++axis) prefetch(planes + (slot + axis * stride));
  }
};

/// The copies that are current, or with `flip` the others.
template <class Real>
struct Current {
  __device__ __forceinline__ explicit Current(const Launch<Real>& launch) : launch(launch) {}

  __device__ __forceinline__ Sites sites(int flip = 0) const {
    return {launch.sites[block().progress.moved ^ flip], launch.stride};
  }
  __device__ __forceinline__ Point<Real>* points(int flip = 0) const {
    return launch.points[block().progress.moved ^ flip];
  }
  __device__ __forceinline__ Vectors velocities(int flip = 0) const {
    return {launch.velocities[block().progress.sorted ^ flip], launch.stride};
  }
  __device__ __forceinline__ Vectors forces() const { return velocities(1); }
  __device__ __forceinline__ Record* records(int flip = 0) const {
    return launch.records[block().progress.sorted ^ flip];
  }

  __device__ __forceinline__ TypeMass mass(BitsOf<Real> type) const {
    TypeMass mass = launch.first_mass;
    if (type != 0) mass = launch.tables.masses[type];
    return mass;
  }

  const Launch<Real>& launch;
};

/// Sets the point's coordinates from a position, and returns its anchor.
template <class Real>
__device__ __forceinline__ Vec3<std::uint32_t> locate(const Space<Real>& space, const Vec3<double>& position,
                                                      Point<Real>& point) {
  const Vec3<std::uint64_t> fraction = space.fractions(position);
  point.coordinate = {space.coordinate(0, fraction[0]), space.coordinate(1, fraction[1]),
                      space.coordinate(2, fraction[2])};
  return space.anchors(fraction);
}

/// The wide path's view of the arrays.
template <class Real>
struct WideView {
  static constexpr bool kIsLean = !kIsFullKernel;

  const Launch<Real>& launch;
  Sites sites;
  const Point<Real>* points;
  const Record* records;

  __device__ explicit WideView(const Current<Real>& current)
      : launch(current.launch), sites(current.sites()), points(current.points()), records(current.records()) {}

  LOCKSTEP_INLINE Vec3<double> position(std::uint32_t slot) const { return sites.load(slot).position; }
  LOCKSTEP_INLINE Vec3<std::uint64_t> fraction(std::uint32_t slot) const {
    return present(launch).tables.space.fractions(position(slot));
  }
  LOCKSTEP_INLINE int type(std::uint32_t slot) const { return static_cast<int>(points[slot].type); }
  LOCKSTEP_INLINE std::uint32_t index(std::uint32_t slot) const { return records[slot].index; }
  LOCKSTEP_INLINE std::uint32_t slot_of(std::uint32_t index) const { return launch.slot_of[index]; }

  template <class Visit>
  LOCKSTEP_INLINE void for_each_candidate(std::uint32_t slot, Visit visit) const {
    launch.grid.for_each_near(
        launch.cell_start, [&](std::uint32_t at) { return launch.anchors[at].place; }, slot, visit);
  }
};

}  // namespace
}  // namespace lockstep::gpu

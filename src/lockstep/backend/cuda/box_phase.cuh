#pragma once

// A box that changes. Each block of a kernel that follows it has a copy of its Launch in shared memory, where it keeps
// the space and the grid up to date by itself. All else is read from the kernel's parameter, which takes no loads or
// registers.

#include "lockstep/backend/cuda/block.cuh"

namespace lockstep::gpu {
namespace {

using OwnLaunch = Launch<LOCKSTEP_REAL>;

__shared__ uint4 launch_storage[kFollowsBox ? sizeof(OwnLaunch) / sizeof(uint4) : 1];

__device__ __forceinline__ OwnLaunch& own_launch() { return *reinterpret_cast<OwnLaunch*>(launch_storage); }

__device__ __forceinline__ void copy_launch(const OwnLaunch& given) {
  if constexpr (kFollowsBox) {
    for (unsigned at = threadIdx.x; at < sizeof launch_storage / sizeof(uint4); at += blockDim.x)
      launch_storage[at] = reinterpret_cast<const uint4*>(&given)[at];
  }
}

/// With the box as it is now.
__device__ __forceinline__ const OwnLaunch& present(const OwnLaunch& launch) {
  return *(kFollowsBox ? &own_launch() : &launch);
}

/// Null if it stands still.
__device__ __forceinline__ const MovingBox* moving_box() {
  if (!kFollowsBox || own_launch().motion.box == BoxMotion::kNone) return nullptr;
  return &in_cells<MovingBox>(cells(own_launch()), own_launch().motion.box);
}

template <class Real>
__device__ __forceinline__ const Space<Real>& next_space(const Launch<Real>& launch) {
  return kFollowsBox ? own_launch().next_space : launch.tables.space;
}

/// The first warp calls this before a pass that moves the atoms. The host makes new grids.
__device__ __noinline__ void fit_next_space() {
  OwnLaunch& launch = own_launch();
  if (lane() < 3) launch.frame.fit(moving_box()->shape, static_cast<int>(lane()), launch.next_space);
  __syncwarp();
  if (lane() != 0 || launch.frame.lets_follow(launch.grid, launch.next_space)) return;
  launch.findings->outgrown_at = launch.number;
  vote(kVoteStale);
  vote(kVoteStop);
}

/// One thread calls this after such a pass.
__device__ __forceinline__ void enter_next_space() {
  if (moving_box() != nullptr) own_launch().tables.space = own_launch().next_space;
}

}  // namespace
}  // namespace lockstep::gpu

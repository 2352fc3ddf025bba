// How a reduction is cut into tiles and dealt to blocks. The tiles of all the vectors in a batch form one sequence,
// which the blocks split evenly, so the shape of the batch does not unbalance the work.
#pragma once

#include <cstddef>

#include "lockstep/reduce/cuda/device_state.hpp"

namespace lockstep::reduce::detail {

inline constexpr int kPackBytes = 16;

struct Plan {
  std::size_t blocks;
  std::size_t tiles_per_vector;
  std::size_t tiles_per_block;
  /// Whether whole tiles can be read with the widest loads.
  bool packed;
  /// If not zero, each vector's tiles start at its address with these bits cleared, and so on a cache line.
  unsigned lead_mask;
  MeetingPoint* meeting_points;
};

Plan make_plan(const Reduction& job, int tile_length, int blocks_per_multiprocessor, const DeviceState& device);

}  // namespace lockstep::reduce::detail

#include "lockstep/reduce/cuda/plan.hpp"

#include <algorithm>
#include <cstdint>

namespace lockstep::reduce::detail {
namespace {

constexpr unsigned kCacheLineBytes = 128;

std::uintptr_t address_of(const Arrays& arrays, int component = 0) {
  return reinterpret_cast<std::uintptr_t>(arrays.data[component]);
}

bool has_no_gaps(const Arrays& arrays, std::size_t real) {
  for (int k = 1; k < arrays.components; ++k) {
    if (address_of(arrays, k) != address_of(arrays) + k * real) return false;
  }
  return arrays.stride == arrays.components;
}

void choose_loads(const Reduction& job, Plan& plan) {
  const std::size_t real = size_of(job.precision);
  const std::size_t element = real * job.x.components;
  const bool has_y = job.y.components != 0;
  if (job.masked || !has_no_gaps(job.x, real) || (has_y && !has_no_gaps(job.y, real))) return;
  // y's tiles start as far ahead of it as x's do.
  if (has_y && (address_of(job.x) - address_of(job.y)) % kPackBytes != 0) return;

  const std::uintptr_t starts = address_of(job.x) | job.pitch * real;
  const bool lines_hold_whole_elements = kCacheLineBytes % element == 0 && starts % element == 0;
  if (lines_hold_whole_elements && starts % kCacheLineBytes != 0) plan.lead_mask = kCacheLineBytes - 1;
  plan.packed = lines_hold_whole_elements || starts % kPackBytes == 0;
}

}  // namespace

Plan make_plan(const Reduction& job, int tile_length, int blocks_per_multiprocessor, const DeviceState& device) {
  Plan plan{};
  plan.meeting_points = device.meeting_points;
  choose_loads(job, plan);

  const std::size_t longest_lead = plan.lead_mask / (size_of(job.precision) * job.x.components);
  // An empty vector still takes a tile, so that some block writes its result.
  plan.tiles_per_vector = std::max<std::size_t>(divide_up(longest_lead + job.x.length, tile_length), 1);
  const std::size_t tiles = plan.tiles_per_vector * job.count;

  // Long single vectors go to more blocks than fit at once, so that faster multiprocessors take more of them. A batch
  // may not, since each of its blocks can need a meeting point.
  constexpr std::size_t kTilesForAWave = 256;
  constexpr std::size_t kMostWaves = 4;
  const auto resident = static_cast<std::size_t>(blocks_per_multiprocessor) * device.multiprocessors;
  const std::size_t waves =
      std::clamp<std::size_t>(tiles / (resident * kTilesForAWave), 1, job.count == 1 ? kMostWaves : 1);
  // Short inputs finish soonest with a warp on each of a multiprocessor's four schedulers.
  const std::size_t least = std::min<std::size_t>(4, plan.tiles_per_vector);
  plan.tiles_per_block = std::max(divide_up(tiles, resident * waves), least);
  plan.blocks = divide_up(tiles, plan.tiles_per_block);
  return plan;
}

}  // namespace lockstep::reduce::detail

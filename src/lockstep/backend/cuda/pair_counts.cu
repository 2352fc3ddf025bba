// The histograms of compute rdf.

#include "lockstep/backend/cuda/members.hpp"
#include "lockstep/backend/wide_path.hpp"

namespace lockstep::gpu {
namespace {

constexpr std::uint32_t kThreads = 256;

/// A block gathers this many of the first bins in its shared memory.
constexpr std::uint32_t kSharedBins = 4096;

using Count = unsigned long long;  // NOLINT(google-runtime-int): the type that atomicAdd takes

struct Counting {
  MembersOnCard atoms;
  PairRules rules;
  PairGrid grid;
  DistanceBins bins;
  std::uint32_t histograms;
  const std::uint8_t* weights;
  Count* counts;
};

__device__ bool is_switched_off(const Counting& counting, const Member& one, const Member& other,
                                double distance_squared) {
  const PairRules& rules = counting.rules;
  if (rules.shunning != nullptr && rules.shunning[one.index].shuns(rules.shunning[other.index])) return true;
  return wide::is_partner(rules.excluded, one.index, other.index) &&
         counting.grid.is_nearest(one.position, other.position, distance_squared);
}

__device__ void count_pair(const Counting& counting, const Member& one, const Member& other, double distance_squared,
                           std::uint32_t* in_block) {
  const std::uint8_t* const weights =
      counting.weights +
      static_cast<std::size_t>(one.type * counting.rules.atom_types + other.type) * counting.histograms;
  const auto bin = static_cast<std::uint32_t>(counting.bins.of(distance_squared));
  for (std::uint32_t histogram = 0; histogram < counting.histograms; ++histogram) {
    const std::uint32_t weight = weights[histogram];
    if (weight == 0) continue;
    const std::uint32_t at = histogram * counting.bins.count + bin;
    if (at >= kSharedBins) {
      atomicAdd(counting.counts + at, Count{weight});
    } else if (atomicAdd(in_block + at, weight) + weight < weight) {
      atomicAdd(counting.counts + at, Count{1} << 32);  // the carry
    }
  }
}

__device__ void count_around(const Counting& counting, std::uint32_t slot, std::uint32_t* in_block) {
  const MembersOnCard& atoms = counting.atoms;
  const Member one = atoms.members[slot];
  bool is_own_row = true;
  counting.grid.for_each_later_row(counting.grid.cell_of(one.position), [&](const CellRow& row) {
    const Vec3<double> here = moved_back(one.position, row.shift);
    const std::uint32_t end = atoms.starts[row.end];
    for (std::uint32_t at = is_own_row ? slot + 1 : atoms.starts[row.first]; at < end; ++at) {
      const Member other = atoms.members[at];
      const double distance_squared = distance_squared_between(here, other.position);
      if (distance_squared < counting.grid.cutoff_squared && !is_switched_off(counting, one, other, distance_squared))
        count_pair(counting, one, other, distance_squared, in_block);
    }
    is_own_row = false;
  });
}

__global__ void __launch_bounds__(kThreads) count_all(const __grid_constant__ Counting counting) {
  __shared__ std::uint32_t in_block[kSharedBins];
  for (std::uint32_t at = threadIdx.x; at < kSharedBins; at += kThreads) in_block[at] = 0;
  __syncthreads();
  const std::uint32_t slot = blockIdx.x * kThreads + threadIdx.x;
  if (slot < counting.atoms.starts[counting.grid.cell_count()]) count_around(counting, slot, in_block);
  __syncthreads();
  for (std::uint32_t at = threadIdx.x; at < kSharedBins; at += kThreads) {
    if (in_block[at] != 0) atomicAdd(counting.counts + at, Count{in_block[at]});
  }
}

}  // namespace

PairCounts count_pairs(const MembersOnCard& atoms, const PairRules& rules, const PairHistograms& histograms,
                       const Stream& stream) {
  PairCounts counts(std::size_t{histograms.count} * histograms.bins.count);
  const Buffer on_card = Buffer::on_card(counts.size() * sizeof(Count), stream);
  const Buffer weights = Buffer::on_card(histograms.weights.size(), stream);
  stream.copy(weights.as<void>(), histograms.weights.data(), weights.bytes());
  const Counting counting{atoms,
                          rules,
                          histograms.grid,
                          histograms.bins,
                          histograms.count,
                          weights.as<std::uint8_t>(),
                          on_card.as<Count>()};
  count_all<<<atoms.most / kThreads + 1, kThreads, 0, stream.get()>>>(counting);
  check(cudaGetLastError(), "counting pairs");
  stream.copy(counts.data(), on_card.as<void>(), on_card.bytes());
  return counts;
}

}  // namespace lockstep::gpu

#include "lockstep/backend/cuda/bin_sums.hpp"

#include <algorithm>

#include "lockstep/reduce/collective.cuh"

namespace lockstep::gpu {
namespace {

constexpr std::uint32_t kThreads = 256;
constexpr std::uint32_t kLanes = reduce::detail::kWarpSize;

/// As many bins and terms as one launch takes.
struct Batch {
  static constexpr std::size_t kMostTerms = 8;
  static constexpr std::size_t kMostSums = 1 << 17;  // of 560 bytes

  const double* bins;
  const double* terms[kMostTerms];
  std::uint32_t term_count;
  std::uint32_t items;
  std::uint32_t first_bin;  ///< from 0
  std::uint32_t bin_count;
  std::uint32_t copies;       ///< of the accumulators, so that fewer threads meet at one
  reduce::Accumulator* sums;  ///< by copy, then by term, then by bin

  __host__ __device__ std::uint32_t sum_count() const { return term_count * bin_count; }
};

/// For one thread, and safe for 2^30 terms. It keeps no sign for a zero.
__device__ void add_atomically(reduce::Accumulator& sum, double value) {
  namespace detail = reduce::detail;
  auto& number = detail::Access::limbs(sum);
  const detail::Unpacked term = detail::unpack(value);
  const detail::Placed placed = detail::place<1>(detail::with_sign(term.significand, term.negative), term.exponent);
  detail::atomic_add(number.limb[placed.first], placed.low);
  detail::atomic_add(number.limb[placed.first + 1], placed.middle);
  detail::atomic_add(number.limb[placed.first + 2], placed.high);
  const std::uint32_t flags = detail::flags_of(value) & detail::kSawNonFinite;
  if (flags != 0) atomicOr(&number.flags, flags);
}

__global__ void add_to_bins(const __grid_constant__ Batch batch) {
  const std::uint32_t item = blockIdx.x * kThreads + threadIdx.x;
  if (item >= batch.items) return;
  const std::size_t slot = slot_of_bin(batch.bins[item], batch.first_bin + batch.bin_count);
  if (slot <= batch.first_bin) return;
  reduce::Accumulator* const sums = batch.sums + item % batch.copies * batch.sum_count() + (slot - 1 - batch.first_bin);
  for (std::uint32_t term = 0; term < batch.term_count; ++term)
    add_atomically(sums[term * batch.bin_count], batch.terms[term][item]);
}

/// A warp for each sum.
__global__ void round_bins(const __grid_constant__ Batch batch, double* rounded) {
  __shared__ reduce::Accumulator totals[kThreads / kLanes];
  const std::uint32_t sum = (blockIdx.x * kThreads + threadIdx.x) / kLanes;
  if (sum >= batch.sum_count()) return;
  reduce::Accumulator& total = totals[threadIdx.x / kLanes];
  reduce::warp_clear(total);
  for (std::uint32_t copy = 0; copy < batch.copies; ++copy)
    reduce::warp_merge(total, batch.sums[copy * batch.sum_count() + sum]);
  const double value = reduce::warp_round(total);
  if (threadIdx.x % kLanes == 0) rounded[sum] = value;
}

__global__ void find_extremes(const double* flags, const double* values, std::uint32_t count, Extremes* parts) {
  Extremes own;
  for (std::uint32_t index = blockIdx.x * kThreads + threadIdx.x; index < count; index += gridDim.x * kThreads) {
    if (flags[index] != 0) own.add(values[index], index);
  }
  // Raw storage, since __shared__ variables cannot have constructors.
  __shared__ double storage[kThreads * sizeof(Extremes) / sizeof(double)];
  auto* const all = reinterpret_cast<Extremes*>(storage);
  all[threadIdx.x] = own;
  for (std::uint32_t distance = kThreads / 2; distance > 0; distance /= 2) {
    __syncthreads();
    if (threadIdx.x < distance) all[threadIdx.x].merge(all[threadIdx.x + distance]);
  }
  if (threadIdx.x == 0) parts[blockIdx.x] = all[0];
}

/// Returns the sums by term, and then by bin.
std::vector<double> sum_batch(Batch batch, Buffer& accumulators, Buffer& rounded, const Stream& stream) {
  constexpr std::uint32_t kMostCopies = 32;
  constexpr std::uint32_t kSumsOfCopies = 8192;
  batch.copies = std::clamp(kSumsOfCopies / batch.sum_count(), 1U, kMostCopies);
  const std::size_t bytes = sizeof(reduce::Accumulator) * batch.copies * batch.sum_count();
  batch.sums = accumulators.at_least<reduce::Accumulator>(std::size_t{batch.copies} * batch.sum_count(), stream);
  check(cudaMemsetAsync(batch.sums, 0, bytes, stream.get()), "clearing memory");
  std::vector<double> sums(batch.sum_count());
  double* const results = rounded.at_least<double>(sums.size(), stream);
  add_to_bins<<<batch.items / kThreads + 1, kThreads, 0, stream.get()>>>(batch);
  round_bins<<<batch.sum_count() * kLanes / kThreads + 1, kThreads, 0, stream.get()>>>(batch, results);
  check(cudaGetLastError(), "summing over bins");
  stream.copy(sums.data(), results, sums.size() * sizeof(double));
  return sums;
}

}  // namespace

BinSums ColumnReducer::sum_by_bin(const BinnedColumns& columns, const Stream& stream) {
  BinSums sums(columns.terms.size(), std::vector<double>(columns.bin_count));
  Batch batch{};
  batch.bins = columns.bins;
  batch.items = static_cast<std::uint32_t>(columns.items);
  for (std::size_t first_term = 0; first_term < sums.size(); first_term += batch.term_count) {
    batch.term_count = static_cast<std::uint32_t>(std::min(sums.size() - first_term, std::size_t{Batch::kMostTerms}));
    std::copy_n(columns.terms.data() + first_term, batch.term_count, batch.terms);
    for (batch.first_bin = 0; batch.first_bin < columns.bin_count; batch.first_bin += batch.bin_count) {
      batch.bin_count = static_cast<std::uint32_t>(
          std::min(columns.bin_count - batch.first_bin, Batch::kMostSums / batch.term_count));
      const std::vector<double> found = sum_batch(batch, accumulators_, rounded_, stream);
      for (std::size_t at = 0; at < found.size(); ++at)
        sums[first_term + at / batch.bin_count][batch.first_bin + at % batch.bin_count] = found[at] + 0.0;
    }
  }
  return sums;
}

Extremes ColumnReducer::extremes(const double* flags, const double* values, std::uint32_t count, const Stream& stream) {
  constexpr std::uint32_t kMostParts = 256;
  if (parts_.bytes() == 0) parts_ = Buffer::pinned(kMostParts * sizeof(Extremes));
  const std::uint32_t blocks = std::min(count / kThreads + 1, kMostParts);
  find_extremes<<<blocks, kThreads, 0, stream.get()>>>(flags, values, count, parts_.as<Extremes>());
  check(cudaGetLastError(), "finding extremes");
  check(cudaStreamSynchronize(stream.get()), "finding extremes");
  Extremes extremes;
  for (std::uint32_t block = 0; block < blocks; ++block) extremes.merge(parts_.as<Extremes>()[block]);
  return extremes;
}

}  // namespace lockstep::gpu

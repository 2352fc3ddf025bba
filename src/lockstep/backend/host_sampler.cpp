#include "lockstep/backend/host_sampler.hpp"

#include <numeric>

#include "lockstep/reduce/accumulator.hpp"

namespace lockstep {
namespace {

/// An accumulator is too large to keep one for each of many bins, so the items are sorted by bin.
BinSums sum_by_sorting(const BinnedColumns& columns) {
  const std::size_t count = columns.bin_count;
  std::vector<std::uint32_t> ends(count + 2);
  for (std::size_t item = 0; item < columns.items; ++item) ++ends[slot_of_bin(columns.bins[item], count) + 1];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<std::uint32_t> order(columns.items);
  for (std::uint32_t item = 0; item < columns.items; ++item)
    order[ends[slot_of_bin(columns.bins[item], count)]++] = item;

  BinSums sums(columns.terms.size(), std::vector<double>(count));
  for (std::size_t term = 0; term < sums.size(); ++term) {
    for (std::size_t bin = 0; bin < count; ++bin) {
      if (ends[bin] == ends[bin + 1]) continue;
      reduce::Accumulator sum{};
      for (std::uint32_t place = ends[bin]; place < ends[bin + 1]; ++place) sum.add(columns.terms[term][order[place]]);
      sums[term][bin] = sum.round() + 0.0;
    }
  }
  return sums;
}

/// Each thread has an accumulator for every bin and term.
BinSums sum_in_parts(const BinnedColumns& columns, cpu::Team& team) {
  const std::size_t terms = columns.terms.size();
  std::vector<std::vector<reduce::Accumulator>> parts(team.size());
  team.each([&](std::size_t part) {
    std::vector<reduce::Accumulator>& own = parts[part];
    own.resize(columns.bin_count * terms);
    const std::size_t end = columns.items * (part + 1) / parts.size();
    for (std::size_t item = columns.items * part / parts.size(); item < end; ++item) {
      const std::size_t slot = slot_of_bin(columns.bins[item], columns.bin_count);
      if (slot == 0) continue;
      for (std::size_t term = 0; term < terms; ++term) own[(slot - 1) * terms + term].add(columns.terms[term][item]);
    }
  });
  BinSums sums(terms, std::vector<double>(columns.bin_count));
  for (std::size_t at = 0; at < parts[0].size(); ++at) {
    for (std::size_t part = 1; part < parts.size(); ++part) parts[0][at].merge(parts[part][at]);
    sums[at % terms][at / terms] = parts[0][at].round() + 0.0;
  }
  return sums;
}

}  // namespace

double* HostSampler::room(std::size_t values) {
  if (room_.size() < values) room_.resize(values);
  return room_.data();
}

BinSums HostSampler::sum_by_bin(const BinnedColumns& columns) {
  constexpr std::size_t kMostBinsInParts = 2048;
  constexpr std::size_t kItemsPerMerge = 8;  // which cost as much
  const bool has_few_bins = team_ != nullptr && columns.bin_count <= kMostBinsInParts &&
                            columns.bin_count * team_->size() * kItemsPerMerge <= columns.items;
  return has_few_bins ? sum_in_parts(columns, *team_) : sum_by_sorting(columns);
}

Extremes HostSampler::extremes(const double* flags, const double* values, std::size_t count) {
  Extremes extremes;
  for (std::uint32_t index = 0; index < count; ++index) {
    if (flags[index] != 0) extremes.add(values[index], index);
  }
  return extremes;
}

}  // namespace lockstep

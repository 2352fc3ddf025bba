#include <algorithm>

#include "lockstep/reduce/host/execution.hpp"
#include "lockstep/reduce/host/phasor_run.hpp"
#include "lockstep/reduce/reduce.hpp"

namespace lockstep::reduce::detail {
namespace {

// This many directions share the cost of staging a run.
constexpr std::size_t kDirectionsAtOnce = 64;

template <class Real>
void stage(StagedRun<Real>& staged, const PhasorSums& job, const GroupBounds& bounds, std::size_t first,
           std::size_t end) {
  staged.length = static_cast<int>(std::min<std::size_t>(kPhasorRunLength, end - first));
  for (int i = 0; i < staged.length; ++i) {
    const Triple position = triple_at<Real>(job.positions, first + i);
    staged.x[i] = position.x;
    staged.y[i] = position.y;
    staged.z[i] = position.z;
    staged.weight[i] = bounds.scaled<Real>(weight_at<Real>(job, first + i));
  }
}

template <class Real>
void sum_group(const PhasorSums& job, std::size_t group, std::size_t first_direction, std::size_t directions,
               InstructionSet set) {
  const GroupRange range = group_range(job, group);
  GroupBounds bounds{};
  for (std::size_t i = range.begin; i < range.end; ++i) {
    bounds.include(triple_at<Real>(job.positions, i), weight_at<Real>(job, i));
  }
  // Capped, since the word of a NaN may round up to 2^31, which would read as -0.
  for (std::uint32_t& word : bounds.high) word = std::min(word, 0x7fffffffU);
  const auto add = with_instruction_set(set, [](auto chosen) { return &add_run<chosen(), Real>; });
  PhasorTotal totals[kDirectionsAtOnce] = {};
  StagedRun<Real> staged;
  for (std::size_t first = range.begin; first < range.end; first += kPhasorRunLength) {
    stage(staged, job, bounds, first, range.end);
    for (std::size_t d = 0; d < directions; ++d) {
      add(totals[d], staged, half_turn_direction<Real>(job, first_direction + d));
    }
  }
  for (std::size_t d = 0; d < directions; ++d) write_phasor<Real>(job, first_direction + d, group, totals[d], bounds);
}

}  // namespace

void run(const PhasorSums& job, const HostOptions& options) {
  check(job);
  check(options);
  const std::size_t directions = job.directions.length;
  if (directions == 0 || job.groups == 0) return;
  for (std::size_t group = 0; group < job.groups; ++group) {
    require(group_range(job, group).valid, "the group offsets must ascend and stay within the positions");
  }

  const auto sum = job.precision == Precision::float32 ? sum_group<float> : sum_group<double>;
  const std::size_t sums = job.groups * directions;
  const int threads = useful_threads(options, sums, job.positions.length / job.groups + 1);
  share_out(threads, sums, [&](std::size_t begin, std::size_t end) {
    while (begin < end) {
      const std::size_t first = begin % directions;
      const std::size_t count = std::min({kDirectionsAtOnce, directions - first, end - begin});
      sum(job, begin / directions, first, count, options.instruction_set);
      begin += count;
    }
  });
}

}  // namespace lockstep::reduce::detail

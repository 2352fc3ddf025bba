#include "lockstep/script/measures/correlator.hpp"

#include <algorithm>
#include <utility>

#include "lockstep/script/checkpoint/archive.hpp"

namespace lockstep::script {

std::vector<ValuePair> value_pairs(std::string_view type, std::size_t values) {
  const bool has_all = type == "full" || type == "first";
  const bool has_own = has_all || type.starts_with("auto");
  const bool has_upper = has_all || type.ends_with("upper");
  const bool has_lower = has_all || type.ends_with("lower");
  std::vector<ValuePair> pairs;
  for (std::size_t earlier = 0; earlier < (type == "first" ? 1 : values); ++earlier) {
    for (std::size_t later = 0; later < values; ++later) {
      if (later == earlier ? has_own : later > earlier ? has_upper : has_lower) pairs.push_back({earlier, later});
    }
  }
  return pairs;
}

Correlator::Correlator(std::vector<ValuePair> pairs, std::size_t values, std::size_t length)
    : pairs_(std::move(pairs)), samples_(length * values), sums_(length * pairs_.size()), counts_(length) {}

void Correlator::add(std::span<const double> sample, std::size_t first_lag) {
  const std::size_t length = counts_.size();
  const auto taken = static_cast<std::size_t>(taken_++);
  const std::size_t newest = taken % length;
  std::copy(sample.begin(), sample.end(), &samples_[newest * sample.size()]);
  for (std::size_t lag = first_lag; lag < length && lag <= taken; ++lag) {
    const double* const earlier = &samples_[(lag <= newest ? newest - lag : newest + length - lag) * sample.size()];
    double* sum = sums_.data() + lag * pairs_.size();
    for (const ValuePair& pair : pairs_) *sum++ += earlier[pair.earlier] * sample[pair.later];
    ++counts_[lag];
  }
}

void Correlator::forget_sums() {
  sums_.assign(sums_.size(), 0);
  counts_.assign(counts_.size(), 0);
}

double Correlator::mean(std::size_t lag, std::size_t pair) const {
  return counts_[lag] > 0 ? sums_[lag * pairs_.size() + pair] / counts_[lag] : 0;
}

void Correlator::visit_state(const std::function<void(std::span<double>)>& visit) {
  visit({&taken_, 1});
  visit(samples_);
  visit(sums_);
  visit(counts_);
}

void Correlator::archive(Archive& archive) {
  archive.whole_number("taken", taken_);
  archive.same_shape("samples", samples_).same_shape("sums", sums_).same_shape("counts", counts_);
  constexpr double kLargestExact = 0x1p53;
  for (const double count : counts_) archive.require(count >= 0 && count <= kLargestExact, "counts");
}

MultipleTau::MultipleTau(const std::vector<ValuePair>& pairs, std::size_t values, const Shape& shape)
    : shape_(shape), levels_(shape.levels, {{pairs, values, shape.length}, std::vector<double>(values)}) {}

void MultipleTau::add(std::vector<double> sample) {
  const auto block = static_cast<double>(shape_.block);
  for (std::size_t index = 0; index < levels_.size(); ++index) {
    Level& level = levels_[index];
    level.correlator.add(sample, first_lag(index));
    for (std::size_t value = 0; value < sample.size(); ++value)
      level.block_sum[value] = (level.in_block > 0 ? level.block_sum[value] : 0) + sample[value];
    if (++level.in_block < block) return;
    level.in_block = 0;
    for (std::size_t value = 0; value < sample.size(); ++value) sample[value] = level.block_sum[value] / block;
  }
}

void MultipleTau::forget_samples() {
  for (Level& level : levels_) {
    level.correlator.forget_samples();
    level.in_block = 0;
  }
}

std::vector<MultipleTau::Point> MultipleTau::points() const {
  std::vector<Point> points;
  double spacing = 1;
  for (std::size_t level = 0; level < levels_.size(); ++level, spacing *= static_cast<double>(shape_.block)) {
    for (std::size_t index = first_lag(level); index < shape_.length; ++index)
      points.push_back({static_cast<double>(index) * spacing, &levels_[level].correlator, index});
  }
  return points;
}

void MultipleTau::visit_state(const std::function<void(std::span<double>)>& visit) {
  for (Level& level : levels_) {
    level.correlator.visit_state(visit);
    visit(level.block_sum);
    visit({&level.in_block, 1});
  }
}

void MultipleTau::archive(Archive& archive) {
  std::span levels(levels_);
  archive.list("levels", levels, [](Archive& one, Level& level) {
    level.correlator.archive(one);
    one.same_shape("block_sum", level.block_sum).whole_number("in_block", level.in_block);
  });
}

}  // namespace lockstep::script

#include "lockstep/parallel/territory.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "lockstep/backend/frame.hpp"

namespace lockstep::parallel {
namespace {

constexpr std::size_t kSamplesPerRank = 4096;

}  // namespace

// A GPU's atoms migrate through the host, which takes as long as hundreds of steps.
Territory::Territory(Ranks& ranks, const Problem& problem, const ListSettings& lists, bool is_on_gpu, bool tunes)
    : ranks_(ranks),
      frame_(frame_of(problem)),
      cutoff_(problem.cutoff),
      tunes_(tunes),
      widest_margin_((is_on_gpu ? 4 : 1.5) * cutoff_),
      margin_((tunes ? 0.3 : 0.1) * widest_margin_),
      box_(problem.box.shape()),
      lists_(lists) {}

/// A box that grows leaves its lists a little more skin: see CellGrid::follow.
double Territory::reach() const { return 1.04 * cutoff_ + 2 * std::min(lists_.skin, cutoff_); }

void Territory::divide(std::span<const Atom> atoms) {
  const Placer placer(frame_, box_);
  Place lo = placer.of_upright(box_.lo);
  Place hi = placer.of_upright(box_.hi);
  Vec3<double> spans = lists_.geometry.occupied;
  for (int axis = 0; axis < 3; ++axis) {
    if (!tunes_) spans[axis] = box_.length(axis);
    if (frame_.is_open[axis]) continue;
    lo[axis] = 0;
    hi[axis] = ~0U;
  }
  const double halo = cutoff_ > 0 ? reach() + margin_ : lists_.geometry.length_unit;
  partition_ = Partition(ranks_.size(), frame_.dimension, spans, halo, lo, hi);
  if (tunes_) balance(atoms, kSamplesPerRank, static_cast<double>(atoms.size()));
}

void Territory::note_steps(double seconds, double idle) {
  own_.since_migration += static_cast<float>(seconds);
  own_.busy += static_cast<float>(seconds - idle);
}

bool Territory::covers(double distance, const Place& drift) const {
  const Placer placer(frame_, box_);
  for (int axis = 0; axis < 3 && cutoff_ > 0; ++axis) {
    if (counts()[axis] == 1 || halo_[axis] >= kPeriod / 2) continue;
    if (placer.reach(axis, distance) + std::uint64_t{2} * drift[axis] > halo_[axis]) return false;
  }
  return true;
}

bool Territory::covers_pairs(const Place& drift) {
  const auto is_covered = [&](const Place& of_rank) { return covers(1.001 * cutoff_, of_rank); };
  return std::ranges::all_of(ranks_.gather_everywhere(drift), is_covered);
}

bool Territory::needs_migration(const Place& drift) {
  own_.drift = drift;
  Report most{};
  double busy = 0;
  for (const Report& report : ranks_.gather_everywhere(own_)) {
    for (int axis = 0; axis < 3; ++axis) most.drift[axis] = std::max(most.drift[axis], report.drift[axis]);
    most.migrating = std::max(most.migrating, report.migrating);
    most.since_migration = std::max(most.since_migration, report.since_migration);
    most.busy = std::max(most.busy, report.busy);
    busy += report.busy / static_cast<double>(ranks_.size());
  }
  const bool is_outgrown = !covers(reach(), most.drift);
  if (!tunes_) return is_outgrown;

  // Cuts move once waiting for the slowest rank has cost several times as much as moving them.
  constexpr double kTolerance = 1.03;
  is_unbalanced_ = most.busy > kTolerance * busy && most.busy - busy > (is_outgrown ? 1 : 3) * most.migrating;
  // At the best margin, migrations take about as long as the ghosts that it adds: so much for each cutoff of it.
  constexpr double kShareOfGhosts = 0.04;
  if (is_outgrown && most.since_migration > 0) {
    const double excess = most.migrating / (kShareOfGhosts * margin_ / cutoff_ * most.since_migration);
    margin_ = std::clamp(margin_ * std::clamp(std::pow(excess, 0.3), 0.8, 1.4), 0.03 * widest_margin_, widest_margin_);
  }
  return is_outgrown || is_unbalanced_;
}

void Territory::balance(std::span<const Atom> atoms, std::size_t most_samples, double weight) {
  const Placer placer(frame_, box_);
  const std::size_t count = std::min(atoms.size(), most_samples);
  Bytes bytes;
  for (std::size_t sample = 0; sample < count; ++sample) {
    // An even stride could keep step with a lattice.
    const double offset =
        count < atoms.size() ? 0.999 * std::fmod(static_cast<double>(sample) * std::numbers::phi, 1) : 0.5;
    const auto index = static_cast<std::size_t>((sample + offset) * static_cast<double>(atoms.size()) / count);
    Packer{bytes}(Partition::Sample{placer(atoms[index].position), static_cast<float>(weight / count)});
  }
  std::vector<Partition::Sample> samples;
  ranks_.collect(bytes, [&](int /*rank*/, std::span<const std::byte> theirs) {
    for (Unpacker unpacker(theirs); !unpacker.is_empty();) unpacker(samples.emplace_back());
  });
  partition_.balance(samples);
  bytes.clear();
  Packer{bytes}(partition_);
  ranks_.broadcast(bytes);
  Unpacker{bytes}(partition_);
}

Layout Territory::lay_out(std::span<const Atom> atoms) {
  if (std::exchange(is_unbalanced_, false))
    balance(atoms, kSamplesPerRank, std::max(std::exchange(own_.busy, 0), 1e-9F));
  own_.since_migration = 0;
  const Placer placer(frame_, box_);
  for (int axis = 0; axis < 3; ++axis) halo_[axis] = counts()[axis] > 1 ? placer.reach(axis, reach() + margin_) : 0;
  return {partition_, placer, halo_, cutoff_ > 0};
}

ListSettings Territory::lists_for(const Place& span) const {
  ListSettings lists = lists_;
  follow_box(frame_, box_, lists.geometry);
  const Placer placer(frame_, box_);
  for (int axis = 0; axis < 3; ++axis) {
    double& occupied = lists.geometry.occupied[axis];
    if (counts()[axis] > 1) occupied = std::min(occupied, placer.length(axis, span[axis] + 2.0 * halo_[axis]));
  }
  return lists;
}

}  // namespace lockstep::parallel

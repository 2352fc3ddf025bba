#include "lockstep/parallel/partition.hpp"

#include <algorithm>
#include <limits>

namespace lockstep::parallel {
namespace {

Vec3<int> choose_counts(int ranks, int dimension, const Vec3<double>& spans, double halo) {
  // Atoms are sorted into rows along x, so a cut across those puts ghosts near every row.
  constexpr Vec3<double> kCostOfCut{1.4, 1.01, 1};
  Vec3<int> best{ranks, 1, 1};
  double least = std::numeric_limits<double>::infinity();
  for (int z = 1; z <= (dimension == 3 ? ranks : 1); ++z) {
    for (int y = 1; y * z <= ranks; ++y) {
      if (ranks % (y * z) != 0) continue;
      const Vec3<int> counts{ranks / (y * z), y, z};
      double volume = 1;
      for (int axis = 0; axis < dimension; ++axis)
        volume *= (spans[axis] + 1e-3 * halo) / counts[axis] + (counts[axis] > 1 ? 2 * halo * kCostOfCut[axis] : 0);
      if (volume >= least) continue;
      least = volume;
      best = counts;
    }
  }
  return best;
}

}  // namespace

Placer::Placer(const Frame& frame, const BoxShape& box) : slant_(Slant::of(box)), is_tilted_(box.is_tilted()) {
  for (int axis = 0; axis < 3; ++axis) {
    origin_[axis] = frame.is_open[axis] ? -0.5 * frame.period(box, axis) : box.lo[axis];
    scale_[axis] = kPeriod / frame.period(box, axis);
  }
}

std::uint32_t Placer::reach(int axis, double distance) const {
  // For the rounding of places and anchors, and the margins of the cell grid.
  constexpr double kSlack = 64;
  return static_cast<std::uint32_t>(
      std::min(1.001 * distance / slant_.narrowing(axis) * scale_[axis] + kSlack, 0.5 * kPeriod));
}

Brick Brick::grown(const Place& reach) const {
  Brick wider = *this;
  for (int axis = 0; axis < 3; ++axis) {
    wider.first[axis] -= reach[axis];
    wider.extent[axis] += std::uint64_t{2} * reach[axis];
  }
  return wider;
}

Brick Brick::shrunk(const Place& reach) const {
  Brick core = *this;
  for (int axis = 0; axis < 3; ++axis) {
    core.first[axis] += reach[axis];
    core.extent[axis] -= std::min(extent[axis], std::uint64_t{2} * reach[axis]);
  }
  return core;
}

bool Brick::meets(const Brick& other) const {
  for (int axis = 0; axis < 3; ++axis) {
    const std::uint32_t ahead = other.first[axis] - first[axis];
    if (ahead >= extent[axis] && std::uint32_t{-ahead} >= other.extent[axis]) return false;
  }
  return true;
}

Partition::Partition(int ranks, int dimension, const Vec3<double>& spans, double halo, const Place& lo, const Place& hi)
    : counts_(choose_counts(ranks, dimension, spans, halo)) {
  int pieces = 1;
  for (int axis = 2; axis >= 0; --axis) {
    pieces *= counts_[axis];
    for (int piece = 0; piece < pieces; ++piece) {
      const std::uint64_t number = piece % counts_[axis];
      cuts_[axis].push_back(number == 0 ? 0 : lo[axis] + (hi[axis] - lo[axis]) * number / counts_[axis]);
    }
  }
}

void Partition::balance(std::span<Sample> samples) { balance(2, 0, samples); }

void Partition::balance(int axis, int parent, std::span<Sample> samples) {
  if (axis < 0 || samples.empty()) return;
  const int count = counts_[axis];
  if (count == 1) return balance(axis - 1, parent, samples);
  std::ranges::sort(samples, {}, [=](const Sample& sample) { return sample.place[axis]; });
  double total = 0;
  for (const Sample& sample : samples) total += sample.weight;
  const auto place_at = [&](std::size_t at) -> std::uint64_t {
    return at < samples.size() ? samples[at].place[axis] : kPeriod - 1;
  };
  double before = 0;
  std::vector<std::size_t> firsts{0};
  for (int piece = 1; piece < count; ++piece) {
    std::size_t first = firsts.back();
    // A plane of a lattice is not cut.
    while (first < samples.size() && (before + 0.5 * samples[first].weight <= total * piece / count ||
                                      (first > 0 && place_at(first) == place_at(first - 1))))
      before += samples[first++].weight;
    cuts_[axis][parent * count + piece] = first == 0 ? 0 : (place_at(first - 1) + place_at(first) + 1) / 2;
    firsts.push_back(first);
  }
  firsts.push_back(samples.size());
  for (int piece = 0; piece < count; ++piece)
    balance(axis - 1, parent * count + piece, samples.subspan(firsts[piece], firsts[piece + 1] - firsts[piece]));
}

int Partition::owner(const Place& place) const {
  std::ptrdiff_t piece = 0;
  for (int axis = 2; axis >= 0; --axis) {
    const auto first = cuts_[axis].begin() + piece * counts_[axis];
    piece = std::upper_bound(first + 1, first + counts_[axis], place[axis]) - 1 - cuts_[axis].begin();
  }
  return static_cast<int>(piece);
}

Brick Partition::brick(int rank) const {
  Brick brick{};
  for (int axis = 0, piece = rank; axis < 3; piece /= counts_[axis++]) {
    brick.first[axis] = cuts_[axis][piece];
    brick.extent[axis] = ((piece + 1) % counts_[axis] == 0 ? kPeriod : cuts_[axis][piece + 1]) - brick.first[axis];
  }
  return brick;
}

}  // namespace lockstep::parallel

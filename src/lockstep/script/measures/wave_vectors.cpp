#include "lockstep/script/measures/wave_vectors.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "lockstep/numerics/digest.hpp"
#include "lockstep/numerics/error.hpp"
#include "lockstep/script/computes/atom_sums.hpp"

namespace lockstep::script {
namespace {

constexpr double kFullTurn = 2 * std::numbers::pi;

struct Wave {
  std::uint64_t hash;
  Vec3<double> q;

  bool operator<(const Wave& other) const { return hash < other.hash; }
};

/// Goes through the lattice axis by axis. The edges form a triangle, so each index fixes one more component.
class WaveChooser {
 public:
  WaveChooser(const Box& box, const WaveBins& bins) : box_(box), bins_(bins), heaps_(bins.count) {
    walk(0, {}, 0, {1}, true);
  }

  const std::vector<std::vector<Wave>>& by_bin() const { return heaps_; }

 private:
  void walk(int axis, Vec3<double> q, double square, Digest indices, bool is_zero) {
    // The phase that the earlier components give to this edge.
    const double offset = axis == 0 ? 0 : axis == 1 ? q[0] * box_.tilt[0] : q[0] * box_.tilt[1] + q[1] * box_.tilt[2];
    const bool varies = axis < box_.dimension && box_.is_periodic(axis);
    const double length = box_.length(axis);
    const double reach = std::sqrt(bins_.longest * bins_.longest - square) * length;
    const auto first = varies && !is_zero ? static_cast<std::int64_t>(std::floor((offset - reach) / kFullTurn)) : 0;
    const auto last = varies ? static_cast<std::int64_t>(std::ceil((offset + reach) / kFullTurn)) : 0;
    for (std::int64_t index = first; index <= last; ++index) {
      q[axis] = varies ? (kFullTurn * static_cast<double>(index) - offset) / length : 0;
      const double sum = square + q[axis] * q[axis];
      if (!(sum < bins_.longest * bins_.longest)) continue;
      Digest next = indices;
      next.add(index);
      if (axis < 2) {
        walk(axis + 1, q, sum, next, is_zero && index == 0);
      } else if (!is_zero || index != 0) {
        offer({next.value, q}, std::sqrt(sum));
      }
    }
  }

  void offer(const Wave& wave, double magnitude) {
    const auto bin = static_cast<std::size_t>(magnitude / bins_.longest * static_cast<double>(bins_.count));
    std::vector<Wave>& heap = heaps_[std::min(bin, bins_.count - 1)];
    if (heap.size() == bins_.most_in_bin) {
      if (!(wave < heap.front())) return;
      std::pop_heap(heap.begin(), heap.end());
      heap.pop_back();
    } else if (++kept_ > kMostBins) {
      throw Error(fmt::format("that is more than {} wave vectors; lower `vectors` or the longest q", kMostBins));
    }
    heap.push_back(wave);
    std::push_heap(heap.begin(), heap.end());
  }

  const Box& box_;
  WaveBins bins_;
  std::vector<std::vector<Wave>> heaps_;
  int kept_ = 0;
};

void check_lattice(const Box& box, double longest) {
  constexpr double kMostCandidates = 4e9;
  double candidates = 1;
  bool has_period = false;
  for (int axis = 0; axis < box.dimension; ++axis) {
    if (!box.is_periodic(axis)) continue;
    has_period = true;
    candidates *= 2 * longest * box.length(axis) / kFullTurn + 1;
  }
  if (!has_period) throw Error("a structure factor needs a periodic axis, to have wave vectors");
  if (!(candidates <= kMostCandidates))
    throw Error(fmt::format("this box has too many wave vectors up to q = {} to choose from; lower it", longest));
}

}  // namespace

WaveVectors::WaveVectors(const Box& box, const WaveBins& bins) {
  check_lattice(box, bins.longest);
  const WaveChooser chooser(box, bins);
  for (std::uint32_t index = 0; index < bins.count; ++index) {
    for (const Wave& wave : chooser.by_bin()[index]) {
      components.insert(components.end(), {wave.q[0], wave.q[1], wave.q[2]});
      bin.push_back(index);
    }
  }
}

}  // namespace lockstep::script

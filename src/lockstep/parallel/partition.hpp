#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "lockstep/backend/box_frame.hpp"

namespace lockstep::parallel {

/// A position in units of 2^-32 periods of the upright box, so that differences wrap. It never affects a result.
using Place = Vec3<std::uint32_t>;

inline constexpr std::uint64_t kPeriod = std::uint64_t{1} << 32;

/// From the positions in one box to places.
class Placer {
 public:
  Placer(const Frame& frame, const BoxShape& box);

  Place operator()(const Vec3<double>& position) const {
    return of_upright(is_tilted_ ? slant_.upright(position) : position);
  }

  Place of_upright(const Vec3<double>& upright) const {
    const auto along = [&](int axis) {
      return static_cast<std::uint32_t>(static_cast<std::int64_t>((upright[axis] - origin_[axis]) * scale_[axis]));
    };
    return {along(0), along(1), along(2)};
  }

  /// Atoms that are further apart than this along an axis are more than `distance` apart. At most half a period.
  std::uint32_t reach(int axis, double distance) const;

  /// Of so many units.
  double length(int axis, double units) const { return units / scale_[axis]; }

 private:
  Slant slant_;
  bool is_tilted_;
  Vec3<double> origin_;
  Vec3<double> scale_;
};

/// The places of one rank.
struct Brick {
  Place first;
  Vec3<std::uint64_t> extent;

  bool holds(const Place& place) const {
    const auto along = [&](int axis) { return std::uint32_t{place[axis] - first[axis]} < extent[axis]; };
    return along(0) && along(1) && along(2);
  }

  Brick grown(const Place& reach) const;

  /// Without what is within reach of a face.
  Brick shrunk(const Place& reach) const;

  bool meets(const Brick& other) const;
};

/// Cuts the box into slabs along z, each slab into rods along y, and each rod into bricks along x.
class Partition {
 public:
  struct Sample {
    Place place;
    float weight;
  };

  Partition() = default;

  /// Even cuts between two corners, in the way that gives the smallest halos around atoms that span these lengths.
  Partition(int ranks, int dimension, const Vec3<double>& spans, double halo, const Place& lo, const Place& hi);

  /// Moves the cuts so that each brick has the same weight. It reorders the samples.
  void balance(std::span<Sample> samples);

  const Vec3<int>& counts() const { return counts_; }
  int owner(const Place& place) const;
  Brick brick(int rank) const;

  template <class Parcel>
  friend void transfer(Parcel& parcel, Partition& partition) {
    parcel(partition.counts_, partition.cuts_[0], partition.cuts_[1], partition.cuts_[2]);
  }

 private:
  void balance(int axis, int parent, std::span<Sample> samples);

  Vec3<int> counts_{1, 1, 1};
  std::vector<std::uint32_t> cuts_[3];  // where each slab, rod and brick begins; the first of every parent at 0
};

}  // namespace lockstep::parallel

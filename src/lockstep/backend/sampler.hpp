#pragma once

// Measurements that are taken where the atoms are. None of them depends on the order of the atoms.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "lockstep/backend/pair_grid.hpp"
#include "lockstep/backend/pairing.hpp"
#include "lockstep/numerics/lanes.hpp"

namespace lockstep {

/// Values that fall into bins, in the memory of the device that sums them.
struct BinnedColumns {
  std::size_t items;
  std::size_t bin_count;
  const double* bins;  ///< whole numbers; an item with any but 1 to bin_count is left out
  std::vector<const double*> terms;
};

/// From 1, or 0 for none.
LOCKSTEP_INLINE std::size_t slot_of_bin(double bin, std::size_t count) {
  return bin >= 1 && bin <= static_cast<double>(count) ? static_cast<std::size_t>(bin) : 0;
}

/// For each term, its sum in each bin. Each is exact and rounded once, and a zero has no sign.
using BinSums = std::vector<std::vector<double>>;

/// Of no values, these are what LAMMPS prints.
struct Extremes {
  static constexpr std::uint32_t kNowhere = ~0U;

  double least = 1e20;
  double largest = -1e20;
  std::uint32_t least_at = kNowhere;  ///< the index of the first such value
  std::uint32_t largest_at = kNowhere;
  bool are_finite = true;  ///< all of the values; if not, the rest means nothing

  LOCKSTEP_INLINE void merge(const Extremes& other) {
    if (other.least_at == kNowhere) return;
    const bool is_first = least_at == kNowhere;
    if (is_first || other.least < least || (other.least == least && other.least_at < least_at)) {
      least = other.least;
      least_at = other.least_at;
    }
    if (is_first || other.largest > largest || (other.largest == largest && other.largest_at < largest_at)) {
      largest = other.largest;
      largest_at = other.largest_at;
    }
    are_finite = are_finite && other.are_finite;
  }
  LOCKSTEP_INLINE void add(double value, std::uint32_t index) {
    merge({value, value, index, index, math::is_finite(value)});
  }
};

/// Equal steps of distance from 0.
struct DistanceBins {
  double per_length;
  std::int32_t count;

  LOCKSTEP_INLINE std::int32_t of(double distance_squared) const {
    const auto bin = static_cast<std::int32_t>(::sqrt(distance_squared) * per_length);
    return bin < count ? bin : count - 1;
  }
};

/// Histograms of the distances within a group, at every periodic image, without the pairs that are switched off.
struct PairHistograms {
  PairGrid grid;
  std::uint32_t group;
  DistanceBins bins;
  std::uint32_t count;
  /// What a pair adds: by the type of one atom, then that of the other, then by histogram. 0 for excluded types.
  std::vector<std::uint8_t> weights;
};

/// By histogram, and then by bin.
using PairCounts = std::vector<std::uint64_t>;

/// An atom's part of its interactions' energy, and then of their virial, in kernel units.
struct AtomShare {
  static constexpr int kParts = 7;
  double part[kParts];
};

/// A column for each part, in id order, in a sampler's room.
struct ShareColumns {
  double* first = nullptr;
  std::size_t stride = 0;
  double unit = 1;

  LOCKSTEP_INLINE void put(std::uint32_t index, const AtomShare& share) const {
    LOCKSTEP_UNROLL
    for (int part = 0; part < AtomShare::kParts; ++part) first[part * stride + index] = unit * share.part[part];
  }
};

struct ShareRequest {
  PairGrid grid;
  bool pair;
  bool bond;
  bool angle;
  bool dihedral;
  bool improper;
  bool is_loose;              ///< see Box::is_loose; lists may then be behind
  ShareColumns columns = {};  ///< if there are any, the shares go there, and the list that comes back is empty
};

class Sampler {
 public:
  Sampler() = default;
  Sampler(const Sampler&) = delete;
  Sampler& operator=(const Sampler&) = delete;
  virtual ~Sampler() = default;

  /// Memory for columns that a plan writes. It lasts until the next call.
  virtual double* room(std::size_t values) = 0;

  virtual BinSums sum_by_bin(const BinnedColumns& columns) = 0;

  /// Of the values whose flag is not 0.
  virtual Extremes extremes(const double* flags, const double* values, std::size_t count) = 0;

  // These may give nothing if the atoms are on the host, where the caller has them too.

  /// Every special_bonds weight must be 0 or 1.
  virtual std::optional<PairCounts> count_pairs(const PairHistograms& /*histograms*/) { return std::nullopt; }

  /// In any order.
  virtual std::optional<std::vector<IndexPair>> choose_pairs(const PairingRule& /*rule*/) { return std::nullopt; }

  /// In id order.
  virtual std::optional<std::vector<AtomShare>> shares(const ShareRequest& /*request*/) { return std::nullopt; }
};

}  // namespace lockstep

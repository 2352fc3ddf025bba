#pragma once

// Gives each interaction's energy and virial to its atoms in equal parts. The host and a GPU run this same code.

#include "lockstep/backend/link_shares.hpp"
#include "lockstep/backend/sampler.hpp"
#include "lockstep/backend/wide_path.hpp"

namespace lockstep {

/// The wide path's view of all atoms, sorted into a PairGrid.
template <class Real>
struct MemberView {
  const Space<Real>& space;
  const PairGrid& grid;
  const std::uint32_t* starts;
  const Member* members;
  const std::uint32_t* slots;  ///< by index

  LOCKSTEP_INLINE Vec3<double> position(std::uint32_t slot) const { return members[slot].position; }
  LOCKSTEP_INLINE Vec3<std::uint64_t> fraction(std::uint32_t slot) const { return space.fractions(position(slot)); }
  LOCKSTEP_INLINE int type(std::uint32_t slot) const { return members[slot].type; }
  LOCKSTEP_INLINE std::uint32_t index(std::uint32_t slot) const { return members[slot].index; }
  LOCKSTEP_INLINE std::uint32_t slot_of(std::uint32_t index) const { return slots[index]; }

  template <class Visit>
  LOCKSTEP_INLINE void for_each_candidate(std::uint32_t slot, Visit visit) const {
    const Vec3<double> here = position(slot);
    grid.for_each_near_row(grid.cell_of(here), [&](const CellRow& row) LOCKSTEP_LAMBDA {
      for (std::uint32_t other = starts[row.first], end = starts[row.end]; other < end; ++other) {
        if (grid.nearest_distance_squared(here, position(other)) < grid.cutoff_squared) visit(other);
      }
    });
  }
};

/// Sums in integers, so that the order of the terms does not matter.
class ShareSums {
 public:
  /// The terms are multiplied by this power of two before they are rounded.
  LOCKSTEP_INLINE explicit ShareSums(double scale) : scale_(scale) {}

  /// For an interaction of two, three or four atoms.
  LOCKSTEP_INLINE void add(int sharers, const WideTerms& terms) {
    constexpr double kLimit = EnergySum<double>::kTotalLimit / 0x1p28;
    const double sixths = (sharers == 2 ? 3 : (sharers == 3 ? 2 : 1.5)) * scale_;
    LOCKSTEP_UNROLL
    for (int part = 0; part < AtomShare::kParts; ++part) {
      const double term = sixths * (part == 0 ? terms.energy : terms.virial[part > 0 ? part - 1 : 0]);
      holds_ = holds_ && math::abs(term) < kLimit;
      sums_[part].add(term);
    }
  }

  /// Sums of such rounded terms, at scale 1.
  LOCKSTEP_INLINE void add_sixths(const double (&sixths)[AtomShare::kParts]) {
    for (int part = 0; part < AtomShare::kParts; ++part) sums_[part].add(sixths[part]);
  }

  LOCKSTEP_INLINE bool holds() const { return holds_; }

  LOCKSTEP_INLINE AtomShare total() const {
    AtomShare share{};
    LOCKSTEP_UNROLL
    for (int part = 0; part < AtomShare::kParts; ++part) {
      double sum = 0;
      sums_[part].for_each_part([&](double piece) LOCKSTEP_LAMBDA { sum += piece; });
      share.part[part] = sum / (6 * scale_);
    }
    return share;
  }

 private:
  double scale_;
  bool holds_ = true;
  EnergySum<double> sums_[AtomShare::kParts];
};

/// The weighted pairs and the links.
template <class Real, class View>
LOCKSTEP_INLINE void add_unlisted_shares(const ForceTables<Real>& tables, const View& atoms,
                                         const ShareRequest& request, std::uint32_t slot, ShareSums& sums) {
  const auto halve = [&](const WideTerms& terms) LOCKSTEP_LAMBDA { sums.add(2, terms); };
  if (request.pair) wide::for_each_weighted_pair(tables, atoms, slot, halve);
  add_link_shares(tables, atoms, request, slot, sums);
}

/// All of its parts are NaN if a term is not finite.
template <class Real>
LOCKSTEP_INLINE AtomShare share_of(const ForceTables<Real>& tables, const MemberView<Real>& atoms,
                                   const ShareRequest& request, std::uint32_t slot) {
  constexpr int kTries = 62;  // enough for the largest double
  double scale = 1;
  // Only overlapping atoms need a second try.
  for (int attempt = 0; attempt < kTries; ++attempt, scale *= 0x1p-16) {
    ShareSums sums(scale);
    const auto halve = [&](const WideTerms& terms) LOCKSTEP_LAMBDA { sums.add(2, terms); };
    if (request.pair) wide::for_each_pair(tables, atoms, slot, halve);
    add_unlisted_shares(tables, atoms, request, slot, sums);
    if (sums.holds()) return sums.total();
  }
  AtomShare unknown{};
  for (double& part : unknown.part) part = math::bit_cast<double>(std::uint64_t{0x7ff8} << 48);
  return unknown;
}

}  // namespace lockstep

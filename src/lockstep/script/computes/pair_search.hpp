#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "lockstep/backend/pair_grid.hpp"
#include "lockstep/backend/topology.hpp"
#include "lockstep/model/system.hpp"

namespace lockstep::script {

/// Throws Error if the cutoff spans the box many times.
PairGrid search_grid(const System& system, double cutoff);

bool excludes_types(const Exclusions& rules, int a, int b);

/// The pairs of a group that are closer than a cutoff, as a neighbour list holds them: every periodic image counts, and
/// the pairs that `special_bonds` or `neigh_modify exclude` switch off do not. It takes O(N) time.
class PairSearch {
 public:
  struct Neighbour {
    std::uint32_t member;
    double distance_squared;
    const Vec3<double>* shift;  ///< of its image; valid during the visit
  };
  using Visit = std::function<void(std::uint32_t member, std::span<const Neighbour>)>;

  /// The system must outlive the search. Throws Error if the cutoff spans the box many times. With `has_coulomb`,
  /// only a pair whose two weights are 0 is switched off.
  PairSearch(const System& system, GroupMask group, double cutoff, bool has_coulomb = false);

  /// The group's atoms are numbered by where they are.
  const std::vector<Member>& members() const { return sorted_.members; }

  /// Over all parts, each pair is visited once, from one of its atoms. Parts may run at the same time.
  void for_each_pair(const Visit& visit, std::size_t part = 0, std::size_t parts = 1) const;

  /// From the member to the neighbour's image.
  Vec3<double> separation(std::uint32_t member, const Neighbour& neighbour) const {
    return moved_back(members()[neighbour.member].position, moved_back(members()[member].position, *neighbour.shift));
  }

  /// The index of the pair's `special_bonds` weights, unless those are 1.
  std::optional<int> special_level(std::uint32_t member, const Neighbour& neighbour) const;

 private:
  /// Members that follow each other in one periodic image.
  struct Stretch {
    std::uint32_t first;
    std::uint32_t end;
    Vec3<double> shift;
  };

  bool is_switched_off(std::uint32_t member, const Neighbour& neighbour) const;
  std::size_t gather(std::uint32_t member, std::span<const Stretch> stretches, Neighbour* found) const;

  const System& system_;
  bool has_coulomb_;
  PairGrid grid_;
  SortedMembers sorted_;
  SpecialPairs special_;
};

}  // namespace lockstep::script

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "lockstep/backend/topology.hpp"
#include "lockstep/model/system.hpp"

namespace lockstep::script {

/// The pairs of a group that are closer than a cutoff, as a neighbour list holds them: every periodic image counts, and
/// the pairs that `special_bonds` or `neigh_modify exclude` switch off do not. It takes O(N) time.
class PairSearch {
 public:
  struct Neighbour {
    std::uint32_t member;
    double distance_squared;
  };
  using Visit = std::function<void(std::uint32_t member, std::span<const Neighbour>)>;

  /// The system must outlive the search. Throws Error if the cutoff spans the box many times.
  PairSearch(const System& system, GroupMask group, double cutoff);

  /// The group's atoms are numbered by where they are. This gives the index in System::atoms of each.
  const std::vector<std::uint32_t>& members() const { return members_; }

  /// Over all parts, each pair is visited once, from one of its atoms. Parts may run at the same time.
  void for_each_pair(const Visit& visit, std::size_t part = 0, std::size_t parts = 1) const;

 private:
  using Cell = std::array<int, 3>;

  /// Members that follow each other in one periodic image.
  struct Stretch {
    std::uint32_t first;
    std::uint32_t end;
    Vec3<double> shift;
  };

  void lay_out_cells(std::size_t atoms);
  void sort_members(GroupMask group);
  std::size_t index_of(const Cell& cell) const;
  void add_row(Cell first, int last_x, std::vector<Stretch>& stretches) const;
  void list_stretches(const Cell& cell, std::vector<Stretch>& stretches) const;
  bool is_switched_off(std::uint32_t member, const Neighbour& neighbour) const;
  std::size_t gather(std::uint32_t member, std::span<const Stretch> stretches, Neighbour* found) const;

  const System& system_;
  double cutoff_;
  Cell counts_{1, 1, 1};
  Cell reach_{};  ///< in cells
  std::vector<std::uint32_t> cell_starts_;
  std::vector<std::uint32_t> members_;
  std::vector<Vec3<double>> positions_;
  SpecialPairs special_;
};

}  // namespace lockstep::script

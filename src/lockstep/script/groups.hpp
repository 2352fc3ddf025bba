#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "lockstep/model/atoms.hpp"

namespace lockstep::script {

/// The names of the groups, and the memberships that the simulation has not needed yet. Editing its atoms would
/// renew the forces, and a group that only a dump reads must not change a trajectory.
class Groups {
 public:
  /// Throws Error if there is no such group.
  GroupMask find(std::string_view name) const;
  GroupMask find_or_add(const std::string& name);

  /// Indices into `atoms`, ascending.
  std::vector<std::size_t> members(const Atoms& atoms, GroupMask group) const;

  /// True if some atom is in both.
  bool overlap(const Atoms& atoms, GroupMask first, GroupMask second) const;

  /// True if the atom was not a member before.
  bool enrol(const Atoms& atoms, std::size_t index, GroupMask group);

  /// Writes the waiting memberships into the atoms.
  void commit(Atoms& atoms);

 private:
  bool contains(const Atoms& atoms, std::size_t index, GroupMask group) const;

  std::vector<std::string> names_{"all"};
  std::vector<GroupMask> waiting_;  ///< by atom index
};

}  // namespace lockstep::script

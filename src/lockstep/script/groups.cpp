#include "lockstep/script/groups.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <numeric>

#include "lockstep/numerics/error.hpp"
#include "lockstep/script/suggestion.hpp"

namespace lockstep::script {

GroupMask Groups::find(std::string_view name) const {
  const auto found = std::ranges::find(names_, name);
  if (found == names_.end()) throw Error(undefined("group", name, {names_.begin(), names_.end()}));
  return GroupMask{1} << (found - names_.begin());
}

GroupMask Groups::find_or_add(const std::string& name) {
  constexpr std::size_t kMostGroups = std::numeric_limits<GroupMask>::digits;
  if (std::ranges::find(names_, name) == names_.end()) {
    if (names_.size() == kMostGroups)
      throw Error(fmt::format("there can be at most {} groups, with `all`", kMostGroups));
    names_.push_back(name);
  }
  return find(name);
}

bool Groups::contains(const Atoms& atoms, std::size_t index, GroupMask group) const {
  return group == kGroupAll || ((atoms[index].groups | (index < waiting_.size() ? waiting_[index] : 0)) & group) != 0;
}

std::vector<std::size_t> Groups::members(const Atoms& atoms, GroupMask group) const {
  std::vector<std::size_t> indices;
  if (group == kGroupAll) {
    // This spares a dump one pass over the atoms.
    indices.resize(atoms.size());
    std::iota(indices.begin(), indices.end(), 0);
    return indices;
  }
  indices.reserve(atoms.size());
  for (std::size_t index = 0; index < atoms.size(); ++index) {
    if (contains(atoms, index, group)) indices.push_back(index);
  }
  return indices;
}

bool Groups::overlap(const Atoms& atoms, GroupMask first, GroupMask second) const {
  for (std::size_t index = 0; index < atoms.size(); ++index) {
    if (contains(atoms, index, first) && contains(atoms, index, second)) return true;
  }
  return false;
}

bool Groups::enrol(const Atoms& atoms, std::size_t index, GroupMask group) {
  if (contains(atoms, index, group)) return false;
  waiting_.resize(atoms.size());
  waiting_[index] |= group;
  return true;
}

void Groups::commit(Atoms& atoms) {
  for (std::size_t index = 0; index < std::min(atoms.size(), waiting_.size()); ++index) {
    atoms[index].groups |= waiting_[index];
  }
  waiting_.clear();
}

}  // namespace lockstep::script

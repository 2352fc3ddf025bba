#include "lockstep/script/groups.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>
#include <utility>

#include "lockstep/numerics/error.hpp"
#include "lockstep/script/check/mistake.hpp"
#include "lockstep/script/suggestion.hpp"

namespace lockstep::script {
namespace {

constexpr std::size_t kMostGroups = std::numeric_limits<GroupMask>::digits;

}  // namespace

GroupMask Groups::find(std::string_view name) const {
  const auto found = std::ranges::find(names_, name);
  if (found != names_.end() && !name.empty()) return GroupMask{1} << (found - names_.begin());
  Names defined(names_.begin(), names_.end());
  std::erase(defined, "");
  throw missing("group", name, defined);
}

GroupMask Groups::find_or_add(const std::string& name) {
  if (name.empty()) throw Error("a group needs a name");
  if (std::ranges::find(names_, name) != names_.end()) return find(name);
  if (const auto free = std::ranges::find(names_, ""); free != names_.end()) {
    *free = name;
  } else if (names_.size() < kMostGroups) {
    names_.push_back(name);
  } else {
    throw Error(fmt::format("there can be at most {} groups, with `all`; `group ID delete` makes room", kMostGroups));
  }
  return find(name);
}

const std::string& Groups::name_of(GroupMask group) const { return names_.at(std::countr_zero(group)); }

void Groups::remove(GroupMask group) { names_.at(std::countr_zero(group)).clear(); }

void Groups::restore(std::vector<std::string> names) {
  if (names.empty() || names.size() > kMostGroups || names[0] != "all") throw Error("the list of groups is damaged");
  names_ = std::move(names);
}

std::vector<std::size_t> Groups::members(const Atoms& atoms, GroupMask group) {
  std::vector<std::size_t> indices;
  if (group == kGroupAll) {
    // This spares a dump one pass over the atoms.
    indices.resize(atoms.size());
    std::iota(indices.begin(), indices.end(), 0);
    return indices;
  }
  indices.reserve(atoms.size());
  for (std::size_t index = 0; index < atoms.size(); ++index) {
    if ((atoms[index].groups & group) != 0) indices.push_back(index);
  }
  return indices;
}

bool Groups::overlap(const Atoms& atoms, GroupMask first, GroupMask second) {
  return std::ranges::any_of(
      atoms, [&](const Atom& atom) { return (atom.groups & first) != 0 && (atom.groups & second) != 0; });
}

}  // namespace lockstep::script

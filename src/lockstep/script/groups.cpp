#include "lockstep/script/groups.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <limits>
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

}  // namespace lockstep::script

#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "lockstep/model/atoms.hpp"

namespace lockstep::script {

/// The names of the groups. Their members are in Atom::groups.
class Groups {
 public:
  /// Throws Error if there is no such group.
  GroupMask find(std::string_view name) const;
  GroupMask find_or_add(const std::string& name);

  const std::string& name_of(GroupMask group) const;

  /// Frees the group's bit, which no atom may have any longer.
  void remove(GroupMask group);

  /// By bit, with an empty name for a free one.
  const std::vector<std::string>& names() const { return names_; }

  /// Takes what names() gave. Throws Error if it cannot have.
  void restore(std::vector<std::string> names);

 private:
  std::vector<std::string> names_{"all"};
};

}  // namespace lockstep::script

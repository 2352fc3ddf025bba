#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lockstep/script/arguments.hpp"

namespace lockstep::script {

/// One arm of an `if`. The `else` has no condition.
struct Branch {
  std::optional<std::string> condition;
  std::vector<std::string> commands;
};

std::vector<Branch> parse_branches(Arguments& arguments);

}  // namespace lockstep::script

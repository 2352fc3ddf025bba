#pragma once

// The functions whose arguments are names, such as those of groups, regions and vectors.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lockstep/script/formulas/program.hpp"

namespace lockstep::script {

struct Session;

struct NamedFunction {
  using Words = std::vector<std::string>;

  std::string_view name;

  /// As in "GROUP,x|y|z[,REGION]". An argument in capitals may be any word.
  std::string_view syntax;
  Instruction (*bind)(Session&, const Words&) = nullptr;

  /// In place of `bind`, for a function of a global vector. Most give one element.
  std::vector<double> (*of_vector)(std::vector<double>) = nullptr;
  bool gives_vector = false;

  /// Throws Error unless the words fit the syntax.
  void check(const Words& words) const;
};

std::span<const NamedFunction> named_functions();

/// Those of them that look at the atoms of a group or region.
std::span<const NamedFunction> group_functions();

/// Null if there is none.
const NamedFunction* find_named_function(std::string_view name);

}  // namespace lockstep::script

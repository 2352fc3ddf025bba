#pragma once

// The words of a `pair_coeff` command, or of a row of pair coefficients in a data file.

#include <functional>
#include <span>
#include <string>
#include <utility>

#include "lockstep/model/system.hpp"

namespace lockstep::io {

struct PairLine {
  std::pair<int, int> first_types;  ///< from, to
  std::pair<int, int> second_types;
  std::span<const std::string> words;  ///< after the types

  /// The path of a potential file. If it is empty, the name is the path.
  std::function<std::string(const std::string&)> locate = {};
};

/// Gives the pairs I <= J their coefficients, and under eam the types their masses. If it throws Error, nothing has
/// changed.
void set_pair_coefficients(System& system, const PairLine& line);

/// Of a field that comes from a file. Throws Error unless its parts fit together.
void check_pair_field(const PairField& field, int types);

}  // namespace lockstep::io

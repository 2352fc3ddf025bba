#pragma once

// Any pair style as a sum of *terms*, each of one style that kernels evaluate.

#include <optional>
#include <vector>

#include "lockstep/model/force_field.hpp"
#include "lockstep/physics/style_info.hpp"

namespace lockstep {

struct PairTerm {
  const PairField* field;  ///< that it comes from: the whole, or a part of a hybrid
  int style;               ///< in pair_styles()

  /// At type_i * types + type_j, from 0, with the style's settings after its coefficients. Pairs of types that the
  /// term leaves alone have none.
  std::vector<std::optional<PairCoefficients>> columns;

  const StyleInfo& info() const { return pair_styles()[style]; }
};

/// At least one. Throws Error if coefficients are missing or faulty.
std::vector<PairTerm> pair_terms(const PairField& field, int types);

/// Throws Error if there is no such style.
const StyleInfo& style_of(const PairField& field);

/// The place in `parts` of a hybrid's sub-style. `instance` counts those of that name from 1, and is 0 if the user gave
/// none. Throws Error unless that names exactly one.
int find_part(const PairField& hybrid, std::string_view style, int instance);

/// How many of a hybrid's parts have this style.
int count_parts(const PairField& hybrid, std::string_view style);

}  // namespace lockstep

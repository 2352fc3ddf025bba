#pragma once

#include <span>

#include "lockstep/model/force_field.hpp"

namespace lockstep {

// These turn the numbers of a coefficient line, from a script or a data file, into the style's coefficients.
// They throw an Error that lists what the style takes if the count is wrong.

/// One number more than the style has coefficients is the pair's own cutoff.
PairCoefficients pair_coefficients_from(const PairField& field, std::span<const double> numbers);

std::vector<double> bond_coefficients_from(const BondField& field, std::span<const double> numbers);

std::vector<double> angle_coefficients_from(const BondField& field, std::span<const double> numbers);

}  // namespace lockstep

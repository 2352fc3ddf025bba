#pragma once

#include <span>
#include <string>
#include <string_view>

#include "lockstep/model/force_field.hpp"

namespace lockstep {

// These turn the numbers of a coefficient line, from a script or a data file, into the style's coefficients.
// They throw an Error that lists what the style takes if the count is wrong.

/// One number more than the style has coefficients is the pair's own cutoff. `last_word` is a word that ends
/// the line and is no number, such as `wca`.
PairCoefficients pair_coefficients_from(const PairField& field, std::span<const double> numbers,
                                        std::string_view last_word = {});

/// Whether some pair style takes this as its `last_word`.
bool is_pair_switch(std::string_view word);

/// What follows the types on a line that gives these coefficients again, each word after a space.
std::string pair_coefficient_words(const PairField& field, const PairCoefficients& pair, bool with_cutoff);

}  // namespace lockstep

#pragma once

#include <span>
#include <string>
#include <string_view>

#include "lockstep/model/force_field.hpp"

namespace lockstep {

// These turn the numbers of a coefficient line, from a script or a data file, into the style's coefficients.
// They throw an Error that lists what the style takes if the count is wrong.

/// Numbers beyond the style's coefficients are the pair's own cutoffs. `last_word` is a word that ends
/// the line and is no number, such as `wca`.
PairCoefficients pair_coefficients_from(const PairField& field, std::span<const double> numbers,
                                        std::string_view last_word = {});

/// Whether some pair style takes this as its `last_word`.
bool is_pair_switch(std::string_view word);

/// Whether a data file gets them. It does not for eam, tables and hybrids.
bool has_coefficient_rows(const PairField& field);

/// What follows the types on a line that gives these coefficients again, each word after a space.
std::string pair_coefficient_words(const PairField& field, const PairCoefficients& pair, bool with_cutoff);

}  // namespace lockstep

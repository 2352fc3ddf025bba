#pragma once

#include <string_view>

namespace lockstep::script {

/// The condition of an `if`: numbers and words, joined by comparisons, !, &&, || and |^. Words can only be equal or
/// unequal.
bool evaluate_condition(std::string_view text);

}  // namespace lockstep::script

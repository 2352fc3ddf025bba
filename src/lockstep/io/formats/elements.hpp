#pragma once

#include <optional>
#include <string_view>

namespace lockstep::io {

/// The standard atomic weight of a chemical symbol up to uranium, in g/mol, or that of the longest-lived isotope.
std::optional<double> atomic_weight(std::string_view symbol);

}  // namespace lockstep::io

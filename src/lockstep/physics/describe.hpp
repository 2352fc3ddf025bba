#pragma once

// From a registry of potentials to what front ends know of them.

#include <array>

#include "lockstep/physics/potential.hpp"
#include "lockstep/physics/type_list.hpp"

namespace lockstep {

template <class Style>
std::string_view fault_of([[maybe_unused]] Coefficients values, [[maybe_unused]] double cutoff) {
  if constexpr (requires { &Style::fault; }) return Style::fault(values, cutoff);
  return {};
}

template <class Style>
constexpr StyleInfo describe_one() {
  StyleInfo info{Style::kName, {}, Style::kCoefficients, {}, fault_of<Style>};
  if constexpr (requires { Style::kOtherName; }) info.other_name = Style::kOtherName;
  if constexpr (requires { Style::kSettings; }) info.settings = Style::kSettings;
  if constexpr (requires { Style::kHasCutoff; }) info.has_cutoff = Style::kHasCutoff;
  if constexpr (requires { Style::kForm; }) info.form = Style::kForm;
  return info;
}

template <class... Styles>
constexpr std::array<StyleInfo, sizeof...(Styles)> describe(TypeList<Styles...> /*styles*/) {
  return {describe_one<Styles>()...};
}

}  // namespace lockstep

#include "lockstep/physics/style_info.hpp"

#include <array>

#include "lockstep/physics/styles.hpp"

namespace lockstep {
namespace {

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
  return info;
}

template <class... Styles>
constexpr std::array<StyleInfo, sizeof...(Styles)> describe(TypeList<Styles...> /*styles*/) {
  return {describe_one<Styles>()...};
}

constexpr auto kPairStyles = describe(PairStyles{});
constexpr auto kBondStyles = describe(BondStyles{});
constexpr auto kAngleStyles = describe(AngleStyles{});

}  // namespace

std::span<const StyleInfo> pair_styles() { return kPairStyles; }

std::span<const StyleInfo> bond_styles() { return kBondStyles; }

std::span<const StyleInfo> angle_styles() { return kAngleStyles; }

const StyleInfo* find_style(std::span<const StyleInfo> styles, std::string_view name) {
  for (const StyleInfo& style : styles) {
    if (style.name == name || (!name.empty() && style.other_name == name)) return &style;
  }
  return nullptr;
}

}  // namespace lockstep

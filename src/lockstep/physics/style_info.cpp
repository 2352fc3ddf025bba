#include "lockstep/physics/style_info.hpp"

#include <array>

#include "lockstep/physics/styles.hpp"

namespace lockstep {
namespace {

template <class... Styles>
constexpr std::array<StyleInfo, sizeof...(Styles)> describe(TypeList<Styles...> /*styles*/) {
  return {StyleInfo{Styles::kName, Styles::kCoefficients}...};
}

constexpr auto kPairStyles = describe(PairStyles{});
constexpr auto kBondStyles = describe(BondStyles{});

}  // namespace

std::span<const StyleInfo> pair_styles() { return kPairStyles; }

std::span<const StyleInfo> bond_styles() { return kBondStyles; }

const StyleInfo* find_style(std::span<const StyleInfo> styles, std::string_view name) {
  for (const StyleInfo& style : styles) {
    if (style.name == name) return &style;
  }
  return nullptr;
}

}  // namespace lockstep

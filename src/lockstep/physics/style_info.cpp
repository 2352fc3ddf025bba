#include "lockstep/physics/style_info.hpp"

#include "lockstep/physics/describe.hpp"
#include "lockstep/physics/styles.hpp"

namespace lockstep {
namespace {

template <class... First, class... Second>
constexpr auto describe_both(TypeList<First...> /*first*/, TypeList<Second...> /*second*/) {
  return describe(TypeList<First..., Second...>{});
}

constexpr auto kPairStyles = describe_both(PairStyles{}, CompoundPairStyles{});

}  // namespace

std::span<const StyleInfo> pair_styles() { return kPairStyles; }

const StyleInfo* find_style(std::span<const StyleInfo> styles, std::string_view name) {
  for (const StyleInfo& style : styles) {
    if (style.name == name || (!name.empty() && style.other_name == name)) return &style;
  }
  return nullptr;
}

}  // namespace lockstep

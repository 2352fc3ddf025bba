#include "lockstep/physics/link_styles.hpp"

#include "lockstep/physics/describe.hpp"

namespace lockstep {
namespace {

constexpr auto kBondStyles = describe(BondStyles{});
constexpr auto kAngleStyles = describe(AngleStyles{});

}  // namespace

std::span<const StyleInfo> bond_styles() { return kBondStyles; }

std::span<const StyleInfo> angle_styles() { return kAngleStyles; }

}  // namespace lockstep

#include "lockstep/physics/link_styles.hpp"

#include "lockstep/physics/describe.hpp"

namespace lockstep {
namespace {

constexpr auto kBondStyles = describe(BondStyles{});
constexpr auto kAngleStyles = describe(AngleStyles{});
constexpr auto kDihedralStyles = describe(DihedralStyles{});
constexpr auto kImproperStyles = describe(ImproperStyles{});

}  // namespace

std::span<const StyleInfo> bond_styles() { return kBondStyles; }

std::span<const StyleInfo> angle_styles() { return kAngleStyles; }

std::span<const StyleInfo> dihedral_styles() { return kDihedralStyles; }

std::span<const StyleInfo> improper_styles() { return kImproperStyles; }

}  // namespace lockstep

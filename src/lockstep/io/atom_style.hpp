#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "lockstep/model/link_fields.hpp"

namespace lockstep::io {

/// Which columns an atom has in a data file, and what may join atoms.
enum class AtomStyle : std::uint8_t { atomic, bond, charge, angle, molecular, full, sphere };

inline constexpr std::array<std::string_view, 7> kAtomStyleNames{"atomic",    "bond", "charge", "angle",
                                                                 "molecular", "full", "sphere"};

constexpr std::string_view name_of(AtomStyle style) { return kAtomStyleNames[static_cast<std::size_t>(style)]; }

/// Molecule numbers and bonds.
constexpr bool has_molecules(AtomStyle style) {
  return style != AtomStyle::atomic && style != AtomStyle::charge && style != AtomStyle::sphere;
}
constexpr bool has_angles(AtomStyle style) { return has_molecules(style) && style != AtomStyle::bond; }
/// And impropers.
constexpr bool has_dihedrals(AtomStyle style) { return style == AtomStyle::molecular || style == AtomStyle::full; }
constexpr bool has_links(AtomStyle style, LinkKind kind) {
  return kind == LinkKind::bond ? has_molecules(style) : (kind == LinkKind::angle ? has_angles : has_dihedrals)(style);
}
constexpr bool has_charges(AtomStyle style) { return style == AtomStyle::charge || style == AtomStyle::full; }

// These throw an Error that names a style which would do.
void require_molecules(AtomStyle style);
void require_angles(AtomStyle style);
void require_links(AtomStyle style, LinkKind kind);
void require_charges(AtomStyle style);
void require_spheres(AtomStyle style);

}  // namespace lockstep::io

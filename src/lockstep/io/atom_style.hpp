#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace lockstep::io {

/// Which columns an atom has in a data file, and what may join atoms.
enum class AtomStyle : std::uint8_t { atomic, bond, charge, angle, molecular, full };

inline constexpr std::array<std::string_view, 6> kAtomStyleNames{"atomic", "bond",      "charge",
                                                                 "angle",  "molecular", "full"};

constexpr std::string_view name_of(AtomStyle style) { return kAtomStyleNames[static_cast<std::size_t>(style)]; }

/// Molecule numbers and bonds.
constexpr bool has_molecules(AtomStyle style) { return style != AtomStyle::atomic && style != AtomStyle::charge; }
constexpr bool has_angles(AtomStyle style) { return has_molecules(style) && style != AtomStyle::bond; }
constexpr bool has_charges(AtomStyle style) { return style == AtomStyle::charge || style == AtomStyle::full; }

// These throw an Error that names a style which would do.
void require_molecules(AtomStyle style);
void require_angles(AtomStyle style);
void require_charges(AtomStyle style);

}  // namespace lockstep::io

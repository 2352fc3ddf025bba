#pragma once

// The styles of dihedrals and impropers. Each only says how its coefficients make a TorsionForm.

#include <vector>

#include "lockstep/physics/potential.hpp"

namespace lockstep {

/// As the name of a last coefficient: the first one counts how often those between them come.
inline constexpr std::string_view kRepeats = "...";

/// One type's fields of a TorsionForm, with as many harmonics as it needs. `style` is one of dihedral_styles() or of
/// improper_styles(), and finds no fault with the values.
std::vector<double> torsion_fields(const StyleInfo& style, Coefficients values);

}  // namespace lockstep

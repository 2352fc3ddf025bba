#pragma once

// From the tables and formulas of bonds and angles to the pieces that kernels read.

#include "lockstep/backend/field_values.hpp"
#include "lockstep/model/link_styles.hpp"
#include "lockstep/numerics/curves.hpp"
#include "lockstep/numerics/version.hpp"

namespace lockstep {

/// Appends the curves of one type to `pieces`, and returns the fields of its potential.
std::vector<double> add_link_curves(LinkKind kind, const LinkStyle& style, Coefficients values,
                                    const KernelUnits& units, Precision precision, Pieces& pieces);

/// Like those of a harmonic potential that resembles it.
Magnitudes curve_magnitudes(LinkKind kind, const LinkStyle& style, Coefficients values);

}  // namespace lockstep

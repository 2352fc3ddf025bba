#pragma once

// What follows from the pair style's coefficients without a table: typical magnitudes, and the tails.

#include "lockstep/backend/pairs/pair_problem.hpp"
#include "lockstep/numerics/expression.hpp"

namespace lockstep {

/// It stands in where the coefficients give no scale, as when they start at zero.
double thermal_energy(const Units& units);

MagnitudeRange pair_magnitudes(const System& system, const PairTerms& terms);

/// The length is about where two atoms touch.
Magnitudes formula_magnitudes(const Expression& formula, const PairCoefficients& column, const Units& units);

/// Over all ordered pairs of atoms, of the terms that ask for them.
TailIntegrals sum_pair_tails(const System& system, const PairField& field);

}  // namespace lockstep

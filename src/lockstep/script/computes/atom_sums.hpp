#pragma once

// Sums over atoms that several computes share. They are taken where the atoms are.

#include <vector>

#include "lockstep/engine/atom_formula.hpp"

namespace lockstep::script {

struct Session;

using Formulas = std::vector<AtomFormula>;

/// The property along x, y and z, given that along x.
Formulas along_axes(AtomProperty first);

/// Throws Error if a type has no mass yet.
void require_masses(const Session& session);

/// The mean of each formula over the selection, weighted by `weight`; 0 if the selection is empty.
std::vector<double> weighted_means(Session& session, const AtomSelection& selection, const AtomFormula& weight,
                                   const Formulas& formulas);

/// The position or velocity of the centre of mass, given AtomProperty::unwrapped_x or vx.
std::vector<double> mass_centre(Session& session, const AtomSelection& selection, AtomProperty first);

}  // namespace lockstep::script

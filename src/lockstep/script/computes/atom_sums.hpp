#pragma once

// Sums over atoms that several computes and fixes share. They are exact, and rounded once.

#include <cstddef>
#include <span>
#include <vector>

#include "lockstep/backend/sampler.hpp"
#include "lockstep/model/long_list.hpp"
#include "lockstep/script/computes/atom_values.hpp"

namespace lockstep::script {

using Formulas = std::vector<AtomFormula>;

inline constexpr int kMostBins = 20'000'000;

/// The property along x, y and z, given that along x.
Formulas along_axes(AtomProperty first);

/// Throws Error if a type has no mass yet.
void require_masses(const Session& session);

/// Atoms that are recent enough to tell which are selected. Only a region needs a copy from the device.
const LongList<Atom>& atoms_for(Session& session, const AtomSelection& selection);

/// The mean of each formula over the selection, weighted by `weight`; 0 if the selection is empty.
std::vector<double> weighted_means(Session& session, const AtomSelection& selection, const AtomFormula& weight,
                                   const Formulas& formulas);

/// The position or velocity of the centre of mass, given AtomProperty::unwrapped_x or vx.
std::vector<double> mass_centre(Session& session, const AtomSelection& selection, AtomProperty first);

/// They are measured from the group's centre of mass if `is_centred`.
Formulas unwrapped_positions(Session& session, GroupMask group, bool is_centred);

std::vector<double> sums_of(Session& session, const AtomSelection& selection, std::span<const AtomValues> terms);

/// For each term, its sums over the selected atoms in the bins 1 to `count`. `bin` gives whole numbers, and an atom
/// with any other than these is left out.
Columns sums_by_bin(Session& session, const AtomSelection& selection, const AtomValues& bin, std::size_t count,
                    std::span<const AtomValues> terms);

/// The same for any items, with the bin and the terms of each in lists.
Columns sums_by_bin(std::span<const double> bins, std::size_t count, const Columns& terms);

/// Throws Error unless all of the values were finite.
Extremes checked(const Extremes& extremes);

Extremes extremes_of(Session& session, const AtomSelection& selection, const AtomValues& values);

}  // namespace lockstep::script

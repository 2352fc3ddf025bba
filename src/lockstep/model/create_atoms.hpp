#pragma once

#include <cstdint>
#include <span>

#include "lockstep/model/lattice.hpp"
#include "lockstep/model/region.hpp"
#include "lockstep/model/system.hpp"

namespace lockstep {

/// The upper faces are not inside.
bool is_inside(const Box& box, const Vec3<double>& point);

/// Appends an atom at rest, with the next id.
Atom& add_atom(System& system, int type, const Vec3<double>& position);

/// Puts an atom on each lattice point in both the box and the region. `basis_types` has a type for each basis point.
/// Of the points on two opposite faces only the lower gets one, which rounding may leave just outside until the next
/// run wraps it.
void fill_lattice(System& system, const Lattice& lattice, const Region& region, std::span<const int> basis_types);

/// Puts atoms at uniformly random points in both the box and the region.
void scatter_atoms(System& system, int type, std::int64_t count, std::int32_t seed, const Region& region);

}  // namespace lockstep

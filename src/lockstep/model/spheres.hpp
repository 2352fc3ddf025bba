#pragma once

// Atoms with a size and a mass of their own. The engine has masses by type, so those of one type must agree.

#include <span>
#include <vector>

#include "lockstep/model/system.hpp"

namespace lockstep {

/// A point has the density as its mass.
double mass_at_density(double radius, double density);

/// One that gives the same mass again, if there is one.
double density_of(const Sphere& sphere);

void give_sphere(System& system, Atom& atom, const Sphere& sphere);

/// In the order of the atoms.
std::vector<Sphere> spheres_by_atom(const System& system);
void set_spheres(System& system, std::span<const Sphere> by_atom);

/// Gives each type the mass of its spheres, or 0 if they differ. Call it when atoms come, go, or change type or mass.
void settle_masses(System& system);

/// Throws Error if a type has no mass, or spheres of several masses.
void require_masses(const System& system);

}  // namespace lockstep

#pragma once

#include <cstdint>
#include <vector>

#include "lockstep/engine/simulation.hpp"
#include "lockstep/model/system.hpp"

namespace lockstep::test {

/// The group of the atoms of type 2.
inline constexpr GroupMask kHeavy = 2;

struct Crystal {
  int dimension = 3;
  Vec3<int> sites{4, 5, 6};  ///< the third is not used in two dimensions
  double spacing = 1.1;
  double temperature = 1;
  double heavy_mass = 3;
};

/// A square or cubic lattice with each atom a little off its site, and with no force field. Every third atom is of
/// type 2; the others have mass 1. The velocities are Gaussian, with whatever drift chance gives them.
System make_system(const Crystal& crystal);

/// Ties each row along x into a ring through the box's face, with bonds of types 1 and 2 in turn.
void tie_rows(System& system, const Crystal& crystal);

/// Gives each atom a nearly straight angle along x, of type 1 or 2 in turn, and a nearly right one of the other type.
void add_angles(System& system, const Crystal& crystal);

/// Shifted Lennard-Jones with epsilon = sigma = 1 between all types.
void add_lennard_jones(System& system, double cutoff);

/// Where Lennard-Jones has its minimum. Cut there, its force is continuous.
inline constexpr double kRepulsiveCutoff = 1.122462048309373;

/// On one CPU thread.
Simulation simulation_of(const System& system, Precision precision, const std::vector<Fix>& fixes = {});

/// The largest difference between two sets of atoms in one component of a vector.
double largest_difference(const Atoms& a, const Atoms& b, Vec3<double> Atom::*vector);

/// Twice the kinetic energy of a degree of freedom, averaged over a group.
double temperature_of(const System& system, GroupMask group);

}  // namespace lockstep::test

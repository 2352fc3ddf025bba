#pragma once

#include <array>

namespace lockstep {

/// A symmetric tensor in the order xx, yy, zz, xy, xz, yz.
using SymmetricTensor = std::array<double, 6>;

/// Totals over all atoms at one step, not divided by their number.
struct Observables {
  double pair_energy = 0;     ///< with the tail correction
  double coulomb_energy = 0;  ///< a part of pair_energy
  double tail_energy = 0;
  double bond_energy = 0;
  double angle_energy = 0;
  double dihedral_energy = 0;
  double improper_energy = 0;
  double fix_energy = 0;  ///< of the fixes whose energy counts
  double kinetic_energy = 0;
  SymmetricTensor kinetic_tensor{};   ///< the sum of m v v, as an energy
  double temperature = 0;             ///< over dimension * (atoms - 1) degrees of freedom
  double pressure = 0;                ///< with the tail correction
  SymmetricTensor pressure_tensor{};  ///< likewise
  SymmetricTensor virial{};           ///< the sum of r f over pairs, links and the fixes that count
  double tail_pressure = 0;
  double thermostat_energy = 0;  ///< that the thermostats have taken out so far

  double molecular_energy() const { return bond_energy + angle_energy + dihedral_energy + improper_energy; }
  double potential_energy() const {
    return pair_energy + bond_energy + angle_energy + dihedral_energy + improper_energy + fix_energy;
  }
  bool operator==(const Observables&) const = default;
};

}  // namespace lockstep

#pragma once

#include <array>

namespace lockstep {

/// A symmetric tensor in the order xx, yy, zz, xy, xz, yz.
using SymmetricTensor = std::array<double, 6>;

/// Totals over all atoms at one step, not divided by their number.
struct Observables {
  double pair_energy = 0;  ///< with the tail correction
  double tail_energy = 0;
  double bond_energy = 0;
  double kinetic_energy = 0;
  double temperature = 0;             ///< over dimension * (atoms - 1) degrees of freedom
  double pressure = 0;                ///< with the tail correction
  SymmetricTensor pressure_tensor{};  ///< likewise
  SymmetricTensor virial{};           ///< the sum of r f over pairs and bonds

  double potential_energy() const { return pair_energy + bond_energy; }
  bool operator==(const Observables&) const = default;
};

}  // namespace lockstep

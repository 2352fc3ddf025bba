#pragma once

#include <span>
#include <string_view>

namespace lockstep {

/// A system of units, with the constants that LAMMPS uses for it.
struct Units {
  std::string_view name = "lj";
  double boltzmann = 1;             ///< energy for a unit of temperature
  double energy_per_mv2 = 1;        ///< from mass times speed squared
  double pressure_per_density = 1;  ///< from energy over volume
  double density_per_mass = 1;      ///< from mass over volume
  double timestep = 0.005;          ///< the default
  double skin = 0.3;                ///< likewise
  double coulomb = 1;               ///< the energy of two unit charges at a unit distance

  bool is_reduced() const { return name == "lj"; }
};

/// lj, real, metal, si, cgs, micro and nano.
std::span<const Units> unit_systems();

}  // namespace lockstep

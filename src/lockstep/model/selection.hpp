#pragma once

#include <array>
#include <optional>

#include "lockstep/model/atoms.hpp"
#include "lockstep/model/region.hpp"

namespace lockstep {

/// The atoms of a group that are in a region at the moment.
struct AtomSelection {
  GroupMask group = kGroupAll;
  Region region = {};

  bool contains(const Atom& atom) const { return (atom.groups & group) != 0 && region.contains(atom.position); }
};

/// Which motion counts as heat. A thermostat leaves the rest alone.
struct Thermometer {
  AtomSelection atoms = {};
  std::array<bool, 3> axes{true, true, true};
  bool removes_drift = false;                  ///< of the selection's centre of mass
  std::optional<double> removed_degrees = {};  ///< of freedom; the dimension, unless given

  double degrees_of_freedom(int dimension, double atom_count) const {
    const double counted = (axes[0] ? 1 : 0) + (axes[1] ? 1 : 0) + (axes[2] && dimension == 3 ? 1 : 0);
    return counted * atom_count - counted / dimension * removed_degrees.value_or(dimension);
  }
};

}  // namespace lockstep

#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "lockstep/model/atoms.hpp"
#include "lockstep/model/region.hpp"

namespace lockstep {

/// The atoms of a group that are in a region at the moment.
struct AtomSelection {
  GroupMask group = kGroupAll;
  Region region = {};

  bool contains(const Atom& atom) const { return (atom.groups & group) != 0 && region.contains(atom.position); }
  bool operator==(const AtomSelection& other) const {
    return group == other.group && region.shapes == other.region.shapes;
  }
};

/// One component of a flow, which goes linearly from one place on an axis to another and is constant beyond them.
struct VelocityRamp {
  int component;
  double first;
  double last;
  int axis;
  double from;
  double to;

  bool operator==(const VelocityRamp&) const = default;
};

/// Equal parts of the box. The flow in each is the motion of its centre of mass.
struct VelocityBins {
  std::array<int, 3> counts{1, 1, 1};
  std::array<bool, 3> components{};  ///< that the flow has

  bool operator==(const VelocityBins&) const = default;
  std::size_t size() const { return static_cast<std::size_t>(counts[0]) * counts[1] * counts[2]; }
  int component_count() const { return (components[0] ? 1 : 0) + (components[1] ? 1 : 0) + (components[2] ? 1 : 0); }
};

/// Which motion counts as heat. A thermostat leaves the rest alone.
struct Thermometer {
  AtomSelection atoms = {};
  std::array<bool, 3> axes{true, true, true};
  bool removes_drift = false;                  ///< of the selection's centre of mass
  std::optional<double> removed_degrees = {};  ///< of freedom; the dimension, unless given

  // A flow to leave out. With any, all axes count and there is no region.
  std::optional<VelocityRamp> ramp = {};
  std::optional<VelocityBins> bins = {};
  bool removes_flow = false;  ///< of the box's deformation

  bool operator==(const Thermometer&) const = default;
  bool has_profile() const { return ramp || bins || removes_flow; }
  bool is_plain() const { return !removes_drift && atoms.region.is_everywhere() && !has_profile(); }

  double degrees_of_freedom(int dimension, double atom_count) const {
    if (bins) {
      const double flows = bins->component_count();
      return dimension * atom_count - flows * static_cast<double>(bins->size()) -
             removed_degrees.value_or(dimension - flows);
    }
    const double counted = (axes[0] ? 1 : 0) + (axes[1] ? 1 : 0) + (axes[2] && dimension == 3 ? 1 : 0);
    return counted * atom_count - counted / dimension * removed_degrees.value_or(dimension);
  }
};

}  // namespace lockstep

#pragma once

#include "lockstep/script/arguments.hpp"
#include "lockstep/script/workspace.hpp"

namespace lockstep::script {

/// The `units lattice|box` keyword of commands that take lengths.
struct LengthUnits {
  bool of_lattice = true;

  void parse(Arguments& arguments) { of_lattice = arguments.one_of("kind of units", {"lattice", "box"}) == "lattice"; }

  double to_box(const Workspace& workspace, int axis, double length) const {
    return of_lattice ? length * workspace.lattice.spacing()[axis] : length;
  }
};

inline Vec3<double> parse_vector(Arguments& arguments, std::string_view what) {
  return {arguments.real(what), arguments.real(what), arguments.real(what)};
}

inline int parse_axis(Arguments& arguments) { return static_cast<int>(arguments.index_among("axis", {"x", "y", "z"})); }

}  // namespace lockstep::script

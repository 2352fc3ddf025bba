#pragma once

#include <cmath>

#include "lockstep/model/matrix3.hpp"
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

  Vec3<double> to_box(const Workspace& workspace, const Vec3<double>& lengths) const {
    return {to_box(workspace, 0, lengths[0]), to_box(workspace, 1, lengths[1]), to_box(workspace, 2, lengths[2])};
  }
};

inline Vec3<double> parse_vector(Arguments& arguments, std::string_view what) {
  return {arguments.real(what), arguments.real(what), arguments.real(what)};
}

inline Vec3<double> unit_vector(const Vec3<double>& direction, std::string_view what) {
  const double length = std::sqrt(dot(direction, direction));
  if (length == 0 || !std::isfinite(length)) throw Error(std::string(what) + " must have a finite length above 0");
  return {direction[0] / length, direction[1] / length, direction[2] / length};
}

inline int parse_axis(Arguments& arguments) { return static_cast<int>(arguments.index_among("axis", {"x", "y", "z"})); }

}  // namespace lockstep::script

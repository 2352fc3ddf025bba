#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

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

/// `FIRST LAST x|y|z FROM TO`: one component of a vector, which goes linearly from one place to another.
class SpatialRamp {
 public:
  SpatialRamp(Arguments& arguments, int component, const std::string& what)
      : component_(component),
        values_{arguments.real("the first " + what), arguments.real("the last " + what)},
        axis_(parse_axis(arguments)),
        places_{arguments.real("the first coordinate"), arguments.real("the last coordinate")} {
    if (places_[0] == places_[1]) throw Error("the ramp's two coordinates must differ");
  }

  double at(const Workspace& workspace, LengthUnits units, const Vec3<double>& position) const {
    const double first = units.to_box(workspace, component_, values_[0]);
    const double last = units.to_box(workspace, component_, values_[1]);
    const double from = units.to_box(workspace, axis_, places_[0]);
    const double to = units.to_box(workspace, axis_, places_[1]);
    return first + std::clamp((position[axis_] - from) / (to - from), 0.0, 1.0) * (last - first);
  }

 private:
  int component_;
  std::array<double, 2> values_;
  int axis_;
  std::array<double, 2> places_;
};

}  // namespace lockstep::script

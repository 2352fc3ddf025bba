#include "lockstep/script/computes/bins.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "lockstep/model/box_shape.hpp"
#include "lockstep/script/checkpoint/archive.hpp"
#include "lockstep/script/computes/atom_sums.hpp"

namespace lockstep::script {
namespace {

int parse_bin_axis(Arguments& arguments) { return static_cast<int>(arguments.index_among("axis", {"x", "y", "z"})); }

BinRequest::Layers parse_layers(Arguments& arguments) {
  BinRequest::Layers layers;
  layers.axis = parse_bin_axis(arguments);
  if (arguments.accept("center")) {
    layers.fraction = 0.5;
  } else if (arguments.accept("upper")) {
    layers.fraction = 1;
  } else if (!arguments.accept("lower")) {
    layers.origin = arguments.real("the origin (lower, center, upper or a number)");
  }
  layers.thickness = arguments.positive("the thickness of a bin");
  return layers;
}

BinRequest::Shells parse_shells(Arguments& arguments, int axis_of_cylinder) {
  BinRequest::Shells shells;
  for (int axis = 0; axis < 3; ++axis) {
    if (axis == axis_of_cylinder) continue;
    shells.axes.push_back(axis);
    shells.centre[axis] = arguments.real("a coordinate of the centre");
  }
  shells.inner = arguments.non_negative("the inner radius");
  shells.outer = arguments.positive("the outer radius");
  shells.count = static_cast<int>(arguments.integer("the number of shells", 1, kMostBins));
  if (shells.inner >= shells.outer) throw Error("the inner radius must be less than the outer");
  return shells;
}

/// Of the box's edge.
AtomFormula fraction_along(const Box& box, int axis) {
  std::array<AtomFormula, 3> fractions;
  for (int k = 2; k >= axis; --k) {
    AtomFormula height = AtomFormula(along(AtomProperty::x, k)) - box.lo[k];
    for (int leaned = 2; leaned > k; --leaned) {
      if (const double tilt = edge_of(box, leaned)[k]; tilt != 0) height = height - fractions[leaned] * tilt;
    }
    fractions[k] = height * (1 / box.length(k));
  }
  return fractions[axis];
}

[[noreturn]] void refuse_count() {
  throw Error(fmt::format("that makes more than {} bins; use thicker ones, or `bound`", kMostBins));
}

}  // namespace

BinRequest BinRequest::parse(std::string_view style, Arguments& arguments) {
  BinRequest request;
  const int stacks = style == "bin/sphere" ? 0 : style == "bin/2d" ? 2 : style == "bin/3d" ? 3 : 1;
  for (int stack = 0; stack < stacks; ++stack) {
    const Layers layers = parse_layers(arguments);
    if (std::ranges::find(request.layers, layers.axis, &Layers::axis) != request.layers.end())
      throw SyntaxError("each set of layers needs an axis of its own");
    request.layers.push_back(layers);
  }
  if (style == "bin/sphere") request.shells = parse_shells(arguments, -1);
  if (style == "bin/cylinder") request.shells = parse_shells(arguments, request.layers[0].axis);
  return request;
}

void BinRequest::parse_keyword(std::string_view keyword, Arguments& arguments) {
  if (keyword == "pbc") is_periodic = arguments.yes_or_no(keyword);
  if (keyword == "units")
    unit = static_cast<Unit>(arguments.index_among("kind of units", {"box", "lattice", "reduced"}));
  if (keyword != "bound") return;
  auto& [lower, upper] = bounds[parse_bin_axis(arguments)];
  lower = arguments.accept("lower") ? std::nullopt : std::optional(arguments.real("the lower bound"));
  upper = arguments.accept("upper") ? std::nullopt : std::optional(arguments.real("the upper bound"));
}

BinRequest BinRequest::resolved(const Box& box, const Vec3<double>& spacing) const {
  BinRequest request = *this;
  const Vec3<double> scale = unit == Unit::lattice ? spacing : Vec3<double>{1, 1, 1};
  if (unit == Unit::lattice) request.unit = Unit::box;
  for (Layers& stack : request.layers) {
    if (stack.axis >= box.dimension) throw Error("a two-dimensional system has no layers along z");
    stack.thickness *= scale[stack.axis];
    if (stack.origin) *stack.origin *= scale[stack.axis];
    for (std::optional<double>& bound : request.bounds[stack.axis]) {
      if (bound) *bound *= scale[stack.axis];
    }
  }
  // As in LAMMPS, whatever its manual says, the lattice does not scale the rings of a cylinder.
  if (request.shells && layers.empty()) {
    Shells& rings = *request.shells;
    for (const int axis : rings.axes) rings.centre[axis] *= scale[axis];
    rings.inner *= scale[rings.axes[0]];
    rings.outer *= scale[rings.axes[0]];
  }
  return request;
}

Bins::Bins(const BinRequest& request, const Box& box, Discard discard)
    : is_periodic_(request.is_periodic), is_reduced_(request.unit == BinRequest::Unit::reduced) {
  if (box.is_triclinic && !is_reduced_) throw Error("bins in a triclinic box need `units reduced`");
  if (request.shells) add_shells(*request.shells, box, discard);
  for (const BinRequest::Layers& layers : request.layers) {
    add_layers(layers, request.bounds[layers.axis], box, discard);
    if (count() > kMostBins) refuse_count();
  }
}

void Bins::add_shells(const BinRequest::Shells& shells, const Box& box, Discard discard) {
  const double unit = is_reduced_ ? box.length(shells.axes[0]) : 1;
  const double inner = shells.inner * unit;
  const double outer = shells.outer * unit;
  radial_axes_ = shells.axes;
  centre_ = is_reduced_ ? position_at(box, shells.centre) : shells.centre;
  for (const int axis : shells.axes) {
    if (is_periodic_ && axis < box.dimension && box.is_periodic(axis) && outer > 0.5 * box.length(axis))
      throw Error("with `pbc yes` the outer radius can be at most half the box");
  }
  scales_.push_back({std::nullopt,
                     inner,
                     (outer - inner) / shells.count,
                     static_cast<std::size_t>(shells.count),
                     {discard == Discard::yes, discard == Discard::yes}});
}

void Bins::add_layers(const BinRequest::Layers& layers, const std::array<std::optional<double>, 2>& bounds,
                      const Box& box, Discard discard) {
  const double lower = bounds[0].value_or(is_reduced_ ? 0 : box.lo[layers.axis]);
  const double upper = bounds[1].value_or(is_reduced_ ? 1 : box.hi[layers.axis]);
  const double origin = layers.origin.value_or((1 - layers.fraction) * lower + layers.fraction * upper);
  const double step = layers.thickness;
  // The number of steps from the origin to the first edge that is at or beyond a bound, going up.
  const auto steps_to = [&](double from, double bound) {
    const double whole = std::trunc((bound - from) * (1 / step));
    return from + whole * step < bound ? whole + 1 : whole;
  };
  const double below = steps_to(-origin, -lower);
  const double count = below + steps_to(origin, upper);
  if (lower >= upper || count < 1) throw Error("the lower bound of the bins must be less than the upper");
  if (!(count <= kMostBins)) refuse_count();
  const auto discards = [&](int side) {
    return discard == Discard::yes || (discard == Discard::mixed && bounds[side].has_value());
  };
  scales_.push_back(
      {layers.axis, origin - below * step, step, static_cast<std::size_t>(count), {discards(0), discards(1)}});
}

void Bins::archive(Archive& archive) {
  const auto is_axis = [](int axis) { return axis >= 0 && axis < 3; };
  std::size_t product = 1;
  archive.list("scales", scales_, [&](Archive& one, Scale& scale) {
    one("axis", scale.axis)("first", scale.first)("step", scale.step)("discards", scale.discards);
    one.within("count", scale.count, 1, kMostBins / product).require(is_axis(scale.axis.value_or(0)), "axis");
    product *= scale.count;
  });
  archive("radial_axes", radial_axes_)("centre", centre_)("is_periodic", is_periodic_)("is_reduced", is_reduced_);
  archive.require(std::ranges::all_of(radial_axes_, is_axis), "radial_axes");
}

std::size_t Bins::count() const {
  std::size_t product = 1;
  for (const Scale& scale : scales_) product *= scale.count;
  return product;
}

AtomFormula Bins::place_on(const Scale& scale, const Box& box) const {
  if (scale.axis) {
    const int axis = *scale.axis;
    const AtomFormula fraction = fraction_along(box, axis);
    AtomFormula place = is_reduced_ ? fraction : AtomFormula(along(AtomProperty::x, axis));
    if (!box.is_loose || !box.is_periodic(axis)) return place;
    return place - floor_of(fraction) * (is_reduced_ ? 1 : box.length(axis));
  }
  std::array<AtomFormula, 3> offsets;
  for (const int axis : radial_axes_) offsets[axis] = AtomFormula(along(AtomProperty::x, axis)) - centre_[axis];
  for (int axis = 2; axis >= 0; --axis) {
    if (!box.is_periodic(axis) || !(is_periodic_ || box.is_loose) || std::ranges::count(radial_axes_, axis) == 0)
      continue;
    const AtomFormula periods = is_periodic_ ? AtomFormula::apply(Opcode::round, offsets[axis] / box.length(axis))
                                             : floor_of(fraction_along(box, axis));
    const Vec3<double> edge = edge_of(box, axis);
    for (const int moved : radial_axes_) {
      if (edge[moved] != 0) offsets[moved] = offsets[moved] - periods * edge[moved];
    }
  }
  AtomFormula distance_squared = 0.0;
  for (const int axis : radial_axes_) distance_squared = distance_squared + offsets[axis] * offsets[axis];
  return root_of(distance_squared);
}

AtomFormula Bins::formula(const Box& box) const {
  AtomFormula bin = 0.0;
  AtomFormula is_kept = 1.0;
  for (const Scale& scale : scales_) {
    const auto last = static_cast<double>(scale.count - 1);
    const AtomFormula step = floor_of((place_on(scale, box) - scale.first) * (1 / scale.step));
    // Formulas have no minimum or maximum. For whole numbers this is the step, clamped to [0, last].
    bin = bin * (last + 1) + (magnitude(step) - magnitude(step - last) + last) * 0.5;
    if (scale.discards[0]) is_kept = is_kept * is_at_most(0.0, step);
    if (scale.discards[1]) is_kept = is_kept * is_at_most(step, last);
  }
  return (bin + 1.0) * is_kept;
}

std::size_t Bins::step_on(std::size_t bin, std::size_t which) const {
  for (std::size_t later = which + 1; later < scales_.size(); ++later) bin /= scales_[later].count;
  return bin % scales_[which].count;
}

double Bins::coordinate(std::size_t bin, std::size_t which) const {
  return scales_[which].first + (static_cast<double>(step_on(bin, which)) + 0.5) * scales_[which].step;
}

double Bins::volume(std::size_t bin, const Box& box) const {
  double volume = radial_axes_.empty() ? box.volume() : 1;
  for (const Scale& scale : scales_) {
    if (scale.axis) {
      const double length = box.length(*scale.axis);
      volume *= (is_reduced_ ? scale.step * length : scale.step) / (radial_axes_.empty() ? length : 1);
      continue;
    }
    const auto within = [&](std::size_t shells) {
      const double radius = scale.first + static_cast<double>(shells) * scale.step;
      return std::numbers::pi * radius * radius * (radial_axes_.size() == 3 ? radius * 4 / 3 : 1);
    };
    volume *= within(step_on(bin, 0) + 1) - within(step_on(bin, 0));
  }
  return volume;
}

}  // namespace lockstep::script

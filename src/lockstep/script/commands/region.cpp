#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "lockstep/model/box_shape.hpp"
#include "lockstep/script/check/mistake.hpp"
#include "lockstep/script/commands/building.hpp"
#include "lockstep/script/commands/lengths.hpp"

namespace lockstep::script {
namespace {

using RegionMaker = std::function<Region(const Workspace&, LengthUnits)>;

/// The two ends of a solid along an axis.
class Extent {
 public:
  explicit Extent(Arguments& arguments) : ends_{parse_end(arguments), parse_end(arguments)} {}

  void apply(const Workspace& workspace, LengthUnits units, int axis, Shape& shape) const {
    shape.lo[axis] = place(workspace, units, shape, axis, 0);
    shape.hi[axis] = place(workspace, units, shape, axis, 1);
    if (shape.lo[axis] <= shape.hi[axis]) return;
    throw Error(fmt::format("the region's lower {} bound is above its upper one", "xyz"[axis]));
  }

 private:
  enum class Kind : std::uint8_t { number, infinity, box_edge };

  struct End {
    Kind kind = Kind::number;
    double number = 0;
  };

  static End parse_end(Arguments& arguments) {
    if (arguments.accept("INF")) return {Kind::infinity};
    if (arguments.accept("EDGE")) return {Kind::box_edge};
    return {Kind::number, arguments.real("a bound of the region")};
  }

  double place(const Workspace& workspace, LengthUnits units, const Shape& shape, int axis, int side) const {
    if (ends_[side].kind == Kind::number) return units.to_box(workspace, axis, ends_[side].number);
    if (ends_[side].kind == Kind::infinity) return side == 0 ? -Region::kFar : Region::kFar;
    workspace.require_box();
    const Box& box = workspace.definition().box;
    return (shape.kind == Shape::Kind::prism ? std::array{box.lo, box.hi} : bounds_of(box))[side][axis];
  }

  std::array<End, 2> ends_;
};

RegionMaker parse_block(Arguments& arguments) {
  const std::array extents{Extent(arguments), Extent(arguments), Extent(arguments)};
  return [=](const Workspace& workspace, LengthUnits units) {
    Shape block;
    for (int axis = 0; axis < 3; ++axis) extents[axis].apply(workspace, units, axis, block);
    return region_of(block);
  };
}

RegionMaker parse_prism(Arguments& arguments) {
  const std::array extents{Extent(arguments), Extent(arguments), Extent(arguments)};
  const Vec3<double> tilts = parse_vector(arguments, "a tilt");
  return [=](const Workspace& workspace, LengthUnits units) {
    Shape prism{.kind = Shape::Kind::prism};
    for (int axis = 0; axis < 3; ++axis) {
      extents[axis].apply(workspace, units, axis, prism);
      if (prism.lo[axis] == prism.hi[axis]) throw Error(fmt::format("the prism has no extent along {}", "xyz"[axis]));
    }
    for (int which = 0; which < 3; ++which) {
      prism.normal[which] = units.to_box(workspace, kTiltAxes[which][0], tilts[which]);
      for (const int axis : kTiltAxes[which]) {
        if (tilts[which] == 0 || prism.hi[axis] - prism.lo[axis] < Region::kFar / 2) continue;
        throw Error(fmt::format("a prism with the tilt {} must be finite along {}", kTiltNames[which], "xyz"[axis]));
      }
    }
    return region_of(prism);
  };
}

RegionMaker parse_sphere(Arguments& arguments) {
  const Vec3<double> centre = parse_vector(arguments, "a coordinate of the centre");
  const double radius = arguments.non_negative("the radius");
  return [=](const Workspace& workspace, LengthUnits units) {
    return region_of({.kind = Shape::Kind::sphere,
                      .centre = units.to_box(workspace, centre),
                      .radius = units.to_box(workspace, 0, radius)});
  };
}

RegionMaker parse_cylinder(Arguments& arguments) {
  const int axis = parse_axis(arguments);
  Vec3<double> centre{};
  for (int across = 0; across < 3; ++across) {
    if (across != axis) centre[across] = arguments.real("a coordinate of the axis");
  }
  const double radius = arguments.positive("the radius");
  const Extent extent(arguments);
  return [=](const Workspace& workspace, LengthUnits units) {
    Shape cylinder{.kind = Shape::Kind::cylinder,
                   .axis = static_cast<std::uint8_t>(axis),
                   .centre = units.to_box(workspace, centre),
                   .radius = units.to_box(workspace, axis == 0 ? 1 : 0, radius)};
    extent.apply(workspace, units, axis, cylinder);
    return region_of(cylinder);
  };
}

RegionMaker parse_plane(Arguments& arguments) {
  const Vec3<double> point = parse_vector(arguments, "a coordinate of the point");
  const Vec3<double> normal = parse_vector(arguments, "a component of the normal");
  return [=](const Workspace& workspace, LengthUnits units) {
    return region_of({.kind = Shape::Kind::plane,
                      .centre = units.to_box(workspace, point),
                      .normal = unit_vector(units.to_box(workspace, normal), "the plane's normal")});
  };
}

RegionMaker parse_combination(Arguments& arguments, Shape::Kind how) {
  // A count that is not known yet leaves open where the names end.
  if (arguments.peek().find(kSomeNumber) != std::string_view::npos) throw NotKnownYet();
  std::vector<std::string> names;
  for (int left = arguments.count("the number of regions", 2); left > 0; --left) {
    names.push_back(arguments.word("a region"));
  }
  return [=](const Workspace& workspace, LengthUnits /*units*/) {
    Region region = workspace.region(names[0]);
    for (std::size_t next = 1; next < names.size(); ++next) combine(region, how, workspace.region(names[next]));
    return region;
  };
}

RegionMaker parse_region_style(std::string_view style, Arguments& arguments) {
  if (style == "block") return parse_block(arguments);
  if (style == "prism") return parse_prism(arguments);
  if (style == "sphere") return parse_sphere(arguments);
  if (style == "cylinder") return parse_cylinder(arguments);
  if (style == "plane") return parse_plane(arguments);
  return parse_combination(arguments, style == "union" ? Shape::Kind::either : Shape::Kind::both);
}

Action parse_region(Arguments& arguments) {
  const std::string name = arguments.word("the region's id");
  const std::string_view style = arguments.one_of(
      "region style", {"block", "prism", "sphere", "cylinder", "plane", "union", "intersect", "delete"});
  if (style == "delete") {
    return [=](Session& session) {
      session.workspace.region(name);
      session.workspace.regions.erase(name);
    };
  }
  const RegionMaker make = parse_region_style(style, arguments);
  bool inside = true;
  LengthUnits units;
  while (!arguments.empty()) {
    if (arguments.keyword({"side", "units"}) == "side") {
      inside = arguments.one_of("side", {"in", "out"}) == "in";
    } else {
      units.parse(arguments);
    }
  }
  return [=](Session& session) {
    const Region region = make(session.workspace, units);
    if (!session.workspace.regions.emplace(name, inside ? region : outside_of(region)).second) {
      throw Mistake(fmt::format("region `{0}` exists already; put `region {0} delete` first", name));
    }
  };
}

constexpr Command kRegionCommands[] = {
    {"region",
     "ID block XLO XHI YLO YHI ZLO ZHI | prism XLO XHI YLO YHI ZLO ZHI XY XZ YZ | "
     "sphere X Y Z RADIUS | cylinder x|y|z C1 C2 RADIUS LO HI | plane X Y Z NX NY "
     "NZ | union|intersect N REGION... [side in|out] [units lattice|box] | ID delete",
     parse_region},
};

}  // namespace

std::vector<Command> region_commands() { return joined(kRegionCommands); }

}  // namespace lockstep::script

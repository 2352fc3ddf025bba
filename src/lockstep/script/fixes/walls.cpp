#include <fmt/core.h>

#include <algorithm>

#include "lockstep/script/fixes/engine_fix.hpp"
#include "lockstep/script/registry.hpp"

namespace lockstep::script {
namespace {

struct FaceWords {
  int axis = 0;
  bool is_upper = false;
  std::optional<Value> place = {};  ///< none for EDGE
  Value epsilon = {};
  Value sigma = {};
  double cutoff = 0;
};

struct WallWords {
  std::vector<FaceWords> faces;
  LengthUnits units;
  bool allows_periodic = false;

  std::vector<WallFace> bound(const Binder& binder) const {
    std::vector<WallFace> all;
    for (const FaceWords& face : faces) {
      if (face.axis >= binder.box.dimension) throw Error("a two-dimensional system has no walls across z");
      if (binder.session.workspace.definition().box.is_periodic(face.axis) && !allows_periodic) {
        throw Error(
            fmt::format("a wall cannot stand across the periodic axis {}; open it with `boundary`", "xyz"[face.axis]));
      }
      const Parameter place = face.place ? binder.parameter(*face.place, binder.length(units, face.axis))
                                         : (face.is_upper ? binder.box.hi : binder.box.lo)[face.axis];
      all.push_back(
          {face.axis, face.is_upper, place, binder.parameter(face.epsilon), binder.parameter(face.sigma), face.cutoff});
    }
    return all;
  }
};

FaceWords parse_face(Arguments& arguments, std::string_view name, bool has_potential) {
  FaceWords face{name[0] - 'x', name.ends_with("hi")};
  if (!arguments.accept("EDGE")) face.place = Value::parse(arguments, "the wall's place, or EDGE,");
  if (!has_potential) return face;
  face.epsilon = Value::parse(arguments, "epsilon");
  face.sigma = Value::parse(arguments, "sigma");
  face.cutoff = arguments.positive("the cutoff");
  return face;
}

WallWords parse_faces(Arguments& arguments, bool has_potential) {
  Names keywords{"xlo", "xhi", "ylo", "yhi", "zlo", "zhi", "units"};
  if (has_potential) keywords.insert(keywords.end(), {"pbc", "fld"});
  WallWords words;
  Names seen;
  do {
    const std::string_view keyword = arguments.keyword(keywords);
    if (keyword == "units") {
      words.units.parse(arguments);
    } else if (keyword == "pbc") {
      words.allows_periodic = arguments.yes_or_no(keyword);
    } else if (keyword == "fld") {
      arguments.require_no(keyword);
    } else {
      if (std::ranges::count(seen, keyword) > 0)
        throw SyntaxError(fmt::format("the wall `{}` is given twice", keyword));
      seen.push_back(keyword);
      words.faces.push_back(parse_face(arguments, keyword, has_potential));
    }
  } while (!arguments.empty());
  if (words.faces.empty()) throw SyntaxError("name at least one face, such as `xlo`");
  return words;
}

template <WallKind Kind>
FixMaker parse_wall(Arguments& arguments) {
  const WallWords words = parse_faces(arguments, true);
  return engine_fix({.scalar = true, .vector = static_cast<int>(words.faces.size()), .has_virial = true},
                    [=](const Binder& binder) {
                      return Walls{Kind, words.bound(binder)};
                    });
}

FixMaker parse_wall_reflect(Arguments& arguments) {
  return engine_fix({}, [words = parse_faces(arguments, false)](const Binder& binder) {
    return ReflectingWalls{words.bound(binder)};
  });
}

FixMaker parse_wall_region(Arguments& arguments) {
  const std::string region = arguments.word("the region");
  const WallPotential<double> potential{
      static_cast<WallKind>(arguments.index_among("wall style", {"lj93", "lj126", "harmonic"})),
      arguments.real("epsilon"), arguments.real("sigma"), arguments.positive("the cutoff")};
  return engine_fix({.scalar = true, .vector = 3, .has_virial = true}, [=](const Binder& binder) {
    return RegionWall{binder.region(region), potential};
  });
}

struct IndenterWords {
  SomeAxes<Value> centre = {};
  std::optional<Value> radius = {};
  bool is_above = false;
};

IndenterWords parse_indenter_shape(Arguments& arguments, std::string_view shape) {
  IndenterWords words;
  const int named_axis = shape == "sphere" ? -1 : parse_axis(arguments);
  for (int axis = 0; axis < 3; ++axis) {
    if ((axis == named_axis) == (shape == "plane")) words.centre[axis] = Value::parse(arguments, "a coordinate");
  }
  if (shape == "plane") {
    words.is_above = arguments.one_of("side", {"lo", "hi"}) == "hi";
  } else {
    words.radius = Value::parse(arguments, "the radius");
  }
  return words;
}

FixMaker parse_indent(Arguments& arguments) {
  const double stiffness = arguments.real("the stiffness");
  std::optional<IndenterWords> shape;
  bool is_hollow = false;
  LengthUnits units;
  do {
    const std::string_view keyword = arguments.keyword({"sphere", "cylinder", "plane", "side", "units"});
    if (keyword == "units") {
      units.parse(arguments);
    } else if (keyword == "side") {
      is_hollow = arguments.one_of("side", {"in", "out"}) == "in";
    } else {
      shape = parse_indenter_shape(arguments, keyword);
    }
  } while (!arguments.empty());
  if (!shape) throw SyntaxError("fix indent needs `sphere`, `cylinder` or `plane`");
  return engine_fix({.scalar = true, .vector = 3}, [=, words = *shape](const Binder& binder) {
    // Unlike a wall's, an indenter's variables are never in lattice units.
    const auto length = [&](const Value& value, int axis) {
      return binder.parameter(value, value.variable.empty() ? binder.length(units, axis) : 1);
    };
    Indenter style{.stiffness = stiffness, .is_hollow = words.radius ? is_hollow : words.is_above};
    if (words.radius) style.radius = length(*words.radius, 0);
    for (int axis = 0; axis < 3; ++axis) {
      if (const std::optional<Value>& place = words.centre[axis]) style.centre[axis] = length(*place, axis);
    }
    return style;
  });
}

constexpr std::string_view kFaces =
    "xlo|xhi|ylo|yhi|zlo|zhi PLACE|EDGE EPSILON SIGMA CUTOFF ... [units lattice|box] [pbc yes|no]";

constexpr FixSyntax kWallStyles[] = {
    {"wall/lj93", kFaces, parse_wall<WallKind::lj93>},
    {"wall/lj126", kFaces, parse_wall<WallKind::lj126>},
    {"wall/harmonic", kFaces, parse_wall<WallKind::harmonic>},
    {"wall/reflect", "xlo|xhi|ylo|yhi|zlo|zhi PLACE|EDGE ... [units lattice|box]", parse_wall_reflect},
    {"wall/region", "REGION lj93|lj126|harmonic EPSILON SIGMA CUTOFF", parse_wall_region},
    {"indent", "K sphere X Y Z R | cylinder x|y|z C1 C2 R | plane x|y|z PLACE lo|hi [side in|out] [units lattice|box]",
     parse_indent},
};

}  // namespace

std::vector<FixSyntax> wall_fix_styles() { return joined(kWallStyles); }

}  // namespace lockstep::script

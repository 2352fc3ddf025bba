#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "lockstep/model/box_changes.hpp"
#include "lockstep/model/box_shape.hpp"
#include "lockstep/script/commands/building.hpp"
#include "lockstep/script/commands/lengths.hpp"

namespace lockstep::script {
namespace {

/// A change under way, on copies, so that a bad one leaves the system as it was.
struct Reshaping {
  Session& session;
  GroupMask group;
  LengthUnits units;
  Box box;
  LongList<Atom> atoms;
  Box saved = box;    ///< which the atoms fit
  double volume = 0;  ///< before the last change of a length that was not `volume`

  void stretch(int axis, double factor) {
    const double middle = 0.5 * (box.lo[axis] + box.hi[axis]);
    const double half = 0.5 * factor * box.length(axis);
    box.lo[axis] = middle - half;
    box.hi[axis] = middle + half;
  }

  void require_axis(int axis) const {
    if (axis >= box.dimension) throw Error("in two dimensions the box cannot change along z");
  }
};

using Step = std::function<void(Reshaping&)>;

Step parse_length(Arguments& arguments, int axis, std::string_view style) {
  const double first = style == "scale" ? arguments.positive("the factor") : arguments.real("the lower value");
  const double second = style == "scale" ? 0 : arguments.real("the upper value");
  return [=](Reshaping& change) {
    change.require_axis(axis);
    Box& box = change.box;
    change.volume = box.volume();
    if (style == "scale") {
      change.stretch(axis, first);
    } else {
      const Workspace& workspace = change.session.workspace;
      box.lo[axis] = (style == "delta" ? box.lo[axis] : 0) + change.units.to_box(workspace, axis, first);
      box.hi[axis] = (style == "delta" ? box.hi[axis] : 0) + change.units.to_box(workspace, axis, second);
    }
    open_box(box);
  };
}

Step restoring_volume(const std::vector<int>& axes) {
  return [=](Reshaping& change) {
    const double ratio = change.volume / change.box.volume();
    for (const int axis : axes) {
      change.require_axis(axis);
      change.stretch(axis, axes.size() == 1 ? ratio : std::sqrt(ratio));
    }
    open_box(change.box);
  };
}

Step changing_faces(const Faces& faces) {
  return [=](Reshaping& change) {
    change.box.faces = faces;
    open_box(change.box);
    for (int axis = 0; axis < 3; ++axis) {
      if (change.box.is_periodic(axis)) continue;
      bool had_images = false;
      for (Atom& atom : change.atoms.change_each()) had_images = std::exchange(atom.image[axis], 0) != 0 || had_images;
      if (had_images) change.session.log.warn(fmt::format("the image flags along {} are now 0", "xyz"[axis]));
    }
  };
}

Step parse_tilt(Arguments& arguments, int which) {
  const bool is_added = arguments.one_of("change of a tilt", {"final", "delta"}) == "delta";
  return [=, value = arguments.real("the tilt")](Reshaping& change) {
    Box& box = change.box;
    if (!box.is_triclinic) throw Error("an orthogonal box has no tilts; put `change_box all triclinic` first");
    box.tilt[which] =
        (is_added ? box.tilt[which] : 0) + change.units.to_box(change.session.workspace, kTiltAxes[which][0], value);
    open_box(box);
  };
}

void make_triclinic(Reshaping& change) { change.box.is_triclinic = true; }

void make_orthogonal(Reshaping& change) {
  if (change.box.is_tilted())
    throw Error("a tilted box cannot be `ortho`; take its tilts to 0 first, as in `xy final 0`");
  change.box.is_triclinic = false;
}

void save_box(Reshaping& change) { change.saved = change.box; }

void remap_atoms(Reshaping& change) {
  for (Atom& atom : change.atoms.change_each()) {
    if ((atom.groups & change.group) == 0) continue;
    Vec3<double>& position = atom.position;
    Vec3<double> fractions = change.saved.upright(position);
    // Not fractions_in(): the reciprocal rounds as LAMMPS does, and `loop geom` seeds from these bits.
    for (int axis = 0; axis < 3; ++axis)
      fractions[axis] = (fractions[axis] - change.saved.lo[axis]) * (1 / change.saved.length(axis));
    position = position_at(change.box, fractions);
  }
  save_box(change);
}

class StepParser {
 public:
  std::vector<Step> steps;
  LengthUnits units;

  void parse_next(Arguments& arguments) {
    const std::string_view keyword =
        arguments.keyword({"x", "y", "z", "xy", "xz", "yz", "boundary", "ortho", "triclinic", "set", "remap", "units"});
    if (keyword.size() == 1) return parse_axis_step(arguments, keyword[0] - 'x');
    resized_.clear();
    for (int which = 0; which < 3; ++which) {
      if (keyword == kTiltNames[which]) steps.push_back(parse_tilt(arguments, which));
    }
    if (keyword == "triclinic") steps.emplace_back(make_triclinic);
    if (keyword == "ortho") steps.emplace_back(make_orthogonal);
    if (keyword == "boundary") steps.push_back(changing_faces(parse_faces(arguments)));
    if (keyword == "set") steps.emplace_back(save_box);
    if (keyword == "remap") steps.emplace_back(remap_atoms);
    if (keyword == "units") units.parse(arguments);
  }

 private:
  void parse_axis_step(Arguments& arguments, int axis) {
    const std::string_view style = arguments.one_of("change of a length", {"final", "delta", "scale", "volume"});
    if (style != "volume") {
      resized_ = {axis};
      steps.push_back(parse_length(arguments, axis, style));
      return;
    }
    if (resized_.empty() || std::ranges::count(resized_, axis) > 0) {
      throw SyntaxError("`volume` must follow a change of another axis, as in `x scale 1.1 y volume`");
    }
    resized_.push_back(axis);
    if (resized_.size() == 3) steps.pop_back();
    steps.push_back(restoring_volume({resized_.begin() + 1, resized_.end()}));
  }

  std::vector<int> resized_;  ///< the axis of the last change, then those that make up for it
};

Action parse_change_box(Arguments& arguments) {
  const std::string group = arguments.word("the group");
  StepParser parser;
  do {
    parser.parse_next(arguments);
  } while (!arguments.empty());
  return [=](Session& session) {
    Workspace& workspace = session.workspace;
    workspace.require_box();
    session.log.write("Changing box ...\n");
    const System& present = workspace.simulation.system();
    Reshaping change{session, workspace.groups.find(group), parser.units, present.box, present.atoms};
    for (const Step& step : parser.steps) step(change);
    for (Atom& atom : change.atoms.change_each()) change.box.wrap(atom.position, atom.image);
    change.box.is_loose = false;
    System& system = workspace.edit();
    system.box = change.box;
    system.atoms = std::move(change.atoms);
    shrink_box(system);
    log_box(session, "  ");
  };
}

constexpr Command kChangeBoxCommands[] = {
    {"change_box",
     "GROUP [x|y|z final LO HI | delta DLO DHI | scale FACTOR | volume] [xy|xz|yz final|delta TILT] "
     "[boundary X Y Z] [ortho|triclinic] [set] [remap] [units lattice|box]",
     parse_change_box},
};

}  // namespace

std::vector<Command> change_box_commands() { return joined(kChangeBoxCommands); }

}  // namespace lockstep::script

#include <numbers>
#include <utility>

#include "lockstep/model/setup_random.hpp"
#include "lockstep/model/vector_sums.hpp"
#include "lockstep/numerics/elementary.hpp"
#include "lockstep/script/commands/atom_numbers.hpp"
#include "lockstep/script/commands/building.hpp"
#include "lockstep/script/commands/lengths.hpp"

namespace lockstep::script {
namespace {

/// Moves the atom of an index.
using Motion = std::function<void(std::size_t, Atom&)>;

/// Evaluates what a style needs, before anything moves.
using DisplacementStyle = std::function<Motion(Session&, GroupMask, LengthUnits)>;

DisplacementStyle parse_move(Arguments& arguments) {
  const auto component = [&] { return AtomNumbers(arguments, "a displacement"); };
  const std::array given{component(), component(), component()};
  return [=](Session& session, GroupMask group, LengthUnits units) -> Motion {
    std::array<AtomNumbers::Values, 3> values;
    for (int axis = 0; axis < 3; ++axis) values[axis] = given[axis].evaluate(session, group);
    return [values = std::move(values), units, &workspace = session.workspace](std::size_t index, Atom& atom) {
      for (int axis = 0; axis < 3; ++axis) atom.position[axis] += units.to_box(workspace, axis, values[axis][index]);
    };
  };
}

DisplacementStyle parse_ramp(Arguments& arguments) {
  const int component = parse_axis(arguments);
  const SpatialRamp ramp(arguments, component, "displacement");
  return [=](Session& session, GroupMask /*group*/, LengthUnits units) -> Motion {
    return [=, &workspace = session.workspace](std::size_t /*index*/, Atom& atom) {
      atom.position[component] += ramp.at(workspace, units, atom.position);
    };
  };
}

DisplacementStyle parse_random(Arguments& arguments) {
  const Vec3<double> largest = parse_vector(arguments, "the largest displacement");
  const std::int32_t seed = arguments.seed();
  return [=](Session& session, GroupMask /*group*/, LengthUnits units) -> Motion {
    const Vec3<double> reach = units.to_box(session.workspace, largest);
    const int dimension = session.workspace.definition().box.dimension;
    return [=](std::size_t /*index*/, Atom& atom) {
      SetupRandom random = SetupRandom::at(seed, atom.position);
      for (int axis = 0; axis < dimension; ++axis) atom.position[axis] += reach[axis] * 2 * (random.uniform() - 0.5);
    };
  };
}

DisplacementStyle parse_rotate(Arguments& arguments) {
  const Vec3<double> point = parse_vector(arguments, "a coordinate of the point");
  const Vec3<double> direction = parse_vector(arguments, "a component of the axis");
  const double angle = std::fmod(arguments.real("the angle"), 360) * std::numbers::pi / 180;
  return [=](Session& session, GroupMask /*group*/, LengthUnits units) -> Motion {
    const Box box = session.workspace.definition().box;
    const Vec3<double> origin = units.to_box(session.workspace, point);
    const Vec3<double> axis = unit_vector(direction, "the axis of the rotation");
    if (box.dimension == 2 && (axis[0] != 0 || axis[1] != 0)) throw Error("in two dimensions the axis must be 0 0 1");
    return [=, cosine = math::cos(angle), sine = math::sin(angle)](std::size_t /*index*/, Atom& atom) {
      const Vec3<double> arm = minus(box.unwrapped(atom.position, atom.image), origin);
      const Vec3<double> along = scaled(axis, dot(arm, axis));
      const Vec3<double> across = minus(arm, along);
      const Vec3<double> turned =
          plus(plus(origin, along), plus(scaled(across, cosine), scaled(cross(axis, across), sine)));
      for (int k = 0; k < box.dimension; ++k) {
        atom.position[k] = turned[k];
        atom.image[k] = 0;
      }
    };
  };
}

Action parse_displace_atoms(Arguments& arguments) {
  constexpr std::array kParsers{parse_move, parse_ramp, parse_random, parse_rotate};
  const std::string group_name = arguments.word("the group");
  const DisplacementStyle style =
      kParsers[arguments.index_among("displace_atoms style", {"move", "ramp", "random", "rotate"})](arguments);
  LengthUnits units;
  while (!arguments.empty()) {
    arguments.keyword({"units"});
    units.parse(arguments);
  }
  return [=](Session& session) {
    Workspace& workspace = session.workspace;
    workspace.require_box();
    const GroupMask group = workspace.groups.find(group_name);
    const Motion move = style(session, group, units);
    session.log.write("Displacing atoms ...\n");
    // A copy, since a position may prove too far to wrap.
    LongList<Atom> atoms = workspace.simulation.system().atoms;
    const Box& box = workspace.definition().box;
    for (std::size_t index = 0; Atom & atom : atoms.change_each()) {
      const bool is_member = (atom.groups & group) != 0;
      if (is_member) move(index, atom);
      if (is_member || !box.is_loose) box.wrap(atom.position, atom.image);
      ++index;
    }
    System& system = workspace.edit();
    system.atoms = std::move(atoms);
    shrink_box(system);
  };
}

constexpr Command kDisplaceAtomsCommands[] = {
    {"displace_atoms",
     "GROUP move DX DY DZ | ramp x|y|z DLO DHI x|y|z LO HI | random DX DY DZ SEED | rotate X Y Z AX AY AZ DEGREES "
     "[units lattice|box]",
     parse_displace_atoms},
};

}  // namespace

std::vector<Command> displace_commands() { return joined(kDisplaceAtomsCommands); }

}  // namespace lockstep::script

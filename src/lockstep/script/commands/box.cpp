// Commands that set the scene and make the box.
#include <fmt/core.h>

#include "lockstep/model/box_changes.hpp"
#include "lockstep/model/limits.hpp"
#include "lockstep/model/replicate.hpp"
#include "lockstep/script/commands/building.hpp"

namespace lockstep::script {
namespace {

Action parse_units(Arguments& arguments) {
  const Units& units = unit_systems()[arguments.index_among("unit style", names_in(unit_systems()))];
  return [units](Session& session) {
    Workspace& workspace = session.workspace;
    workspace.require_no_box();
    const double timestep = workspace.simulation.timestep();
    if (timestep != workspace.definition().units.timestep && timestep != units.timestep) {
      session.log.warn(fmt::format("`units` puts the time step back from {} to {}; put `timestep` after it", timestep,
                                   units.timestep));
    }
    workspace.edit().units = units;
    workspace.set_timestep(units.timestep);
    workspace.simulation.set_skin(units.skin);
    workspace.thermo.normalise = units.is_reduced();
  };
}

Action parse_boundary(Arguments& arguments) {
  return [faces = parse_faces(arguments)](Session& session) {
    if (session.workspace.has_box) throw Error("there is a box already; `change_box all boundary` changes its faces");
    session.workspace.edit().box.faces = faces;
  };
}

Action parse_dimension(Arguments& arguments) {
  return [dimension = static_cast<int>(arguments.integer("the dimension", 2, 3))](Session& session) {
    Workspace& workspace = session.workspace;
    workspace.require_no_box();
    if (workspace.lattice.basis_size() > 0 && dimension != workspace.definition().box.dimension) {
      throw Error("the lattice was made for another dimension; put `dimension` before `lattice`");
    }
    workspace.edit().box.dimension = dimension;
  };
}

Action parse_atom_style(Arguments& arguments) {
  const Names names(io::kAtomStyleNames.begin(), io::kAtomStyleNames.end());
  const auto style = static_cast<io::AtomStyle>(arguments.index_among("atom style", names, true));
  if (style == io::AtomStyle::sphere && !arguments.empty()) arguments.integer("the flag for radii that change", 0, 1);
  return [=](Session& session) {
    session.workspace.require_no_box();
    session.workspace.atom_style = style;
  };
}

Action parse_create_box(Arguments& arguments) {
  io::TypeCounts types{.atom = static_cast<int>(arguments.integer("the number of atom types", 1, kMostAtomTypes))};
  const std::string region = arguments.word("the region");
  while (!arguments.empty()) {
    if (accept_capacity_hint(arguments)) continue;
    const std::string_view keyword = arguments.keyword({"bond/types", "angle/types", "dihedral/types", "improper/types",
                                                        "extra/bond/per/atom", "extra/special/per/atom"});
    parse_type_count(arguments, keyword, types);
  }
  return [=](Session& session) {
    Workspace& workspace = session.workspace;
    workspace.require_no_box();
    require_style_for(workspace, types);
    const Region& block = workspace.region(region);
    for (int axis = 0; axis < 3; ++axis) {
      const double length = block.hi[axis] - block.lo[axis];
      if (length > 0 && length < Region::kFar / 2) continue;
      throw Error(fmt::format("region `{}` must have a finite extent above 0 along {}", region, "xyz"[axis]));
    }
    Box box = workspace.definition().box;
    const Shape& solid = block.shapes.back();
    box.is_triclinic = solid.kind == Shape::Kind::prism;
    box.lo = box.is_triclinic ? solid.lo : block.lo;
    box.hi = box.is_triclinic ? solid.hi : block.hi;
    if (box.is_triclinic) box.tilt = solid.normal;
    open_box(box);
    System& system = workspace.edit();
    system.box = box;
    io::set_types(system, types, workspace.atom_style);
    workspace.has_box = true;
    log_box(session, "Created ");
  };
}

Action parse_replicate(Arguments& arguments) {
  Vec3<int> copies{};
  for (int& count : copies.component) count = arguments.count("the number of copies");
  while (!arguments.empty()) arguments.keyword({"bbox", "bond/periodic"});
  return [=](Session& session) {
    Workspace& workspace = session.workspace;
    workspace.require_box();
    if (workspace.definition().box.dimension == 2 && copies[2] > 1) {
      throw Error("a two-dimensional system has one copy along z");
    }
    for (int axis = 0; axis < 3; ++axis) {
      if (copies[axis] == 1 || workspace.definition().box.is_periodic(axis)) continue;
      session.log.warn(fmt::format("the copies lie along {}, which is not periodic", "xyz"[axis]));
    }
    session.log.write("Replicating atoms ...\n");
    workspace.simulation.stow();
    replicate(workspace.edit(), copies);
    log_contents(session);
  };
}

constexpr Command kBoxCommands[] = {
    {"units", "lj|real|metal|si|cgs|micro|nano", parse_units},
    {"dimension", "2|3", parse_dimension},
    {"boundary", "X Y Z (each p, or one or two of f, s and m)", parse_boundary},
    {"atom_style", "atomic|charge|bond|angle|molecular|full | sphere [0|1]", parse_atom_style},
    {"create_box", "TYPES REGION [bond/types|angle/types|dihedral/types|improper/types N] [extra/KIND/per/atom N]",
     parse_create_box},
    {"replicate", "NX NY NZ [bbox] [bond/periodic]", parse_replicate},
};

}  // namespace

std::vector<Command> box_commands() {
  return joined(kBoxCommands, lattice_commands(), region_commands(), change_box_commands());
}

}  // namespace lockstep::script

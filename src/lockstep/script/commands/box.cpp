// Commands that set the scene and make the box.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "lockstep/model/limits.hpp"
#include "lockstep/model/replicate.hpp"
#include "lockstep/script/commands/lengths.hpp"
#include "lockstep/script/registry.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

void log_box(Session& session, std::string_view prefix) {
  const Box& box = session.workspace.definition().box;
  session.log.write(fmt::format("{}orthogonal box = ({:.8g} {:.8g} {:.8g}) to ({:.8g} {:.8g} {:.8g})\n", prefix,
                                box.lo[0], box.lo[1], box.lo[2], box.hi[0], box.hi[1], box.hi[2]));
}

void log_contents(Session& session) {
  const System& system = session.workspace.definition();
  log_box(session, "  ");
  session.log.write(fmt::format("  {} atoms\n", system.atoms.size()));
  if (!system.bonds.empty()) session.log.write(fmt::format("  {} bonds\n", system.bonds.size()));
}

void require_no_box(Session& session) { session.workspace.require_no_box(); }

Action parse_units(Arguments& arguments) {
  arguments.one_of("unit style", {"lj"});
  return [](Session& session) {
    constexpr double kDefaultTimestep = 0.005;
    Workspace& workspace = session.workspace;
    workspace.require_no_box();
    if (workspace.simulation.timestep() == kDefaultTimestep) return;
    session.log.warn(fmt::format("`units` puts the time step back from {} to {}; put `timestep` after it",
                                 workspace.simulation.timestep(), kDefaultTimestep));
    workspace.set_timestep(kDefaultTimestep);
  };
}

Action parse_boundary(Arguments& arguments) {
  for (int axis = 0; axis < 3; ++axis) arguments.one_of("boundary", {"p", "pp"});
  return require_no_box;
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
  const auto style = static_cast<io::AtomStyle>(arguments.index_among("atom style", {"atomic", "bond"}, true));
  return [=](Session& session) {
    session.workspace.require_no_box();
    session.workspace.atom_style = style;
  };
}

void parse_lattice_keywords(Arguments& arguments, bool is_custom, LatticeDefinition& lattice) {
  const auto fractions = [&](std::string_view keyword) {
    const Vec3<double> point = parse_vector(arguments, "a coordinate");
    if (std::ranges::any_of(point.component, [](double x) { return x < 0 || x >= 1; })) {
      throw Error(fmt::format("the coordinates of `{}` must be at least 0 and below 1", keyword));
    }
    return point;
  };
  while (!arguments.empty()) {
    const std::string_view keyword = arguments.keyword({"origin", "orient", "spacing", "a1", "a2", "a3", "basis"});
    if (keyword == "origin") {
      lattice.origin = fractions(keyword);
    } else if (keyword == "orient") {
      for (double& index : lattice.orientation[parse_axis(arguments)].component) {
        index = static_cast<double>(arguments.integer("a crystal direction", -1'000'000, 1'000'000));
      }
    } else if (keyword == "spacing") {
      lattice.spacing = {arguments.positive("a spacing"), arguments.positive("a spacing"),
                         arguments.positive("a spacing")};
    } else if (!is_custom) {
      throw SyntaxError(fmt::format("`{}` belongs to `lattice custom` only", keyword));
    } else if (keyword == "basis") {
      lattice.cell.basis.push_back(fractions(keyword));
    } else {
      lattice.cell.edges[keyword[1] - '1'] = parse_vector(arguments, "a coordinate");
    }
  }
}

void use_lattice(Session& session, Lattice lattice) {
  const Vec3<double> spacing = lattice.spacing();
  session.workspace.lattice = std::move(lattice);
  session.log.write(
      fmt::format("Lattice spacing in x,y,z = {:.8g} {:.8g} {:.8g}\n", spacing[0], spacing[1], spacing[2]));
}

Action parse_lattice(Arguments& arguments) {
  Names styles = names_in(standard_cells());
  styles.insert(styles.end(), {"custom", "none"});
  const std::size_t style = arguments.index_among("lattice style", styles);
  if (styles[style] == "none") {
    return [spacing = arguments.positive("the spacing")](Session& session) { use_lattice(session, Lattice(spacing)); };
  }
  const NamedCell* const named = style < standard_cells().size() ? &standard_cells()[style] : nullptr;
  LatticeDefinition lattice;
  if (named != nullptr) lattice.cell = named->cell;
  lattice.density = arguments.positive("the density");
  parse_lattice_keywords(arguments, named == nullptr, lattice);
  return [=](Session& session) {
    const int dimension = session.workspace.definition().box.dimension;
    if (named != nullptr && named->dimension != dimension) {
      throw Error(fmt::format("lattice {} needs `dimension {}` before it", named->name, named->dimension));
    }
    use_lattice(session, Lattice(lattice, dimension));
  };
}

struct Bound {
  enum class Kind : std::uint8_t { number, infinity, box_edge };
  Kind kind = Kind::number;
  double number = 0;
};

Bound parse_bound(Arguments& arguments) {
  if (arguments.accept("INF")) return {Bound::Kind::infinity};
  if (arguments.accept("EDGE")) return {Bound::Kind::box_edge};
  return {Bound::Kind::number, arguments.real("a bound of the block")};
}

Region block_from(const Workspace& workspace, const std::array<Bound, 6>& bounds, LengthUnits units) {
  Region block;
  for (int face = 0; face < 6; ++face) {
    const int axis = face / 2;
    const bool is_upper = face % 2 == 1;
    double& place = (is_upper ? block.hi : block.lo)[axis];
    if (bounds[face].kind == Bound::Kind::number) place = units.to_box(workspace, axis, bounds[face].number);
    if (bounds[face].kind == Bound::Kind::box_edge) {
      workspace.require_box();
      place = (is_upper ? workspace.definition().box.hi : workspace.definition().box.lo)[axis];
    }
    if (is_upper && block.lo[axis] > block.hi[axis]) {
      throw Error(fmt::format("the block's lower {} bound is above its upper one", "xyz"[axis]));
    }
  }
  return block;
}

Action parse_region(Arguments& arguments) {
  const std::string name = arguments.word("the region's id");
  if (arguments.one_of("region style", {"block", "delete"}) == "delete") {
    return [=](Session& session) {
      session.workspace.region(name);
      session.workspace.regions.erase(name);
    };
  }
  std::array<Bound, 6> bounds;
  for (Bound& bound : bounds) bound = parse_bound(arguments);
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
    Region block = block_from(session.workspace, bounds, units);
    block.shapes = {{.is_outside = !inside, .lo = block.lo, .hi = block.hi}};
    if (!inside) block = {block.shapes};
    if (!session.workspace.regions.emplace(name, block).second) {
      throw Error(fmt::format("region `{0}` exists already; put `region {0} delete` first", name));
    }
  };
}

/// Room per atom, which LAMMPS must be told and which grows here as needed.
bool accept_capacity_hint(Arguments& arguments) {
  for (const std::string_view kind : {"bond", "angle", "dihedral", "improper", "special"}) {
    if (!arguments.accept(fmt::format("extra/{}/per/atom", kind))) continue;
    arguments.count("the room per atom", 0);
    return true;
  }
  return false;
}

int parse_type_count(Arguments& arguments, std::string_view what, int least, int most) {
  return static_cast<int>(arguments.integer(fmt::format("the number of {} types", what), least, most));
}

Action parse_create_box(Arguments& arguments) {
  const int atom_types = parse_type_count(arguments, "atom", 1, kMostAtomTypes);
  const std::string region = arguments.word("the region");
  int bond_types = 0;
  while (!arguments.empty()) {
    if (accept_capacity_hint(arguments)) continue;
    arguments.keyword({"bond/types", "extra/bond/per/atom", "extra/special/per/atom"});
    bond_types = parse_type_count(arguments, "bond", 0, kMostBondTypes);
  }
  return [=](Session& session) {
    Workspace& workspace = session.workspace;
    workspace.require_no_box();
    if (bond_types > 0) workspace.require_bonds();
    const Region& block = workspace.region(region);
    for (int axis = 0; axis < 3; ++axis) {
      const double length = block.hi[axis] - block.lo[axis];
      if (length > 0 && length < Region::kFar / 2) continue;
      throw Error(fmt::format("region `{}` must have a finite extent above 0 along {}", region, "xyz"[axis]));
    }
    System& system = workspace.edit();
    system.box.lo = block.lo;
    system.box.hi = block.hi;
    system.masses.assign(atom_types, 0);
    system.bond_types = bond_types;
    workspace.has_box = true;
    log_box(session, "Created ");
  };
}

Action parse_read_data(Arguments& arguments) {
  const std::string path = arguments.word("the file");
  io::DataReading request;
  while (!arguments.empty()) {
    if (accept_capacity_hint(arguments)) continue;
    const std::string_view keyword = arguments.one_of(
        "keyword (a file name with spaces goes in quotes)",
        {"nocoeff", "extra/atom/types", "extra/bond/types", "extra/bond/per/atom", "extra/special/per/atom"});
    if (keyword == "nocoeff") request.pair_coefficients = request.bond_coefficients = false;
    if (keyword == "extra/atom/types")
      request.extra_atom_types = parse_type_count(arguments, "atom", 0, kMostAtomTypes);
    if (keyword == "extra/bond/types")
      request.extra_bond_types = parse_type_count(arguments, "bond", 0, kMostBondTypes);
  }
  return [=](Session& session) {
    Workspace& workspace = session.workspace;
    workspace.require_no_box();
    if (request.extra_bond_types > 0) workspace.require_bonds();
    io::DataReading how = request;
    how.atom_style = workspace.atom_style;
    if (workspace.skips_pair_coefficients) how.pair_coefficients = false;
    if (workspace.skips_bond_coefficients) how.bond_coefficients = false;
    session.log.write("Reading data file ...\n");
    // A copy, so that a bad file leaves no half-read system behind.
    System system = workspace.definition();
    const std::string file = session.files.for_reading(path);
    for (const std::string& warning : io::read_data(file, how, system)) session.log.warn(warning);
    workspace.edit() = std::move(system);
    workspace.has_box = true;
    log_contents(session);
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
    session.log.write("Replicating atoms ...\n");
    replicate(workspace.edit(), copies);
    log_contents(session);
  };
}

constexpr Command kCommands[] = {
    {"units", "lj", parse_units},
    {"dimension", "2|3", parse_dimension},
    {"boundary", "p p p", parse_boundary},
    {"atom_style", "atomic|bond", parse_atom_style},
    {"lattice",
     "none|sc|bcc|fcc|hcp|diamond|sq|sq2|hex|custom DENSITY [origin X Y Z] [orient x|y|z I J K] [spacing X Y Z] "
     "[a1|a2|a3|basis X Y Z]",
     parse_lattice},
    {"region", "ID block XLO XHI YLO YHI ZLO ZHI [side in|out] [units lattice|box] | ID delete", parse_region},
    {"create_box", "TYPES REGION [bond/types N] [extra/bond/per/atom N] [extra/special/per/atom N]", parse_create_box},
    {"read_data",
     "FILE [nocoeff] [extra/atom/types N] [extra/bond/types N] [extra/bond/per/atom N] [extra/special/per/atom N]",
     parse_read_data},
    {"replicate", "NX NY NZ [bbox] [bond/periodic]", parse_replicate},
};

}  // namespace

std::vector<Command> box_commands() { return joined(kCommands); }

}  // namespace lockstep::script

// Commands that make, group and change atoms and bonds.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "lockstep/model/create_atoms.hpp"
#include "lockstep/model/create_bonds.hpp"
#include "lockstep/model/limits.hpp"
#include "lockstep/model/setup_random.hpp"
#include "lockstep/script/commands/building.hpp"
#include "lockstep/script/commands/lengths.hpp"
#include "lockstep/script/commands/number_or_variable.hpp"
#include "lockstep/script/registry.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

struct AtomRequest {
  int type = 1;
  std::string_view style;
  std::optional<std::string> region;
  Vec3<double> point{};
  int count = 0;
  std::int32_t seed = 1;
  std::vector<std::pair<int, int>> basis_types;
  bool remap = false;
  LengthUnits units;
};

void create_single_atom(Session& session, const AtomRequest& request) {
  Workspace& workspace = session.workspace;
  const Box& box = workspace.definition().box;
  Vec3<double> position{};
  for (int axis = 0; axis < 3; ++axis) position[axis] = request.units.to_box(workspace, axis, request.point[axis]);
  Vec3<std::int32_t> image{};
  box.wrap(position, image);
  if ((image != Vec3<std::int32_t>{} && !request.remap) || !is_inside(box, position)) {
    session.log.warn("the point lies outside the box, so no atom is created; `remap yes` wraps it along periodic axes");
    return;
  }
  add_atom(workspace.edit(), request.type, position);
}

std::vector<int> types_of_basis(const Workspace& workspace, const AtomRequest& request) {
  std::vector<int> types(workspace.lattice.basis_size(), request.type);
  if (types.empty()) throw Error("there are no lattice points to fill; put a command such as `lattice fcc 0.8` first");
  for (const auto& [basis, type] : request.basis_types) {
    if (basis > std::ssize(types)) throw Error(fmt::format("the lattice has only {} basis points", types.size()));
    types[basis - 1] = workspace.require_atom_type(type);
  }
  return types;
}

void create_atoms(Session& session, const AtomRequest& request) {
  Workspace& workspace = session.workspace;
  workspace.require_box();
  workspace.require_atom_type(request.type);
  const Region region = request.region ? workspace.region(*request.region) : Region{};
  const std::size_t before = workspace.definition().atoms.size();
  if (request.style == "single") {
    create_single_atom(session, request);
  } else if (request.style == "random") {
    scatter_atoms(workspace.edit(), request.type, request.count, request.seed, region);
  } else {
    const std::vector<int> types = types_of_basis(workspace, request);
    fill_lattice(workspace.edit(), workspace.lattice, region, types);
  }
  session.log.write(fmt::format("Created {} atoms\n", workspace.definition().atoms.size() - before));
}

Action parse_create_atoms(Arguments& arguments) {
  AtomRequest request;
  request.type = arguments.count("the atom type");
  request.style = arguments.one_of("create_atoms style", {"box", "region", "single", "random"});
  if (request.style == "region") request.region = arguments.word("the region");
  if (request.style == "single") request.point = parse_vector(arguments, "a coordinate");
  if (request.style == "random") {
    request.count = arguments.count("the number of atoms", 0);
    request.seed = arguments.seed();
    if (!arguments.accept("NULL")) request.region = arguments.word("the region or NULL");
  }
  while (!arguments.empty()) {
    const std::string_view keyword = arguments.keyword({"basis", "remap", "units"});
    if (keyword == "remap") request.remap = arguments.yes_or_no(keyword);
    if (keyword == "units") request.units.parse(arguments);
    if (keyword == "basis") {
      const int basis = arguments.count("the basis point");
      request.basis_types.emplace_back(basis, arguments.count("the atom type"));
    }
  }
  return [=](Session& session) { create_atoms(session, request); };
}

Selection parse_set_selection(Arguments& arguments) {
  const std::string_view style = arguments.one_of("set style", {"atom", "type", "mol", "group", "region"});
  if (style == "region") return select_in_region(arguments.word("the region"));
  if (style == "group") return select_in_group(arguments.word("the group"));
  if (style == "mol" && arguments.accept("0")) return select_by_value(style, {{0, 0}});
  const TypeRange range = arguments.type_range("the atom, type or molecule");
  return select_by_value(style, {{range.first, range.last.value_or(kLargestAtomId)}});
}

/// Changes an atom, and says whether it did.
using Change = std::function<bool(Atom&)>;

/// Checks and evaluates one keyword of `set`.
using Setting = std::function<Change(Session&)>;

int to_whole(double value, std::string_view what, int least) {
  if (value >= least && value <= kLargestAtomId && value == std::floor(value)) return static_cast<int>(value);
  throw Error(fmt::format("{} must be a whole number from {}, not {}", what, least, value));
}

Setting parse_type_fraction(Arguments& arguments) {
  const int type = arguments.count("the atom type");
  const double fraction = arguments.non_negative("the fraction");
  const std::int32_t seed = arguments.seed();
  if (fraction > 1) throw SyntaxError("the fraction must be at most 1");
  return [=](Session& session) -> Change {
    session.workspace.require_atom_type(type);
    return [=](Atom& atom) {
      if (SetupRandom::at(seed, atom.position).uniform() > fraction) return false;
      atom.type = type;
      return true;
    };
  };
}

Setting parse_image(Arguments& arguments) {
  std::array<std::optional<int>, 3> flags;
  for (auto& flag : flags) {
    if (!arguments.accept("NULL")) flag = arguments.integer("an image flag", -1'000'000, 1'000'000);
  }
  return [=](Session&) -> Change {
    return [=](Atom& atom) {
      for (int axis = 0; axis < 3; ++axis) atom.image[axis] = flags[axis].value_or(atom.image[axis]);
      return true;
    };
  };
}

Setting parse_setting(std::string_view keyword, Arguments& arguments) {
  if (keyword == "type/fraction") return parse_type_fraction(arguments);
  if (keyword == "image") return parse_image(arguments);
  return [keyword, given = NumberOrVariable(arguments, "the value")](Session& session) -> Change {
    const double value = given.value(session);
    if (keyword == "type" || keyword == "mol") {
      const bool is_type = keyword == "type";
      const int whole = to_whole(value, keyword, is_type ? 1 : 0);
      is_type ? void(session.workspace.require_atom_type(whole)) : session.workspace.require_bonds();
      return [=](Atom& atom) {
        (is_type ? atom.type : atom.molecule) = whole;
        return true;
      };
    }
    if (keyword == "vz" && value != 0) session.workspace.require_axis_of_motion(2);
    return [=](Atom& atom) {
      (keyword[0] == 'v' ? atom.velocity : atom.position)[keyword.back() - 'x'] = value;
      return true;
    };
  };
}

Action parse_set(Arguments& arguments) {
  const Selection select = parse_set_selection(arguments);
  std::vector<std::pair<std::string_view, Setting>> settings;
  do {
    const std::string_view keyword =
        arguments.keyword({"type", "type/fraction", "mol", "x", "y", "z", "vx", "vy", "vz", "image"});
    settings.emplace_back(keyword, parse_setting(keyword, arguments));
  } while (!arguments.empty());
  return [=](Session& session) {
    session.workspace.require_box();
    const Indices chosen = select(session);
    session.log.write("Setting atom values ...\n");
    for (const auto& [keyword, setting] : settings) {
      const Change change = setting(session);
      Atoms& atoms = session.workspace.edit().atoms;
      std::size_t changed = 0;
      for (const std::size_t index : chosen) changed += change(atoms[index]) ? 1 : 0;
      session.log.write(fmt::format("  {} settings made for {}\n", changed, keyword));
    }
    // Left to the next forces, the wrap would let a `print` of the energy change what later commands see.
    System& system = session.workspace.edit();
    for (const std::size_t index : chosen) system.box.wrap(system.atoms[index].position, system.atoms[index].image);
  };
}

Action parse_mass(Arguments& arguments) {
  const TypeRange types = arguments.type_range("the atom type");
  const double mass = arguments.positive("the mass");
  return [=](Session& session) {
    session.workspace.require_box();
    const auto [first, last] = types.within(session.workspace.definition().atom_types(), "atom type");
    std::vector<double>& masses = session.workspace.edit().masses;
    std::fill(masses.begin() + first - 1, masses.begin() + last, mass);
  };
}

void require_bond_type(const Workspace& workspace, int type) {
  workspace.require_box();
  workspace.require_bonds();
  TypeRange{type, type}.within(workspace.definition().bond_types, "bond type");
}

Action parse_single_bond(Arguments& arguments) {
  const Bond bond{arguments.count("the bond type"), arguments.count("an atom id"), arguments.count("an atom id")};
  if (arguments.accept("special")) arguments.yes_or_no("special");
  if (bond.first == bond.second) throw Error("a bond must join two different atoms");
  return [=](Session& session) {
    require_bond_type(session.workspace, bond.type);
    for (const AtomId id : {bond.first, bond.second}) {
      if (!find_atom(session.workspace.definition().atoms, id)) throw Error(fmt::format("there is no atom {}", id));
    }
    session.workspace.edit().bonds.push_back(bond);
  };
}

Action parse_create_bonds(Arguments& arguments) {
  if (arguments.one_of("create_bonds style", {"many", "single/bond"}) != "many") return parse_single_bond(arguments);
  const std::string first = arguments.word("the first group");
  const std::string second = arguments.word("the second group");
  const int type = arguments.count("the bond type");
  const double shortest = arguments.non_negative("the shortest distance");
  const double longest = arguments.non_negative("the longest distance");
  if (shortest > longest) throw Error("the shortest distance is above the longest");
  return [=](Session& session) {
    Workspace& workspace = session.workspace;
    require_bond_type(workspace, type);
    const BondRule rule{workspace.groups.find(first), workspace.groups.find(second), type, shortest, longest};
    System& system = workspace.edit();
    const std::size_t before = system.bonds.size();
    for (Atom& atom : system.atoms) system.box.wrap(atom.position, atom.image);
    bond_near_pairs(system, rule);
    session.log.write(
        fmt::format("Added {} bonds, new total = {}\n", system.bonds.size() - before, system.bonds.size()));
  };
}

constexpr Command kCommands[] = {
    {"create_atoms",
     "TYPE box | region ID | single X Y Z | random N SEED REGION|NULL [basis M TYPE] [remap yes|no] [units "
     "lattice|box]",
     parse_create_atoms},
    {"create_bonds", "many GROUP GROUP TYPE RMIN RMAX | single/bond TYPE ATOM ATOM [special yes|no]",
     parse_create_bonds},
    {"mass", "TYPES MASS", parse_mass},
    {"set",
     "atom|type|mol|group|region ID [type|mol|x|y|z|vx|vy|vz VALUE] [type/fraction TYPE FRACTION SEED] [image NX NY "
     "NZ]",
     parse_set},
};

}  // namespace

std::vector<Command> atom_commands() { return joined(kCommands, group_commands()); }

}  // namespace lockstep::script

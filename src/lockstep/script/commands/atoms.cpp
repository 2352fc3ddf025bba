// Commands that make atoms and give them masses.
#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "lockstep/model/create_atoms.hpp"
#include "lockstep/script/commands/building.hpp"
#include "lockstep/script/commands/lengths.hpp"
#include "lockstep/script/variable_values.hpp"

namespace lockstep::script {
namespace {

struct AtomRequest {
  std::string_view style;
  Scattering scattering;  ///< its type is that of every style
  std::optional<std::string> region;
  Vec3<double> point{};
  std::vector<std::pair<int, int>> basis_types;
  bool remap = false;
  LengthUnits units;
  std::optional<Share> share;
  std::int32_t share_seed = 1;
  std::optional<std::string> test_variable;
  std::vector<std::pair<int, std::string>> coordinate_variables;
};

Room room_for(Session& session, const AtomRequest& request) {
  Room room{request.region ? session.workspace.region(*request.region) : Region{}, {}};
  if (!request.test_variable) return room;
  room.test = [&session, &request, name = *request.test_variable](const Vec3<double>& point) {
    for (const auto& [axis, variable] : request.coordinate_variables)
      session.variables.set_internal(variable, point[axis]);
    return variable_number(session, name) != 0;
  };
  return room;
}

std::vector<Site> single_site(Session& session, const AtomRequest& request) {
  const Box& box = session.workspace.definition().box;
  Vec3<double> position = request.units.to_box(session.workspace, request.point);
  Vec3<std::int32_t> image{};
  if (request.remap) box.wrap(position, image);
  if (is_inside(box, position)) return {{position, request.scattering.type}};
  session.log.warn("the point lies outside the box, so no atom is created; `remap yes` wraps it along periodic axes");
  return {};
}

std::vector<Site> scattered_sites(Session& session, const AtomRequest& request) {
  const Room room = room_for(session, request);
  Scattering scattering = request.scattering;
  scattering.clearance = request.units.to_box(session.workspace, 0, scattering.clearance);
  std::vector<Site> sites = random_sites(session.workspace.simulation.system(), scattering, room);
  if (std::ssize(sites) < request.scattering.count) {
    session.log.warn(fmt::format("only {} of the {} atoms found a place; lower `overlap` or raise `maxtry`",
                                 sites.size(), request.scattering.count));
  }
  return sites;
}

std::vector<int> types_of_basis(const Workspace& workspace, const AtomRequest& request) {
  std::vector<int> types(workspace.lattice.basis_size(), request.scattering.type);
  if (types.empty()) throw Error("there are no lattice points to fill; put a command such as `lattice fcc 0.8` first");
  for (const auto& [basis, type] : request.basis_types) {
    if (basis > std::ssize(types)) throw Error(fmt::format("the lattice has only {} basis points", types.size()));
    types[basis - 1] = workspace.require_atom_type(type);
  }
  return types;
}

std::vector<Site> sites_on_lattice(Session& session, const AtomRequest& request) {
  const Workspace& workspace = session.workspace;
  const Room room = room_for(session, request);
  const std::vector<int> types = types_of_basis(workspace, request);
  std::vector<Site> sites = lattice_sites(workspace.simulation.system(), workspace.lattice, room, types);
  if (!request.share) return sites;
  std::vector<Site> chosen;
  for (const std::size_t index : request.share->draw(sites.size(), request.share_seed)) chosen.push_back(sites[index]);
  return chosen;
}

void create_atoms(Session& session, const AtomRequest& request) {
  session.workspace.require_box();
  session.workspace.require_atom_type(request.scattering.type);
  const auto find_sites =
      request.style == "single" ? single_site : (request.style == "random" ? scattered_sites : sites_on_lattice);
  const std::vector<Site> sites = find_sites(session, request);
  add_atoms(session.workspace.edit(), sites);
  session.log.write(fmt::format("Created {} atoms\n", sites.size()));
}

Names keywords_of(std::string_view style) {
  if (style == "single") return {"basis", "remap", "units"};
  if (style == "random") return {"basis", "remap", "units", "var", "set", "overlap", "maxtry"};
  return {"basis", "remap", "units", "var", "set", "ratio", "subset"};
}

void parse_keyword(Arguments& arguments, AtomRequest& request) {
  constexpr int kUsualTries = 1000;
  const std::string_view keyword = arguments.keyword(keywords_of(request.style));
  if (keyword == "remap") request.remap = arguments.yes_or_no(keyword);
  if (keyword == "units") request.units.parse(arguments);
  if (keyword == "var") request.test_variable = arguments.name("the variable");
  if (keyword == "maxtry") request.scattering.tries = arguments.count("the number of tries");
  if (keyword == "overlap") {
    request.scattering.clearance = arguments.positive("the distance");
    request.scattering.tries = request.scattering.tries.value_or(kUsualTries);
  } else if (keyword == "basis") {
    const int basis = arguments.count("the basis point");
    request.basis_types.emplace_back(basis, arguments.count("the atom type"));
  } else if (keyword == "set") {
    const int axis = parse_axis(arguments);
    request.coordinate_variables.emplace_back(axis, arguments.name("the variable"));
  } else if (keyword == "ratio" || keyword == "subset") {
    request.share.emplace(arguments, keyword == "ratio");
    request.share_seed = parse_short_seed(arguments);
  }
}

Action parse_create_atoms(Arguments& arguments) {
  AtomRequest request;
  request.scattering.type = arguments.count("the atom type");
  request.style = arguments.one_of("create_atoms style", {"box", "region", "single", "random"});
  if (request.style == "region") request.region = arguments.word("the region");
  if (request.style == "single") request.point = parse_vector(arguments, "a coordinate");
  if (request.style == "random") {
    request.scattering.count = arguments.count("the number of atoms", 0);
    request.scattering.seed = arguments.seed();
    if (!arguments.accept("NULL")) request.region = arguments.word("the region or NULL");
  }
  while (!arguments.empty()) parse_keyword(arguments, request);
  if (request.test_variable.has_value() == request.coordinate_variables.empty()) {
    throw SyntaxError("`var` and `set` go together: the variable tests the coordinates that `set` names");
  }
  return [=](Session& session) { create_atoms(session, request); };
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

constexpr Command kAtomCommands[] = {
    {"create_atoms",
     "TYPE box | region ID | single X Y Z | random N SEED REGION|NULL [basis M TYPE] [ratio FRACTION SEED] "
     "[subset N SEED] [var NAME] [set x|y|z NAME] [overlap DISTANCE] [maxtry N] [remap yes|no] [units lattice|box]",
     parse_create_atoms},
    {"mass", "TYPES MASS", parse_mass},
};

}  // namespace

std::vector<Command> atom_commands() {
  return joined(kAtomCommands, group_commands(), set_commands(), displace_commands(), delete_atom_commands(),
                bond_commands());
}

}  // namespace lockstep::script

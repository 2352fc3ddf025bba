// Commands that make atoms and give them masses.
#include <fmt/core.h>

#include <algorithm>
#include <numbers>
#include <optional>
#include <utility>

#include "lockstep/model/create_atoms.hpp"
#include "lockstep/model/limits.hpp"
#include "lockstep/numerics/ranmar.hpp"
#include "lockstep/script/check/rehearsal.hpp"
#include "lockstep/script/commands/building.hpp"
#include "lockstep/script/commands/lengths.hpp"
#include "lockstep/script/reactions/point_test.hpp"
#include "lockstep/script/reactions/templates.hpp"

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
  PointTest test;
  std::string molecules;  ///< the template, or none for single atoms
  std::int32_t molecule_seed = 1;
  std::optional<Matrix3> rotation;
};

Room room_for(Session& session, const AtomRequest& request) {
  return {request.region ? session.workspace.region(*request.region) : Region{}, request.test.bound(session)};
}

LongList<Site> single_site(Session& session, const AtomRequest& request) {
  const Box& box = session.workspace.definition().box;
  Vec3<double> position = request.units.to_box(session.workspace, request.point);
  Vec3<std::int32_t> image{};
  if (request.remap) box.wrap(position, image);
  if (is_inside(box, position)) return {{position, request.scattering.type}};
  session.log.warn("the point lies outside the box, so no atom is created; `remap yes` wraps it along periodic axes");
  return {};
}

LongList<Site> scattered_sites(Session& session, const AtomRequest& request) {
  const Room room = room_for(session, request);
  Scattering scattering = request.scattering;
  scattering.clearance = request.units.to_box(session.workspace, 0, scattering.clearance);
  return random_sites(session.workspace.simulation.system(), scattering, room);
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

LongList<Site> sites_on_lattice(Session& session, const AtomRequest& request) {
  const Workspace& workspace = session.workspace;
  const Room room = room_for(session, request);
  const std::vector<int> types = types_of_basis(workspace, request);
  LongList<Site> sites = lattice_sites(workspace.simulation.system(), workspace.lattice, room, types);
  if (!request.share) return sites;
  auto chosen = LongList<Site>::in(sites.depot());
  sites.visit_at(request.share->draw(sites.size(), request.share_seed),
                 [&](std::size_t /*index*/, const Site& site) { chosen.push_back(site); });
  return chosen;
}

LongList<Site> find_sites(Session& session, const AtomRequest& request) {
  if (request.style == "single") return single_site(session, request);
  if (session.rehearsal != nullptr && !session.rehearsal->has_real_atoms()) {
    room_for(session, request);
    return {};
  }
  return request.style == "random" ? scattered_sites(session, request) : sites_on_lattice(session, request);
}

void report_creation(Session& session, const AtomRequest& request, std::size_t atoms, std::size_t atoms_in_each) {
  if (std::cmp_less(atoms / atoms_in_each, request.scattering.count)) {
    session.log.warn(fmt::format("only {} of the {} {} found a place; lower `overlap` or raise `maxtry`",
                                 atoms / atoms_in_each, request.scattering.count,
                                 request.molecules.empty() ? "atoms" : "molecules"));
  }
  session.log.write(fmt::format("Created {} atoms\n", atoms));
}

Matrix3 random_rotation(Ranmar& random, int dimension) {
  Vec3<double> axis{0, 0, 1};
  for (int k = 0; k < 3 && dimension == 3; ++k) axis[k] = random.uniform() - 0.5;
  return rotation_about(axis, random.uniform() * 2 * std::numbers::pi);
}

void create_molecules(Session& session, AtomRequest request) {
  const std::vector<Molecule>& molecules = find_template(session, request.molecules).molecules;
  if (molecules.size() > 1) session.log.warn("only the first molecule of the template is used");
  const Molecule& molecule = molecules.front();
  const Stamp stamp = stamp_for(session, molecule, request.scattering.type);
  const System& before = session.workspace.definition();
  const int dimension = before.box.dimension;
  if (dimension == 2 && request.rotation && ((*request.rotation)[2][0] != 0 || (*request.rotation)[2][1] != 0))
    throw Error("in two dimensions a molecule can turn only about z");
  const auto require_room = [&](double copies) {
    require_room_for_atoms(static_cast<double>(before.atoms.size()) +
                           copies * static_cast<double>(molecule.atoms.size()));
  };
  Ranmar random = Ranmar::seeded(request.molecule_seed);
  request.scattering.spread = [&](const Vec3<double>& centre) {
    return molecule.placed(request.rotation ? *request.rotation : random_rotation(random, dimension), centre);
  };
  require_room(static_cast<double>(request.scattering.count));
  const LongList<Site> sites = find_sites(session, request);
  // Random sites are atoms already, since `overlap` tests each of them.
  const bool are_atoms = request.style == "random";
  if (!are_atoms) require_room(static_cast<double>(sites.size()));
  auto positions = LongList<Vec3<double>>::in(sites.depot());
  for (const Site& site : sites.each())
    positions.append(are_atoms ? std::vector{site.position} : request.scattering.spread(site.position));
  LastIds last;
  last.cover(before.atoms);
  add_molecules(session.workspace.edit(), molecule, positions, stamp, last);
  report_creation(session, request, positions.size(), molecule.atoms.size());
}

void create_atoms(Session& session, const AtomRequest& request) {
  session.workspace.require_box();
  session.workspace.simulation.stow();
  if (!request.molecules.empty()) return create_molecules(session, request);
  session.workspace.require_atom_type(request.scattering.type);
  const LongList<Site> sites = find_sites(session, request);
  add_atoms(session.workspace.edit(), sites);
  report_creation(session, request, sites.size(), 1);
}

Names keywords_of(std::string_view style) {
  if (style == "single") return {"mol", "rotate", "basis", "remap", "units"};
  if (style == "random") return {"mol", "rotate", "basis", "remap", "units", "var", "set", "overlap", "maxtry"};
  return {"mol", "rotate", "basis", "remap", "units", "var", "set", "ratio", "subset"};
}

void parse_keyword(Arguments& arguments, AtomRequest& request) {
  constexpr int kUsualTries = 1000;
  const std::string_view keyword = arguments.keyword(keywords_of(request.style));
  if (keyword == "remap") request.remap = arguments.yes_or_no(keyword);
  if (keyword == "units") request.units.parse(arguments);
  request.test.parse(keyword, arguments);
  if (keyword == "maxtry") request.scattering.tries = arguments.count("the number of tries");
  if (keyword == "overlap") {
    request.scattering.clearance = arguments.positive("the distance");
    request.scattering.tries = request.scattering.tries.value_or(kUsualTries);
  } else if (keyword == "basis") {
    const int basis = arguments.count("the basis point");
    request.basis_types.emplace_back(basis, arguments.count("the atom type"));
  } else if (keyword == "mol") {
    request.molecules = arguments.name("the template");
    request.molecule_seed = parse_short_seed(arguments);
  } else if (keyword == "rotate") {
    const double angle = arguments.real("the angle") / 180 * std::numbers::pi;
    request.rotation = rotation_about(unit_vector(parse_vector(arguments, "the axis"), "the axis"), angle);
  } else if (keyword == "ratio" || keyword == "subset") {
    request.share.emplace(arguments, keyword == "ratio");
    request.share_seed = parse_short_seed(arguments);
  }
}

Action parse_create_atoms(Arguments& arguments) {
  AtomRequest request;
  request.scattering.type = static_cast<int>(arguments.integer("the atom type", 0, kMostAtomTypes));
  request.style = arguments.one_of("create_atoms style", {"box", "region", "single", "random"});
  if (request.style == "region") request.region = arguments.word("the region");
  if (request.style == "single") request.point = parse_vector(arguments, "a coordinate");
  if (request.style == "random") {
    request.scattering.count = arguments.count("the number of atoms", 0);
    request.scattering.seed = arguments.seed();
    if (!arguments.accept("NULL")) request.region = arguments.word("the region or NULL");
  }
  while (!arguments.empty()) parse_keyword(arguments, request);
  request.test.finish();
  if (request.molecules.empty() && request.scattering.type == 0)
    throw SyntaxError("the atom type must be at least 1; it can be 0 only as an offset, with `mol`");
  return [=](Session& session) { create_atoms(session, request); };
}

Action parse_mass(Arguments& arguments) {
  const TypeRange types = arguments.type_range("the atom type");
  const double mass = arguments.positive("the mass");
  return [=](Session& session) {
    session.workspace.require_box();
    if (session.workspace.atom_style == io::AtomStyle::sphere)
      throw Error("spheres have masses of their own; use `set type TYPE mass VALUE`");
    const auto [first, last] = types.within(session.workspace.definition().atom_types(), "atom type");
    std::vector<double>& masses = session.workspace.edit().masses;
    std::fill(masses.begin() + first - 1, masses.begin() + last, mass);
  };
}

constexpr Command kAtomCommands[] = {
    {"create_atoms",
     "TYPE box | region ID | single X Y Z | random N SEED REGION|NULL [mol TEMPLATE SEED] [rotate DEGREES X Y Z] "
     "[basis M TYPE] [ratio FRACTION SEED] "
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

#include "lockstep/script/reactions/templates.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "lockstep/io/molecule_file.hpp"
#include "lockstep/model/limits.hpp"
#include "lockstep/script/check/mistake.hpp"
#include "lockstep/script/registry.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

struct MoleculeSource {
  std::string path;
  io::MoleculeOptions options;
};

MoleculeSource parse_molecule_source(Arguments& arguments) {
  constexpr std::array<std::string_view, 5> kOffsets{"toff", "boff", "aoff", "doff", "ioff"};
  MoleculeSource source{arguments.word("the file"), {}};
  const auto offset = [&] { return static_cast<int>(arguments.integer("the offset", 0, kMostBondTypes)); };
  while (true) {
    const auto* const single = std::find(kOffsets.begin(), kOffsets.end(), arguments.peek());
    if (single != kOffsets.end()) {
      arguments.accept(*single);
      source.options.type_offsets[single - kOffsets.begin()] = offset();
    } else if (arguments.accept("offset")) {
      for (int& one : source.options.type_offsets) one = offset();
    } else if (arguments.accept("scale")) {
      source.options.scale = arguments.positive("the scale");
    } else {
      return source;
    }
  }
}

void read_template(Session& session, const std::string& name, const std::vector<MoleculeSource>& sources) {
  if (session.workspace.templates.contains(name))
    throw Mistake(fmt::format("there is a molecule template `{}` already; choose another id", name));
  auto made = std::make_shared<MoleculeTemplate>();
  for (const MoleculeSource& source : sources) {
    const Molecule& molecule =
        made->molecules.emplace_back(io::read_molecule(session.files.for_reading(source.path), source.options));
    session.log.write(
        fmt::format("Read molecule template {}:\n  {} atoms\n  {} bonds\n  {} angles\n  {} dihedrals\n  {} impropers\n",
                    name, molecule.atoms.size(), molecule.bonds.size(), molecule.angles.size(),
                    molecule.dihedrals.size(), molecule.impropers.size()));
  }
  session.workspace.templates[name] = std::move(made);
}

Action parse_molecule(Arguments& arguments) {
  const std::string name = arguments.name("the template's id");
  std::vector<MoleculeSource> sources{parse_molecule_source(arguments)};
  while (!arguments.empty()) sources.push_back(parse_molecule_source(arguments));
  return [=](Session& session) { read_template(session, name, sources); };
}

template <class Link>
void require_link_types(const std::vector<Link>& links, int types, std::string_view kind) {
  for (const Link& link : links) {
    if (link.type <= types) continue;
    throw Error(fmt::format(
        "the molecule has {0} type {1}, but the box has {2} {0} types; it needs an atom style with {0}s, and "
        "`{0}/types {1}` in `create_box` or `extra/{0}/types` in `read_data`",
        kind, link.type, types));
  }
}

}  // namespace

const MoleculeTemplate& find_template(const Session& session, const std::string& name) {
  const auto& templates = session.workspace.templates;
  const auto found = templates.find(name);
  if (found == templates.end()) throw missing("molecule template", name, keys_of(templates));
  return *found->second;
}

Stamp stamp_for(Session& session, const Molecule& molecule, int type_offset) {
  const Workspace& workspace = session.workspace;
  const System& system = workspace.definition();
  require_link_types(molecule.bonds, system.bond_types, "bond");
  require_link_types(molecule.angles, system.angle_types, "angle");
  require_link_types(molecule.dihedrals, system.dihedral_types, "dihedral");
  require_link_types(molecule.impropers, system.improper_types, "improper");
  const Stamp stamp{.type_offset = type_offset,
                    .has_charges = io::has_charges(workspace.atom_style),
                    .has_molecule_numbers = io::has_molecules(workspace.atom_style)};
  bool is_charged = false;
  bool has_other_masses = false;
  for (std::size_t index = 0; index < molecule.atoms.size(); ++index) {
    const Atom& atom = molecule.atoms[index];
    const double mass = system.masses[workspace.require_atom_type(atom.type + type_offset) - 1];
    if (system.box.dimension == 2 && atom.position[2] != 0)
      throw Error("in two dimensions a molecule must be flat in z");
    is_charged |= atom.charge != 0;
    has_other_masses |= !molecule.masses.empty() && std::abs(molecule.masses[index] - mass) > 1e-6 * mass;
  }
  if (is_charged && !stamp.has_charges)
    session.log.warn("this atom style has no charges, so the molecule's are dropped");
  if (has_other_masses)
    session.log.warn("atoms have the masses of their types, which `mass` sets, and not those of the molecule's file");
  return stamp;
}

std::vector<Command> molecule_commands() {
  return {{"molecule", "ID FILE [offset T B A D I] [toff|boff|aoff|doff|ioff N] [scale FACTOR] [FILE ...]...",
           parse_molecule}};
}

}  // namespace lockstep::script

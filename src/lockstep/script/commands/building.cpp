#include "lockstep/script/commands/building.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "lockstep/model/limits.hpp"
#include "lockstep/model/links.hpp"
#include "lockstep/model/setup_random.hpp"
#include "lockstep/numerics/ranmar.hpp"
#include "lockstep/script/variable_values.hpp"

namespace lockstep::script {

void log_box(Session& session, std::string_view prefix) {
  const Box& box = session.workspace.definition().box;
  const auto text = [](const Vec3<double>& v) { return fmt::format("({:.8g} {:.8g} {:.8g})", v[0], v[1], v[2]); };
  session.log.write(fmt::format("{}{} box = {} to {}{}\n", prefix, box.is_triclinic ? "triclinic" : "orthogonal",
                                text(box.lo), text(box.hi), box.is_triclinic ? " with tilt " + text(box.tilt) : ""));
}

void log_contents(Session& session) {
  const System& system = session.workspace.definition();
  log_box(session, "  ");
  session.log.write(fmt::format("  {} atoms\n", system.atoms.size()));
  for (const LinkKind kind : kLinkKinds) {
    const std::size_t count = count_links(system, kind);
    if (count > 0) session.log.write(fmt::format("  {} {}s\n", count, name_of(kind)));
  }
}

Faces parse_faces(Arguments& arguments) {
  static const Names forms{"p", "f", "s", "m", "pp", "ff", "fs", "fm", "sf", "ss", "sm", "mf", "ms", "mm"};
  const auto face = [](char letter) { return static_cast<Face>(std::string_view("pfsm").find(letter)); };
  Faces faces{};
  for (auto& pair : faces.component) {
    const std::string_view form = arguments.one_of("boundary", forms);
    pair = {face(form.front()), face(form.back())};
  }
  return faces;
}

bool accept_capacity_hint(Arguments& arguments) {
  for (const std::string_view kind : {"bond", "angle", "dihedral", "improper", "special"}) {
    if (!arguments.accept(fmt::format("extra/{}/per/atom", kind))) continue;
    arguments.count("the room per atom", 0);
    return true;
  }
  return false;
}

void parse_type_count(Arguments& arguments, std::string_view keyword, io::TypeCounts& counts) {
  const bool of_atoms = keyword.ends_with("atom/types");
  const auto count =
      static_cast<int>(arguments.integer("the number of types", 0, of_atoms ? kMostAtomTypes : kMostBondTypes));
  const std::optional<LinkKind> kind = link_kind_in(keyword.substr(0, keyword.rfind('/')));
  (kind ? counts.of(*kind) : counts.atom) = count;
}

void require_style_for(const Workspace& workspace, const io::TypeCounts& counts) {
  for (const LinkKind kind : kLinkKinds) {
    if (counts.of(kind) > 0) io::require_links(workspace.atom_style, kind);
  }
}

double parse_fraction(Arguments& arguments) {
  const double fraction = arguments.non_negative("the fraction");
  if (fraction > 1) throw SyntaxError("the fraction must be at most 1");
  return fraction;
}

std::int32_t parse_short_seed(Arguments& arguments) {
  return static_cast<std::int32_t>(arguments.integer("the seed", 1, Ranmar::kLargestSeed));
}

Share::Share(Arguments& arguments, bool is_fraction)
    : is_fraction_(is_fraction),
      amount_(is_fraction ? parse_fraction(arguments) : arguments.count("the number of atoms", 0)) {}

std::size_t Share::wanted_of(std::size_t count) const {
  return static_cast<std::size_t>(is_fraction_ ? amount_ * static_cast<double>(count) : amount_);
}

Indices Share::draw(std::size_t count, std::int32_t seed) const {
  const std::size_t wanted = wanted_of(count);
  if (wanted > count) throw Error(fmt::format("there are only {} to choose {} from", count, wanted));
  return random_subset(count, wanted, seed);
}

void require_link_type(const Workspace& workspace, LinkKind kind, int type) {
  workspace.require_box();
  io::require_links(workspace.atom_style, kind);
  TypeRange{type, type}.within(workspace.definition().types_of(kind), fmt::format("{} type", name_of(kind)));
}

std::optional<LinkKind> link_kind_in(std::string_view word) {
  for (const LinkKind kind : kLinkKinds) {
    if (word.ends_with(name_of(kind))) return kind;
  }
  return std::nullopt;
}

Indices members_of(const LongList<Atom>& atoms, GroupMask group) {
  return indices_where(atoms.each(&Atom::groups), [&](GroupMask own) { return (own & group) != 0; });
}

Selection select_in_group(const std::string& name) {
  return [=](Session& session) {
    return members_of(session.workspace.definition().atoms, session.workspace.groups.find(name));
  };
}

Selection select_in_region(const std::string& name) {
  return [=](Session& session) {
    const Region& region = session.workspace.region(name);
    return indices_where(session.workspace.simulation.system().atoms.each(&Atom::position),
                         [&](const Vec3<double>& position) { return region.contains(position); });
  };
}

Selection select_by_variable(const std::string& name) {
  return [=](Session& session) {
    const std::vector<double> values = variable_per_atom(session, name);
    return indices_where(values.size(), [&](std::size_t index) { return values[index] != 0; });
  };
}

Selection select_by_value(std::string_view property, const std::vector<Sequence>& sequences) {
  return [=](Session& session) {
    const bool by_molecule = property.starts_with("mol");
    if (by_molecule) io::require_molecules(session.workspace.atom_style);
    const auto member = by_molecule ? &Atom::molecule : (property == "type" ? &Atom::type : &Atom::id);
    return indices_where(session.workspace.definition().atoms.each(member), [&](std::int32_t value) {
      return std::ranges::any_of(sequences, [value](const Sequence& s) {
        return value >= s.first && value <= s.last && (value - s.first) % s.stride == 0;
      });
    });
  };
}

Indices with_their_molecules(const LongList<Atom>& atoms, const Indices& chosen) {
  std::unordered_set<std::int32_t> molecules;
  atoms.visit_at(chosen, [&](std::size_t /*index*/, const Atom& atom) { molecules.insert(atom.molecule); });
  std::size_t next = 0;
  return indices_where(atoms.each(&Atom::molecule), [&](std::int32_t molecule) {
    const std::size_t index = next++;
    return molecule == 0 ? std::ranges::binary_search(chosen, index) : molecules.contains(molecule);
  });
}

}  // namespace lockstep::script

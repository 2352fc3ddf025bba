// Commands that make and delete bonds, angles, dihedrals and impropers.
#include <fmt/core.h>

#include <algorithm>

#include "lockstep/model/box_changes.hpp"
#include "lockstep/model/create_bonds.hpp"
#include "lockstep/model/links.hpp"
#include "lockstep/script/commands/building.hpp"

namespace lockstep::script {
namespace {

Action parse_single(Arguments& arguments, LinkKind kind) {
  const int type = arguments.count("the type");
  LinkAtoms atoms{};
  for (int end = 0; end < atoms_in(kind); ++end) atoms[end] = arguments.count("an atom id");
  if (arguments.accept("special")) arguments.yes_or_no("special");
  require_distinct(kind, atoms);
  return [=](Session& session) {
    require_link_type(session.workspace, kind, type);
    for (const AtomId id : std::span(atoms).first(atoms_in(kind))) {
      if (!look_up(session.workspace.definition().atoms, id)) throw Error(fmt::format("there is no atom {}", id));
    }
    System& system = session.workspace.edit();
    add_link(system, kind, type, atoms);
    forget_removed_bonds(system);
  };
}

Action parse_many(Arguments& arguments) {
  const std::string first = arguments.word("the first group");
  const std::string second = arguments.word("the second group");
  const int type = arguments.count("the bond type");
  const double shortest = arguments.non_negative("the shortest distance");
  const double longest = arguments.non_negative("the longest distance");
  if (shortest > longest) throw Error("the shortest distance is above the longest");
  return [=](Session& session) {
    Workspace& workspace = session.workspace;
    require_link_type(workspace, LinkKind::bond, type);
    const BondRule rule{workspace.groups.find(first), workspace.groups.find(second), type, shortest, longest};
    System& system = workspace.edit();
    const std::size_t before = system.bonds.size();
    ready_for_search(system);
    bond_near_pairs(system, rule);
    forget_removed_bonds(system);
    session.log.write(
        fmt::format("Added {} bonds, new total = {}\n", system.bonds.size() - before, system.bonds.size()));
  };
}

Action parse_create_bonds(Arguments& arguments) {
  const std::string_view style = arguments.one_of(
      "create_bonds style", {"many", "single/bond", "single/angle", "single/dihedral", "single/improper"});
  const std::optional<LinkKind> kind = link_kind_in(style);
  return kind ? parse_single(arguments, *kind) : parse_many(arguments);
}

struct Deletion {
  std::string_view style;
  TypeRange types;
  GroupMask group = kGroupAll;
  bool any = false;
  bool undo = false;
  bool remove = false;
  bool special = false;

  bool has_type(int type) const { return type >= types.first && type <= types.last.value_or(type); }

  /// What it needs to know of the atoms, by index.
  struct Marks {
    IdIndex ids;
    std::vector<bool> is_member;
    std::vector<bool> has_type;
  };

  Marks marks_of(const LongList<Atom>& atoms) const {
    Marks marks{IdIndex::of(atoms), {}, {}};
    for (const Atom& atom : atoms.each()) {
      marks.is_member.push_back((atom.groups & group) != 0);
      marks.has_type.push_back(has_type(atom.type));
    }
    return marks;
  }

  template <class Link>
  bool is_in_group(const Marks& atoms, const Link& link) const {
    const std::size_t members = count_ends(atoms.ids, link, [&](std::size_t index) { return atoms.is_member[index]; });
    return members >= (any ? 1 : ends_of(link).size());
  }

  template <class Link>
  bool switches(const Marks& atoms, const Link& link, std::string_view kind) const {
    if (link.type == 0 || !is_in_group(atoms, link)) return false;
    if (style == "atom")
      return count_ends(atoms.ids, link, [&](std::size_t index) { return atoms.has_type[index]; }) > 0;
    return style == "multi" || (style == kind && has_type(link.type));
  }

  /// Leaves the removed among the idle, with type 0. Returns a line for the log.
  template <class Link>
  std::string apply(const Marks& atoms, LongList<Link>& active, LongList<Link>& idle, std::string_view kind) const {
    (undo ? idle : active).erase_if([&](const Link& link) {
      if (!switches(atoms, link, kind)) return false;
      (undo ? active : idle).push_back(link);
      return true;
    });
    std::size_t off = 0;
    for (Link& link : idle.change_each()) {
      if (remove && is_in_group(atoms, link)) link.type = 0;
      if (link.type != 0) ++off;
    }
    return fmt::format("  {} total {}s, {} turned on, {} turned off\n", active.size() + off, kind, active.size(), off);
  }
};

/// Type 0 is that of broken bonds, of which there are none.
TypeRange parse_types_from_zero(Arguments& arguments) {
  if (arguments.accept("0")) return {1, 0};
  if (!arguments.peek().starts_with("0*")) return arguments.type_range("the type");
  const std::array words{arguments.word("the type").substr(1)};
  return Arguments(words, "").type_range("the type");
}

void delete_bonds(Session& session, const Deletion& deletion) {
  Workspace& workspace = session.workspace;
  io::require_molecules(workspace.atom_style);
  const int largest = deletion.types.last.value_or(0);
  if (largest > 0 && deletion.style == "atom") workspace.require_atom_type(largest);
  if (const std::optional<LinkKind> kind = link_kind_in(deletion.style); kind && largest > 0)
    require_link_type(workspace, *kind, largest);

  // Asking for the counts must not renew the forces.
  const bool only_counts = deletion.style == "stats" && !deletion.remove && !deletion.special;
  System copy = only_counts ? workspace.definition() : System{};
  System& system = only_counts ? copy : workspace.edit();
  session.log.write("Deleting bonds ...\n");
  const Deletion::Marks marks = deletion.marks_of(system.atoms);
  for (const LinkKind kind : kLinkKinds) {
    if (!io::has_links(workspace.atom_style, kind)) continue;
    visit_links(system, kind, [&](auto& active, auto& idle) {
      session.log.write(deletion.apply(marks, active, idle, name_of(kind)));
      if (kind != LinkKind::bond) idle.erase_if([](const auto& link) { return link.type == 0; });
    });
  }
  if (deletion.special) forget_removed_bonds(system);
}

Action parse_delete_bonds(Arguments& arguments) {
  const std::string group = arguments.word("the group");
  Deletion request;
  request.style =
      arguments.one_of("delete_bonds style", {"multi", "atom", "bond", "angle", "dihedral", "improper", "stats"});
  if (request.style != "multi" && request.style != "stats") request.types = parse_types_from_zero(arguments);
  while (!arguments.empty()) {
    const std::array flags{&request.any, &request.undo, &request.remove, &request.special};
    *flags[arguments.index_among("keyword here", {"any", "undo", "remove", "special"})] = true;
  }
  return [=](Session& session) {
    session.workspace.require_box();
    Deletion deletion = request;
    deletion.group = session.workspace.groups.find(group);
    delete_bonds(session, deletion);
  };
}

constexpr Command kBondCommands[] = {
    {"create_bonds",
     "many GROUP GROUP TYPE RMIN RMAX | single/bond TYPE ATOM ATOM | single/angle TYPE ATOM ATOM ATOM | "
     "single/dihedral|single/improper TYPE ATOM ATOM ATOM ATOM [special yes|no]",
     parse_create_bonds},
    {"delete_bonds", "GROUP multi | atom|bond|angle|dihedral|improper TYPES | stats [any] [undo] [remove] [special]",
     parse_delete_bonds},
};

}  // namespace

std::vector<Command> bond_commands() { return joined(kBondCommands); }

}  // namespace lockstep::script

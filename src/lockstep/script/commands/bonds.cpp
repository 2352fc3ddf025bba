// Commands that make and delete bonds and angles.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "lockstep/model/box_changes.hpp"
#include "lockstep/model/create_bonds.hpp"
#include "lockstep/model/links.hpp"
#include "lockstep/script/commands/building.hpp"

namespace lockstep::script {
namespace {

template <class Link>
Action parse_single(Arguments& arguments, const Link& link, std::vector<Link> System::*list,
                    void (*require_type)(const Workspace&, int)) {
  if (arguments.accept("special")) arguments.yes_or_no("special");
  std::set<AtomId> ids;
  for (const auto end : ends_of(link)) ids.insert(link.*end);
  if (ids.size() < ends_of(link).size()) {
    throw Error(ends_of(link).size() == 2 ? "a bond must join two different atoms"
                                          : "an angle must join three different atoms");
  }
  return [=](Session& session) {
    require_type(session.workspace, link.type);
    for (const AtomId id : ids) {
      if (!find_atom(session.workspace.definition().atoms, id)) throw Error(fmt::format("there is no atom {}", id));
    }
    System& system = session.workspace.edit();
    (system.*list).push_back(link);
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
    require_bond_type(workspace, type);
    const BondRule rule{workspace.groups.find(first), workspace.groups.find(second), type, shortest, longest};
    System& system = workspace.edit();
    const std::size_t before = system.bonds.size();
    wrap_atoms(system);
    shrink_box(system);
    bond_near_pairs(system, rule);
    session.log.write(
        fmt::format("Added {} bonds, new total = {}\n", system.bonds.size() - before, system.bonds.size()));
  };
}

Action parse_create_bonds(Arguments& arguments) {
  const std::string_view style = arguments.one_of("create_bonds style", {"many", "single/bond", "single/angle"});
  if (style == "many") return parse_many(arguments);
  const int type = arguments.count("the type");
  const auto id = [&] { return arguments.count("an atom id"); };
  if (style == "single/bond") return parse_single(arguments, Bond{type, id(), id()}, &System::bonds, require_bond_type);
  return parse_single(arguments, Angle{type, id(), id(), id()}, &System::angles, require_angle_type);
}

constexpr Command kCommands[] = {
    {"create_bonds",
     "many GROUP GROUP TYPE RMIN RMAX | single/bond TYPE ATOM ATOM | single/angle TYPE ATOM ATOM ATOM [special yes|no]",
     parse_create_bonds},
};

}  // namespace

std::vector<Command> bond_commands() { return joined(kCommands); }

}  // namespace lockstep::script

#include <fmt/core.h>

#include <utility>

#include "lockstep/io/text.hpp"
#include "lockstep/model/box_changes.hpp"
#include "lockstep/model/delete_atoms.hpp"
#include "lockstep/model/links.hpp"
#include "lockstep/numerics/ranmar.hpp"
#include "lockstep/script/commands/building.hpp"

namespace lockstep::script {
namespace {

Selection parse_overlap(Arguments& arguments) {
  const double distance = arguments.non_negative("the distance");
  const std::string first = arguments.word("the first group");
  const std::string second = arguments.word("the second group");
  return [=](Session& session) {
    const Groups& groups = session.workspace.groups;
    const std::array masks{groups.find(first), groups.find(second)};
    System& system = session.workspace.edit();
    ready_for_search(system);
    const std::vector<bool> goes = overlapping_atoms(system, masks[0], masks[1], distance);
    return indices_where(goes.size(), [&](std::size_t index) { return goes[index]; });
  };
}

Selection select_in_both(const std::string& group, const std::string& region) {
  return [=](Session& session) {
    const Workspace& workspace = session.workspace;
    const AtomSelection both{workspace.groups.find(group), region == "NULL" ? Region{} : workspace.region(region)};
    return indices_where(workspace.simulation.system().atoms.each(),
                         [&](const Atom& atom) { return both.contains(atom); });
  };
}

Selection each_by_chance(const Selection& eligible, double chance, std::int32_t seed) {
  return [=](Session& session) {
    Ranmar random = Ranmar::seeded(seed);
    Indices chosen;
    for (const std::size_t index : eligible(session)) {
      if (random.uniform() <= chance) chosen.push_back(index);
    }
    return chosen;
  };
}

/// Some releases of LAMMPS take a group before the region, and some do not.
Selection parse_porosity(Arguments& arguments) {
  std::string group = "all";
  std::string region = arguments.word("the region");
  Arguments ahead = arguments;
  ahead.word("the fraction");
  ahead.word("the seed");
  if (io::parse_real(ahead.peek()) || ahead.peek().find(kSomeNumber) != std::string_view::npos) {
    group = std::exchange(region, arguments.word("the region"));
  }
  const double fraction = parse_fraction(arguments);
  return each_by_chance(select_in_both(group, region), fraction, parse_short_seed(arguments));
}

Selection parse_random_deletion(Arguments& arguments) {
  const bool is_fraction = arguments.one_of("kind of amount", {"fraction", "count"}) == "fraction";
  Arguments at_amount = arguments;
  const Share share(arguments, is_fraction);
  const bool is_strict = arguments.yes_or_no("the amount");
  const std::string group = arguments.word("the group");
  const Selection eligible = select_in_both(group, arguments.word("the region or NULL"));
  const std::int32_t seed = parse_short_seed(arguments);
  if (is_fraction && !is_strict) return each_by_chance(eligible, parse_fraction(at_amount), seed);
  return [=](Session& session) {
    Indices all = eligible(session);
    if (!is_strict && share.wanted_of(all.size()) > all.size()) {
      session.log.warn(fmt::format("there are only {} atoms to delete", all.size()));
      return all;
    }
    Indices drawn = share.draw(all.size(), seed);
    for (std::size_t& index : drawn) index = all[index];
    return drawn;
  };
}

Selection parse_victims(Arguments& arguments) {
  const std::string_view style =
      arguments.one_of("delete_atoms style", {"group", "region", "overlap", "porosity", "random", "variable"});
  if (style == "group") return select_in_group(arguments.word("the group"));
  if (style == "region") return select_in_region(arguments.word("the region"));
  if (style == "variable") return select_by_variable(arguments.name("the variable"));
  if (style == "overlap") return parse_overlap(arguments);
  return style == "random" ? parse_random_deletion(arguments) : parse_porosity(arguments);
}

void delete_and_report(Session& session, const Indices& chosen, NewIds new_ids) {
  System& system = session.workspace.edit();
  std::vector<std::pair<LinkKind, std::size_t>> links;
  for (const LinkKind kind : kLinkKinds) links.emplace_back(kind, count_links(system, kind));
  std::vector<bool> is_deleted(system.atoms.size());
  for (const std::size_t index : chosen) is_deleted[index] = true;
  delete_atoms(system, is_deleted, new_ids);
  const auto report = [&](std::string_view what, std::size_t before, std::size_t after) {
    session.log.write(fmt::format("Deleted {} {}, new total = {}\n", before - after, what, after));
  };
  report("atoms", is_deleted.size(), system.atoms.size());
  for (const auto& [kind, before] : links) {
    if (before > 0) report(fmt::format("{}s", name_of(kind)), before, count_links(system, kind));
  }
}

Action parse_delete_atoms(Arguments& arguments) {
  const Selection select = parse_victims(arguments);
  NewIds new_ids = NewIds::last_fill_gaps;
  bool whole_molecules = false;
  while (!arguments.empty()) {
    const std::string_view keyword = arguments.keyword({"compress", "condense", "bond", "mol"});
    const bool is_on = arguments.yes_or_no(keyword);
    if (keyword == "compress") new_ids = is_on ? NewIds::last_fill_gaps : NewIds::none;
    if (keyword == "condense" && is_on) new_ids = NewIds::in_order;
    if (keyword == "mol") whole_molecules = is_on;
  }
  return [=](Session& session) {
    const Workspace& workspace = session.workspace;
    workspace.require_box();
    if (whole_molecules) io::require_molecules(workspace.atom_style);
    Indices chosen = select(session);
    if (whole_molecules) chosen = with_their_molecules(workspace.definition().atoms, chosen);
    const bool keeps_ids = new_ids == NewIds::last_fill_gaps && io::has_molecules(workspace.atom_style);
    delete_and_report(session, chosen, keeps_ids ? NewIds::none : new_ids);
  };
}

Action parse_reset_atom_ids(Arguments& arguments) {
  while (!arguments.empty()) arguments.require_no(arguments.keyword({"sort"}));
  return [](Session& session) {
    session.workspace.require_box();
    session.log.write("Resetting atom IDs ...\n");
    System& system = session.workspace.edit();
    delete_atoms(system, std::vector<bool>(system.atoms.size()), NewIds::in_order);
  };
}

Action parse_reset_atoms(Arguments& arguments) {
  arguments.one_of("property to reset", {"id"});
  return parse_reset_atom_ids(arguments);
}

constexpr Command kDeleteAtomsCommands[] = {
    {"delete_atoms",
     "group ID | region ID | variable NAME | overlap DISTANCE GROUP GROUP | porosity [GROUP] REGION FRACTION SEED | "
     "random fraction|count AMOUNT yes|no GROUP REGION|NULL SEED [compress|condense|bond|mol yes|no]",
     parse_delete_atoms},
    {"reset_atom_ids", "[sort no]", parse_reset_atom_ids},
    {"reset_atoms", "id [sort no]", parse_reset_atoms},
};

}  // namespace

std::vector<Command> delete_atom_commands() { return joined(kDeleteAtomsCommands); }

}  // namespace lockstep::script

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "lockstep/io/text.hpp"
#include "lockstep/script/commands/building.hpp"
#include "lockstep/script/reactions/styles.hpp"

namespace lockstep::script {
namespace {

Sequence parse_sequence(Arguments& arguments) {
  std::vector<std::string> parts{""};
  for (const char c : arguments.word("a value")) c == ':' ? parts.emplace_back() : parts.back() += c;
  Arguments numbers(parts, "A, A:B or A:B:STRIDE");
  Sequence sequence;
  sequence.last = sequence.first = numbers.count("a value", 0);
  if (!numbers.empty()) sequence.last = numbers.count("the end of a sequence", 0);
  if (!numbers.empty()) sequence.stride = numbers.count("the stride");
  numbers.finish();
  return sequence;
}

/// A list of values and sequences, or a comparison.
std::vector<Sequence> parse_values(Arguments& arguments) {
  const std::string_view next = arguments.peek();
  if (next.empty() || std::string_view("<>=!").find(next[0]) == std::string_view::npos) {
    std::vector<Sequence> sequences{parse_sequence(arguments)};
    while (!arguments.empty()) sequences.push_back(parse_sequence(arguments));
    return sequences;
  }
  const std::string_view relation = arguments.one_of("comparison", {"<", "<=", ">", ">=", "==", "!=", "<>"});
  const std::int64_t value = arguments.count("the value", 0);
  if (relation == "<>") return {{value, arguments.count("the upper value", 0)}};
  if (relation == "==") return {{value, value}};
  if (relation == "!=") return {{0, value - 1}, {value + 1}};
  if (relation[0] == '<') return {{0, relation == "<" ? value - 1 : value}};
  return {{relation == ">" ? value + 1 : value}};
}

Selection parse_set_operation(std::string_view style, Arguments& arguments) {
  std::vector<std::string> names{arguments.word("a group")};
  if (style != "union") names.push_back(arguments.word("a second group"));
  while (!arguments.empty()) names.push_back(arguments.word("a group"));
  return [=](Session& session) {
    const Groups& groups = session.workspace.groups;
    const GroupMask first = groups.find(names[0]);
    GroupMask others = 0;
    for (std::size_t next = 1; next < names.size(); ++next) others |= groups.find(names[next]);
    return indices_where(session.workspace.definition().atoms.each(&Atom::groups), [&](GroupMask own) {
      if (style == "union") return (own & (first | others)) != 0;
      return (own & first) != 0 && (own & others) == (style == "intersect" ? others : 0);
    });
  };
}

Selection parse_members(const std::string& name, std::string_view style, Arguments& arguments) {
  if (style == "region") return select_in_region(arguments.word("the region"));
  if (style == "variable") return select_by_variable(arguments.name("the variable"));
  if (style == "union" || style == "subtract" || style == "intersect") return parse_set_operation(style, arguments);
  if (style == "empty" || style == "static") return [](Session& /*session*/) { return Indices{}; };
  if (style != "include") return select_by_value(style, parse_values(arguments));
  arguments.one_of("thing to include", {"molecule"});
  return [=](Session& session) {
    io::require_molecules(session.workspace.atom_style);
    return with_their_molecules(session.workspace.definition().atoms, select_in_group(name)(session));
  };
}

std::vector<GroupMask> masks_of(const LongList<Atom>& atoms) {
  std::vector<GroupMask> masks(atoms.size());
  std::ranges::copy(atoms.each(&Atom::groups), masks.begin());
  return masks;
}

void add_members(Session& session, const std::string& name, const Indices& chosen) {
  Workspace& workspace = session.workspace;
  const GroupMask group = workspace.groups.find_or_add(name);
  std::vector<GroupMask> masks = masks_of(workspace.definition().atoms);
  for (const std::size_t index : chosen) masks[index] |= group;
  workspace.simulation.set_groups(masks);
  const auto size = std::ranges::count_if(masks, [&](GroupMask mask) { return (mask & group) != 0; });
  session.log.write(fmt::format("{} atoms in group {}\n", size, name));
}

/// Some styles name a second group among their arguments.
bool uses(const Producer& producer, GroupMask group, const std::string& name) {
  if (producer.group() == group) return true;
  return !io::parse_real(name) &&
         (' ' + producer.identity().arguments + ' ').find(' ' + name + ' ') != std::string::npos;
}

void require_unused(const Workspace& workspace, GroupMask group, const std::string& name) {
  const auto refuse = [&](std::string_view kind, std::string_view id) {
    throw Error(fmt::format("{0} `{1}` uses group `{2}`; put `un{0} {1}` first", kind, id, name));
  };
  for (const auto& fix : workspace.fixes) {
    if (uses(*fix, group, name)) refuse("fix", fix->id());
  }
  for (const auto& compute : workspace.computes) {
    if (uses(*compute, group, name)) refuse("compute", compute->id());
  }
  for (const auto& [id, dump] : workspace.outputs.dumps) {
    if (dump.group == group) refuse("dump", id);
  }
  if ((workspace.definition().force_field.exclusions.groups_named() & group) == 0) return;
  throw Error(fmt::format("an exclusion uses group `{}`; put `neigh_modify exclude none` first", name));
}

void empty_group(Session& session, const std::string& name, bool then_delete) {
  Workspace& workspace = session.workspace;
  workspace.require_box();
  const GroupMask group = workspace.groups.find(name);
  if (group == kGroupAll) throw Error("group `all` cannot be cleared or deleted");
  if (then_delete) require_unused(workspace, group, name);
  std::vector<GroupMask> masks = masks_of(workspace.definition().atoms);
  for (GroupMask& mask : masks) mask &= ~group;
  workspace.simulation.set_groups(masks);
  if (!then_delete) return;
  make_group_static(session, name);
  workspace.groups.remove(group);
}

Action parse_group(Arguments& arguments) {
  const std::string name = arguments.word("the group's id");
  const std::string_view style =
      arguments.one_of("group style", {"type", "id", "molecule", "region", "variable", "include", "union", "subtract",
                                       "intersect", "empty", "dynamic", "static", "clear", "delete"});
  if (style == "dynamic") return parse_dynamic_group(name, arguments);
  if (style == "clear" || style == "delete") {
    return [=](Session& session) { empty_group(session, name, style == "delete"); };
  }
  return [name, style, select = parse_members(name, style, arguments)](Session& session) {
    session.workspace.require_box();
    if (style == "static") make_group_static(session, name);
    add_members(session, name, select(session));
  };
}

constexpr Command kGroupCommands[] = {
    {"group",
     "ID type|id|molecule A[:B[:STRIDE]]... | type|id|molecule <|<=|>|>=|==|!=|<> A [B] | region ID | variable NAME | "
     "include molecule | union|subtract|intersect GROUP... | empty | "
     "dynamic PARENT [region ID] [var NAME] [every N] | static | clear | delete",
     parse_group},
};

}  // namespace

std::vector<Command> group_commands() { return joined(kGroupCommands); }

}  // namespace lockstep::script

// A dynamic group is kept up by a fix named GROUP_name, as in LAMMPS.
#include <fmt/core.h>

#include "lockstep/numerics/digest.hpp"
#include "lockstep/script/checkpoint/archive.hpp"
#include "lockstep/script/reactions/intervener.hpp"
#include "lockstep/script/reactions/styles.hpp"
#include "lockstep/script/session.hpp"
#include "lockstep/script/variable_values.hpp"

namespace lockstep::script {
namespace {

struct Membership {
  std::string parent;
  std::string region;
  std::string variable;
  std::int64_t every = 1;
};

/// Its own group is the parent.
class DynamicGroup final : public Intervener {
 public:
  DynamicGroup(Session& session, Identity identity, GroupMask kept, Membership rule)
      : Intervener(std::move(identity), Turn::groups), kept_(kept), rule_(std::move(rule)) {
    if (const std::vector<double> state = recalled(session, 1); !state.empty()) left_as_ = state[0];
  }

  /// A run that only goes on from the last one keeps the members, so that splitting a run changes nothing.
  void prepare(Session& session) override {
    const bool goes_on = left_as_ == kRunning || left_as_ == fingerprint(session);
    if (!goes_on || session.workspace.progress.is_minimizing) intervene(session);
    is_running_ = true;
    left_as_ = kUnassigned;
  }

  void end(Session& session) override {
    if (!session.workspace.progress.is_minimizing) left_as_ = fingerprint(session);
    is_running_ = false;
  }

  std::vector<double> memory() const override { return {is_running_ ? kRunning : left_as_}; }

  void archive_state(Session& /*session*/, Archive& archive) override {
    double state = memory()[0];
    archive("left_as", state);
    if (!archive.is_loading()) return;
    left_as_ = state;
    is_running_ = state == kRunning;
  }

  std::int64_t next_intervention(std::int64_t step) const override { return next_multiple(step, rule_.every); }

  void intervene(Session& session) override { session.workspace.simulation.set_groups(wanted_groups(session)); }

 private:
  static constexpr double kUnassigned = -1;
  static constexpr double kRunning = -2;  ///< in a restart file from the middle of a run

  /// Of each atom, if the members were chosen now.
  std::vector<GroupMask> wanted_groups(Session& session) const {
    Workspace& workspace = session.workspace;
    AtomFormula test = AtomFormula::in_group(group());
    if (!rule_.region.empty()) test = test * AtomFormula::in_region(workspace.region(rule_.region));
    const std::vector<double> passes = workspace.simulation.evaluate(test);
    const std::vector<double> values =
        rule_.variable.empty() ? passes : variable_per_atom(session, rule_.variable, group());
    std::vector<GroupMask> masks(passes.size());
    for (std::size_t index = 0; const GroupMask groups : workspace.definition().atoms.each(&Atom::groups)) {
      masks[index] = (groups & ~kept_) | (passes[index] != 0 && values[index] != 0 ? kept_ : 0);
      ++index;
    }
    return masks;
  }

  /// Of the members that it has and those that it would choose. It uses up no random numbers.
  double fingerprint(Session& session) const {
    const RandomStreams random = session.variables.random;
    const std::vector<GroupMask> wanted = wanted_groups(session);
    session.variables.random = random;
    Digest digest{wanted.size()};
    for (auto mask = wanted.begin(); const GroupMask groups : session.workspace.definition().atoms.each(&Atom::groups))
      digest.add(std::uint64_t{*mask++ & kept_} << 32 | (groups & kept_));
    return static_cast<double>(digest.value >> 11);
  }

  GroupMask kept_;
  Membership rule_;
  double left_as_ = kUnassigned;  ///< or the fingerprint at the end of the last run
  bool is_running_ = false;
};

std::string keeper_of(const std::string& group) { return "GROUP_" + group; }

void make_group_dynamic(Session& session, const std::string& name, const Membership& rule) {
  Workspace& workspace = session.workspace;
  workspace.require_box();
  const GroupMask parent = workspace.groups.find(rule.parent);
  if (!rule.region.empty()) workspace.region(rule.region);
  if (!rule.variable.empty() && variable_shape(session, rule.variable) != VariableShape::per_atom)
    throw Error(fmt::format("the variable `{}` must be of style atom or atomfile", rule.variable));
  make_group_static(session, name);
  const GroupMask group = workspace.groups.find_or_add(name);
  workspace.fixes.push_back(
      std::make_shared<DynamicGroup>(session, Identity{keeper_of(name), "dynamic group", parent}, group, rule));
  session.log.write(fmt::format("dynamic group {} defined\n", name));
}

}  // namespace

Action parse_dynamic_group(const std::string& name, Arguments& arguments) {
  Membership rule;
  rule.parent = arguments.word("the parent group");
  while (!arguments.empty()) {
    const std::string_view keyword = arguments.keyword({"region", "var", "every"});
    if (keyword == "region") rule.region = arguments.word("the region");
    if (keyword == "var") rule.variable = arguments.name("the variable");
    if (keyword == "every") rule.every = arguments.steps("the interval", 1);
  }
  if (name == "all") throw Error("group `all` cannot be dynamic");
  if (name == rule.parent) throw Error("a dynamic group cannot be its own parent");
  return [=](Session& session) { make_group_dynamic(session, name, rule); };
}

void make_group_static(Session& session, const std::string& name) {
  std::erase_if(session.workspace.fixes, [&](const auto& fix) { return fix->id() == keeper_of(name); });
}

}  // namespace lockstep::script

#include "lockstep/engine/fix_set.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "lockstep/numerics/error.hpp"

namespace lockstep {
namespace {

/// What a recalled state must have been saved as. That of an adaptation means nothing under other settings.
std::string kind_of(const Fix& fix) {
  return std::string(fix.style_name()) + (fix.is_one_of<Adapt>() ? ' ' + fix.signature : "");
}

void keep_positions(const Fix& fix, LiveSystem& live) {
  const System& system = live.current();
  for (int axis = 0; axis < 3; ++axis) {
    auto values = LongList<double>::in(system.atoms.depot());
    values.reserve(system.atoms.size());
    for (const Atom& atom : system.atoms.each())
      values.push_back(system.box.unwrapped(atom.position, atom.image)[axis]);
    live.set_column(fix.column(axis), std::move(values));
  }
}

}  // namespace

std::vector<Fix>::iterator FixSet::find(std::string_view id) {
  const auto found = std::ranges::find(fixes_, id, &Fix::id);
  if (found == fixes_.end()) throw Error(fmt::format("there is no fix '{}'", id));
  return found;
}

void FixSet::add(const Fix& fix, LiveSystem& live) {
  check_fix(fix);
  if (const auto earlier = std::ranges::find(fixes_, fix.id, &Fix::id); earlier != fixes_.end()) {
    *earlier = fix;
  } else {
    fixes_.push_back(fix);
  }
  outputs_[fix.id] = {};
  if (const auto state = recalled_.find(fix.id); state != recalled_.end() && state->second.style == kind_of(fix)) {
    states_[fix.id] = state->second;
    return;
  }
  recalled_.erase(fix.id);
  states_[fix.id] = {kind_of(fix), {}};
  for (int index = 0; index < Fix::kColumns; ++index) live.remove_column(fix.column(index));
  if (std::holds_alternative<Move>(fix.style) || std::holds_alternative<SelfSpring>(fix.style))
    keep_positions(fix, live);
}

void FixSet::update(const Fix& fix) {
  check_fix(fix);
  *find(fix.id) = fix;
}

void FixSet::remove(std::string_view id, LiveSystem& live) {
  const auto fix = find(id);
  for (int index = 0; index < Fix::kColumns; ++index) live.remove_column(fix->column(index));
  outputs_.erase(fix->id);
  states_.erase(fix->id);
  recalled_.erase(fix->id);
  fixes_.erase(fix);
}

void FixSet::begin_run(LiveSystem& live) {
  for (const Fix& fix : fixes_) {
    if (fix.is_one_of<LimitedNve>()) {
      live.remove_column(fix.column(0));
      outputs_[fix.id] = {0};
    }
    if (!fix.is_one_of<Move, SelfSpring>()) continue;
    const System& system = live.definition();
    const auto kept = system.columns.find(fix.column(0));
    const std::size_t known = kept == system.columns.end() ? 0 : std::min(kept->second.size(), system.atoms.size());
    if (known == system.atoms.size()) continue;
    for (std::size_t index = 0; const Atom& atom : system.atoms.each()) {
      if (index++ < known || (atom.groups & fix.group) == 0) continue;
      throw Error(fmt::format(
          "atom {} was added to the group of fix {} ({}), which has no first position for it; define the fix again",
          atom.id, fix.id, fix.style_name()));
    }
  }
}

void FixSet::compile(PlanBuilder& plan, const System& system, const RunSettings& settings) {
  compiled_ = compile_fixes(plan, system, fixes_, states_, settings);
}

void FixSet::save_states(const Plan& plan) {
  for (const CompiledFix& one : compiled_) {
    if (one.state_size == 0) continue;
    const double* const first = plan.steps.cells.data() + one.state;
    states_.at(one.fix.id).values.assign(first, first + one.state_size);
  }
}

void FixSet::read_outputs(const Plan& plan) {
  const double* const cells = plan.steps.cells.data();
  shares_ = {};
  for (const CompiledFix& one : compiled_) {
    for (const CompiledFix::Failure& failure : one.failures) {
      if (cells[failure.step] == 0) continue;
      throw Error(
          fmt::format("fix {} {}, at step {}; {}", one.fix.id, failure.cause, cells[failure.step], failure.advice));
    }
    if (one.needs_heat >= 0 && !(cells[one.needs_heat] > 0))
      throw Error(
          fmt::format("fix {} takes its mass from the first temperature, which is zero; give the atoms velocities, or "
                      "the fix `ptemp`",
                      one.fix.id));
    if (!one.outputs) continue;
    const std::vector<double>& outputs = outputs_.at(one.fix.id) = one.outputs(cells);
    if (one.is_thermostat) shares_.thermostat_energy += outputs.front();
    for (const CompiledFix::Share& share : one.shares) {
      const std::size_t components = share.terms.size() - 1;
      for (std::size_t component = 0; component < components; ++component)
        shares_.virial[component] += cells[share.totals + component];
      if (one.fix.counts_energy) shares_.energy += cells[share.totals + components];
    }
  }
}

bool FixSet::is_sound() const {
  return std::ranges::all_of(outputs_, [](const auto& entry) { return math::all_finite(entry.second); });
}

const std::vector<double>& FixSet::output(std::string_view id) const {
  const auto found = outputs_.find(id);
  if (found == outputs_.end()) throw Error(fmt::format("there is no fix '{}'", id));
  return found->second;
}

FixStates FixSet::memory() const {
  FixStates all = states_;
  for (const auto& [id, state] : recalled_) all[id] = state;
  return all;
}

void FixSet::adopt_recalled() {
  for (auto& [id, state] : states_) {
    if (const auto found = recalled_.find(id); found != recalled_.end()) state.values = found->second.values;
  }
  recalled_.clear();
}

void FixSet::take_findings(const Findings& findings) {
  for (auto& [id, values] : outputs_) {
    if (const auto found = findings.outputs.find(id); found != findings.outputs.end()) values = found->second;
  }
  shares_ = findings.shares;
}

void FixSet::return_to_recalled(Plan& plan) {
  for (const CompiledFix& one : compiled_) {
    const auto state = recalled_.find(one.fix.id);
    if (state == recalled_.end() || state->second.values.size() != one.state_size || one.is_set_up_by_host) continue;
    std::ranges::copy(state->second.values, plan.steps.cells.begin() + one.state);
  }
  save_states(plan);
  read_outputs(plan);
}

}  // namespace lockstep

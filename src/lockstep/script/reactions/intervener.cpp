#include "lockstep/script/reactions/intervener.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "lockstep/engine/reaction.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {

void Intervener::remove(Session& session) { session.workspace.simulation.drop_state(id()); }

void Intervener::keep(Session& session, std::vector<double> state) const {
  session.workspace.simulation.keep_state(id(), {identity().style, std::move(state)});
}

std::vector<double> Intervener::recalled(const Session& session, std::size_t size) const {
  constexpr double kLargestCount = 0x1p62;
  Memory::FixState state = session.workspace.simulation.kept_state(id());
  if (state.style != identity().style) return {};
  const auto is_sound = [](double value) { return std::abs(value) <= kLargestCount; };
  if (state.values.size() != size || !std::all_of(state.values.begin(), state.values.end(), is_sound))
    throw Error(fmt::format("the restart file's state of fix `{}` is damaged; give the fix another id", id()));
  return std::move(state.values);
}

Interventions::Interventions(const std::vector<std::shared_ptr<ScriptFix>>& fixes) {
  for (const Intervener::Turn turn : {Intervener::Turn::bonds, Intervener::Turn::atoms, Intervener::Turn::groups}) {
    for (const auto& fix : fixes) {
      auto* const intervener = dynamic_cast<Intervener*>(fix.get());
      if (intervener != nullptr && intervener->turn() == turn) fixes_.push_back(intervener);
    }
  }
}

std::int64_t Interventions::next_step(std::int64_t step) const {
  std::int64_t next = kNever;
  for (const Intervener* const fix : fixes_) next = std::min(next, fix->next_intervention(step));
  return next;
}

void Interventions::act(Session& session) const {
  Simulation& simulation = session.workspace.simulation;
  std::vector<Intervener*> due;
  std::vector<Reaction> reactions;
  for (Intervener* const fix : fixes_) {
    if (fix->next_intervention(simulation.step() - 1) != simulation.step()) continue;
    due.push_back(fix);
    if (const Reaction* const reaction = fix->reaction()) reactions.push_back(*reaction);
  }
  const std::vector<std::size_t> counts = simulation.react(reactions);
  for (std::size_t index = 0; index < due.size(); ++index) {
    try {
      index < counts.size() ? due[index]->count_changes(session, counts[index]) : due[index]->intervene(session);
    } catch (const Error& error) {
      throw Error(fmt::format("{} ({}) at step {}: {}", due[index]->id(), due[index]->identity().style,
                              simulation.step(), error.what()));
    }
  }
}

}  // namespace lockstep::script

#include "lockstep/script/reactions/intervener.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "lockstep/engine/reaction.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {

std::vector<double> Intervener::recalled(Session& session, std::size_t size) const {
  constexpr double kLargestCount = 0x1p62;
  std::vector<double> state = recalled_memory(session, identity());
  if (state.empty()) return state;
  const auto is_sound = [](double value) { return std::abs(value) <= kLargestCount; };
  if (state.size() != size || !std::all_of(state.begin(), state.end(), is_sound))
    throw Error(fmt::format("the restart file's state of fix `{}` is damaged; give the fix another id", id()));
  return state;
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
      index < counts.size() ? due[index]->count_changes(counts[index]) : due[index]->intervene(session);
    } catch (const Error& error) {
      throw Error(fmt::format("{} ({}) at step {}: {}", due[index]->id(), due[index]->identity().style,
                              simulation.step(), error.what()));
    }
  }
}

}  // namespace lockstep::script

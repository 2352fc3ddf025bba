#include "lockstep/script/measures/series_fix.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "lockstep/script/checkpoint/archive.hpp"
#include "lockstep/script/fix_memory.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {

SeriesFix::SeriesFix(Identity identity, const SeriesSteps& steps) : ScriptFix(std::move(identity)), steps_(steps) {
  if (steps.frequency % steps.every == 0) return;
  throw Error(fmt::format("the number of steps between results, {}, must be a multiple of that between samples, {}",
                          steps.frequency, steps.every));
}

void SeriesFix::begin(Session& session) {
  if (session.workspace.progress.is_minimizing) {
    last_sample_ = kNoSample;
  } else {
    act(session);
  }
}

std::int64_t SeriesFix::next_step(Session& session, std::int64_t step) {
  if (session.workspace.progress.is_minimizing) return kNever;
  return next_multiple(std::max(step, steps_.start - 1), steps_.every);
}

void SeriesFix::act(Session& session) {
  const std::int64_t step = session.workspace.simulation.step();
  if (step % steps_.every != 0 || step < steps_.start || step == last_sample_) return;
  if (last_sample_ == kNoSample || step != last_sample_ + steps_.every) interrupt();
  sample(session);
  last_sample_ = step;
  if (step % steps_.frequency == 0) conclude(session);
}

void SeriesFix::archive_state(Session& /*session*/, Archive& archive) {
  archive.within("last_sample", last_sample_, kNoSample, kNever / 2);
}

std::vector<double> SeriesFix::packed(const std::vector<double>& settings,
                                      const std::function<void(const StateVisit&)>& visit_state) const {
  std::vector<double> values = settings;
  values.insert(values.end(), {static_cast<double>(steps_.every), static_cast<double>(last_sample_)});
  visit_state([&](std::span<double> part) { values.insert(values.end(), part.begin(), part.end()); });
  return values;
}

void SeriesFix::recall(Session& session, const std::vector<double>& settings,
                       const std::function<void(const StateVisit&)>& visit_state) {
  const std::vector<double> values = recalled_memory(session, identity());
  if (values.empty()) return;
  const std::vector<double> fresh = packed(settings, visit_state);
  auto next = values.begin() + std::min(settings.size() + 1, values.size());
  if (values.size() != fresh.size() || !std::equal(values.begin(), next, fresh.begin())) {
    throw Error(
        fmt::format("fix `{}` has other settings in the restart file; repeat those, or give it a new id", id()));
  }
  const double last_sample = *next++;
  const bool has_sample = last_sample >= 0 && last_sample <= static_cast<double>(session.workspace.simulation.step());
  last_sample_ = has_sample ? static_cast<std::int64_t>(last_sample) : kNoSample;
  visit_state([&](std::span<double> part) {
    for (double& value : part) value = *next++;
  });
}

}  // namespace lockstep::script

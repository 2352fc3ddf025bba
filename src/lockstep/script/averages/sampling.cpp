#include "lockstep/script/averages/sampling.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "lockstep/script/check/mistake.hpp"
#include "lockstep/script/checkpoint/archive.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {

Sampling Sampling::parse(Arguments& arguments) {
  Sampling sampling;
  sampling.every = arguments.count("the number of steps between samples");
  sampling.repeat = arguments.count("the number of samples");
  sampling.frequency = arguments.steps("the number of steps between results", 1);
  return sampling;
}

std::int64_t Sampling::first_sample(std::int64_t step) const {
  const std::int64_t span = (repeat - 1) * every;
  return (std::max(step + span, start) + frequency - 1) / frequency * frequency - span;
}

SamplingFix::SamplingFix(Identity identity, const Sampling& sampling, const Session& session)
    : ScriptFix(std::move(identity)), sampling_(sampling) {
  if (sampling.frequency % sampling.every != 0 || sampling.every * sampling.repeat > sampling.frequency) {
    throw Mistake(
        fmt::format("`{} {} {}`: the last must be a multiple of the first, and at least the product of the others",
                    sampling.every, sampling.repeat, sampling.frequency));
  }
  const std::int64_t step = session.workspace.simulation.step();
  state_ = {.next_sample = sampling.first_sample(step), .last_seen = step};
}

void SamplingFix::follow(std::int64_t step) {
  if (step < std::exchange(state_.last_seen, step) || step > state_.next_sample) {
    state_.next_sample = sampling_.first_sample(step);
    state_.samples = 0;
  }
}

void SamplingFix::begin(Session& session) {
  follow(session.workspace.simulation.step());
  if (!session.workspace.progress.is_minimizing) act(session);
}

std::int64_t SamplingFix::next_step(Session& session, std::int64_t /*step*/) {
  return session.workspace.progress.is_minimizing ? kNever : state_.next_sample;
}

void SamplingFix::act(Session& session) {
  const std::int64_t step = session.workspace.simulation.step();
  if (step > state_.next_sample && !std::exchange(state_.has_warned, true)) {
    session.log.warn(fmt::format("fix `{}` has no frame for its sample at step {}; results that lack one are left out",
                                 id(), state_.next_sample));
  }
  follow(step);
  if (step != state_.next_sample) return;
  sample(session, state_.samples == 0);
  if (++state_.samples < sampling_.repeat) {
    state_.next_sample += sampling_.every;
    return;
  }
  state_.samples = 0;
  state_.next_sample = sampling_.first_sample(step + 1);
  conclude(session);
}

void SamplingFix::end(Session& session) { state_.last_seen = session.workspace.simulation.step(); }

void SamplingFix::step_was_reset(Session& session) { follow(session.workspace.simulation.step()); }

void SamplingFix::archive_state(Session& /*session*/, Archive& archive) {
  archive("next_sample", state_.next_sample).within("samples", state_.samples, 0, sampling_.repeat - 1);
  archive("last_seen", state_.last_seen)("has_warned", state_.has_warned);
}

}  // namespace lockstep::script

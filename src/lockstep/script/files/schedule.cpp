#include "lockstep/script/files/schedule.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "lockstep/script/checkpoint/archive.hpp"
#include "lockstep/script/session.hpp"
#include "lockstep/script/variable_values.hpp"

namespace lockstep::script {
namespace {

/// Of a time step: a time this little short of another has reached it, whatever the rounding.
constexpr double kSlack = 1e-6;

/// Beyond any run, and small enough to become an integer.
constexpr double kFarStep = 1e18;

std::string accept_variable(Arguments& arguments) {
  return arguments.peek().starts_with("v_") ? arguments.name("the variable").substr(2) : "";
}

}  // namespace

Schedule Schedule::parse_steps(Arguments& arguments) {
  Schedule schedule;
  schedule.variable_ = accept_variable(arguments);
  if (schedule.variable_.empty()) schedule.steps_ = arguments.steps("the interval", 1);
  return schedule;
}

Schedule Schedule::parse_time(Arguments& arguments) {
  Schedule schedule;
  schedule.goes_by_time_ = true;
  schedule.variable_ = accept_variable(arguments);
  if (schedule.variable_.empty()) schedule.time_ = arguments.positive("the interval");
  return schedule;
}

Schedule Schedule::every(std::int64_t steps) {
  Schedule schedule;
  schedule.steps_ = steps;
  return schedule;
}

bool Schedule::begin(Session& session) {
  plan(session);
  const Workspace& workspace = session.workspace;
  if (!variable_.empty()) return false;
  if (!goes_by_time_) return workspace.simulation.step() % steps_ == 0;
  const double now = workspace.time();
  return std::abs(now - std::round(now / time_) * time_) <= kSlack * std::abs(workspace.simulation.timestep());
}

bool Schedule::reach(Session& session) {
  const std::int64_t step = session.workspace.simulation.step();
  if (step < next_) return false;
  const bool is_on_schedule = goes_by_time_ || (variable_.empty() ? step % steps_ == 0 : step == next_);
  plan(session);
  return is_on_schedule;
}

std::int64_t Schedule::next_from(std::int64_t first) const {
  const bool is_regular = variable_.empty() && !goes_by_time_;
  return is_regular && next_ < first ? next_multiple(first - 1, steps_) : next_;
}

void Schedule::archive(Archive& archive) { archive("next", next_); }

void Schedule::plan(Session& session) {
  const std::int64_t step = session.workspace.simulation.step();
  if (goes_by_time_) {
    next_ = next_by_time(session);
  } else if (variable_.empty()) {
    next_ = next_multiple(step, steps_);
  } else {
    next_ = variable_next_step(session, variable_);
  }
}

std::int64_t Schedule::next_by_time(Session& session) const {
  const double timestep = session.workspace.simulation.timestep();
  if (timestep <= 0) return kNever;
  const double now = session.workspace.time();
  const double target = variable_.empty() ? (std::floor((now + kSlack * timestep) / time_) + 1) * time_
                                          : variable_number(session, variable_);
  if (!variable_.empty() && target <= now) {
    throw Error(fmt::format("v_{} must give the next time to write, after {}, but gives {}", variable_, now, target));
  }
  const double steps = std::clamp(std::ceil((target - now) / timestep - kSlack), 1.0, kFarStep);
  return session.workspace.simulation.step() + static_cast<std::int64_t>(steps);
}

}  // namespace lockstep::script

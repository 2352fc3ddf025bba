#include "lockstep/script/safety_net.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <new>
#include <optional>
#include <utility>

#include "lockstep/engine/blow_up.hpp"
#include "lockstep/engine/diagnosis.hpp"
#include "lockstep/engine/run_moment.hpp"
#include "lockstep/script/reporter.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {

struct SafetyNet::Copy {
  std::int64_t step = 0;
  System system;
  Memory memory;
  std::optional<RunMoment> moment;  ///< none in a minimisation
  RandomStreams random;

  /// What may throw comes first, and the atoms go where earlier ones were, which spares the faults of new pages.
  void take(Session& session) {
    Simulation& simulation = session.workspace.simulation;
    auto now = session.workspace.progress.is_minimizing ? std::nullopt : std::optional(simulation.moment());
    memory = simulation.memory();
    moment = std::move(now);
    step = simulation.step();
    system = simulation.system();
    random = session.variables.random;
  }

  void put_back(Session& session, bool goes_on) const {
    Simulation& simulation = session.workspace.simulation;
    simulation.edit() = system;
    simulation.reset_step(step);
    simulation.take_up(memory);
    if (goes_on && moment) simulation.continue_run(*moment);
    session.variables.random = random;
  }
};

/// Narrows the gap between a sound state and a blow-up to one step. The back ends notice most faults at once, but an
/// energy only when it is asked for.
class SafetyNet::Search {
 public:
  /// The fixes' variables may read the span of the run.
  Search(Session& session, Copy start, BlowUp blow_up)
      : good(std::move(start)), first(std::move(blow_up)), session_(session) {
    session.workspace.progress.is_active = session.workspace.progress.has_span = true;
  }
  Search(const Search&) = delete;
  Search& operator=(const Search&) = delete;
  ~Search() { session_.workspace.progress.is_active = session_.workspace.progress.has_span = false; }

  Copy good;
  BlowUp first;

  /// False if the steps turn out otherwise this time, as under a variable that reads an average.
  bool narrow() {
    constexpr std::int64_t kLikelyDelay = 3;
    for (bool is_first_try = true;; is_first_try = false) {
      const std::int64_t gap = first.step() - good.step;
      const std::int64_t steps = gap <= kLikelyDelay ? 1 : is_first_try ? gap - kLikelyDelay : gap / 2;
      const bool is_sound = try_steps(steps);
      if (is_sound ? steps == gap : first.step() == good.step + 1) return !is_sound;
      if (first.step() <= good.step) return false;
    }
  }

 private:
  bool try_steps(std::int64_t steps) {
    Simulation& simulation = session_.workspace.simulation;
    try {
      good.put_back(session_, true);
      simulation.advance(steps, true);
      require_finite_atoms(simulation.system(), simulation.step());
      good.take(session_);
      return true;
    } catch (const BlowUp& blow_up) {
      first = blow_up;
      return false;
    }
  }

  Session& session_;
};

void SafetyNet::keep_copy(Session& session) {
  const Clock::time_point began = Clock::now();
  try {
    std::shared_ptr<Copy> copy = copy_ ? copy_ : std::make_shared<Copy>();
    copy->take(session);
    copy_ = std::move(copy);
    is_repeatable_ = copy_->moment.has_value();
  } catch (const std::bad_alloc&) {
    copy_.reset();
  }
  revision_ = session.workspace.simulation.revision();
  last_copied_ = Clock::now();
  last_cost_ = last_copied_ - began;
  total_cost_ += last_cost_;
}

SafetyNet::Seconds SafetyNet::time_to_next_copy() const {
  constexpr Seconds kAllowance{0.02};
  constexpr Seconds kShortestRepeat{1};
  constexpr double kTimesItsCost = 200;
  if (!is_repeatable_ && total_cost_ < kAllowance) return Seconds(0);
  return std::max(kTimesItsCost * last_cost_, is_repeatable_ ? kShortestRepeat : Seconds(0)) -
         (Clock::now() - last_copied_);
}

void SafetyNet::begin_run(Session& session, const RunSpan& span, bool has_changed) {
  // Runs tend to blow up soon after a change, and in a long one the copy is nothing beside the set-up and the steps.
  constexpr std::int64_t kLongRun = 1000;
  is_repeatable_ = false;
  is_in_run_ = true;
  first_step_ = span.first;
  const std::int64_t steps = span.last - span.first;
  const bool is_outdated = copy_ && copy_->step > span.first;
  if (is_outdated) copy_.reset();
  if (steps > 0 && (time_to_next_copy() <= Seconds(0) || (has_changed && steps >= kLongRun))) keep_copy(session);
  run_began_ = Clock::now();
}

std::int64_t SafetyNet::before_steps(Session& session) {
  constexpr double kFewestSteps = 1000;
  constexpr double kMostSteps = 1e9;
  const Simulation& simulation = session.workspace.simulation;
  is_in_run_ = true;
  is_repeatable_ = is_repeatable_ && simulation.revision() == revision_;
  if (time_to_next_copy() <= Seconds(0)) keep_copy(session);
  const auto taken = static_cast<double>(simulation.step() - first_step_);
  const double steps = taken * (time_to_next_copy() / std::max<Seconds>(Clock::now() - run_began_, Seconds(1e-6)));
  return simulation.step() + static_cast<std::int64_t>(std::clamp(steps, kFewestSteps, kMostSteps));
}

void SafetyNet::after_steps(Session& session, bool were_plain) {
  is_repeatable_ = is_repeatable_ && were_plain;
  revision_ = session.workspace.simulation.revision();
}

std::string SafetyNet::recover(Session& session, const BlowUp& blow_up) {
  constexpr std::int64_t kEarlySteps = 20;
  const std::shared_ptr<Copy> copy = std::exchange(copy_, nullptr);
  const bool is_repeatable = std::exchange(is_repeatable_, false);
  const RunProgress& progress = session.workspace.progress;
  const std::string no_state = "\n  No state is saved, since the run had no good one.";
  std::string message = blow_up.what();
  if (!std::exchange(is_in_run_, false) || !copy) return message;
  if (blow_up.step() <= std::max(progress.first, copy->step)) return message + no_state;
  try {
    require_finite_atoms(copy->system, copy->step);
    Search search(session, *copy, blow_up);
    const bool is_found = is_repeatable && search.narrow();
    if (is_found) message = search.first.what();
    const Copy& good = is_found ? search.good : *copy;
    const bool is_early = copy->step == progress.first && blow_up.step() <= copy->step + kEarlySteps;
    message += "\n  " + describe_eve(good.system, good.step,
                                     {.timestep = session.workspace.simulation.timestep(),
                                      .began_with_overlap = is_early && has_overlap(copy->system),
                                      .minimizes = progress.is_minimizing,
                                      .needs_no_violence = blow_up.needs_no_violence()});
    good.put_back(session, is_found);
    const std::string path = session.files.for_replacing(fmt::format("blowup.{}.restart", good.step));
    io::write_sections(path, restart_sections(session));
    return fmt::format("{}\n  The last good state{}, of step {}, is saved in `{}` for `read_restart`.", message,
                       is_found ? "" : " that was kept", good.step, path);
  } catch (const BlowUp& earlier) {
    return earlier.what() + no_state;
  } catch (const std::exception& error) {
    return fmt::format("{}\n  The last good state could not be saved: {}", message, cause_of(error));
  }
}

}  // namespace lockstep::script

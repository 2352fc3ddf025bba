#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>

namespace lockstep {
class BlowUp;
}

namespace lockstep::script {

struct RunSpan;
struct Session;

/// Keeps a copy of an earlier state in memory. After a blow-up the steps since then are taken again, which gives the
/// same bits, up to the last one that is sound. Copies are so rare that they take under 1% of the time.
class SafetyNet {
 public:
  /// Once the atoms have forces. `has_changed` says that they needed new ones.
  void begin_run(Session& session, const RunSpan& span, bool has_changed);

  /// Before steps are taken. Returns the step at which it wants to be called again.
  std::int64_t before_steps(Session& session);

  /// `were_plain` is false if the host changed the system on the way, which the engine cannot repeat by itself.
  void after_steps(Session& session, bool were_plain);

  void end_run() { is_in_run_ = false; }

  /// Takes the session back to the last good state, saves that, and returns the whole message for the user.
  std::string recover(Session& session, const BlowUp& blow_up);

 private:
  using Clock = std::chrono::steady_clock;
  using Seconds = std::chrono::duration<double>;

  struct Copy;
  class Search;

  void keep_copy(Session& session);
  Seconds time_to_next_copy() const;

  std::shared_ptr<Copy> copy_;
  bool is_in_run_ = false;
  bool is_repeatable_ = false;  ///< the way from the copy to the present step
  std::uint64_t revision_ = 0;  ///< of the simulation, when its last steps ended
  std::int64_t first_step_ = 0;
  Clock::time_point run_began_;
  Clock::time_point last_copied_;
  Seconds last_cost_{};
  Seconds total_cost_{};
};

}  // namespace lockstep::script

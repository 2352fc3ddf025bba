#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "lockstep/script/producer.hpp"

namespace lockstep::script {

/// A sample at each multiple of `every` from `start` on, and a result at each multiple of `frequency`.
struct SeriesSteps {
  std::int64_t every = 1;
  std::int64_t frequency = 1;
  std::int64_t start = 0;
};

/// A fix that relates samples to earlier ones. Its series goes on from one run into the next.
class SeriesFix : public ScriptFix {
 public:
  SeriesFix(Identity identity, const SeriesSteps& steps);

  void begin(Session& session) final;
  std::int64_t next_step(Session& session, std::int64_t step) final;
  void act(Session& session) final;
  void step_was_reset(Session& /*session*/) final { last_sample_ = kNoSample; }
  void archive_state(Session& session, Archive& archive) override;

 protected:
  using StateVisit = std::function<void(std::span<double>)>;

  const SeriesSteps& steps() const { return steps_; }

  /// For restart files. `visit_state` shows its argument all that changes, in spans whose sizes the settings fix.
  std::vector<double> packed(const std::vector<double>& settings,
                             const std::function<void(const StateVisit&)>& visit_state) const;

  /// Goes on from a restart file that has this fix. Throws Error if it had other settings there.
  void recall(Session& session, const std::vector<double>& settings,
              const std::function<void(const StateVisit&)>& visit_state);

 private:
  static constexpr std::int64_t kNoSample = -1;

  /// The next sample does not follow the last by `every` steps, so it must not be related to any before it.
  virtual void interrupt() = 0;
  virtual void sample(Session& session) = 0;

  /// After the sample of its step.
  virtual void conclude(Session& session) = 0;

  SeriesSteps steps_;
  std::int64_t last_sample_ = kNoSample;
};

}  // namespace lockstep::script

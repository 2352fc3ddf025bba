#pragma once

#include <cstdint>

#include "lockstep/script/producer.hpp"

namespace lockstep::script {

/// A result at each multiple of `frequency` from `start` on, of `repeat` samples `every` steps apart that end there.
struct Sampling {
  std::int64_t every = 1;
  std::int64_t repeat = 1;
  std::int64_t frequency = 1;
  std::int64_t start = 0;

  static Sampling parse(Arguments& arguments);

  /// The first step, from this one on, at which the samples for a result begin.
  std::int64_t first_sample(std::int64_t step) const;
};

/// A fix that takes such samples. They go on from one run into the next.
class SamplingFix : public ScriptFix {
 public:
  SamplingFix(Identity identity, const Sampling& sampling, const Session& session);

  void begin(Session& session) final;
  std::int64_t next_step(Session& session, std::int64_t step) final;
  void act(Session& session) final;
  void end(Session& session) final;
  void step_was_reset(Session& session) final;
  void archive_state(Session& session, Archive& archive) override;

 protected:
  double repeat() const { return static_cast<double>(sampling_.repeat); }

 private:
  /// The first sample replaces whatever was gathered before.
  virtual void sample(Session& session, bool is_first) = 0;

  /// After the last sample of a result.
  virtual void conclude(Session& session) = 0;

  /// Starts anew if the steps have gone backwards or past a sample.
  void follow(std::int64_t step);

  struct State {
    std::int64_t next_sample = 0;
    std::int64_t samples = 0;  ///< taken for the next result
    std::int64_t last_seen = 0;
    bool has_warned = false;
  };

  Sampling sampling_;
  State state_;
};

}  // namespace lockstep::script

#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "lockstep/script/files/dump.hpp"
#include "lockstep/script/files/restarts.hpp"
#include "lockstep/script/producer.hpp"

namespace lockstep::script {

/// The files that a run writes as it goes.
class Outputs final : public Participant {
 public:
  std::map<std::string, Dump, std::less<>> dumps;

  /// By their number of names: a series with the step in its names and a pair that takes turns can be on together.
  std::map<std::size_t, RestartSeries> restarts;

  void prepare(Session& session) override;
  void begin(Session& session) override;
  std::int64_t next_step(Session& session, std::int64_t step) override;
  void act(Session& session) override;
  void end(Session& session) override;
  void step_was_reset(Session& session) override;

  /// Writes the present step to every file that lacks it, as at the end of a minimisation.
  void write_all(Session& session);

  void archive(Archive& archive);

  /// Only this tells whether the last writes succeeded.
  void close();
};

}  // namespace lockstep::script

#pragma once

#include <cstdint>
#include <optional>

namespace lockstep::script {

struct Session;

struct RunRequest {
  std::int64_t steps = 0;
  std::optional<std::int64_t> start;
  std::optional<std::int64_t> stop;
  bool with_summary = true;
};

/// Returns false, and does nothing, if the timer has expired.
bool run_dynamics(Session& session, const RunRequest& request);

}  // namespace lockstep::script

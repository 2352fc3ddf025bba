#pragma once

#include <cstdint>
#include <optional>

#include "lockstep/script/session.hpp"

namespace lockstep::script {

/// For a compute whose result is found once for all the columns and elements that are asked for at a step of a run.
/// Between runs, in the middle of a step and while minimising, atoms move without a new step, so nothing is kept.
template <class Result>
class PerState : public Participant {
 public:
  void prepare(Session& /*session*/) override { step_.reset(); }

 protected:
  template <class Find>
  const Result& once(Session& session, const Find& find) {
    const Workspace& workspace = session.workspace;
    const bool is_settled =
        workspace.progress.is_active && !workspace.progress.is_minimizing && workspace.simulation.has_forces();
    if (!is_settled || step_ != workspace.simulation.step()) {
      step_.reset();
      result_ = find();
      if (is_settled) step_ = workspace.simulation.step();
    }
    return result_;
  }

 private:
  Result result_{};
  std::optional<std::int64_t> step_;
};

}  // namespace lockstep::script

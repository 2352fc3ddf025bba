#pragma once

#include <cstdint>
#include <optional>

#include "lockstep/script/session.hpp"

namespace lockstep::script {

/// For a compute whose result is found once for all the columns and elements that are asked for at a step of a run.
/// Between runs nothing is kept, since variables and regions can then change unseen.
template <class Result>
class PerState : public Participant {
 public:
  void prepare(Session& /*session*/) override { revision_.reset(); }

 protected:
  template <class Find>
  const Result& once(Session& session, const Find& find) {
    const Simulation& simulation = session.workspace.simulation;
    const bool is_settled = session.workspace.progress.is_active && simulation.has_forces();
    if (!is_settled || revision_ != simulation.revision()) {
      revision_.reset();
      result_ = find();
      if (is_settled) revision_ = simulation.revision();
    }
    return result_;
  }

 private:
  Result result_{};
  std::optional<std::uint64_t> revision_;
};

}  // namespace lockstep::script

#pragma once

#include <utility>

#include "lockstep/engine/fix.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {

/// A fix that the engine applies at each step.
class EngineFix : public ScriptFix {
 public:
  EngineFix(Session& session, Identity identity, const FixStyle& style) : ScriptFix(std::move(identity)) {
    if (group() != kGroupAll) session.workspace.edit();  // hands the group's members to the simulation
    session.workspace.simulation.add_fix({id(), group(), style});
    outputs_ = session.workspace.simulation.fix_output(id()).size();
  }

  Offer offer() const override { return {.scalar = outputs_ == 1, .vector = outputs_ > 1}; }
  double scalar(Session& session) override { return vector(session).front(); }
  std::vector<double> vector(Session& session) override {
    session.ensure_forces();
    return session.workspace.simulation.fix_output(id());
  }
  bool is_extensive(std::size_t /*element*/) const override { return true; }
  void remove(Session& session) override { session.workspace.simulation.remove_fix(id()); }

 private:
  std::size_t outputs_ = 0;
};

}  // namespace lockstep::script

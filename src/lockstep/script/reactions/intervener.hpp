#pragma once

#include <cstdint>
#include <vector>

#include "lockstep/script/fix_memory.hpp"
#include "lockstep/script/producer.hpp"

namespace lockstep {
struct Reaction;
}

namespace lockstep::script {

/// A fix that changes which atoms, bonds or members of groups there are. It acts in the middle of a step, after the
/// move and before the forces, and never in a minimisation.
class Intervener : public ScriptFix, public Remembering {
 public:
  /// Their order within a step, which is that of LAMMPS.
  enum class Turn : std::uint8_t { bonds, atoms, groups };

  Intervener(Identity identity, Turn turn) : ScriptFix(std::move(identity)), turn_(turn) {}

  Turn turn() const { return turn_; }

  /// The first step after `step` in which it acts.
  virtual std::int64_t next_intervention(std::int64_t step) const = 0;

  virtual void intervene(Session& /*session*/) {}

  /// Those of the first turn give the engine a reaction instead, and learn how many bonds it has changed.
  virtual const Reaction* reaction() const { return nullptr; }
  virtual void count_changes(std::size_t /*bonds*/) {}

  /// For a branch, whose noise steps have gone forward by `noise_shift`.
  virtual void reseed(std::int32_t /*seed*/, std::uint64_t /*noise_shift*/) {}

 protected:
  /// Its memory() in a restart file, or none. Throws Error if that is damaged.
  std::vector<double> recalled(Session& session, std::size_t size) const;

 private:
  Turn turn_;
};

/// The turns of the interveners in one run.
class Interventions {
 public:
  Interventions() = default;
  explicit Interventions(const std::vector<std::shared_ptr<ScriptFix>>& fixes);

  std::int64_t next_step(std::int64_t step) const;

  /// Does what is due in the middle of the current step.
  void act(Session& session) const;

 private:
  std::vector<Intervener*> fixes_;
};

}  // namespace lockstep::script

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "lockstep/engine/minimizer_settings.hpp"
#include "lockstep/engine/simulation.hpp"

namespace lockstep {

struct StoppingRule {
  double energy_tolerance = 0;  ///< of the change in an iteration, relative to the energy
  double force_tolerance = 0;
  std::int64_t iterations = 0;
  std::int64_t evaluations = 0;
};

class Descent;

/// Takes a simulation's atoms downhill, in double precision and where they are. Each iteration counts as a step.
class Minimizer {
 public:
  /// Why it has ended, in the words of a LAMMPS log.
  using Reason = std::string_view;

  struct Forces {
    double two_norm = 0;
    double largest_component = 0;
  };

  /// Gives the atoms their forces.
  Minimizer(Simulation& simulation, const MinimizerSettings& settings, const StoppingRule& rule);
  Minimizer(const Minimizer&) = delete;
  Minimizer& operator=(const Minimizer&) = delete;
  ~Minimizer();

  /// One iteration, unless there is a reason to end before it.
  std::optional<Reason> iterate();

  /// Until the atoms next move, the simulation keeps the energies and forces of double precision.
  void finish();

  Forces forces() const;
  double energy() const;
  double energy_before() const { return energy_before_; }
  std::int64_t iterations() const { return iterations_; }
  std::int64_t evaluations() const;

  /// Of the last iteration.
  double step_length() const;
  double longest_move() const;

 private:
  double force_norm() const;
  double two_norm() const;

  Stepper& stepper_;
  MinimizerSettings settings_;
  StoppingRule rule_;
  std::unique_ptr<Descent> descent_;
  double energy_before_ = 0;
  std::int64_t iterations_ = 0;
};

}  // namespace lockstep

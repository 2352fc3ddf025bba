#pragma once

#include <array>
#include <optional>
#include <vector>

#include "lockstep/engine/boxes/pressure_goal.hpp"
#include "lockstep/engine/stepper.hpp"

namespace lockstep {

/// The ways in which a BoxRelaxation lets the box change, as more coordinates of a line search. The host holds them.
class BoxFreedom {
 public:
  /// Nothing, if no fix relaxes the box.
  static std::optional<BoxFreedom> of(Stepper& stepper);

  /// Adds the move of the box, and of the atoms with it, to the current stage.
  void extend(PlanBuilder& plan);

  /// A Triangular: the strain since the start of the line. It carries the atoms' direction along.
  Cell strain() const { return strain_; }

  double energy() const;

  /// The forces are on strains, and so of the size of the whole system's energy.
  std::vector<double> forces() const;

  // Products for the search, in coordinates that are about as stiff as those of the atoms.

  double force_squared() const { return product(forces(), forces()); }
  double force_times_last() const { return product(forces(), last_forces_); }
  double pull() const { return product(forces(), direction_); }

  /// Starts a line, along the forces plus a multiple of the last direction. Returns how far it may be followed.
  double turn(double carried);

  /// Sets the box that the next trial step takes.
  void go_to(double place);

  /// Returns whether it has made the present shape the reference, which changes the energy.
  bool renew_reference(std::int64_t iteration);

 private:
  BoxFreedom(Stepper& stepper, const Fix& fix);

  RelaxationState& state() const;
  double product(const std::vector<double>& a, const std::vector<double>& b) const;

  /// What a unit of each coordinate adds to the edges.
  void find_modes();

  Stepper* stepper_;
  std::string id_;
  BoxRelaxation style_;
  operation::PressureGoal goal_{};
  double softness_ = 0;
  std::vector<Triangular> modes_;
  std::vector<double> direction_;
  std::vector<double> last_forces_;
  BoxShape line_start_;
  Cell next_shape_ = 0;
  Cell map_ = 0;
  Cell strain_ = 0;
};

}  // namespace lockstep

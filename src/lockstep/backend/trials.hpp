#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace lockstep {

/// Finds the fastest of a few ways to take the same steps, by giving each a short turn. Rounds of turns come late and
/// ever more seldom, so they cost a small share of any run.
class Trials {
 public:
  /// The first way holds until another has been faster.
  explicit Trials(std::size_t ways) : seconds_per_step_(ways) {}

  std::size_t way() const { return (best_ + turn_) % seconds_per_step_.size(); }

  /// During a round, stretches should be about as short as a turn.
  bool is_in_round() const { return is_in_round_; }
  static constexpr double kTurnSeconds = 0.004;

  /// Of a stretch that went the present way().
  void record(std::int64_t steps, double seconds);

 private:
  struct Work {
    double steps = 0;
    double seconds = 0;

    /// In turns, each of which must hold many list builds.
    double length() const;
  };

  void end_round();

  std::vector<double> seconds_per_step_;
  std::size_t best_ = 0;
  std::size_t turn_ = 0;
  bool is_in_round_ = false;
  bool is_settled_ = false;  // the first stretch after a change pays for that change
  double next_round_ = 80;
  Work whole_;
  Work in_turn_;
};

}  // namespace lockstep

#include "lockstep/backend/trials.hpp"

#include <algorithm>
#include <utility>

namespace lockstep {

double Trials::Work::length() const {
  constexpr double kTurnSteps = 400;
  return std::min(steps / kTurnSteps, seconds / kTurnSeconds);
}

void Trials::record(std::int64_t steps, double seconds) {
  const auto add_to = [&](Work& work) { work = {work.steps + static_cast<double>(steps), work.seconds + seconds}; };
  add_to(whole_);
  if (!is_in_round_) {
    is_in_round_ = is_settled_ = seconds_per_step_.size() > 1 && whole_.length() >= next_round_;
    return;
  }
  if (!std::exchange(is_settled_, true)) return;
  add_to(in_turn_);
  const double so_far = in_turn_.seconds / std::max(in_turn_.steps, 1.0);
  const bool has_lost = turn_ > 0 && in_turn_.seconds > 1.2 * seconds_per_step_[best_] * in_turn_.steps + kTurnSeconds;
  if (in_turn_.length() < 1 && !has_lost) return;
  seconds_per_step_[way()] = so_far;
  in_turn_ = {};
  is_settled_ = false;
  if (++turn_ == seconds_per_step_.size()) end_round();
}

void Trials::end_round() {
  constexpr double kLeastGain = 0.02;
  seconds_per_step_[best_] *= 1 - kLeastGain;
  best_ = std::ranges::min_element(seconds_per_step_) - seconds_per_step_.begin();
  turn_ = 0;
  is_in_round_ = false;
  next_round_ = 4 * whole_.length();
}

}  // namespace lockstep

#include "lockstep/engine/skin_tuner.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace lockstep {
namespace {

constexpr std::int64_t kFirstWindow = 50;
constexpr std::int64_t kLongestWindow = 3200;
constexpr double kThinnest = 0.02;  // of the cutoff
constexpr double kThickest = 1;

double cube(double x) { return x * x * x; }

}  // namespace

SkinTuner::SkinTuner(double first_guess, double cutoff, bool is_on)
    : skin_(std::min(first_guess, kThickest * cutoff)),
      cutoff_(cutoff),
      is_on_(is_on && cutoff > 0),
      window_(kFirstWindow) {
  if (is_on_) skin_ = std::max(skin_, kThinnest * cutoff);
}

std::int64_t SkinTuner::steps_until_choice() const {
  // The slack lets a choice wait for the end of a stretch, where the back end stops anyway.
  return is_on_ ? 2 * window_ - steps_ : std::numeric_limits<std::int64_t>::max();
}

bool SkinTuner::record(std::int64_t steps, const Costs& costs) {
  steps_ += steps;
  if (!is_on_ || steps_ < window_) return false;
  const double building = costs.building - before_.building;
  const double pairs = costs.pairs - before_.pairs;
  const auto builds = static_cast<double>(costs.list_builds - before_.list_builds);
  const double interval = static_cast<double>(steps_) / std::max(builds, 1.0);
  before_ = costs;
  steps_ = 0;
  window_ = std::min(2 * window_, kLongestWindow);
  if (!(building > 0) || !(pairs > 0)) return false;

  // Pairs cost in proportion to the list's volume, and so does about half of a build. A list lasts until the fastest
  // atom has gone half the skin, which on average is half a step before it is built again.
  const auto predicted = [&](double skin) {
    const double volume = cube((cutoff_ + skin) / (cutoff_ + skin_));
    const double next_interval = std::max(1.0, std::max(interval - 0.5, 0.5) * skin / skin_ + 0.5);
    return pairs * volume + building * (0.5 + 0.5 * volume) * interval / next_interval;
  };
  double best = skin_;
  for (int notch = -8; notch <= 8; ++notch) {
    const double skin = std::clamp(skin_ * std::exp2(notch / 8.0), kThinnest * cutoff_, kThickest * cutoff_);
    if (predicted(skin) < predicted(best)) best = skin;
  }
  if (predicted(best) > 0.995 * predicted(skin_)) return false;
  skin_ = best;
  return true;
}

}  // namespace lockstep

#include "lockstep/io/progress_meter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace lockstep::io {
namespace {

std::string as_duration(double seconds) {
  constexpr double kDay = 86400;
  if (seconds >= 2 * kDay) return fmt::format("{:.1f} days", seconds / kDay);
  const auto whole = static_cast<int>(std::ceil(seconds));
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace

std::int64_t steps_in_a_moment(std::int64_t done, double seconds) {
  constexpr double kMoment = 0.1;
  return 1 + static_cast<std::int64_t>(static_cast<double>(done) * kMoment / std::max(seconds, kMoment));
}

bool ProgressMeter::is_due(double seconds) const {
  constexpr double kSecondsBetweenLines = 0.25;
  return seconds - seconds_ >= kSecondsBetweenLines;
}

std::string ProgressMeter::line(std::int64_t step, std::int64_t done, std::int64_t steps, double seconds) {
  constexpr double kFading = 0.95;
  constexpr int kBarWidth = 16;
  recent_steps_ = kFading * recent_steps_ + static_cast<double>(done - std::exchange(done_, done));
  recent_seconds_ = kFading * recent_seconds_ + seconds - std::exchange(seconds_, seconds);
  const double rate = recent_steps_ / recent_seconds_;
  std::string text = fmt::format("step {}  {:.{}f} steps/s", step, rate, rate < 100 ? 1 : 0);
  if (steps == 0 || rate <= 0) return text;
  const double share = std::clamp(static_cast<double>(done) / static_cast<double>(steps), 0.0, 1.0);
  return fmt::format("[{:<{}}] {:2}%  {}  {} left", std::string(static_cast<std::size_t>(share * kBarWidth), '='),
                     kBarWidth, static_cast<int>(100 * share), text,
                     as_duration(static_cast<double>(steps - done) / rate));
}

}  // namespace lockstep::io

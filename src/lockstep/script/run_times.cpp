#include "lockstep/script/run_times.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string_view>
#include <utility>

namespace lockstep::script {
namespace {

std::string as_duration(double seconds) {
  constexpr double kDay = 86400;
  if (seconds >= 2 * kDay) return fmt::format("{:.1f} days", seconds / kDay);
  const auto whole = static_cast<int>(std::ceil(seconds));
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace

std::string RunTimes::table(double loop, const BackendTimes& backend) const {
  std::string text = "\nTime breakdown:\nSection  |    seconds | %total\n";
  double rest = loop - analysis - output - earlier;
  const auto add = [&](std::string_view name, double seconds) {
    text += fmt::format("{:<8} | {:>10.4f} | {:>6.1f}\n", name, seconds, 100 * seconds / loop);
  };
  const double forces = backend.forces - backend_before.forces;
  const double lists = backend.lists - backend_before.lists;
  if (forces > 0) {
    add("Forces", forces);
    add("Lists", lists);
    rest -= forces + lists;
  }
  add(forces > 0 ? "Motion" : "Steps", std::max(rest, 0.0));
  add("Analysis", analysis);
  add("Output", output);
  if (earlier > 0) add("Earlier", earlier);
  return text + '\n';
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

}  // namespace lockstep::script

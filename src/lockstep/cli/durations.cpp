#include "lockstep/cli/durations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "lockstep/io/text.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep::cli {

double parse_duration(std::string_view text, std::string_view flag) {
  constexpr std::string_view kUnits = "smhd";
  constexpr std::array<double, 4> kSeconds{1, 60, 3600, 86400};
  constexpr double kLongest = 1e9;
  std::string_view rest = text;
  double unit = 1;
  if (const std::size_t index = rest.empty() ? kUnits.size() : kUnits.find(rest.back()); index < kUnits.size()) {
    unit = kSeconds.at(index);
    rest.remove_suffix(1);
  }
  const auto colons = std::ranges::count(rest, ':');
  bool is_sound = colons == 0 || (colons <= 2 && rest == text);
  double seconds = 0;
  for (auto field = colons; field >= 0; --field) {
    const double number = io::parse_real(rest.substr(0, rest.find(':'))).value_or(-1);
    is_sound &= number >= 0;
    seconds = 60 * seconds + number * unit;
    rest.remove_prefix(rest.find(':') + 1);
  }
  if (is_sound && seconds > 0 && seconds <= kLongest) return seconds;
  throw Error(fmt::format("{} takes a time such as 90s, 10m, 2h, 1d or 1:30:00, not `{}`", flag, io::excerpt(text)));
}

script::CheckpointInterval parse_interval(std::string_view text) {
  constexpr std::string_view kFlag = "--checkpoint-every";
  if (io::parse_real(text))
    return {.steps = io::to_integer(text, "the steps of --checkpoint-every", 1, 1'000'000'000'000'000)};
  return {.seconds = parse_duration(text, kFlag)};
}

}  // namespace lockstep::cli

#pragma once

#include <string_view>

#include "lockstep/script/checkpoint/settings.hpp"

namespace lockstep::cli {

/// Such as 90s, 10m, 1.5h, 2d or 1:30:00, in seconds. A plain number is seconds too. Throws Error that names the flag.
double parse_duration(std::string_view text, std::string_view flag);

/// A number of steps, or a duration with its unit.
script::CheckpointInterval parse_interval(std::string_view text);

}  // namespace lockstep::cli

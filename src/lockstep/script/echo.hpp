#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace lockstep::script {

/// Where each statement is repeated as it runs.
enum class Echo : std::uint8_t { none, screen, log, both };

inline constexpr std::array<std::string_view, 4> kEchoNames{"none", "screen", "log", "both"};

}  // namespace lockstep::script

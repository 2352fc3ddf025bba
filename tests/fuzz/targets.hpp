#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace lockstep::fuzz {

/// Where a target may write. The working directory holds the files of tests/fuzz/files, and is only read.
inline constexpr std::string_view kScratch = "../scratch";

/// Says which changes to an input are worth making.
enum class Form : std::uint8_t { text, bytes, fields };

struct Target {
  std::string_view name;

  /// It may throw Error. Any other exception is a finding.
  void (*read)(std::string_view input);

  Form form = Form::text;
};

std::span<const Target> targets();

}  // namespace lockstep::fuzz

// Reads the files of hard cases. A line is `name precision expected value ...`; `count*value` repeats a value.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace lockstep::reduce::test {

struct Repeat {
  std::uint64_t count;
  double x;
  double y;  // in files of pairs
};

struct Case {
  std::string name;
  bool single;
  double expected;
  std::vector<Repeat> repeats;
};

/// From `reduction-cases/` in the folder that LOCKSTEP_SHARED names. Empty if the file is not there.
std::optional<std::vector<Case>> read_cases(const std::string& file, bool pairs);

}  // namespace lockstep::reduce::test

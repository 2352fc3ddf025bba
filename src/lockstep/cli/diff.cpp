#include "lockstep/cli/diff.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "lockstep/cli/checkpoints.hpp"
#include "lockstep/io/output_file.hpp"
#include "lockstep/numerics/error.hpp"
#include "lockstep/script/checkpoint/difference.hpp"

namespace lockstep::cli {
namespace {

io::Sections read_state(const std::string& path) {
  io::Sections sections = io::read_sections(path);
  require_one_run(path, sections);
  return sections;
}

int compare_files(const std::string& first_path, const std::string& second_path) {
  constexpr std::size_t kMostLines = 40;
  const io::Sections first = read_state(first_path);
  const io::Sections second = read_state(second_path);
  std::vector<std::string> lines;
  try {
    lines = script::describe_differences(first, second);
  } catch (const Error& error) {
    throw Error(fmt::format("cannot compare `{}` with `{}`: {}", first_path, second_path, error.what()));
  }
  io::OutputFile screen = io::OutputFile::standard_output();
  screen.write(
      fmt::format("`{}` and `{}` {}\n", first_path, second_path, lines.empty() ? "hold the same state" : "differ:"));
  for (std::size_t line = 0; line < std::min(lines.size(), kMostLines); ++line) screen.write("  " + lines[line] + '\n');
  if (lines.size() > kMostLines) screen.write(fmt::format("  and in {} more places\n", lines.size() - kMostLines));
  screen.close();
  return lines.empty() ? 0 : 1;
}

}  // namespace

int diff(const std::string& first_path, const std::string& second_path) {
  try {
    return compare_files(first_path, second_path);
  } catch (const Error& error) {
    fmt::print(stderr, "ERROR: {}\n", error.what());
    return 2;
  }
}

}  // namespace lockstep::cli

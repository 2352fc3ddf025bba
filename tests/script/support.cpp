#include "support.hpp"

#include <sys/wait.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "lockstep/numerics/error.hpp"

namespace lockstep::test {

InScratchFolder::InScratchFolder()
    : folder_(std::filesystem::temp_directory_path() / "lockstep-script-XXXXXX"),
      earlier_folder_(std::filesystem::current_path()) {
  if (mkdtemp(folder_.data()) == nullptr) throw std::runtime_error("cannot make " + folder_);
  std::filesystem::current_path(folder_);
}

InScratchFolder::~InScratchFolder() {
  std::error_code ignored;
  std::filesystem::current_path(earlier_folder_, ignored);
  std::filesystem::remove_all(folder_, ignored);
}

void write_file(const std::string& path, std::string_view text) { std::ofstream(path, std::ios::binary) << text; }

std::string read_file(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path);
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

bool file_exists(const std::string& path) { return std::filesystem::exists(path); }

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

std::string shared_path(const std::string& name) {
  const char* const folder = std::getenv("LOCKSTEP_SHARED");
  return std::string(folder != nullptr ? folder : LOCKSTEP_SOURCE_DIR "/../shared") + "/" + name;
}

Options on_cpu(Precision precision, int threads) {
  Options options;
  options.device = Device::cpu;
  options.precision = precision;
  options.threads = threads;
  return options;
}

std::string screen_of(const std::string& script, const Options& options) {
  script::Settings settings;
  settings.options = options;
  settings.screen_path = "screen.txt";
  script::Interpreter interpreter(settings);
  interpreter.run_text(script);
  interpreter.finish();
  return read_file(settings.screen_path);
}

std::string error_of(const std::string& script) {
  try {
    screen_of(script);
    return "";
  } catch (const Error& error) {
    return error.what();
  }
}

std::uint64_t hash_after(const std::string& script, const Options& options) {
  script::Interpreter interpreter(options);
  interpreter.run_text(script);
  return state_hash(interpreter.simulation().system());
}

Outcome run_in_shell(const std::string& command) {
  // NOLINTNEXTLINE(bugprone-command-processor): the tests start programs as a user does, with redirections
  const int status = std::system(("(" + command + ") > shell.txt 2>&1").c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file("shell.txt")};
}

Table numeric_rows(const std::string& text) {
  Table rows;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    std::vector<double> row;
    for (double value = 0; words >> value;) row.push_back(value);
    if (words.eof() && !row.empty()) rows.push_back(row);
  }
  return rows;
}

void expect_near(const Table& ours, const Table& expected, double tolerance) {
  ASSERT_FALSE(expected.empty());
  ASSERT_EQ(ours.size(), expected.size());
  for (std::size_t row = 0; row < ours.size(); ++row) {
    ASSERT_EQ(ours[row].size(), expected[row].size()) << "row " << row;
    for (std::size_t column = 0; column < ours[row].size(); ++column) {
      const double value = expected[row][column];
      ASSERT_NEAR(ours[row][column], value, tolerance * std::max(1.0, std::abs(value)))
          << "row " << row << ", column " << column;
    }
  }
}

testing::AssertionResult contains(const std::string& text, std::string_view part) {
  if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "`" << part << "` is not in:\n" << text;
}

}  // namespace lockstep::test

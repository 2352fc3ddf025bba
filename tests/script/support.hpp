#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "lockstep/script/interpreter.hpp"

namespace lockstep::test {

/// Each test works in an empty folder of its own.
class InScratchFolder : public testing::Test {
 protected:
  InScratchFolder();
  ~InScratchFolder() override;

 private:
  std::string folder_;
  std::string earlier_folder_;
};

/// 256 atoms of a Lennard-Jones liquid with no fixes.
inline const std::string kLiquid = R"(
lattice fcc 0.8442
region cell block 0 4 0 4 0 4
create_box 1 cell
create_atoms 1 box
mass 1 1.0
velocity all create 1.44 4711 loop geom
pair_style lj/cut 2.5
pair_coeff 1 1 1.0 1.0
neigh_modify every 1 delay 0 check yes
)";

void write_file(const std::string& path, std::string_view text);
std::string read_file(const std::string& path);
bool file_exists(const std::string& path);

/// The text with the first `from` replaced, which must be there.
std::string replaced(std::string text, std::string_view from, std::string_view to);

/// A file in the folder of shared material, which may be absent.
std::string shared_path(const std::string& name);

Options on_cpu(Precision precision = Precision::float64, int threads = 1);

/// Runs a script in this process, and gives what the screen would show.
std::string screen_of(const std::string& script, const Options& options = on_cpu());

/// The message with which the script fails, or "" if it does not.
std::string error_of(const std::string& script);

std::uint64_t hash_after(const std::string& script, const Options& options = on_cpu(Precision::mixed));

struct Outcome {
  int status = 0;
  std::string output;  ///< with the standard error
};

Outcome run_in_shell(const std::string& command);

using Table = std::vector<std::vector<double>>;

/// The lines that hold only numbers: the rows of thermo output, dumps and data files.
Table numeric_rows(const std::string& text);

/// Tolerances are relative, for values above 1.
void expect_near(const Table& ours, const Table& expected, double tolerance);

testing::AssertionResult contains(const std::string& text, std::string_view part);

}  // namespace lockstep::test

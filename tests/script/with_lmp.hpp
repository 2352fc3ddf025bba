#pragma once

#include "support.hpp"

namespace lockstep::test {

/// For tests that give the same script to lockstep and to Debian's `lmp`.
class WithLmp : public InScratchFolder {
 protected:
  void SetUp() override {
    if (run_in_shell("command -v lmp").status != 0) GTEST_SKIP() << "lmp is not installed";
  }

  static std::string screen_of_lmp(const std::string& script) {
    write_file("lmp.in", script);
    // Open MPI removes its folder as it ends, which can fail the `lmp` of another test if they share one.
    const Outcome outcome = run_in_shell("OMPI_MCA_orte_tmpdir_base=\"$PWD\" lmp -in lmp.in -log none -nocite");
    EXPECT_EQ(outcome.status, 0) << outcome.output;
    return outcome.output;
  }

  /// `lmp` is slow to start, so it runs all the cases at once. Each writes to ${out}.
  static void expect_same_files(const std::vector<std::string>& cases, const std::string& ending, double tolerance) {
    const auto writing_to = [&](const std::string& name, std::size_t index) {
      return "clear\nvariable out string " + name + std::to_string(index) + "\n" + cases[index] + "\n" + ending + "\n";
    };
    std::string all;
    for (std::size_t index = 0; index < cases.size(); ++index) all += writing_to("theirs", index);
    screen_of_lmp(all);
    for (std::size_t index = 0; index < cases.size(); ++index) {
      SCOPED_TRACE(cases[index]);
      screen_of(writing_to("ours", index));
      const auto rows = [&](const std::string& name) { return numeric_rows(read_file(name + std::to_string(index))); };
      expect_near(rows("ours"), rows("theirs"), tolerance);
    }
  }

  static void expect_same_atoms(const std::vector<std::string>& cases, double tolerance) {
    expect_same_files(cases, "write_dump all custom ${out} id type x y z vx vy vz modify sort id format float %.17g",
                      tolerance);
  }

  static void expect_same_runs(const std::vector<std::string>& cases) {
    expect_same_files(cases, "thermo 10\nlog ${out}\nrun 40 post no\nlog none", 1e-9);
  }
};

}  // namespace lockstep::test

// The examples that come with LAMMPS, read from Debian's lammps-examples.
#include <filesystem>
#include <regex>

#include "long_tests.hpp"
#include "with_lmp.hpp"

namespace lockstep::test {
namespace {

namespace fs = std::filesystem;

const fs::path kExamples = "/usr/share/lammps/examples";

struct Example {
  std::string path;
  bool has_noise = false;
  bool is_long = false;
  bool starts_with_noise = false;  ///< lmp adds some to the velocities of step 0, so only the energy is compared
};

std::ostream& operator<<(std::ostream& out, const Example& example) {
  return out << std::regex_replace(example.path, std::regex("\\W"), "_");
}

/// The rows of thermo tables alone.
Table thermo_rows(const std::string& screen) {
  Table rows;
  for (std::size_t at = 0; (at = screen.find("\nStep ", at)) != std::string::npos; ++at) {
    const Table more = numeric_rows(screen.substr(at, screen.find("Loop time", at) - at));
    rows.insert(rows.end(), more.begin(), more.end());
  }
  return rows;
}

class Examples : public WithLmp, public testing::WithParamInterface<Example> {
 protected:
  void SetUp() override {
    WithLmp::SetUp();
    if (!fs::exists(kExamples / GetParam().path)) GTEST_SKIP() << "lammps-examples is not installed";
    for (const auto& entry : fs::directory_iterator((kExamples / GetParam().path).parent_path())) {
      const std::string name = entry.path().filename();
      if (name.starts_with("data.") || std::regex_search(name, std::regex("\\.(eam|mol|lmp)$")))
        fs::create_symlink(entry.path(), entry.path().filename());
    }
  }

  /// Up to its first run or minimisation, which is cut short and gets lists that miss no pair.
  static std::string beginning() {
    const std::string script = read_file(kExamples / GetParam().path);
    std::smatch first;
    std::regex_search(script, first, std::regex("\n(run|minimize)[ \t]"));
    return first.prefix().str() + (GetParam().starts_with_noise ? "\nthermo_style custom step epair vol" : "") +
           "\nneigh_modify every 1 delay 0 check no\nthermo 20\nthermo_modify format float %.15g\n" +
           (first[1] == "minimize" ? "minimize 0 0 0 0\n"
            : GetParam().has_noise ? "run 0\n"
                                   : "run 100\n");
  }
};

TEST_P(Examples, FollowsLmp) {
  const Table theirs = thermo_rows(screen_of_lmp(beginning()));
  for (const auto& [precision, tolerance] : {std::pair{Precision::float64, 1e-6}, {Precision::mixed, 5e-3}}) {
    const Table ours = thermo_rows(screen_of(beginning(), on_cpu(precision)));
    ASSERT_FALSE(ours.empty());
    expect_near({ours.front()}, {theirs.at(0)}, 1e-4);
    expect_near(ours, theirs, tolerance);
  }
}

TEST_P(Examples, RunsUnchanged) {
  if (GetParam().is_long && !wants_long_tests()) GTEST_SKIP() << "it is long; set LOCKSTEP_LONG_TESTS=1";
  const Outcome outcome =
      run_in_shell(LOCKSTEP_BINARY " --threads 1 -log none -in " + (kExamples / GetParam().path).string());
  EXPECT_EQ(outcome.status, 0) << outcome.output;
  EXPECT_TRUE(contains(outcome.output, "State hash"));
}

const std::vector<Example> kFirstList{{"melt/in.melt"},
                                      {"micelle/in.micelle"},
                                      {"flow/in.flow.couette"},
                                      {"flow/in.flow.pois"},
                                      {"crack/in.crack"},
                                      {"friction/in.friction"},
                                      {"indent/in.indent"},
                                      {"indent/in.indent.min"},
                                      {"obstacle/in.obstacle"},
                                      {"min/in.min"},
                                      {"fire/in.cg"},
                                      {"fire/in.fire"},
                                      {"fire/in.fire_mod"},
                                      {"DIFFUSE/in.msd.2d", true},
                                      {"DIFFUSE/in.vacf.2d", true},
                                      {"UNITS/in.ar.lj"},
                                      {"UNITS/in.ar.metal"},
                                      {"UNITS/in.ar.real"},
                                      {"MC/in.mc"},
                                      {"rerun/in.first"},
                                      {"rerun/in.rdf.first"},
                                      {"balance/in.balance"},
                                      {"balance/in.balance.bond.slow"},
                                      {"balance/in.balance.bond.fast"}};

const std::vector<Example> kSecondList{{"min/in.min.box"},
                                       {"nemd/in.nemd"},
                                       {"VISCOSITY/in.einstein.2d", true, true},
                                       {"VISCOSITY/in.gk.2d", true, true},
                                       {"VISCOSITY/in.mp.2d", true},
                                       {"VISCOSITY/in.nemd.2d", true},
                                       {"VISCOSITY/in.wall.2d", true},
                                       {"KAPPA/in.ehex", false, true},
                                       {"KAPPA/in.heat", false, true},
                                       {"KAPPA/in.heatflux", false, true},
                                       {"KAPPA/in.langevin", false, true},
                                       {"KAPPA/in.mp", false, true},
                                       {"HEAT/in.lj.ehex", false, true},
                                       {"HEAT/in.lj.hex", false, true},
                                       {"steinhardt/in.fcc"},
                                       {"steinhardt/in.bcc"},
                                       {"deposit/in.deposit.atom", true, true},
                                       {"gjf/in.gjf.vhalf", true, false, true},
                                       {"template/in.molecular-mix"},
                                       {"shear/in.shear"},
                                       {"shear/in.shear.void"},
                                       {"colloid/in.colloid"}};

INSTANTIATE_TEST_SUITE_P(SecondList, Examples, testing::ValuesIn(kSecondList), testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(FirstList, Examples, testing::ValuesIn(kFirstList), testing::PrintToStringParamName());

}  // namespace
}  // namespace lockstep::test

#include <fmt/core.h>

#include "lockstep/physics/style_info.hpp"
#include "pair_cases.hpp"
#include "same_bits.hpp"
#include "with_lmp.hpp"

namespace lockstep::test {
namespace {

const std::string kPairReport = R"(
compute energy all pe/atom
compute stress all stress/atom NULL virial
variable weighted atom c_energy*id
compute sums all reduce sum c_energy v_weighted c_stress[1] c_stress[4]
fix move all nve
thermo_style custom step temp evdwl ecoul press pxx pxy pyz fnorm c_sums[*]
thermo_modify format float %.17g
thermo 6
)";

Table thermo_of_pairs(const std::string& script, const Options& options = on_cpu()) {
  Table rows = numeric_rows(screen_of(script, options));
  EXPECT_FALSE(rows.empty());
  return rows;
}

class PairsBesideLmp : public WithLmp {};
class PairRuns : public InScratchFolder {};

TEST_F(PairRuns, EveryStyleThatIsNotInThePotentialTableHasACase) {
  std::string all;
  for (const PairCase& one : pair_cases()) all += one.script;
  for (const StyleInfo& style : pair_styles()) {
    const std::string name = " " + std::string(style.name);
    if (style.form == PairForm::simple && name != " lj/cubic" && name != " colloid") continue;
    EXPECT_TRUE(contains(all, name + " ") || contains(all, name + "\n")) << name;
  }
}

TEST_F(PairsBesideLmp, FollowLmp) {
  write_pair_files();
  const std::vector<PairCase> cases = pair_cases();
  const auto logged = [&](const std::string& name, std::size_t at) {
    return "clear\n" + cases[at].script + kPairReport + "log " + name + std::to_string(at) +
           "\nrun 12 post no\nlog none\n";
  };
  std::string all;
  for (std::size_t at = 0; at < cases.size(); ++at) all += cases[at].tolerance > 0 ? logged("theirs", at) : "";
  screen_of_lmp(all);
  for (std::size_t at = 0; at < cases.size(); ++at) {
    if (cases[at].tolerance == 0) continue;
    SCOPED_TRACE(cases[at].script.substr(cases[at].script.find("pair_style")));
    screen_of(logged("ours", at));
    const auto rows = [&](const std::string& name) { return numeric_rows(read_file(name + std::to_string(at))); };
    ASSERT_EQ(rows("ours").size(), 3U);
    expect_near(rows("ours"), rows("theirs"), cases[at].tolerance);
  }
}

TEST_F(PairsBesideLmp, WriteTheTablesOfLmp) {
  write_pair_files();
  expect_same_files(
      {pair_mixture() +
           "pair_style lj/cut/coul/cut 2 3\npair_coeff * * 1 1\npair_write 1 2 40 r 0.8 3.2 ${out} A 0.5 -2",
       pair_mixture() + "pair_style buck 3\npair_coeff * * 3000 0.13 1.5\npair_write 1 1 9 r 0.5 1 ${out} A"},
      "pair_write 3 2 25 rsq 0.9 2.9 ${out} B", 1e-12);
}

TEST_P(SameBits, UnderEveryPairStyle) {
  write_pair_files();
  for (const PairCase& one : pair_cases()) {
    SCOPED_TRACE(one.script.substr(one.script.find("pair_style")));
    expect_bits_of_reference(one.script + kPairReport + "neighbor 0.05 bin\nrun 6\n");
  }
}

TEST_P(SameBits, WhenOverlappingAtomsLeaveTheFastPathOfSeveralLayers) {
  expect_bits_of_reference(pair_mixture() + R"(
create_atoms 1 single 0.0 0.0 0.12
set type 1 charge 0.7
pair_style hybrid/overlay lj/cut/coul/cut 2.5 dpd 1 1.5 5
pair_coeff * * lj/cut/coul/cut 1 1
pair_coeff * * dpd 10 2
)" + kPairReport + "unfix move\nfix move all nve/limit 0.02\nrun 6\n");
}

// Enough atoms for several threads and many blocks, and steps for several sorts.
TEST_P(SameBits, WithTraitsOfThousandsOfAtoms) {
  write_pair_files();
  const std::string block = "block 0 8 0 8 0 12";
  for (const std::string& start :
       {pair_metal(block) + "pair_style eam/fs\npair_coeff * * ab.fs B A A\ntimestep 0.004",
        pair_mixture(block) + "pair_style hybrid/overlay lj/cut/coul/cut 2.5 dpd/tstat 1 1 1.5 7\n"
                              "pair_coeff * * lj/cut/coul/cut 1 1\npair_coeff * * dpd/tstat 2"}) {
    const std::string script = start + "\nneighbor 0.1 bin\nfix move all nve\nthermo_modify format float %.17g\nrun 30";
    EXPECT_EQ(thermo_of_pairs(script, GetParam().options),
              thermo_of_pairs(script, on_cpu(GetParam().options.precision)));
  }
}

TEST_F(PairRuns, KeepTheirBitsWith_avx2_and_portable) {
  write_pair_files();
  for (const PairCase& one : pair_cases()) {
    SCOPED_TRACE(one.script.substr(one.script.find("pair_style")));
    const std::string script = one.script + "\nfix move all nve\nthermo_modify format float %.17g\nrun 2";
    for (const Precision precision : {Precision::mixed, Precision::float64}) {
      Options options = on_cpu(precision);
      const Table best = thermo_of_pairs(script, options);
      for (const auto set : {reduce::InstructionSet::portable, reduce::InstructionSet::avx2}) {
        options.instruction_set = set;
        if (set == reduce::best_instruction_set() || !reduce::is_supported(set)) continue;
        EXPECT_EQ(thermo_of_pairs(script, options), best) << reduce::name_of(set);
      }
    }
  }
}

TEST_F(PairRuns, SplitRunsAndRestartsChangeNoBit) {
  write_pair_files();
  const Options mixed = on_cpu(Precision::mixed);
  for (const PairCase& one : pair_cases()) {
    if (one.script.find("fix grow") != std::string::npos) continue;
    SCOPED_TRACE(one.script.substr(one.script.find("pair_style")));
    const auto run = [](int steps) { return "run " + std::to_string(steps) + " start 0 stop 12\n"; };
    const Table whole = thermo_of_pairs(one.script + kPairReport + run(12), mixed);
    const Table split =
        thermo_of_pairs(one.script + kPairReport + run(6) + "write_restart half\ngroup some id 1:9\n" + run(6), mixed);
    const Table restarted = thermo_of_pairs("read_restart half\n" + kPairReport + run(6), mixed);
    ASSERT_EQ(whole.size(), 3U);
    EXPECT_EQ(split, (Table{whole[0], whole[1], whole[1], whole[2]}));
    EXPECT_EQ(restarted, (Table{whole[1], whole[2]}));
  }
}

/// Each ends with its fixes, from the word `fix` on.
std::vector<std::string> pairs_in_moving_boxes() {
  const std::string tilted = "prism 0 4 0 3 0 3 0.5 0 -0.5";
  const std::string dpd = "pair_style dpd 1.1 1.6 3419\npair_coeff * * 25 4.5\n";
  return {pair_metal(tilted) +
              "pair_style eam/fs\npair_coeff * * ab.fs A A B\n"
              "fix move all npt temp 900 900 0.1 aniso 0 0 0.5\n",
          pair_chains() + "pair_style lj/cut/coul/cut 2.5\npair_coeff * * 1 0.9\nfix move all nph iso 1 1 1\n",
          pair_mixture() + dpd + "fix move all nph iso 1 1 1\n",
          pair_mixture(tilted) + dpd + "fix move all nve\nfix shear all deform 1 xy erate 0.5 remap v\n"};
}

const std::string kMovingReport = "thermo_style custom step temp pe press pxy vol\nthermo_modify format float %.17g\n";

TEST_F(PairsBesideLmp, FollowLmpUnderABarostat) {
  write_pair_files();
  const std::vector<std::string> cases = pairs_in_moving_boxes();
  expect_same_runs({cases[0] + kMovingReport, cases[1] + kMovingReport});
}

TEST_P(SameBits, UnderPairStylesInAMovingBox) {
  write_pair_files();
  for (const std::string& script : pairs_in_moving_boxes()) expect_bits_of_reference(script + kMovingReport + "run 12");
}

TEST_F(PairRuns, RestartsInAMovingBoxChangeNoBit) {
  write_pair_files();
  for (const std::string& script : pairs_in_moving_boxes()) {
    SCOPED_TRACE(script);
    const std::string fixes = script.substr(script.find("fix ")) + kMovingReport;
    const Table whole = thermo_of_pairs(script + kMovingReport + "run 12");
    const Table split =
        thermo_of_pairs(script + kMovingReport + "run 6 start 0 stop 12\nwrite_restart half\nrun 6 start 0 stop 12");
    EXPECT_EQ(split.back(), whole.back());
    EXPECT_EQ(thermo_of_pairs("read_restart half\n" + fixes + "run 6 start 0 stop 12").back(), whole.back());
  }
}

TEST_F(PairRuns, MixedPrecisionIsCloseToDouble) {
  write_pair_files();
  for (const PairCase& one : pair_cases()) {
    // A lookup jumps from one entry to the next.
    if (one.script.find("lookup") != std::string::npos) continue;
    SCOPED_TRACE(one.script.substr(one.script.find("pair_style")));
    const std::string script = one.script + "\nthermo_style custom pe fnorm\nthermo_modify format float %.17g\nrun 0";
    expect_near(thermo_of_pairs(script, on_cpu(Precision::mixed)), thermo_of_pairs(script), 1e-5);
  }
}

TEST_F(PairRuns, LjCubicHasTheEnergyAndPressureOfLmp) {
  const Table rows = thermo_of_pairs(R"(
lattice fcc 0.7
region cell block 0 3 0 3 0 4
create_box 2 cell
create_atoms 1 box
set group all type/fraction 2 0.4 17
mass * 1
pair_style lj/cubic
pair_coeff * * 1 1
pair_coeff 2 2 0.6 0.9
thermo_style custom pe press
run 0
)");
  // From LAMMPS of 22 July 2025, to the digits that it prints.
  expect_near(rows, {{-4.1426632, -4.06272}}, 1e-6);
}

TEST_F(PairRuns, AFormulaGivesTheStyleThatItSpells) {
  for (const std::string how : {"shift yes", "tail yes"}) {
    const std::string rest = fmt::format("\npair_modify {}{}run 12\n", how, kPairReport);
    expect_near(thermo_of_pairs(pair_mixture() + R"(pair_style formula 4*eps*((sig/r)^12-(sig/r)^6) 2.5
pair_coeff * * eps=1 sig=1
pair_coeff 1 2 sig=0.9 eps=1.5 2.0
)" + rest),
                thermo_of_pairs(pair_mixture() +
                                "pair_style lj/cut 2.5\npair_coeff * * 1 1\npair_coeff 1 2 1.5 0.9 2.0" + rest),
                1e-9);
  }
}

TEST_F(PairRuns, AFormulaWithAKinkIsWarnedOf) {
  const auto screen = [](const std::string& formula) {
    return screen_of(pair_mixture() + "pair_style formula " + formula + " 2.5\npair_coeff * *\nrun 0",
                     on_cpu(Precision::mixed));
  };
  EXPECT_TRUE(contains(screen("r^-12+abs(r-1.7)"), "not smooth near r = 1.7"));
  EXPECT_FALSE(contains(screen("r^-12+(r-1.7)^2"), "not smooth"));
}

TEST_F(PairRuns, DataFilesKeepCoefficients) {
  write_pair_files();
  for (const std::string style : {"lj/gromacs 1.8 2.5", "lj/cut/coul/debye 1.4 2.5", "lj/cubic", "formula"}) {
    for (const PairCase& one : pair_cases()) {
      const std::size_t at = one.script.find("pair_style " + style);
      if (at == std::string::npos) continue;
      const std::string head =
          one.script.substr(0, one.script.find('\n') + 1) + one.script.substr(at, one.script.find('\n', at) - at);
      const std::string report =
          "\nspecial_bonds lj/coul 1 1 1\ndielectric 1\npair_modify tail no\nthermo_style custom evdwl ecoul\nrun 0\n";
      const Table written = thermo_of_pairs(one.script + report + "write_data all.data pair ij");
      const std::string bonds = style == "formula" ? "\nbond_style harmonic" : "";
      EXPECT_EQ(thermo_of_pairs(fmt::format("{}{}\nread_data all.data{}", head, bonds, report)), written) << style;
    }
  }
}

const std::string kDpdWater = R"(
lattice fcc 3.0
region cell block 0 5 0 5 0 5
create_box 1 cell
create_atoms 1 box
mass 1 1
velocity all create 1 77 loop geom
pair_style dpd 1 1 34387
pair_coeff 1 1 25 4.5
timestep 0.01
fix move all nve
)";

double mean_of_column(const Table& rows, std::size_t first, std::size_t column) {
  double sum = 0;
  for (std::size_t row = first; row < rows.size(); ++row) sum += rows[row][column];
  return sum / static_cast<double>(rows.size() - first);
}

TEST_F(PairRuns, DpdWaterHasThePressureOfGrootAndWarrenAndKeepsItsMomentum) {
  const Table rows = thermo_of_pairs(kDpdWater + R"(
variable momentum equal abs(vcm(all,x))+abs(vcm(all,y))+abs(vcm(all,z))
thermo_style custom temp press v_momentum
thermo 10
run 4000
)",
                                     on_cpu(Precision::mixed));
  // The means of 37 time units have standard errors of about 0.005 and 0.03.
  EXPECT_NEAR(mean_of_column(rows, 30, 0), 1, 0.02);
  EXPECT_NEAR(mean_of_column(rows, 30, 1), 23.7, 0.15);
  for (const std::vector<double>& row : rows) EXPECT_LT(row[2], 1e-14);
}

TEST_F(PairRuns, DpdThermostatFollowsItsRampInRealUnits) {
  const Table rows = thermo_of_pairs(R"(
units real
lattice fcc 3.0
region cell block 0 10 0 10 0 10
create_box 1 cell
create_atoms 1 box
mass 1 1
velocity all create 1 77 loop geom
pair_style dpd/tstat 200 400 3 5
pair_coeff 1 1 200
timestep 0.25
fix move all nve
thermo_style custom temp pe
thermo 20
run 2000
)",
                                     on_cpu(Precision::mixed));
  // The gas lags behind the target's 351. LAMMPS of 22 July 2025 gave 339, and seeds scatter by 1.5.
  EXPECT_NEAR(mean_of_column(rows, 51, 0), 339, 5);
  EXPECT_EQ(rows.back()[1], 0);
}

TEST_F(PairRuns, DpdWithoutNoiseHasTheFrictionOfLmp) {
  write_pair_files();
  const Table rows = thermo_of_pairs(
      pair_chains() + "pair_style dpd 0 1.6 3419\npair_coeff * * 25 4.5\npair_coeff 1 2 40 2 1.9\n" +
      "velocity all create 1.2 4711 loop geom\nfix move all nve\nthermo_style custom temp pe press pxy\n" +
      "thermo_modify format float %.15g\nrun 20");
  // From LAMMPS of 22 July 2025, since Debian's lacks the style.
  expect_near(rows,
              {{1.2, 8.51063229359314, 7.09150962127768, 0.131528086093005},
               {1.22857909716143, 8.23684090506286, 6.62561148194747, 0.515347930649519}},
              1e-10);
}

TEST_F(PairRuns, DpdFeelsTheVelocityOfImagesUnderShear) {
  const std::string cold = replaced(replaced(kDpdWater, "dpd 1 1", "dpd 0 1"), "77 loop geom", "77");
  const Table rows = thermo_of_pairs(replaced(cold, "block 0 5 0 5 0 5", "prism 0 4 0 4 0 4 0 0 0") + R"(
fix shear all deform 1 xy erate 0.3 remap v
thermo_style custom temp pe press pxy
thermo_modify format float %.15g
run 60
)");
  // From LAMMPS of 22 July 2025.
  expect_near({rows.back()}, {{0.360552067180976, 4.01645599369119, 22.2390305873582, 0.223626749281816}}, 1e-10);
}

TEST_F(PairRuns, FaultyPairCommandsAreRefusedWithTheirCause) {
  write_pair_files();
  write_file("short.eam", read_file("a.eam").substr(0, 3000));
  write_file("words.eam", replaced(read_file("a.eam"), "e-01", "x"));
  const std::string mixture = pair_mixture();
  const std::string metal = pair_metal();
  const std::string hybrid = mixture + "pair_style hybrid lj/cut 2.5 soft 1 soft 2\n";
  const std::string formula = mixture + "pair_style formula a/r^b 2.5\n";
  const std::string table = mixture + "pair_style table linear 100\n";
  const std::pair<std::string, std::string> faults[] = {
      {"pair_style table bitmap 12", "bitmap"},
      {"pair_style table linear 100 pppm", "pppm"},
      {"pair_style hybrid", "sub-style is missing"},
      {"pair_style hybrid lj/cut 2.5 tersoff", "tersoff"},
      {"pair_style dpd -1 1 5", "must not be negative"},
      {"pair_style formula 4*(r 2.5", "`)` is missing"},
      {"dielectric 0", "must be positive"},
      {hybrid + "pair_coeff * * morse 1 1 1", "no sub-style morse; it has lj/cut soft soft"},
      {hybrid + "pair_coeff * * soft 3 1", "a number from 1 to 2"},
      {hybrid + "pair_coeff * * lj/cut 1 1\nrun 0", "no pair of types has the sub-style soft"},
      {hybrid + "pair_coeff 1 1 lj/cut 1 1\npair_coeff 2 2 soft 1 1\npair_coeff 3 3 soft 2 1\nrun 0",
       "types 1 2 are not set"},
      {hybrid + "pair_modify pair lj/cut special lj 0 0 1", "special"},
      {formula + "pair_coeff * * a=1", "`b` has no value"},
      {formula + "pair_coeff * * a=1 b=2 c=3", "no coefficient `c`"},
      {formula + "pair_coeff * * 1 2", "NAME=VALUE"},
      {formula + "pair_coeff * * a=1 b=2\npair_modify tail yes\nrun 0", "falls at least as fast"},
      {mixture + "pair_style formula sqrt(2-r) 2.5\npair_coeff * *\nrun 0", "not finite at its cutoff"},
      {table + "pair_coeff * * pairs.table ODD", "no table `ODD`; it has UNEVEN EVEN SQUARES"},
      {table + "pair_coeff * * pairs.table EVEN 2.6", "not within its distances"},
      {table + "pair_coeff * * pairs.table EVEN\ncreate_atoms 1 single 0 0 0.1\nrun 0", "below its first distance"},
      {metal + "pair_style table linear 100\npair_coeff * * pairs.table EVEN", "is for units lj"},
      {metal + "pair_style eam\npair_coeff 1 2 a.eam", "like types only"},
      {metal + "pair_style eam\npair_coeff * * short.eam", "short.eam"},
      {metal + "pair_style eam\npair_coeff * * words.eam", "words.eam:4"},
      {metal + "pair_style eam\npair_coeff * * absent.eam", "absent.eam"},
      {metal + "pair_style eam/alloy\npair_coeff * * ab.alloy A B", "each of the 3 atom types"},
      {metal + "pair_style eam/alloy\npair_coeff * * ab.alloy A B C", "no element `C`; it has A B"},
      {metal + "pair_style eam/alloy\npair_coeff * * ab.alloy A B NULL\nrun 0", "are not set"},
      {metal + "pair_style eam/fs\npair_coeff * * ab.alloy A B B", "ab.alloy"},
      {metal +
           "pair_style hybrid/overlay eam eam/fs\npair_coeff * * eam a.eam\npair_coeff * * eam/fs ab.fs A B B\nrun 0",
       "more than one eam"},
      {metal + "pair_style coul/cut 5\npair_coeff * *", "charge"},
      {mixture + "pair_style lj/gromacs 2 2.5\npair_coeff * * 1 1 2.2", "[inner cutoff]"},
      {mixture + "pair_style lj/cubic\npair_coeff * * 1 1 2.2", "`epsilon sigma`"},
      {mixture + "pair_style lj/cut 2.5\npair_coeff * * 1 1\npair_write 1 1 10 r 2 1 out A", "less than the outer"},
  };
  for (const auto& [script, cause] : faults) EXPECT_TRUE(contains(error_of(script), cause)) << script;
}

TEST_F(PairRuns, PotentialsAreFoundInTheFolderThatTheEnvironmentNames) {
  write_pair_files();
  const std::string rest = "pair_style eam\npair_coeff * * a.eam\nrun 0\n";
  const Table here = thermo_of_pairs(pair_metal() + rest);
  EXPECT_EQ(thermo_of_pairs(
                "shell mkdir library\nshell mv a.eam library/a.eam\nshell putenv LAMMPS_POTENTIALS=none:library\n" +
                pair_metal() + rest),
            here);
}

}  // namespace
}  // namespace lockstep::test

#include <random>
#include <sstream>

#include "analysis_support.hpp"

namespace lockstep::test {
namespace {

std::string comments_in(const std::string& text) {
  std::string comments;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with('#')) comments += line + '\n';
  }
  return comments;
}

class AveragesWithLmp : public WithLmp {
 protected:
  /// Each case ends in a fix `a` that is still to get its file.
  static void expect_same_results(const std::string& system, const std::vector<std::string>& cases, double tolerance) {
    std::vector<std::string> scripts;
    scripts.reserve(cases.size());
    for (const std::string& commands : cases) scripts.push_back(system + commands + " file ${out}");
    expect_same_files(scripts, "run 13 post no\nrun 27 post no\nunfix a", tolerance);
    for (std::size_t index = 0; index < cases.size(); ++index) {
      EXPECT_EQ(comments_in(read_file("ours" + std::to_string(index))),
                comments_in(read_file("theirs" + std::to_string(index))));
    }
  }
};

using Averages = InScratchFolder;

const std::string kAllDigits = " format \" %.15g\"";

TEST_F(AveragesWithLmp, OverTime) {
  const std::string fix = "variable s equal step\ncompute r all rdf 4\nfix a all ave/time ";
  expect_same_results(kMixture,
                      {fix + "2 3 10 c_thermo_temp c_thermo_press[2*4] v_s" + kAllDigits,
                       fix + "5 1 5 c_thermo_pe v_s ave running off 2" + kAllDigits,
                       fix + "1 2 4 c_thermo_pe v_s ave window 3 start 9" + kAllDigits,
                       fix + "5 2 10 c_thermo_pe ave running overwrite title1 \"# one\" title2 \"# two\"",
                       fix + "2 2 8 c_thermo_press c_thermo_press mode vector ave window 2" + kAllDigits,
                       fix + "2 2 8 c_r[*] mode vector off 2 ave running overwrite title3 \"# three\"",
                       "fix b all ave/time 1 4 4 c_thermo_pe c_thermo_temp\n" + fix + "4 2 12 f_b[*]" + kAllDigits},
                      1e-9);
}

TEST_F(AveragesWithLmp, InThermoRowsWithTheirNormalisation) {
  expect_same_runs({with_columns(kMixture + R"(
compute r all rdf 4
fix a all ave/time 2 3 10 c_thermo_pe
fix b all ave/time 2 3 10 c_thermo_temp c_thermo_pe c_thermo_temp[2]
fix c all ave/time 2 3 10 c_thermo_temp mode vector
fix d all ave/time 2 3 10 c_r[*] mode vector
fix h all ave/histo 2 3 10 -1 1 5 vx mode vector)",
                                 "f_a f_b[*] f_c[2] f_d[3][2] f_h[1] f_h[2] f_h[2][2]")});
}

TEST_F(AveragesWithLmp, OverChunksOfEveryShape) {
  std::vector<std::string> cases;
  for (const std::string chunks : {
           "bin/1d z lower 0.7",
           "bin/1d y center 0.15 units reduced region slab",
           "bin/2d y upper 2.5 x 0.3 1.9 units box",
           "bin/3d x lower 2 z lower 1.5 y center 3",
           "bin/1d x 0.1 0.5 bound x 1.2 2.9",
           "bin/2d x 5.1 0.5 y -3 1 bound x 1.2 upper bound y 1 2 discard no",
           "bin/2d x lower 0.4 y lower 0.4 region slab compress yes",
           "bin/1d x lower 0.5 ids nfreq",
           "bin/1d x lower 0.5 ids once",
           "bin/sphere 1 2 1.5 0.4 1.9 3",
           "bin/sphere 0.1 0.2 0.3 0 0.45 4 units reduced pbc yes discard yes",
           "bin/cylinder y lower 1.5 1 2 0.3 1.8 3 pbc yes",
           "bin/cylinder z center 0.3 0.5 0.4 0 0.4 2 units reduced discard yes",
           "type",
           "type limit 4 exact",
           "v_id",
           "v_id limit 5 max discard no",
           "v_id compress yes",
       }) {
    cases.push_back("variable id atom 2*(id%7)+1.5\ncompute c part chunk/atom " + chunks +
                    "\nfix a all ave/chunk 3 4 12 c vx density/mass temp" + kAllDigits);
  }
  expect_same_results(kMixture, cases, 1e-9);
}

TEST_F(AveragesWithLmp, OverChunksWithEveryNorm) {
  std::vector<std::string> cases;
  for (const std::string keywords : {"norm all cdof -2 ave running", "norm sample adof 2 cdof 1 ave window 2",
                                     "norm none", "bias b", "bias p adof 1", "bias r ave running overwrite"}) {
    cases.push_back(R"(
compute k all ke/atom
compute n all coord/atom cutoff 1.3
compute b part temp/com
compute p all temp/partial 0 1 0
compute r part temp/region slab
compute c all chunk/atom bin/1d x lower 0.8
fix a heavy ave/chunk 2 4 10 c vy fz mass density/number density/mass temp c_k c_n )" +
                    keywords + kAllDigits);
  }
  expect_same_results(kMixture, cases, 1e-9);
  expect_same_results(kSheet,
                      {"compute c all chunk/atom bin/1d y lower 0.23 units reduced\n"
                       "fix a all ave/chunk 2 4 10 c density/number temp" +
                       kAllDigits},
                      1e-9);
}

TEST_F(AveragesWithLmp, Histograms) {
  const std::string start = "variable s equal step\ncompute k all ke/atom\ncompute n all coord/atom cutoff 1.3\n";
  expect_same_results(kMixture,
                      {start + "fix a part ave/histo 2 3 10 -1 1.5 7 vx vy mode vector",
                       start + "fix a all ave/histo 2 3 10 -1 1 6 vz mode vector beyond end ave running",
                       start + "fix a all ave/histo 5 1 5 8 11 3 c_n mode vector beyond extra ave window 3",
                       start + "fix a all ave/histo 1 5 10 10 30 4 v_s c_thermo_pe start 15 ave running overwrite",
                       start + "fix a all ave/histo 2 3 10 -4 1 5 c_thermo_press mode vector",
                       start + "fix a heavy ave/histo/weight 2 3 10 7 13 5 c_n c_k mode vector"},
                      1e-9);
}

TEST_F(Averages, RunsThatAreSplitAtRandomGiveTheSameFilesAndLeaveTheAtomsAlone) {
  const std::string analysis = R"(
compute m all msd com yes
compute c all chunk/atom bin/1d x lower 1 ids nfreq
fix t all ave/time 1 3 4 c_m[4] c_thermo_press ave window 3 file time format " %.17g"
fix p all ave/atom 2 2 6 vx
fix s all store/state 5 fy
fix c all ave/chunk 6 2 12 c temp f_p f_s file chunk format " %.17g"
fix h all ave/histo 5 1 5 -2 2 9 vx mode vector ave running file histogram
)";
  const auto files = [] { return read_file("time") + read_file("chunk") + read_file("histogram"); };
  const std::uint64_t hash = hash_after(kMixture + "run 36");
  EXPECT_EQ(hash_after(kMixture + analysis + "run 36"), hash);
  const std::string unbroken = files();
  std::mt19937 random(11);
  for (int trial = 0; trial < 3; ++trial) {
    std::string runs;
    for (std::uint64_t step = 0; step < 36; step += random() % 9) runs += "run " + std::to_string(step) + " upto\n";
    EXPECT_EQ(hash_after(kMixture + analysis + runs + "run 36 upto"), hash);
    EXPECT_EQ(files(), unbroken) << runs;
  }
}

TEST_F(Averages, ALimitActsOnTheIdsBeforeOrAfterCompression) {
  for (const std::string keywords : {"limit 7 max compress yes", "compress yes limit 2 max"}) {
    screen_of(kLiquid + "variable id atom 3*(id%4)+2\ncompute c all chunk/atom v_id " + keywords +
              "\nfix a all ave/chunk 1 1 1 c mass file out\nrun 0");
    EXPECT_EQ(numeric_rows(read_file("out")), (Table{{0, 2, 128}, {1, 2, 64, 1}, {2, 5, 64, 1}})) << keywords;
  }
}

TEST_F(Averages, GlobalValuesCanHaveWeights) {
  screen_of(kLiquid + "variable s equal step\nvariable w equal 2*step\n" +
            "fix a all ave/histo/weight 1 4 4 0.5 3.5 2 v_s v_w file out\nrun 4");
  expect_near(numeric_rows(read_file("out")), {{4, 2, 12, 8, 1, 4}, {1, 1.25, 2, 1.0 / 6}, {2, 2.75, 10, 5.0 / 6}},
              1e-6);
}

TEST_F(Averages, BeginAnewWhenTheStepIsReset) {
  screen_of(kMixture + "variable s equal step\nfix a all ave/time 2 2 10 v_s file out\n" +
            "run 19\nreset_timestep 0\nrun 10\nreset_timestep 49\nrun 11");
  EXPECT_EQ(numeric_rows(read_file("out")), (Table{{10, 9}, {10, 9}, {60, 59}}));
}

TEST_F(Averages, AppendKeepsWhatTheFileHolds) {
  write_file("out", "7 7\n");
  screen_of(kMixture +
            "variable s equal step\nfix a all ave/time 2 1 2 v_s ave running overwrite format %.1f append out\nrun 4");
  EXPECT_EQ(numeric_rows(read_file("out")), (Table{{7, 7}, {4, 2}}));
}

TEST_F(Averages, BadInputGetsItsCauseAndSparesTheFile) {
  write_file("kept", "kept");
  const std::pair<std::string, std::string> cases[] = {
      {"ave/time 3 2 10 c_thermo_pe file kept", "multiple"},
      {"ave/time 5 3 10 c_thermo_pe file kept", "product"},
      {"ave/time 1 1 1 c_none file kept", "no compute `none`"},
      {"ave/time 1 1 1 c_thermo_pe mode vector file kept", "mode scalar"},
      {"ave/time 1 1 1 c_thermo_pe off 2 file kept", "the last value is 1"},
      {"ave/time 1 1 1 c_thermo_pe overwrite file kept", "ave running"},
      {"ave/time 1 1 1 c_thermo_pe format %s file kept", "%s"},
      {"ave/time 1 1 1 c_thermo_pe file missing/out", "cannot write"},
      {"ave/time 1 1 1 c_thermo_pe file /dev/full", "cannot write"},
      {"ave/time 1 1 9 c_thermo_pe\nuncompute thermo_pe\nrun 0", "no compute `thermo_pe`"},
      {"ave/chunk 1 1 1 thermo_pe vx file kept", "not a chunk/atom"},
      {"ave/histo 1 1 1 1 0 5 vx mode vector file kept", "lower end"},
      {"ave/histo 1 1 1 0 1 5 vx file kept", "mode vector"},
      {"ave/histo 1 1 1 0 1 5 vx mode vector kind local", "not a local one"},
      {"ave/histo/weight 1 1 1 0 1 5 vx mode vector file kept", "two inputs"},
      {"ave/atom 1 1 1 c_thermo_pe", "not a value for each atom"},
      {"store/state 0 radius", "`radius`"},
  };
  for (const auto& [fix, cause] : cases) EXPECT_TRUE(contains(error_of(kMixture + "fix a all " + fix), cause)) << fix;
  EXPECT_EQ(read_file("kept"), "kept");
}

}  // namespace
}  // namespace lockstep::test

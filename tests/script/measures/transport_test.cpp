// The heat flux, time correlations, and the mean squared displacement over many origins.

#include <cmath>

#include "measure_cases.hpp"
#include "same_bits.hpp"

namespace lockstep::test {
namespace {

using Transport = InScratchFolder;

const std::string kFluxOfParts = R"(
compute t all temp/com
compute k part ke/atom
compute u heavy pe/atom pair
compute s all stress/atom t
compute j part heat/flux k u s
)";

const std::string kFluxBetweenWalls = "boundary p p f\n" + kMixture + R"(
change_box all z delta -1 0.5 units box
fix walls all wall/lj93 zlo EDGE 1 1 2.5 zhi EDGE 1 1 2.5
fix_modify walls virial yes
)" + kFlux;

const std::string kArgonFlux = R"(
units real
lattice fcc 5.3
region cell block 0 3 0 3 0 3
create_box 1 cell
create_atoms 1 box
mass 1 40
velocity all create 100 1 loop geom
pair_style lj/cut 7
pair_coeff * * 0.2 3.4
fix move all nve
)" + kFlux;

/// One atom at rest, and three series.
const std::string kSeries = R"(
region cell block 0 4 0 4 0 4
create_box 1 cell
create_atoms 1 single 1 1 1
mass 1 1
variable a equal step+1
variable b equal (step+1)^2
variable c equal 1
)";

TEST_F(WithLmp, HeatFlux) {
  expect_same_runs({with_columns(kMixture + kFlux, "c_j[*]"), with_columns(kChains + kFluxOfParts, "c_j[*]"),
                    with_columns(kSheet + kFlux, "c_j[*]"), with_columns(kFluxBetweenWalls, "c_j[*]"),
                    with_columns(kArgonFlux, "c_j[*]"), with_columns(kLeaningMixture + kFlux, "c_j[*]")});
}

TEST_P(SameBits, HeatFlux) {
  const std::string overlap = "create_atoms 1 single 0.3 0 0 units box\nunfix move\n";
  for (const std::string& commands : {kMixture + kFlux, kChains + kFluxOfParts, kFluxBetweenWalls,
                                      kMixture + overlap + kFlux, kLeaningMixture + kFlux}) {
    expect_bits_of_reference(with_columns(commands, "c_j[*]") + "thermo 2\nrun 4\n");
  }
}

TEST_F(Transport, ThreadsShareTheHeatFluxAsTheReferenceDoes) {
  const std::string script = with_columns(replaced(kMixture, "0 4 0 4 0 4", "0 7 0 7 0 8") + kFlux, "c_j[*]") + "run 2";
  Options reference = on_cpu(Precision::mixed);
  reference.device = Device::reference;
  const std::string screen = screen_of(script, on_cpu(Precision::mixed, 3));
  expect_near(numeric_rows(screen), numeric_rows(screen_of(script, reference)), 0);
}

TEST_F(WithLmp, CorrelationsOnEvenLags) {
  std::vector<std::string> cases;
  for (const char* const keywords : {"", "type upper", "type lower start 11", "type auto/upper prefactor 2 ave running",
                                     "type auto/lower", "type full ave running overwrite"}) {
    cases.push_back(kSeries + "fix c all ave/correlate 2 3 8 v_a v_b v_c file ${out} " + keywords);
  }
  cases.push_back(kMixture + kFlux + "fix c all ave/correlate 1 8 8 c_j[1*3] c_thermo_press[4] file ${out}");
  expect_same_files(cases, "run 10 post no\nrun 6 post no\nrun 8 post no\nunfix c", 1e-5);  // files have six digits
  expect_same_runs(
      {with_columns(kMixture + "variable p equal c_thermo_press[4]\nfix c all ave/correlate 2 5 10 v_p ave running\n"
                               "variable integral equal trap(f_c[3])",
                    "f_c[2][1] f_c[2][2] f_c[5][3] v_integral")});
}

TEST_F(Transport, CorrelationsOnLogarithmicLags) {
  screen_of(kSeries +
            "fix c all ave/correlate/long 2 48 v_a v_c type auto/upper nlen 6 ncount 3 start 5 file c.txt\nrun 48");
  // From LAMMPS 2025, since Debian's has no such fix.
  expect_near(numeric_rows(read_file("c.txt")),
              {{0, 945, 28, 1},
               {0.01, 929.667, 27, 1},
               {0.02, 913, 26, 1},
               {0.03, 895, 25, 1},
               {0.04, 875.667, 24, 1},
               {0.05, 855, 23, 1},
               {0.06, 765, 21, 1},
               {0.09, 693, 18, 1},
               {0.12, 609, 15, 1},
               {0.15, 513, 12, 1}},
              0);
}

/// Each frame's unwrapped positions.
std::vector<Table> frames_in(const std::string& dump) {
  std::vector<Table> frames;
  for (const std::vector<double>& row : numeric_rows(dump)) {
    if (row.size() != 4) continue;
    if (row[0] == 1) frames.emplace_back();
    frames.back().emplace_back(row.begin() + 1, row.end());
  }
  return frames;
}

std::vector<double> displacement_row(const std::vector<Table>& frames, std::size_t lag, std::size_t spacing) {
  std::vector<double> row(7);
  double fourth = 0;
  for (std::size_t origin = 0; origin + lag < frames.size(); origin += spacing, ++row[6]) {
    for (std::size_t atom = 0; atom < frames[0].size(); ++atom) {
      double square = 0;
      for (int axis = 0; axis < 3; ++axis) {
        const double shift = frames[origin + lag][atom][axis] - frames[origin][atom][axis];
        row[1 + axis] += shift * shift;
        square += shift * shift;
      }
      row[4] += square;
      fourth += square * square;
    }
  }
  const double count = row[6] * static_cast<double>(frames[0].size());
  for (int column = 1; column <= 4; ++column) row[column] /= count;
  row[0] = 2 * 0.005 * static_cast<double>(lag);
  row[5] = 0.6 * fourth / count / (row[4] * row[4]) - 1;
  return row;
}

TEST_F(Transport, DisplacementOverManyOriginsIsThatOfTheTrajectory) {
  screen_of(kLeaningMixture + "group first id 1:40\nfix m first ave/msd 2 100 points 4 levels 4\n" +
            array_to_file("f_m", 100) +
            "dump d first custom 2 path.txt id xu yu zu\ndump_modify d format float %.17g\nrun 100");
  const std::vector<Table> frames = frames_in(read_file("path.txt"));
  ASSERT_EQ(frames.size(), 51U);
  Table expected;
  for (const auto& [lag, spacing] :
       {std::pair(1, 1), {2, 1}, {3, 1}, {4, 1}, {6, 2}, {8, 2}, {12, 4}, {16, 4}, {24, 8}, {32, 8}})
    expected.push_back(displacement_row(frames, lag, spacing));
  expect_near(last_array(10), expected, 1e-12);
}

TEST_F(Transport, DisplacementCanLeaveOutTheDrift) {
  const std::string drifting = kLiquid + "velocity all set 1 2 2 units box\nfix move all nve\n";
  const auto rows = [&](const std::string& keywords) {
    screen_of(drifting + "fix m all ave/msd 10 20 points 2 levels 1 file m.txt " + keywords + "\nrun 20");
    return numeric_rows(read_file("m.txt"));
  };
  expect_near(
      rows(""),
      {{0, 0}, {20, 2}, {1, 0.05, 0.0025, 0.01, 0.01, 0.0225, -0.4, 2}, {2, 0.1, 0.01, 0.04, 0.04, 0.09, -0.4, 1}},
      1e-12);
  EXPECT_LT(rows("com yes").back().at(5), 1e-20);
}

TEST_F(Transport, SeriesGoOnAcrossRunsAndRestarts) {
  for (const auto& [fix, rows] : {std::pair("ave/msd 2 40 points 2 levels 4 com yes", 5),
                                  {"ave/correlate/long 2 40 c_thermo_press[4*5] type full nlen 4 ncorr 3", 8}}) {
    SCOPED_TRACE(fix);
    const std::string measuring = "fix m all " + std::string(fix) + "\n" + array_to_file("f_m", 40);
    screen_of(kMixture + measuring + "run 40", on_cpu(Precision::mixed));
    const Table whole = last_array(rows);
    ASSERT_GT(whole.back().back(), 0);
    screen_of(kMixture + measuring + "run 13\nrun 9\nwrite_restart half\nrun 18", on_cpu(Precision::mixed, 2));
    expect_near(last_array(rows), whole, 0);
    screen_of("read_restart half\nfix move all nve\n" + measuring + "run 18", on_cpu(Precision::mixed));
    expect_near(last_array(rows), whole, 0);
    EXPECT_TRUE(contains(error_of("read_restart half\n" + replaced(measuring, " 2 40", " 4 40")), "other settings"));
  }
}

TEST_P(SameBits, DisplacementOverManyOrigins) {
  expect_bits_of_reference(with_columns(kMixture + "fix m part ave/msd 1 12 points 2 levels 3 com yes",
                                        "f_m[1][2] f_m[2][3] f_m[3][4] f_m[4][5] f_m[4][6]") +
                           "run 7\ngroup other id 1\nrun 5\n");
}

TEST_F(Transport, MistakesAreNamed) {
  const std::pair<std::string, const char*> cases[] = {
      {kFlux + "compute bad all heat/flux u k s", "needs a compute ke/atom"},
      {kFlux + "uncompute s\nrun 0", "`s`"},
      {"fix c all ave/correlate 3 2 10 c_thermo_pe", "multiple"},
      {"fix c all ave/correlate 2 9 10 c_thermo_pe", "ave running"},
      {"fix c all ave/correlate 2 2 10 c_thermo_pe type upper", "two values"},
      {"fix c all ave/correlate 1 2000000000 10 c_thermo_pe ave running", "more than"},
      {"fix c all ave/correlate/long 2 10 c_thermo_pe nlen 5", "multiple"},
      {"fix c all ave/msd 2 10 points 3", "even"}};
  for (const auto& [commands, cause] : cases) EXPECT_TRUE(contains(error_of(kMixture + commands), cause)) << commands;
}

}  // namespace
}  // namespace lockstep::test

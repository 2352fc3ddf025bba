#include "fix_cases.hpp"
#include "same_bits.hpp"
#include "with_lmp.hpp"

namespace lockstep::test {
namespace {

using script::Interpreter;

const std::vector<std::string> kMinimizers{
    "min_style cg",
    "min_style cg\nmin_modify line forcezero norm max",
    "min_style cg\nmin_modify line backtrack norm inf",
    "min_style sd",
    "min_style fire",
    "min_style fire\nmin_modify integrator verlet",
    "min_style fire\nmin_modify integrator leapfrog halfstepback no",
    "min_style fire\nmin_modify integrator eulerexplicit tmax 4 initialdelay no",
};

/// 32 atoms near a piece of crystal, with no pair at the cutoff.
const std::string kCluster = R"(
boundary f f f
lattice fcc 1.0
region cell block -2 4 -2 4 -2 4
region piece block 0 1.9 0 1.9 0 1.9
create_box 1 cell
create_atoms 1 region piece
mass 1 1
displace_atoms all random 0.05 0.05 0.05 3
pair_style lj/cut 9
pair_coeff 1 1 1 1
neigh_modify every 1 delay 0 check no
thermo_style custom step pe fnorm fmax press
thermo_modify norm no format float %.17g
)";

using Minimize = InScratchFolder;
using MinimizeAgainstLmp = WithLmp;

TEST_F(Minimize, ReachesThePublishedClusterMinima) {
  for (const auto& [name, minimum] : {std::pair{"lj13", -44.326801}, {"lj55", -279.248470}}) {
    const std::string path = shared_path(std::string("reference/start.") + name);
    if (!file_exists(path)) GTEST_SKIP() << path << " is absent";
    for (const std::string style : {"cg", "sd", "fire"}) {
      Interpreter interpreter(on_cpu(Precision::mixed));
      interpreter.run_text("boundary f f f\nread_data " + path +
                           "\npair_style lj/cut 30\npair_coeff 1 1 1 1\nthermo_modify norm no\nmin_style " + style +
                           "\nminimize 0 1e-10 20000 100000");
      EXPECT_NEAR(interpreter.evaluate("pe"), minimum, 1e-6) << name << ' ' << style;
      EXPECT_LT(interpreter.evaluate("fnorm"), 1e-10) << name << ' ' << style;
    }
  }
}

TEST_F(MinimizeAgainstLmp, EveryStyleEndsInItsMinimum) {
  const std::string start = kCluster +
                            "fix f all indent 5 plane z 0.3 lo units box\nfix_modify f energy yes\n"
                            "group held id 1 2 3\nfix g held setforce 0 0 0\n";
  const std::string end = "\nminimize 0 1e-8 20000 100000";
  const std::vector<double> theirs =
      numeric_rows(screen_of_lmp(start + "min_style fire" + end + "\nprint $(pe:%.15g)")).back();
  for (const std::string& style : kMinimizers) {
    Interpreter interpreter(on_cpu(Precision::mixed));
    interpreter.run_text(start + style + end);
    EXPECT_NEAR(interpreter.evaluate("pe"), theirs.at(0), 1e-9) << style;
  }
}

TEST_F(MinimizeAgainstLmp, TheFirstIterationsAreTheSame) {
  expect_same_files({kCluster, kCluster + "min_style sd", kCluster + "min_style fire",
                     kCluster + "min_style fire\nmin_modify integrator verlet"},
                    "thermo 5\nlog ${out}\nminimize 0 0 25 1000\nlog none", 1e-6);
}

TEST_F(Minimize, KeepsDoublePrecisionUntilTheAtomsMove) {
  Interpreter interpreter(on_cpu(Precision::mixed));
  interpreter.run_text(kCluster + "minimize 0 1e-10 1000 10000");
  const double energy = interpreter.evaluate("pe");
  interpreter.run_text("velocity all create 1e-20 5\nfix move all nve\nrun 0\nwrite_restart relaxed.restart");
  EXPECT_EQ(interpreter.evaluate("pe"), energy);
  EXPECT_LT(interpreter.evaluate("fmax"), 1e-10);
  interpreter.run_text("run 30");
  EXPECT_GT(interpreter.evaluate("fmax"), 1e-7);
  EXPECT_EQ(state_hash(interpreter.simulation().system()),
            hash_after("read_restart relaxed.restart\nfix move all nve\nrun 30"));
}

TEST_F(Minimize, PartsAtomsThatOverlap) {
  for (const std::string style : {"cg", "sd", "fire"}) {
    Interpreter interpreter(on_cpu(Precision::mixed));
    interpreter.run_text(
        "region cell block 0 7 0 7 0 7\ncreate_box 1 cell\ncreate_atoms 1 random 290 1357 cell\nmass 1 1\n"
        "pair_style lj/cut 2.5\npair_coeff 1 1 1 1\nmin_style " +
        style);
    ASSERT_GT(interpreter.evaluate("fmax"), 1e10);
    interpreter.run_text("minimize 1e-6 1e-6 1000 10000\nvelocity all create 1 3\nfix move all nve\nrun 100");
    EXPECT_NEAR(interpreter.evaluate("pe"), -5.9, 0.4) << style;
  }
}

TEST_F(Minimize, StopsAtItsLimits) {
  EXPECT_TRUE(contains(screen_of(kCluster + "minimize 0 0 0 100"), "Iterations, force evaluations = 0 0"));
  EXPECT_TRUE(contains(screen_of(kCluster + "minimize 0 0 3 100"), "= max iterations"));
  EXPECT_TRUE(contains(screen_of(kCluster + "minimize 0 0 100 3"), "= max force evaluations"));
  EXPECT_TRUE(contains(screen_of(kCluster + "minimize 1e-3 0 100 1000"), "= energy tolerance"));
  EXPECT_TRUE(contains(screen_of(kCluster + "fix f all setforce 0 0 0\nminimize 0 0 100 1000"), "= forces are zero"));
  EXPECT_EQ(
      numeric_rows(
          screen_of(kCluster + "variable s equal step\nfix h all halt 1 v_s > 2 error continue\nminimize 0 0 99 999"))
          .at(1)
          .at(0),
      3);
  EXPECT_TRUE(contains(error_of(kCluster + "min_style hftn"), "`hftn`"));
}

TEST_P(SameBits, EveryMinimizer) {
  for (const std::string& style : kMinimizers) {
    expect_bits_of_reference(slab("p p s") +
                             ending({"fix f heavy aveforce 0 NULL 0.1\nfix move all nve\n" + style, "fnorm"}) +
                             "thermo 3\nminimize 0 0 8 100\nrun 4");
  }
}

}  // namespace
}  // namespace lockstep::test

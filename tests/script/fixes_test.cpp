#include <sstream>

#include "fix_cases.hpp"
#include "same_bits.hpp"
#include "with_lmp.hpp"

namespace lockstep::test {
namespace {

std::vector<std::string> scripts_of(const std::vector<FixCase>& cases) {
  std::vector<std::string> scripts;
  scripts.reserve(cases.size());
  for (const FixCase& one : cases) scripts.push_back(slab() + ending(one));
  return scripts;
}

std::vector<std::string> every_script() {
  std::vector<std::string> all;
  for (const auto* cases :
       {&kIntegratorCases, &kThermostatCases, &kForceCases, &kWallCases, &kRegionWallCases, &kNoiseCases}) {
    for (const std::string& script : scripts_of(*cases)) all.push_back(script);
  }
  return all;
}

using FixesAgainstLmp = WithLmp;

TEST_F(FixesAgainstLmp, Integrators) { expect_same_runs(scripts_of(kIntegratorCases)); }
TEST_F(FixesAgainstLmp, ThermostatsAndConstraints) { expect_same_runs(scripts_of(kThermostatCases)); }
TEST_F(FixesAgainstLmp, Forces) { expect_same_runs(scripts_of(kForceCases)); }
TEST_F(FixesAgainstLmp, Walls) { expect_same_runs(scripts_of(kWallCases)); }

// The outputs of wall/region in Debian's lmp stay those of the first step.
TEST_F(FixesAgainstLmp, WallsOfRegions) {
  expect_same_files(scripts_of(kRegionWallCases),
                    "log ${out}\nrun 0 post no\nthermo_style custom step temp epair press\n"
                    "thermo_modify format float %.17g\nrun 40 post no\nlog none",
                    1e-9);
}

TEST_F(FixesAgainstLmp, OpenFaces) {
  std::vector<std::string> scripts;
  for (const char* boundary : {"p p s", "s s s", "p m fs"}) {
    scripts.push_back(slab(boundary) + ending({"fix move all nve", "atoms xlo xhi ylo zlo zhi"}));
  }
  expect_same_runs(scripts);
}

TEST_F(FixesAgainstLmp, EverySystemOfUnits) {
  // Argon: length, energy, mass and time.
  const std::vector<std::pair<std::string, std::string>> systems{{"real", "3.4 0.238 39.95 2156"},
                                                                 {"metal", "3.4 0.0103 39.95 2.156"},
                                                                 {"si", "3.4e-10 1.65e-21 6.63e-26 2.156e-12"},
                                                                 {"cgs", "3.4e-8 1.65e-14 6.63e-23 2.156e-12"},
                                                                 {"micro", "3.4e-4 1.65e-6 6.63e-11 2.156e-6"},
                                                                 {"nano", "0.34 1.65 6.63e-5 2.156e-3"}};
  std::vector<std::string> scripts;
  for (const auto& [units, numbers] : systems) {
    std::istringstream values(numbers);
    std::string script = "units " + units + "\n";
    for (std::string value; const char* name : {"s", "e", "m", "t"}) {
      values >> value;
      script += std::string("variable ") + name + " equal " + value + "\n";
    }
    scripts.push_back(script + R"(boundary p p f
lattice fcc $(1.7*v_s)
region cell block 0 4 0 4 -0.6 3.1
create_box 1 cell
region filled block INF INF INF INF -0.1 2.6
create_atoms 1 region filled
mass 1 $m
velocity all create 150 77
pair_style lj/cut $(2.2*v_s)
pair_coeff 1 1 $e $s
neighbor $(0.3*v_s) bin
neigh_modify every 1 delay 0 check no
timestep $(0.005*v_t)
fix 1 all nvt temp 100 120 $(0.1*v_t)
fix 2 all wall/lj93 zlo EDGE $e $s $(2*v_s) zhi EDGE $e $s $(2*v_s)
fix 3 all gravity $(0.1*v_e/v_s/v_m) vector 1 0 0
fix 4 all viscous $(0.2*v_e*v_t/v_s/v_s)
fix 5 all temp/berendsen 90 90 $t
variable energy equal c_thermo_pe/v_e
variable kinetic equal ke/v_e
variable bath equal ecouple/v_e
variable wall equal f_2/v_e
thermo_style custom step temp press pe v_energy v_kinetic v_bath v_wall
thermo_modify format float %.17g
)");
  }
  expect_same_files(scripts, "thermo 10\nlog ${out}\nrun 40 post no\nlog none", 1e-7);
}

TEST_P(SameBits, EveryFix) {
  for (const std::string& script : every_script()) expect_bits_of_reference(script + "thermo 5\nrun 12");
}

TEST_P(SameBits, OpenFacesAndLostAtoms) {
  for (const char* boundary : {"s s s", "f f m"}) {
    expect_bits_of_reference(
        slab(boundary) + "velocity all scale 9\n" +
        ending({"fix f all nvt temp 9 12 0.3\nfix g heavy spring/self 2\nfix h all temp/rescale 4 9 9 0 0.1",
                "atoms f_f f_g zhi"}) +
        "thermo_modify lost ignore\nrun 40");
  }
}

TEST_P(SameBits, AnAtomThatOutrunsItsFrame) {
  expect_bits_of_reference(slab("s p s") + "set atom 1 x -3 vx -30000\n" + ending({"fix f all nve", "xlo"}) + "run 40");
}

using Fixes = InScratchFolder;

TEST_F(Fixes, SplittingARunChangesNoBit) {
  for (const std::string& script : every_script()) {
    SCOPED_TRACE(script);
    EXPECT_EQ(hash_after(script + "run 25"),
              hash_after(script + "run 13 start 0 stop 25\ngroup late id 3\nthermo 3\nrun 12 start 0 stop 25"));
  }
}

TEST_F(Fixes, AWallAroundAUnionIsOneAroundItsParts) {
  const auto hash_with = [](const std::string& side, const std::string& whole) {
    return hash_after(slab() + "region a sphere 1.6 2 3.9 0.8" + side + "\nregion b sphere 2.4 2 3.9 0.8" + side +
                      "\nregion r " + whole + "\n" + kMoving + "all wall/region r lj93 1 1 2.5\nrun 10");
  };
  EXPECT_EQ(hash_with("", "union 2 a b side out"), hash_with(" side out", "intersect 2 a b"));
}

TEST_F(Fixes, ARedefinedVariableRenewsTheForces) {
  script::Interpreter interpreter(on_cpu());
  interpreter.run_text(slab() +
                       "variable push equal 1\nfix f all setforce v_push 0 0\nrun 0\nvariable push equal 2\nrun 0");
  EXPECT_EQ(interpreter.evaluate("fx[5]"), 2);
  interpreter.run_text("variable push equal 3+step\nrun 0\nvariable push equal 4+step\nrun 0");
  EXPECT_EQ(interpreter.evaluate("fx[5]"), 4);
  interpreter.run_text("variable part equal 1\nvariable push equal v_part+0*temp\nrun 0\nvariable part equal 5\nrun 0");
  EXPECT_EQ(interpreter.evaluate("fx[5]"), 5);
}

TEST_F(Fixes, SoDoAChangedRegionGroupAndStore) {
  const auto force_after = [](const std::string& commands) {
    script::Interpreter interpreter(on_cpu());
    interpreter.run_text(slab() + "pair_style none\n" + commands + "\nrun 0");
    return interpreter.evaluate("fx[1]");
  };
  EXPECT_EQ(force_after("region r sphere 0 0 0 1\nfix f all addforce 3 0 0 region r\nrun 0\nregion r delete\nregion r "
                        "sphere 2 2 2 1"),
            0);
  EXPECT_EQ(force_after("group g id 2\nvariable a atom 3*gmask(g)\nfix f all addforce v_a 0 0\nrun 0\ngroup g id 1"),
            3);
  EXPECT_EQ(force_after("fix s all store/state 0 type\nvariable a atom f_s\nfix f all addforce v_a 0 0\nrun 0\nfix s "
                        "all store/state 0 z\n"
                        "fix s all store/state 0 fz"),
            0);
}

TEST_F(Fixes, ARestartGivesStateOnlyToWhatTakesItUp) {
  screen_of(kLiquid +
            "variable a equal 0.5\nfix a all adapt 10 pair lj/cut epsilon * * v_a\nfix 1 all nve\ncompute m all "
            "msd\nrun 13\nwrite_restart r");
  script::Interpreter interpreter(on_cpu());
  interpreter.run_text(
      "read_restart r\nvariable a equal 1.02\nfix a all adapt 10 pair lj/cut sigma * * v_a\nfix 1 all nve\nrun "
      "2\ncompute m all msd");
  EXPECT_EQ(interpreter.simulation().definition().force_field.pair.between(1, 1).values, (std::vector{0.5, 1.02}));
  EXPECT_EQ(interpreter.evaluate("c_m[4]"), 0);
}

TEST_F(Fixes, ALimitCountsEachRunByItself) {
  script::Interpreter interpreter(on_cpu());
  interpreter.run_text(slab() + "fix f all nve/limit 1e-9\nrun 3\ndelete_atoms group heavy\nrun 1");
  EXPECT_GT(interpreter.evaluate("f_f"), 143);
  EXPECT_LE(interpreter.evaluate("f_f"), 2 * 144);
}

TEST_F(Fixes, LangevinTalliesTheEnergyAndZeroesTheMomentum) {
  script::Interpreter interpreter(on_cpu());
  interpreter.run_text(
      kLiquid +
      "pair_modify shift yes\ntimestep 0.002\nfix 1 all nve\nfix 2 all langevin 3 3 0.5 7 tally yes zero yes\nrun 0");
  const double conserved = interpreter.evaluate("econserve");
  interpreter.run_text("run 400");
  EXPECT_LT(interpreter.evaluate("ecouple"), -2);
  EXPECT_NEAR(interpreter.evaluate("econserve"), conserved, 0.01);
  EXPECT_NEAR(interpreter.evaluate("vcm(all,x)"), 0, 1e-13);
}

TEST_F(Fixes, BrownianAtomsDiffuseAsEinsteinSays) {
  for (const std::string noise : {"uniform", "gaussian"}) {
    script::Interpreter interpreter(on_cpu());
    interpreter.run_text(
        "units real\nregion cell block 0 99 0 99 0 99\ncreate_box 1 cell\ncreate_atoms 1 random 4000 5 NULL\nmass 1 7\n"
        "set group all x 50 y 50 z 50\nfix f all brownian 300 11 gamma_t 0.02 rng " +
        noise + "\nrun 20");
    const double diffusivity = 8.314462e-7 * 300 / 0.02;  // kT in g/mol A^2/fs^2
    // The mean of 12,000 squares is within 1.3% of its expectation.
    EXPECT_NEAR(interpreter.evaluate("gyration(all)^2") / (6 * diffusivity * 20), 1, 0.05) << noise;
  }
}

TEST_F(Fixes, AnAtomBehindAWallIsNamedAtItsStep) {
  const std::string start = slab() +
                            "fix move all nve\nfix wall all wall/harmonic zlo EDGE 0.001 1 0.5\nchange_box all "
                            "boundary p p s\nset atom 3 vz -90\n";
  const std::string message = error_of(start + "thermo 0\nrun 100");
  EXPECT_TRUE(contains(message, "fix wall: atom 3 is on or behind the wall at zlo at step"));
  EXPECT_EQ(message, error_of(start + "thermo 1\nrun 100"));
  EXPECT_TRUE(contains(error_of(slab() + "fix w all wall/region half lj93 1 1 2\nrun 0"),
                       "is on or outside the surface of the region at step 0"));
}

TEST_F(Fixes, FaultsAreRefusedWithTheirCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"fix f all wall/lj93 xlo EDGE 1 1 2", "periodic axis x"},
      {"fix f all wall/lj93 zlo EDGE 1 1 2 zlo 0 1 1 2", "given twice"},
      {"fix f all nvt temp 1 1 1 iso 1 1 1", "`iso`"},
      {"fix f all nvt tchain 3", "needs `temp"},
      {"fix f all langevin 1 1 1 1 omega yes", "omega"},
      {"fix f all brownian 1 1", "gamma_t"},
      {"fix f all viscous 1 scale 3 1", "atom type"},
      {"fix f all gravity 1 vector 0 0 0\nrun 0", "direction of gravity"},
      {"fix f all setforce v_nothing 0 0\nrun 0", "nothing"},
      {"fix f all nve\nfix_modify f energy yes", "has no setting `energy`"},
      {"variable cold equal 1-step\nfix f all temp/berendsen v_cold 1 1\nrun 5", "negative at step 2"},
      {"fix z all setforce 0 0 0\nvariable p equal f_z[1]\nfix f all addforce v_p 0 0\nrun 0", "before the forces"},
      {"variable p atom sqrt(z)\nfix m all nve\nfix f all addforce v_p 0 0\nrun 5",
       "not finite from its variable at step 0"},
      {"fix f all move linear 1 0 0\ncreate_atoms 1 single 1 1 3.5\nrun 1", "define the fix again"},
      {"change_box all x scale 1e-5 remap\nrun 0", "so small"},
      {"variable p equal pe\nfix f all addforce v_p 0 0\nrun 5", "forces"},
  };
  for (const auto& [commands, cause] : cases) EXPECT_TRUE(contains(error_of(slab() + commands), cause)) << commands;
}

}  // namespace
}  // namespace lockstep::test

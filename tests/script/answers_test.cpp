// Published values, faults that LAMMPS's users report, and what must not change a trajectory.
#include <cmath>
#include <set>
#include <sstream>

#include "lockstep/model/near_pairs.hpp"
#include "support.hpp"

namespace lockstep::test {
namespace {

using script::Interpreter;

class Published : public InScratchFolder {};
class ReportedFault : public InScratchFolder {};
class Unchanged : public InScratchFolder {};
class SetUpOperations : public InScratchFolder {};

const std::string kBath = "fix move all nve\nfix bath all langevin 1.0 1.0 1.0 77\n";

/// Two bonded atoms on the x axis of a box of this length.
std::string dimer(double length, double first, double second) {
  std::ostringstream text;
  text << "atom_style bond\nregion cell block 0 " << length << " -6 6 -6 6\ncreate_box 1 cell bond/types 1\nmass 1 1\n"
       << "create_atoms 1 single " << first << " 0 0\ncreate_atoms 1 single " << second << " 0 0\n"
       << "create_bonds single/bond 1 1 2\nthermo_modify norm no\n";
  return text.str();
}

double mean_bond_length(const System& system) {
  double sum = 0;
  for (const Bond& bond : system.bonds) {
    const Vec3<double> d =
        system.box.separation(system.atoms[bond.first - 1].position, system.atoms[bond.second - 1].position);
    sum += std::hypot(d[0], d[1], d[2]);
  }
  return sum / static_cast<double>(system.bonds.size());
}

TEST_F(Published, NistEnergiesVirialsAndTails) {
  const std::string table = shared_path("reference/nist-energies.csv");
  if (!file_exists(table)) GTEST_SKIP() << table << " is absent";
  std::istringstream lines(read_file(table));
  int checked = 0;
  for (std::string line; std::getline(lines, line);) {
    if (line.find(",cut,") == std::string::npos) continue;
    std::vector<std::string> fields;
    std::istringstream cells(line);
    for (std::string cell; std::getline(cells, cell, ',');) fields.push_back(cell);
    for (const Precision precision : {Precision::mixed, Precision::float64}) {
      SCOPED_TRACE(line);
      Interpreter interpreter(on_cpu(precision));
      interpreter.run_text("read_data " + shared_path("reference/data.nist" + fields[0]) + "\npair_style lj/cut " +
                           fields[4] + "\npair_coeff * * 1 1\npair_modify tail yes\nrun 0");
      const Observables& seen = interpreter.simulation().observe();
      const auto expect_five_digits = [](double value, const std::string& published) {
        const double last_digit = std::pow(10.0, std::stoi(published.substr(published.find('E') + 1)) - 4);
        EXPECT_NEAR(value, std::stod(published), last_digit);
      };
      expect_five_digits(seen.pair_energy - seen.tail_energy, fields[5]);
      expect_five_digits(seen.virial[0] + seen.virial[1] + seen.virial[2], fields[6]);
      expect_five_digits(seen.tail_energy, fields[7]);
    }
    ++checked;
  }
  EXPECT_EQ(checked, 8);
}

TEST_F(Published, NistStatePointsUnderNvt) {
  const std::string table = shared_path("reference/nist-state-points.csv");
  if (!file_exists(table)) GTEST_SKIP() << table << " is absent";
  std::istringstream lines(read_file(table));
  int checked = 0;
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("0.85,0.860") && !line.starts_with("0.90,0.776")) continue;
    std::vector<std::string> fields;
    std::istringstream cells(line);
    for (std::string cell; std::getline(cells, cell, ',');) fields.push_back(cell);
    Interpreter interpreter(on_cpu(Precision::mixed));
    interpreter.run_text("variable t equal " + fields[0] + "\nlattice fcc " + fields[1] + R"(
region cell block 0 5 0 5 0 5
create_box 1 cell
create_atoms 1 box
mass 1 1
pair_style lj/cut 3
pair_coeff 1 1 1 1
pair_modify tail yes
velocity all create 4 11
fix bath all nvt temp 3 3 0.2
run 1000
fix bath all nvt temp $t $t 0.2
run 3000
fix mean all ave/time 20 1000 24000 c_thermo_pe c_thermo_press
run 20000
)");
    // Four standard errors of a run of this length.
    EXPECT_NEAR(interpreter.evaluate("f_mean[1]") / 500, std::stod(fields[2]), 0.01) << line;
    EXPECT_NEAR(interpreter.evaluate("f_mean[2]"), std::stod(fields[4]), 0.05) << line;
    ++checked;
  }
  EXPECT_EQ(checked, 2);
}

TEST_F(Published, TheKremerGrestMelt) {
  const std::string data = "/usr/share/lammps/examples/COUPLE/multiple/data.chain";
  const std::string input = shared_path("benchmarks/in.chain");
  if (!file_exists(data) || !file_exists(input)) GTEST_SKIP() << data << " or " << input << " is absent";
  const std::string script = "variable data index " + data + "\nvariable steps index 100\n" + read_file(input);

  const Table start = numeric_rows(screen_of(replaced(script, "run 200", "run 0\nquit")));
  ASSERT_EQ(start.size(), 1);
  EXPECT_EQ(start[0][1], 0.97029772);
  EXPECT_EQ(start[0][2], 0.44484087);
  EXPECT_EQ(start[0][3], 20.494523);
  EXPECT_EQ(start[0][5], 4.6721833);

  Interpreter interpreter(on_cpu(Precision::mixed));
  interpreter.run_text(script);
  EXPECT_NEAR(mean_bond_length(interpreter.simulation().system()), 0.965, 0.001);
}

TEST_F(ReportedFault, ProcessorCountChangesNothing) {
  for (const std::string& fixes : {std::string("fix move all nve\n"), kBath}) {
    const std::string script = replaced(kLiquid, "0 4 0 4 0 4", "0 8 0 8 0 8") + fixes + "thermo 50\nrun 200";
    const std::string alone = screen_of(script, on_cpu(Precision::mixed, 1));
    const std::string shared = screen_of(script, on_cpu(Precision::mixed, 3));
    EXPECT_EQ(numeric_rows(alone), numeric_rows(shared));
    EXPECT_EQ(alone.substr(alone.find("State hash")), shared.substr(shared.find("State hash")));
  }
}

TEST_F(ReportedFault, NoSettingMakesANeighbourListStale) {
  // They start outside each other's list, and meet within ten steps. Equal masses trade velocities.
  const std::string collision = R"(
    region cell block 0 16 0 8 0 8
    create_box 1 cell
    create_atoms 1 single 7.2 4 4
    create_atoms 1 single 8.8 4 4
    mass 1 1
    pair_style lj/cut $(2^(1/6))
    pair_coeff 1 1 1 1
    pair_modify shift yes
    set atom 1 vx 7
    set atom 2 vx -7
    timestep 0.002
    fix move all nve
  )";
  for (const char* hint : {"", "neigh_modify every 50 delay 100 check no", "neigh_modify once yes\nneighbor 0 bin"}) {
    Interpreter interpreter(on_cpu(Precision::mixed));
    interpreter.run_text(collision + hint + "\nrun 150");
    EXPECT_NEAR(interpreter.evaluate("vx[1]"), -7, 0.01) << hint;
    EXPECT_NEAR(interpreter.evaluate("etotal"), 24.5, 0.05) << hint;
  }
}

TEST_F(ReportedFault, ABondLongerThanTheCutoffTakesTheNearestImage) {
  const std::string field = "pair_style lj/cut 1.1\npair_coeff * * 1 1\nbond_style harmonic\nbond_coeff 1 3 2\nrun 0";
  for (const auto& [first, second, force] : {std::tuple{3.0, 28.0, -18.0}, {10.0, 15.0, 18.0}}) {
    Interpreter interpreter(on_cpu());
    interpreter.run_text(dimer(30, first, second) + field);
    EXPECT_NEAR(interpreter.evaluate("ebond"), 27, 1e-10);
    EXPECT_NEAR(interpreter.evaluate("fx[1]"), force, 1e-10);
  }
}

TEST_F(ReportedFault, AStretchedFeneBondIsClampedThenRefused) {
  const auto stretched = [](double length) {
    return dimer(30, 1, 1 + length) + "bond_style fene\nbond_coeff 1 20 2 1 1\nrun 0\n";
  };
  const std::string report = "print '$(ebond) $(fx[1])'";
  const std::string sound = screen_of(stretched(1.8) + report);
  expect_near({numeric_rows(sound).back()}, {{-40 * std::log(0.19), 20 * 1.8 / 0.19}}, 1e-10);
  EXPECT_FALSE(contains(sound, "WARNING"));
  for (const double length : {1.95, 3.5}) {
    const std::string clamped = screen_of(stretched(length) + report);
    expect_near({numeric_rows(clamped).back()}, {{-40 * std::log(0.1), 20 * length / 0.1}}, 1e-10);
    EXPECT_TRUE(contains(clamped, "WARNING"));
  }
  EXPECT_TRUE(contains(error_of(stretched(4.1)), "input:11: "));
}

TEST_F(ReportedFault, ABoxSmallerThanTheCutoffSumsEveryImage) {
  const auto crystal = [](const char* cells) {
    return numeric_rows(screen_of(replaced(kLiquid, "0 4 0 4 0 4", cells) +
                                  "velocity all set 0 0 0\nthermo_modify format float %.15g\nrun 0"));
  };
  for (const char* cells : {"0 1 0 1 0 1", "0 2 0 1 0 3"}) expect_near(crystal(cells), crystal("0 4 0 4 0 4"), 1e-11);

  // Only the bonded image, at 1.2, is excluded: the one at 2.3 counts.
  Interpreter interpreter(on_cpu());
  interpreter.run_text(dimer(3.5, 0.5, 1.7) + "pair_style lj/cut 3\npair_coeff * * 1 1\nbond_style zero\nbond_coeff *");
  EXPECT_NEAR(interpreter.evaluate("evdwl"), 4 * (std::pow(2.3, -12) - std::pow(2.3, -6)), 1e-12);
}

TEST_F(ReportedFault, TwoDimensionsStayFlat) {
  const std::string flat = "fix flat all enforce2d\n";
  std::set<double> pressures;
  for (const auto& [depth, fixes] :
       {std::pair{"-0.1 0.1", kBath}, {"-0.1 0.1", flat + kBath}, {"-2 2", kBath + flat}, {"0 0.5", kBath}}) {
    Interpreter interpreter(on_cpu());
    interpreter.run_text(
        "dimension 2\n" +
        replaced(replaced(kLiquid, "fcc 0.8442", "sq 0.25"), "0 4 0 4 0 4", std::string("0 7 0 7 ") + depth) + fixes +
        "thermo_modify norm no\nrun 0");
    EXPECT_NEAR(interpreter.evaluate("ke"), 1.44 * 48, 1e-10);
    EXPECT_EQ(interpreter.evaluate("vol"), 196);
    interpreter.run_text("run 200");
    pressures.insert(interpreter.evaluate("press"));
    for (const Atom& atom : interpreter.simulation().system().atoms) ASSERT_EQ(atom.position[2], 0);
  }
  EXPECT_EQ(pressures.size(), 1);
}

TEST_F(ReportedFault, AveforceAddsItsValueToEachAtom) {
  // At a distance of sigma the force is 24 epsilon. Atom 1 is pushed along x and y, and atoms 2 and 3 are alone.
  Interpreter interpreter(on_cpu());
  interpreter.run_text(R"(
    region cell block 0 20 0 20 0 20
    create_box 2 cell
    create_atoms 1 single 4 4 4
    create_atoms 1 single 10 10 10
    create_atoms 1 single 15 15 15
    create_atoms 2 single 3 4 4
    create_atoms 2 single 4 3 4
    mass * 1
    pair_style lj/cut 1.3
    pair_coeff * * 2 1
    group wall type 1
    fix push wall aveforce 1.5 NULL 0
    run 0
  )");
  for (const auto& [formula, value] :
       {std::pair{"fx[1]", 17.5}, {"fx[3]", 17.5}, {"fy[1]", 48}, {"fy[2]", 0}, {"fx[4]", -48}, {"f_push[1]", 48}}) {
    EXPECT_NEAR(interpreter.evaluate(formula), value, 1e-10) << formula;
  }
  interpreter.run_text("group wall id 4\nrun 0");
  EXPECT_NEAR(interpreter.evaluate("fx[4]"), 1.5, 1e-10);
  interpreter.run_text("unfix push\nrun 0");
  EXPECT_NEAR(interpreter.evaluate("fx[1]"), 48, 1e-10);
}

TEST_F(ReportedFault, ALostAtomIsNamedWithItsFaceAndStep) {
  const std::string script = "boundary p f p\n" + dimer(20, 1, 2) +
                             "create_atoms 1 single 9 0 0\nset atom 3 vy -7\nfix move all nve\ntimestep 0.1\n";
  EXPECT_TRUE(
      contains(error_of(script + "run 50"), "atom 3 is lost at step 9: at y = -6.3 it is beyond the fixed face ylo"));
  const std::string screen = screen_of(script + "thermo_modify lost warn\nrun 50");
  EXPECT_TRUE(contains(screen, "WARNING: atom 3 is lost at step 9"));
  EXPECT_TRUE(contains(screen, "with 2 atoms"));
}

TEST_F(ReportedFault, ALimitedStepPartsAClosePair) {
  Interpreter interpreter(on_cpu(Precision::mixed));
  const double gap = 0x1p-7;
  interpreter.run_text(dimer(8, 4, 5) +
                       "set atom 2 x $(4+2^-7)\nspecial_bonds lj 1 1 1\npair_style lj/cut 2.5\npair_coeff 1 1 1 1");
  EXPECT_NEAR(interpreter.evaluate("fx[2]") / (48 * std::pow(gap, -13)), 1, 1e-6);
  interpreter.run_text("fix move all nve/limit 0.03\nrun 1");
  EXPECT_NEAR(interpreter.evaluate("x[2]-x[1]"), gap + 0.06, 1e-14);
}

TEST_F(ReportedFault, ABlownUpRunStopsAndPrintsNoNan) {
  for (const char* cause : {"set atom 2 x 0 y 0 z 0", "timestep 5"}) {
    EXPECT_TRUE(contains(error_of(kLiquid + "fix move all nve\nthermo 1\n" + cause + "\nrun 50"), "input:14: "));
    EXPECT_FALSE(contains(read_file("screen.txt"), "nan"));
    EXPECT_FALSE(contains(read_file("screen.txt"), "inf"));
  }
}

TEST_F(ReportedFault, LikelySlipsGetAWarning) {
  const std::string halves = kLiquid + "group low id 1:99\ngroup high id > 99\nfix a low nve\nfix b high nve\n";
  const std::string bonded = dimer(9, 1, 2) + "fix move all nve\n";
  for (const auto& [sound, slip, warning] :
       {std::tuple{halves, "group high id 99\n", "fixes `a` and `b` both integrate"},
        {halves, "fix c all nve\n", "fixes `b` and `c` both integrate"},
        {halves + "thermo_style multi\nthermo_modify norm no\n", "thermo_style one\n", "discards the settings"},
        {bonded + "bond_style zero\nbond_coeff *\n", "bond_style none\n", "no `bond_style`"}}) {
    EXPECT_FALSE(contains(screen_of(sound + "run 1"), "WARNING"));
    EXPECT_TRUE(contains(screen_of(sound + slip + "run 1"), warning));
  }
  EXPECT_TRUE(contains(screen_of("timestep 0.001\nunits lj"), "WARNING: `units` puts the time step back"));
}

TEST_F(Unchanged, OutputAndHintsBetweenRuns) {
  const std::uint64_t unbroken = hash_after(kLiquid + kBath + "run 60");
  for (const char* between :
       {"thermo 7\nthermo_style custom step fmax pxy density", "print '$(pe) $(fx[3]) $(x[1])'",
        "write_data d\nwrite_dump all atom a", "group some id 1:9\ndump d some custom 4 d id fx",
        "region r block 0 1 0 1 0 1\ngroup some region r\nlattice sc 1", "timestep 0.005\nreset_timestep 1000",
        "neighbor 0.1 bin\nneigh_modify every 5\ncomm_modify cutoff 9\nbalance 1.1 rcb\nsuffix off"}) {
    EXPECT_EQ(hash_after(kLiquid + kBath + "run 23\n" + between + "\nrun 37 pre no post no"), unbroken) << between;
  }
}

TEST_F(Unchanged, APrintAfterAnAtomIsSetOutsideTheBox) {
  const std::string moved = kLiquid + "set atom 1 x -0.4 y 0.4 z 0.4\n";
  const std::string by_position = "velocity all create 1 7 loop geom\n";
  EXPECT_EQ(hash_after(moved + "print $(pe)\n" + by_position), hash_after(moved + by_position));
}

TEST_F(Unchanged, ARampSplitWithStartAndStop) {
  const std::string ramp =
      kLiquid + "fix move all nve\nfix bath all langevin 1 3 1 5\nfix r all temp/rescale 9 1 2 0 0.5\n";
  const std::uint64_t unbroken = hash_after(ramp + "run 60");
  EXPECT_EQ(hash_after(ramp + "run 25 start 0 stop 60\nrun 60 upto start 0 stop 60"), unbroken);
  EXPECT_NE(hash_after(ramp + "run 25\nrun 35"), unbroken);

  const std::string late = "reset_timestep 30\n";
  const std::string run = "run 30 start 0 stop 60";
  EXPECT_EQ(hash_after(ramp + late + "print $(pe)\n" + run), hash_after(ramp + late + run));
}

TEST_F(Unchanged, ThroughADataFile) {
  const std::string move = "fix move all nve\nrun 40\n";
  const std::uint64_t unbroken = hash_after(kLiquid + move + "write_data half\nrun 40");
  EXPECT_EQ(hash_after("pair_style lj/cut 2.5\nread_data half\n" + move), unbroken);
}

TEST_F(SetUpOperations, NearPairsAreThoseOfASearchOfAllPairs) {
  for (const char* shape : {"dimension 3\nregion cell block -3 9 0 2.5 0 4",
                            "dimension 2\nregion cell block 0 30 0 9 -1 1", "region cell block 0 1e6 0 1 0 1e-3"}) {
    Interpreter interpreter(on_cpu());
    interpreter.run_text(std::string(shape) + "\ncreate_box 1 cell\ncreate_atoms 1 random 300 17 NULL");
    const System& system = interpreter.simulation().system();
    for (const double cutoff : {0.0, 0.4, 1.2, 5.0, 3000.0}) {
      std::multiset<std::pair<std::size_t, std::size_t>> found;
      std::multiset<std::pair<std::size_t, std::size_t>> expected;
      for_each_near_pair(system.box, system.atoms, cutoff,
                         [&](std::size_t i, std::size_t j, double) { found.emplace(i, j); });
      for (std::size_t j = 0; j < system.atoms.size(); ++j) {
        for (std::size_t i = 0; i < j; ++i) {
          const Vec3<double> d = system.box.separation(system.atoms[i].position, system.atoms[j].position);
          if (std::hypot(d[0], d[1], d[2]) <= cutoff) expected.emplace(i, j);
        }
      }
      EXPECT_TRUE(found == expected) << shape << ", cutoff " << cutoff;
    }
  }
}

TEST_F(SetUpOperations, ReplicateKeepsBondsThatCloseThroughTheBox) {
  Interpreter interpreter(on_cpu());
  interpreter.run_text(R"(
    atom_style bond
    lattice sc 0.125
    region cell block 0 3 0 4 0 3
    create_box 1 cell bond/types 1
    create_atoms 1 box
    create_bonds many all all 1 1.9 2.1
    replicate 3 2 1
  )");
  const System& system = interpreter.simulation().system();
  EXPECT_EQ(system.bonds.size(), 3 * system.atoms.size());
  EXPECT_NEAR(mean_bond_length(system), 2, 1e-12);
}

TEST_F(SetUpOperations, RotationLeavesAtomsOnALine) {
  Interpreter interpreter(on_cpu());
  interpreter.run_text(dimer(9, 1, 3) + "set atom 1 vx 1 vy 3\nvelocity all zero angular");
  EXPECT_EQ(interpreter.evaluate("vx[1]"), 1);
  EXPECT_EQ(interpreter.evaluate("vy[1]"), 1.5);
  EXPECT_EQ(interpreter.evaluate("vy[2]"), 1.5);
}

}  // namespace
}  // namespace lockstep::test

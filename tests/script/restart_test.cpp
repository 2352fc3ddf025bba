// Restart files: going on with the same bits, and refusing what is not whole.
#include <array>
#include <filesystem>
#include <random>

#include "lockstep/io/checksum.hpp"
#include "lockstep/io/section_file.hpp"
#include "lockstep/io/system_sections.hpp"
#include "same_bits.hpp"
#include "with_lmp.hpp"

namespace lockstep::test {
namespace {

class Restarts : public InScratchFolder {};
class RestartsAndLmp : public WithLmp {};

const std::string kSmallLiquid = replaced(kLiquid, "0 4 0 4 0 4", "0 4 0 3 0 3") + "pair_coeff 1 1 1 1 2\n";
const std::string kVersion1 = LOCKSTEP_SOURCE_DIR "/tests/script/data/version_1.restart";

/// Short chains between open faces, in real units, with a little of all that a restart holds.
const std::string kSavedChains = R"(
units real
atom_style full
atom_modify map array
boundary p sm f
lattice sc 3.0
region cell block 0 4 0 3 -2 5
region filled block 0 3.5 0 1.5 0 1.5
create_box 2 cell bond/types 1 angle/types 1 extra/bond/per/atom 2 extra/angle/per/atom 2 extra/special/per/atom 4
create_atoms 1 region filled
set atom 5*8 type 2
set type 2 charge 0.25
set atom 1*3 mol 7
mass 1 12
mass 2 16
pair_style lj/cut 5.5
pair_coeff 1 1 0.1 2.6
pair_coeff 2 2 0.2 2.8 5
pair_modify mix arithmetic shift yes
bond_style harmonic
bond_coeff 1 5 3.1
angle_style harmonic
angle_coeff 1 2 160
special_bonds lj 0 0.5 1
create_bonds single/bond 1 1 2
create_bonds single/bond 1 2 3
create_bonds single/angle 1 1 2 3
group gone id 1
group heavy type 2
group gone delete
velocity all create 300 17 loop geom
timestep 2
neigh_modify every 1 delay 0 check no
)";

/// Some quantities after the script, and its state hash.
std::pair<std::vector<double>, std::uint64_t> ending_of(const std::string& script, const Options& options) {
  script::Interpreter interpreter(options);
  interpreter.run_text(script);
  std::vector<double> values;
  for (const char* name : {"step", "time", "pe", "ke", "press", "ly"}) values.push_back(interpreter.evaluate(name));
  return {values, state_hash(interpreter.simulation().system())};
}

TEST_F(Restarts, WholeSplitAndResumedRunsEndWithTheSameBits) {
  std::mt19937 random(11);
  const std::vector<std::array<std::string, 2>> cases{
      {kSmallLiquid, "fix go all nve\nfix bath all langevin 1 1 1 77\n"},
      {kSmallLiquid, "fix go all nvt temp 1 1 0.5\n"},
      {kSmallLiquid, "print $(pe)\nfix go all nve\nfix bath all langevin 1 1 1 77\n"},
      {kSmallLiquid,
       "group some id 1:40\nneigh_modify exclude group some some\nfix go all nve\n"
       "fix tie some spring/self 2\nfix drag all viscous 0.3\n"},
      {kSavedChains,
       "fix go all nve\nfix bath heavy langevin 300 300 100 5\nfix top all wall/reflect zlo EDGE zhi EDGE\n"},
  };
  for (const auto& [start, fixes] : cases) {
    SCOPED_TRACE(fixes);
    const Options options = on_cpu(random() % 2 == 0 ? Precision::mixed : Precision::float64);
    const std::string split = "run " + std::to_string(1 + random() % 39) + "\nwrite_restart r\n";
    const auto whole = ending_of(start + fixes + "run 40", options);
    EXPECT_EQ(ending_of(start + fixes + split + "run 40 upto", options), whole);
    EXPECT_EQ(ending_of("read_restart r\n" + fixes + "run 40 upto", options), whole);
    EXPECT_EQ(ending_of(start + fixes + "restart 17 during\nrun 40", options), whole);
    EXPECT_EQ(ending_of("read_restart during.*\n" + fixes + "run 40 upto", options), whole);
  }
}

TEST_F(Restarts, AMinimisationWritesItsEndAndItsDigitsAreKept) {
  const std::string report = "\nprint '$(step) $(pe:%.17g) $(fnorm:%.17g)'";
  const Options mixed = on_cpu(Precision::mixed);
  const std::string minimise =
      "displace_atoms all random 0.05 0.05 0.05 9\nrestart 1000 r\nminimize 1e-6 0 100 1000\nwrite_restart after";
  const std::vector<double> before = numeric_rows(screen_of(kSmallLiquid + minimise + report, mixed)).back();
  EXPECT_EQ(numeric_rows(screen_of("read_restart after" + report, mixed)).back(), before);
  EXPECT_EQ(numeric_rows(screen_of("read_restart r.*" + report, mixed)).back().front(), before.front());
}

TEST_P(SameBits, AcrossARestart) {
  const std::string fixes = "fix go all nvt temp 300 300 100\nfix bath heavy langevin 300 300 100 5\nthermo 10\n";
  expect_bits_of_reference(kSavedChains + fixes + "run 13\nwrite_restart r\nclear\nread_restart r\n" + fixes +
                           "run 17");
}

TEST_F(RestartsAndLmp, TheSameThingsAreKeptAndForgotten) {
  const std::string again =
      "write_restart ${out}.r\nclear\nread_restart ${out}.r\nneigh_modify every 1 delay 0 check no\n"
      "fix go all nve\nthermo_style custom step dt temp pe ebond eangle press c_far[4]\n";
  const auto with = [&](const std::string& start, const std::string& group) {
    const std::string compute = "compute far " + group + " msd\n";
    return start + compute + "fix go all nve\nrun 10\n" + replaced(again, "fix go", compute + "fix go") +
           "thermo_modify format float %.15g\n";
  };
  expect_same_runs({with(replaced(kSavedChains, "p sm f", "p p p"), "heavy"),
                    with(kSmallLiquid + "pair_modify tail yes\ntimestep 0.002\n", "all"),
                    with(kSmallLiquid + "group some id 1:9\nneigh_modify exclude group some some\n", "some")});

  screen_of_lmp(kSmallLiquid + "write_restart theirs");
  EXPECT_TRUE(contains(error_of("read_restart theirs"), "`lmp -restart2data theirs out.data`"));
}

TEST_F(Restarts, NamesFollowTheSchedule) {
  const auto step_in = [](const std::string& path) {
    return numeric_rows(screen_of("read_restart " + path + "\nprint $(step)")).back()[0];
  };
  std::filesystem::create_directory("kept");
  screen_of(kSmallLiquid +
            "variable s equal stride(21,24,3)\nrestart 5 a\nrestart 4 one two\nrun 12\n"
            "restart v_s kept/b*.r\nrun 12\nrestart 0\nrun 4\nwrite_restart c.*\nwrite_restart /dev/null");
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(".")) names.push_back(entry.path().filename());
  std::erase(names, "screen.txt");
  std::ranges::sort(names);
  EXPECT_EQ(names, (std::vector<std::string>{"a.10", "a.5", "b21.r", "b24.r", "c.28", "kept", "one", "two"}));
  write_file("a.99x", "");
  for (const auto& [path, step] : {std::pair{"a.*", 10}, {"kept/b*.r", 24}, {"one", 20}, {"two", 24}}) {
    EXPECT_EQ(step_in(path), step) << path;
  }
}

TEST_F(Restarts, FaultyCommandsAreRefused) {
  screen_of(kSmallLiquid + "write_restart r", on_cpu(Precision::mixed));
  const std::vector<std::array<std::string, 2>> faults{
      {kSmallLiquid + "read_restart r", "there is a box already"},
      {"write_restart r", "there is no box"},
      {"read_restart r.*", "no file matches `r.*`"},
      {"read_restart .", "cannot read `.`"},
      {"restart 10 r.%", "`%`"},
      {"restart 10 r nfile 2", "`nfile`"},
      {kSmallLiquid + "restart 1000000 absent/r\nrun 1", "the folder `absent/` is missing"},
      {kSmallLiquid + "write_restart absent/r", "the folder `absent/` is missing"},
  };
  for (const auto& [script, message] : faults) EXPECT_TRUE(contains(error_of(script), message)) << script;
  EXPECT_TRUE(contains(screen_of("read_restart r"), "WARNING: the restart file is from mixed precision"));
  if (!file_exists("/dev/full")) return;
  EXPECT_TRUE(contains(error_of(kSmallLiquid + "restart 1 /dev/full r\nrun 1"), "No space"));
}

TEST_F(Restarts, AFailedWriteLeavesTheEarlierFile) {
  screen_of(kSmallLiquid + "write_restart r");
  const std::string before = read_file("r");
  write_file("in", kSmallLiquid + "run 1\nwrite_restart r");
  const Outcome outcome =
      run_in_shell("trap '' XFSZ; ulimit -f 8; '" LOCKSTEP_BINARY "' -in in -log none --device cpu");
  EXPECT_TRUE(contains(outcome.output, "File too large"));
  EXPECT_TRUE(read_file("r") == before);
  EXPECT_FALSE(contains(run_in_shell("ls").output, "partial"));
}

/// The file of version 1 was written after this, in double precision. It gives every field a value of its own.
const std::string kBeforeVersion1 = kSavedChains + R"(
pair_style yukawa 1.25 5.5
pair_coeff 1 1 3
pair_coeff 2 2 4 5
pair_modify mix sixthpower shift yes
special_bonds lj 0.25 0.5 1 angle yes
create_bonds single/bond 1 5 6
create_bonds single/bond 1 6 7
create_bonds single/angle 1 5 6 7
delete_bonds heavy multi
set atom 2 image 3 0 0
change_box all z final -6 1e6 units box
neigh_modify exclude type 2 2 exclude group heavy all exclude molecule/inter heavy exclude molecule/intra heavy
compute far heavy msd
fix go all nvt temp 300 300 100
run 2
timestep 1.5
run 3
)";

std::vector<double> numbers_of(const Atom& atom) {
  std::vector<double> numbers{1.0 * atom.id, 1.0 * atom.type, 1.0 * atom.molecule, 1.0 * atom.groups, atom.charge};
  for (int axis = 0; axis < 3; ++axis) {
    numbers.insert(numbers.end(), {atom.position[axis], 1.0 * atom.image[axis], atom.velocity[axis], atom.force[axis]});
  }
  return numbers;
}

/// All that a run changes, so a later numerics version may differ in the last digits.
Table moving_parts(const System& system) {
  Table rows;
  for (const Atom& atom : system.atoms) rows.push_back(numbers_of(atom));
  const Box& box = system.box;
  for (const Vec3<double>& corner : {box.lo, box.hi, box.least_lo, box.least_hi, box.margin}) {
    rows.push_back({corner[0], corner[1], corner[2]});
  }
  for (const auto& [name, column] : system.columns) rows.push_back(column);
  return rows;
}

TEST_F(Restarts, Version1HoldsItsSystem) {
  const System system = io::get_system(io::read_sections(kVersion1));
  script::Interpreter fresh(on_cpu());
  fresh.run_text(kBeforeVersion1);
  expect_near(moving_parts(system), moving_parts(fresh.simulation().system()), 1e-9);
  EXPECT_EQ(system.units.name, "real");
  EXPECT_EQ(system.box.faces[1], (std::array{Face::shrunk, Face::bounded}));
  EXPECT_EQ(system.box.faces[2], (std::array{Face::fixed, Face::fixed}));
  EXPECT_GT(system.box.open_reach, 0);
  EXPECT_EQ(system.masses, (std::vector{12.0, 16.0}));
  EXPECT_FALSE(system.columns.empty());

  Table joints;
  for (const auto& bonds : {system.bonds, system.idle_bonds}) {
    for (const Bond& bond : bonds) joints.push_back({1.0 * bond.first, 1.0 * bond.second});
  }
  for (const auto& angles : {system.angles, system.idle_angles}) {
    for (const Angle& angle : angles) joints.push_back({1.0 * angle.first, 1.0 * angle.vertex, 1.0 * angle.last});
  }
  EXPECT_EQ(joints, (Table{{1, 2}, {2, 3}, {5, 6}, {6, 7}, {1, 2, 3}, {5, 6, 7}}));
  EXPECT_EQ(system.idle_bonds.size() + system.idle_angles.size(), 3);
}

TEST_F(Restarts, Version1HoldsItsForceField) {
  const ForceField forces = io::get_system(io::read_sections(kVersion1)).force_field;
  const PairField& pair = forces.pair;
  EXPECT_EQ(pair.style + forces.bond.style + forces.angle.style, "yukawaharmonicharmonic");
  EXPECT_TRUE(pair.shift && !pair.tail && pair.mixing == Mixing::sixth_power && forces.special_needs_angle);
  EXPECT_EQ((Table{pair.settings,
                   pair.between(1, 1).values,
                   pair.between(2, 2).values,
                   {pair.cutoff, pair.between(2, 2).cutoff},
                   forces.bond.coefficients.at(1),
                   forces.angle.coefficients.at(1)}),
            (Table{{1.25}, {3}, {4}, {5.5, 5}, {5, 3.1}, {2, 160}}));
  EXPECT_EQ(forces.special_weights, (std::array{0.25, 0.5, 1.0}));
  EXPECT_EQ(forces.exclusions, (Exclusions{{{2, 2}}, {{4, 1}}, {4}, {4}}));
}

TEST_F(Restarts, Version1GoesOnWhereItStopped) {
  const std::string again = kBeforeVersion1.substr(kBeforeVersion1.find("neigh_modify exclude"));
  const std::string rest =
      "thermo_style custom step time dt pe ke f_go c_far[4]\nthermo_modify format float %.15g\n"
      "log ${out}\nrun 5\nprint '$(count(heavy)) $(charge(all))'\n";
  screen_of("variable out string whole\n" + kBeforeVersion1 + rest);
  screen_of("variable out string resumed\nread_restart " + kVersion1 + "\n" + again.substr(0, again.find("run")) +
            rest);
  const Table resumed = numeric_rows(read_file("resumed"));
  expect_near(resumed, numeric_rows(read_file("whole")), 1e-9);
  EXPECT_EQ(resumed.at(0).at(1), 8.5);
  EXPECT_EQ(resumed.back(), (std::vector{4.0, 1.0}));
}

TEST_F(Restarts, TheChecksumIsThatOfZlib) {
  EXPECT_EQ(io::crc32(""), 0);
  EXPECT_EQ(io::crc32("123456789"), 0xcbf43926);
  EXPECT_EQ(io::crc32("The quick brown fox jumps over the lazy dog"), 0x414fa339);
}

TEST_F(Restarts, TornAlteredNewerAndForeignFilesAreNamed) {
  const std::string whole = read_file(kVersion1);
  const auto error_for = [](const std::string& bytes) {
    write_file("r", bytes);
    return error_of("read_restart r");
  };
  std::mt19937 random(3);
  for (std::size_t at = 0; at < whole.size(); at += at < 40 ? 1 : 1 + random() % 60) {
    ASSERT_TRUE(contains(error_for(whole.substr(0, at)), "is torn")) << at;
    std::string altered = whole;
    altered[at] = static_cast<char>(altered[at] ^ (1 << random() % 8));
    ASSERT_TRUE(contains(error_for(altered), at < 28 ? "`r`" : "has been altered")) << at;
  }
  EXPECT_TRUE(contains(error_for(whole + "x"), "has been altered"));
  EXPECT_TRUE(contains(error_for(std::string(whole).replace(16, 1, "\x63")), "format version 99"));
  EXPECT_TRUE(contains(error_for("a data file\n\n2 atoms\n"), "not a restart file"));
}

/// The checksum is right here, so each section must defend itself.
TEST_F(Restarts, NoContentsCrashTheReader) {
  const io::Sections whole = io::read_sections(kVersion1);
  std::mt19937 random(5);
  for (const auto& [name, bytes] : whole) {
    io::Sections sections = whole;
    sections[name].pop_back();
    io::write_sections("r", sections);
    EXPECT_TRUE(contains(error_of("read_restart r"), "section `" + name + "` is faulty"));
  }
  int refused = 0;
  for (int trial = 0; trial < 1500; ++trial) {
    io::Sections sections = whole;
    std::string& bytes = std::next(sections.begin(), static_cast<int>(random() % sections.size()))->second;
    bytes[random() % bytes.size()] = static_cast<char>(random());
    try {
      const System system = io::get_system(sections);
      for (const Atom& atom : system.atoms) ASSERT_TRUE(atom.type >= 1 && atom.type <= system.atom_types());
      for (const Bond& bond : system.bonds) ASSERT_TRUE(find_atom(system.atoms, bond.second));
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 100);
}

TEST_F(Restarts, SectionsOfLaterReleasesArePassedOver) {
  io::Sections sections = io::read_sections(kVersion1);
  sections["from the future"] = "anything";
  io::write_sections("r", sections);
  EXPECT_EQ(hash_after("read_restart r"), hash_after("read_restart " + kVersion1));
}

}  // namespace
}  // namespace lockstep::test

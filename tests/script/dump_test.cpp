// Writing dumps, and reading them with `read_dump` and `rerun`.
#include <array>
#include <random>

#include "lockstep/numerics/error.hpp"
#include "same_bits.hpp"
#include "with_lmp.hpp"

namespace lockstep::test {
namespace {

class DumpsAndLmp : public WithLmp {};
class DumpOptions : public InScratchFolder {};
class DumpReading : public InScratchFolder {};

/// 64 charged atoms of two types, in a box that does not start at 0.
const std::string kDumpedMixture = R"(
atom_style charge
atom_modify map array
lattice sc 0.7 origin 0.3 0.3 0.3
region cell block -1 3 0 4 0 4
create_box 2 cell
create_atoms 1 box
set atom 3*20 type 2
set type 2 charge -0.5
mass 1 1
mass 2 3
pair_style lj/cut 1.8
pair_coeff * * 1 1
neigh_modify every 1 delay 0 check no
velocity all create 2 4711 loop geom
group few id 1:6
fix move all nve
)";

/// The number on the line after each `ITEM: TIMESTEP`.
std::vector<int> steps_in(const std::string& path) {
  const std::string text = read_file(path);
  const std::string item = "ITEM: TIMESTEP\n";
  std::vector<int> steps;
  for (std::size_t at = 0; (at = text.find(item, at)) != std::string::npos;) {
    steps.push_back(std::stoi(text.substr(at += item.size(), 12)));
  }
  return steps;
}

TEST_F(DumpsAndLmp, StylesAndKeywordsMatchByteForByte) {
  const std::string script = kDumpedMixture + R"(
    region ball sphere 1 2 2 1.5
    variable speed atom sqrt(vx*vx+vy*vy+vz*vz)
    variable rising atom vz>0
    variable when equal logfreq(3,3,10)
    compute where all property/atom x vy id
    fix first all store/state 0 x
    dump a few xyz 10 ${side}.a
    dump b few xyz 10 ${side}.b
    dump_modify b element Ar Kr format line "%-4s %8.3f %8.3f %.2e"
    dump c few custom 10 ${side}.c id element q proc procp1 mass xsu v_speed c_where[*] f_first
    dump_modify c sort id element Ar Kr format 2 %5s
    dump d all custom 10 ${side}.d id x element
    dump_modify d sort id region ball thresh v_speed >= 1 thresh type != 2
    dump e all custom 10 ${side}.e id vz
    dump_modify e sort id thresh x < 0 thresh none thresh v_rising |^ LAST delay 5
    dump f few custom 10 ${side}.f id
    dump_modify f sort id every v_when first yes
    dump g few atom 10 ${side}.*.g
    dump_modify g sort id maxfiles 2 units yes
    run 20
    run 20
    clear
    units metal
    boundary f sm p
    region cell block 0 8 0 8 0 8
    create_box 1 cell
    create_atoms 1 single 1 2 3
    create_atoms 1 single 4 5 6
    mass 1 1
    write_dump all atom ${side}.h modify units yes
  )";
  screen_of_lmp("variable side index theirs\n" + script);
  screen_of("variable side index ours\n" + script);
  for (const std::string ending : {".a", ".b", ".c", ".d", ".e", ".f", ".30.g", ".40.g", ".h"}) {
    EXPECT_EQ(read_file("ours" + ending), read_file("theirs" + ending)) << ending;
  }
  EXPECT_FALSE(file_exists("ours.20.g"));
}

TEST_F(DumpOptions, SchedulesByTimeAndSkipping) {
  screen_of(kDumpedMixture + R"(
    variable odd equal step%4
    variable later equal time+0.021
    dump a few custom 1 a id
    dump_modify a every/time 0.0125
    dump b few custom 1 b id
    dump_modify b every/time v_later
    dump c few custom 2 c id
    dump_modify c skip v_odd
    dump d few custom 3 d id
    dump_modify d delay 7
    run 6
    run 6)");
  EXPECT_EQ(steps_in("a"), (std::vector{0, 3, 5, 8, 10}));
  EXPECT_EQ(steps_in("b"), (std::vector{5, 11}));
  EXPECT_EQ(steps_in("c"), (std::vector{0, 4, 8, 12}));
  EXPECT_EQ(steps_in("d"), (std::vector{9, 12}));
}

TEST_F(DumpOptions, ColumnsGoByNameOrFromEitherEnd) {
  screen_of(kDumpedMixture +
            "write_dump few custom a id type q modify colname id ID colname -1 Q format q %.3f format -2 t%d\n"
            "write_dump few atom b modify colname x X colname default colname y Y colname -1 IZ image yes\n"
            "run 2\nwrite_dump few xyz c modify time yes");
  EXPECT_TRUE(contains(read_file("a"), "ITEM: ATOMS ID type Q\n1 t1 0.000\n2 t1 0.000\n3 t2 -0.500\n"));
  EXPECT_TRUE(contains(read_file("b"), "ITEM: ATOMS id type xs Y zs ix iy IZ\n"));
  EXPECT_TRUE(read_file("c").starts_with("6\nAtoms. Timestep: 2 Time: 0.010000\n1 "));
}

TEST_F(DumpOptions, FaultsAreNamed) {
  const std::vector<std::array<const char*, 2>> faults{
      {"dump_modify d element Ar", "one name for each of the 2 atom types"},
      {"dump_modify d maxfiles 2", "a `*`"},
      {"dump_modify d colname 3 a", "there is no column 3"},
      {"dump_modify d thresh element > 1", "one number for each atom"},
      {"dump_modify d thresh x = 1", "comparison"},
      {"dump_modify d region nowhere", "no region `nowhere`"},
      {"dump_modify d refresh c_a", "`refresh`"},
      {"dump_modify d format 2 %g\nrun 0", "column 2 holds words"},
      {"dump_modify d format 1 %s\nrun 0", "not a format for one number"},
      {"variable s equal 0\ndump_modify d every v_s\nrun 1", "a step after"},
      {"variable s equal 0\ndump e all custom 1 e v_s", "`v_s` is not that"},
      {"compute k all ke/atom\ndump e all custom 1 e c_k\nuncompute k\nrun 0", "no compute `k`"},
      {"write_dump all xyz e modify thresh x > 0", "belongs to dump style custom"},
  };
  for (const auto& [commands, message] : faults) {
    EXPECT_TRUE(contains(error_of(kDumpedMixture + "dump d all custom 1 d id element\n" + commands), message))
        << commands;
  }
}

/// Frames at the steps 0, 20, ... 100, with atoms that have crossed the faces.
const std::string kRecording = kDumpedMixture + R"(
group some id 2:64:3
dump a all custom 20 full id type q x y z ix iy iz vx vy vz fx fy fz
dump_modify a sort -4 format float %.17g
dump b all atom 20 scaled
dump c some custom 20 part type xu yu zu id
dump d all custom 20 odd id xsu ysu zsu vx
dump e all xyz 20 plain
run 100
change_box all x scale 1.1 remap
write_dump all custom wider id x y z
clear
)";

TEST_F(DumpsAndLmp, ReadDumpGivesTheSameAtoms) {
  screen_of(kRecording);
  std::vector<std::string> cases;
  for (const char* commands : {
           "read_dump full 100 x y z vx vy vz ix iy iz fx fy fz",
           "set type * charge 2\nread_dump full 40 x q",
           "read_dump scaled 80 x y z",
           "set atom * image 1 2 3\nread_dump part 100 x y z",
           "read_dump part 100 x y z trim yes",
           "read_dump part 60 x y z purge yes replace no add yes",
           "group gone id 5:40\ndelete_atoms group gone compress no\nread_dump part 60 x y z add keep replace no",
           "group gone id 50:64\ndelete_atoms group gone compress no\nread_dump full 60 x y z vx add yes",
           "read_dump odd 100 x y z",
           "read_dump odd 100 x y z vy label vy vx label x xsu label y ysu label z zsu scaled yes wrapped no",
           "read_dump wider 100 x y z",
           "read_dump wider 100 x y z box no",
           "read_dump plain 3 x y z box no format xyz",
           "change_box all boundary p s m\nread_dump part 100 x y z",
       }) {
    cases.push_back(kDumpedMixture + commands);
  }
  expect_same_files(
      cases, "write_dump all custom ${out} id type q x y z ix iy iz vx vy vz modify sort id format float %.17g", 1e-13);
}

TEST_F(DumpsAndLmp, RerunGivesTheSameOutput) {
  screen_of(kRecording);
  const std::string start = kDumpedMixture +
                            "compute far all msd\nthermo_style custom step elapsed elaplong atoms pe ke "
                            "press fmax c_far[4]\nthermo_modify format float %.15g\nthermo 1\n";
  const auto logged = [&](const std::string& commands) { return start + "log ${out}\n" + commands + "\nlog none"; };
  expect_same_files(
      {logged("rerun full dump x y z vx vy vz ix iy iz"), logged("thermo 0\nrerun scaled last 70 dump x y z"),
       logged("thermo 50\nrerun full first 5 dump x y z"), logged("rerun full full first 20 every 40 dump x y z"),
       logged("rerun full skip 2 first 20 start 10 stop 200 dump x y z"),
       logged("rerun full every 40 skip 3 dump x y z"), logged("rerun plain dump x y z box no format xyz"),
       logged("rerun part dump x y z trim yes"), logged("fix pull few addforce 9 0 0\nrerun full first 100 dump x y z"),
       start + "fix mean all ave/time 20 2 40 c_thermo_pe c_far[4] file ${out} format ' %.15g'\nrerun full dump x y z",
       start + "compute e all pe/atom\ndump out few custom 40 ${out} id x fx c_e\n"
               "dump_modify out sort id format float %.15g\nrerun full dump x y z"},
      "", 1e-9);
}

TEST_F(DumpReading, ExactFramesGiveBackTheStateOfTheirStep) {
  screen_of(kRecording);
  std::mt19937 random(7);
  for (int trial = 0; trial < 4; ++trial) {
    const std::string step = std::to_string(20 * (random() % 6));
    EXPECT_EQ(hash_after(kDumpedMixture + "read_dump full " + step + " x y z vx vy vz ix iy iz", on_cpu()),
              hash_after(kDumpedMixture + "run " + step, on_cpu()));
  }
  const std::string report = "\nprint '$(step) $(time) $(fx[3]!=0)'";
  EXPECT_EQ(numeric_rows(screen_of(kDumpedMixture + "read_dump full 40 x timestep no" + report)).back(),
            (Table::value_type{0, 0, 1}));
  EXPECT_EQ(numeric_rows(screen_of(kDumpedMixture + "rerun full first 60 dump x" + report)).back(),
            (Table::value_type{100, 0.2, 1}));
}

TEST_P(SameBits, Rerun) {
  screen_of(replaced(kRecording, "run 100", "run 60"));
  expect_bits_of_reference(kDumpedMixture + "thermo 1\nrerun full dump x y z vx vy vz ix iy iz\nrun 10");
}

TEST_F(DumpReading, LargeFramesAreReadAhead) {
  const std::string liquid = replaced(kLiquid, "0 4 0 4 0 4", "0 6 0 6 0 6") + "thermo 2\n";
  const Table run = numeric_rows(screen_of(liquid + "fix move all nve\ndump d all custom 2 d id x y z vx vy vz\n"
                                                    "dump_modify d format float %.17g\nrun 6"));
  EXPECT_EQ(numeric_rows(screen_of(liquid + "rerun d dump x y z vx vy vz")), run);
}

const std::string kTwoFrames = R"(ITEM: UNITS
lj
ITEM: TIME
0
ITEM: TIMESTEP
0
ITEM: NUMBER OF ATOMS
1
ITEM: BOX BOUNDS pp pp pp
0 9
0 9
0 9
ITEM: ATOMS id type x y z
1 1 1 1 1
ITEM: TIMESTEP
10
ITEM: NUMBER OF ATOMS
2
ITEM: BOX BOUNDS pp pp pp
-1 8
0 9
0 9
ITEM: ATOMS id type x y z
7 1 2.5 3 4
1 1 5 6 7.25)";

const std::string kEmptyBox = "region cell block 0 9 0 9 0 9\ncreate_box 1 cell\nmass 1 1\n";

TEST_F(DumpReading, UntidyFilesReadLikeCleanOnes) {
  std::string untidy = "\xEF\xBB\xBF";
  for (const char c : kTwoFrames) untidy += c == '\n' ? " \r\n\r\n" : c == ' ' ? " \t" : std::string(1, c);
  for (const std::string& text : {kTwoFrames, untidy, replaced(kTwoFrames, "2.5", "0.25D1") + "\n\n"}) {
    write_file("d", text);
    const std::string screen = screen_of(kEmptyBox + "read_dump d 10 x y z add keep\nprint '$(x[7]) $(z[1]) $(xlo)'");
    EXPECT_EQ(numeric_rows(screen), (Table{{2.5, 7.25, -1}}));
    EXPECT_FALSE(contains(screen, "WARNING"));
  }
  write_file("d", replaced(replaced(kTwoFrames, "lj", "real"), "pp pp pp", "pp pp ff"));
  const std::string screen = screen_of(kEmptyBox + "read_dump d 0 x");
  EXPECT_TRUE(contains(screen, "the units `real`") && contains(screen, "the boundaries `pp pp ff`"));
}

TEST_F(DumpReading, EachFaultNamesItsLine) {
  const std::vector<std::array<const char*, 3>> faults{
      {"ITEM: UNITS", "2", "d:1: a dump begins with"},
      {"ATOMS\n1", "ATOMS\n0", "d:14: `ITEM: TIMESTEP` must come here, after the 0 atoms"},
      {"ATOMS\n1", "ATOMS\n2", "d:15: the frame of step 0 ends after 1 of its 2 atoms"},
      {"ATOMS\n2", "ATOMS\n2000000000", "d:25: the frame of step 10 ends after 2 of"},
      {"STEP\n10", "STEP\n1e1", "d:16: the step must be a whole number"},
      {"STEP\n10", "STEP\n11", "no frame of step 10; its 2 frames go from step 0 to 11"},
      {"-1 8", "8 8", "d:20: the upper bound"},
      {"pp pp pp\n-1 8", "xy xz yz pp pp pp\n-1 8 1",
       "d:21: this line must hold the lower and the upper bound, and a tilt"},
      {"pp pp pp\n-1 8", "abc origin pp pp pp\n-1 8", "d:19: general triclinic"},
      {"x y z\n7", "x y w\n7", "d:23: there is no column for `z`"},
      {"x y z\n7", "x y zu\n7", "d:23: x, y and z must be all"},
      {"7 1 2.5", "1 1 2.5", "d:25: atom id 1 is used on line 24"},
      {"7 1 2.5", "7 2 2.5", "d:24: the atom type must be from 1 to 1"},
      {"7 1 2.5", "7 1 2,5", "d:24: each value must be a finite number, not `2,5`; use a point"},
      {"7 1 2.5", "7 1 nan", "d:24: "},
      {"7 1 2.5", "7 2.5", "d:24: this row has 4 values for 5 columns"},
  };
  for (const auto& [from, to, message] : faults) {
    write_file("d", replaced(kTwoFrames, from, to));
    EXPECT_TRUE(contains(error_of(kEmptyBox + "read_dump d 10 x y z add yes"), message)) << to;
  }
  script::Interpreter interpreter(on_cpu());
  interpreter.run_text(kEmptyBox);
  for (std::size_t length = 0; length < kTwoFrames.rfind(' '); ++length) {
    write_file("d", kTwoFrames.substr(0, length));
    ASSERT_THROW(interpreter.run_text("read_dump d 10 x y z add yes"), Error) << length;
  }
}

TEST_F(DumpReading, FaultyCommandsAreRefused) {
  write_file("d", kTwoFrames);
  const std::vector<std::array<const char*, 2>> faults{
      {"read_dump d 0 x format xyz", "put `box no`"},
      {"read_dump d 0 x format molfile dcd", "`molfile`"},
      {"read_dump d 0 x nfile 2", "`nfile`"},
      {"read_dump d 0 q", "charge"},
      {"rerun d first 0", "`dump` and the fields"},
      {"rerun d absent dump x", "cannot read `absent`"},
      {"rerun d first 11 dump x", "no frame from step 11 on"},
      {"rerun d stop 5 dump x y z add keep", "one is of step 10"},
  };
  for (const auto& [command, message] : faults)
    EXPECT_TRUE(contains(error_of(kEmptyBox + command), message)) << command;
  EXPECT_TRUE(
      contains(error_of("dimension 2\nregion r block 0 9 0 9 -1 1\ncreate_box 1 r\nread_dump d 0 z"), "no `z`"));
}

TEST_F(DumpReading, ATornFrameSparesTheOutputBeforeIt) {
  write_file("d", kTwoFrames + "\nITEM: TIMESTEP\n20\nITEM: NUM");
  EXPECT_TRUE(contains(error_of(kEmptyBox + "dump o all atom 1 o\nrerun d dump x y z add keep"), "d:28: "));
  EXPECT_EQ(steps_in("o"), (std::vector{0, 10}));
}

}  // namespace
}  // namespace lockstep::test

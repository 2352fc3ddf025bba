// Building, writing and reading tilted boxes.
#include <array>

#include "leaning.hpp"

namespace lockstep::test {
namespace {

const std::string kEveryPlace =
    "write_dump all custom ${out} id type x y z xs ys zs xu yu zu xsu ysu zsu ix iy iz "
    "modify sort id format float %.17g";

TEST_F(TiltedBoxesAndLmp, CommandsPlaceAtomsAlike) {
  std::vector<std::string> cases = each_on_leaning({
      "",
      "change_box all xy delta -1.5 yz delta 0.3 units box",
      "change_box some x scale 1.2 y volume xz final 0.4 remap",
      "change_box all z scale 1.1 set xy delta 0.2 remap",
      "change_box all xy final 0 xz final 0 yz final 0 remap\nchange_box all ortho",
      "displace_atoms some move 7.3 -4.1 9.2",
      "displace_atoms some rotate 1 1 1 1 2 3 40",
      "replicate 2 1 2",
      "replicate 2 2 1",
      "region r prism 0 2 0.5 2.5 1 3 0.5 -0.3 0.7\nset region r type 2",
      "region r prism 0 2 0.5 2.5 INF INF -1.5 0 0 side out units box\nset region r type 2",
      "region r prism EDGE 1 EDGE 2 EDGE EDGE 0.5 0.5 0.5\nset region r type 2",
      "region r block EDGE 1 1 EDGE INF INF\nset region r type 2",
  });
  // These have lattice points on their surfaces.
  for (const std::string prism : {"0 4 0 4 0 4 1 0 0", "0 4 0 4 0 4 2 -2 1", "-1 4 1 4 0 3 3 1.5 -3"}) {
    const std::string start = "box tilt large\nlattice fcc 0.8442\nregion r prism " + prism;
    cases.push_back(start + "\nregion all block -4 9 -4 7 -1 5\ncreate_box 1 all\nmass 1 1\ncreate_atoms 1 region r");
    cases.push_back(start + "\ncreate_box 1 r\nmass 1 1\ncreate_atoms 1 box");
  }
  expect_same_files(cases, kEveryPlace, 1e-12);
}

TEST_F(TiltedBoxesAndLmp, EachReadsTheFilesOfTheOther) {
  const std::string writing = kLeaning + R"(
create_bonds many all all 1 0 1.1
write_data ${out}.data
write_dump all atom ${out}.atom modify sort id
write_dump all custom ${out}.dump id xsu ysu zsu modify format float %.17g
)";
  screen_of("variable out string early\n" + writing);
  const std::string styles = "atom_style bond\npair_style lj/cut 2\nbond_style harmonic\n";
  const std::string upset = kLeaning + "change_box all x scale 1.3 xy final -1 yz final 0 remap\n";
  expect_same_files({writing, styles + "read_data early.data", styles + "read_data theirs0.data",
                     styles + "read_data theirs0.data\nreplicate 1 1 2", upset + "read_dump early.dump 0 x y z",
                     upset + "read_dump theirs0.dump 0 x y z"},
                    kEveryPlace, 1e-12);
  const auto header = [](const std::string& path) {
    return read_file(path).substr(0, read_file(path).find("ITEM: ATOMS"));
  };
  EXPECT_EQ(header("ours0.atom"), header("theirs0.atom"));
}

TEST_F(TiltedBoxesAndLmp, ARerunFollowsTheBoxThroughAFlip) {
  const std::string start = kLeaning + R"(
thermo_style custom step pe xy xz yz lx xlo cellb
thermo_modify format float %.17g
thermo 20
)";
  const std::string shear = R"(
fix move all nve
fix shear all deform 1 xy erate 2 x scale 1.1 remap x
dump frames all custom 20 frames id xs ys zs
dump_modify frames format float %.17g
run 60
clear
)";
  const auto rerun = [&](const std::string& name) { return start + "log " + name + "\nrerun frames dump x y z\n"; };
  screen_of_lmp(start + shear + rerun("theirs"));
  screen_of(rerun("ours"));
  const Table ours = numeric_rows(read_file("ours"));
  expect_near(ours, numeric_rows(read_file("theirs")), 1e-11);
  EXPECT_LT(ours.at(3).at(2), 0);
}

TEST_F(TiltedBoxes, FilesKeepEveryBit) {
  const std::string shape = "\nprint '$(xy) $(xz) $(yz) $(xlo) $(yhi)'";
  const std::string styles = "atom_style bond\npair_style lj/cut 2\nbond_style harmonic\n";
  const std::string writing = kLeaning + "write_data d\nwrite_restart r";
  const Table before = numeric_rows(screen_of(writing + shape));
  for (const std::string& reading : {styles + "read_data d", std::string("read_restart r")}) {
    EXPECT_EQ(hash_after(reading), hash_after(writing));
    EXPECT_EQ(numeric_rows(screen_of(reading + shape)), before);
  }
}

TEST_F(TiltedBoxes, ReplicasJoinTheirNeighbours) {
  const std::string bonded = kLeaning + "create_bonds many all all 1 0 1.1\n";
  const std::string report = "print '$(ebond) $(epair)'";
  expect_near(numeric_rows(screen_of(bonded + "replicate 2 2 2\n" + report)), numeric_rows(screen_of(bonded + report)),
              1e-11);
}

TEST_F(TiltedBoxes, FaultsAreNamed) {
  screen_of(kLeaning + "write_data d nocoeff\nwrite_dump all atom scaled");
  const std::vector<std::array<std::string, 2>> faults{
      {"region r prism 0 1 0 0 0 1 0 0 0", "no extent along y"},
      {"region r prism 0 1 INF 1 0 1 0.5 0 0", "must be finite along y"},
      {"dimension 2\nregion r prism 0 1 0 1 -1 1 0 0.1 0\ncreate_box 1 r", "xz and yz must be 0"},
      {"boundary p s p\nregion r prism 0 1 0 1 0 1 0.1 0 0\ncreate_box 1 r", "shrink-wrapped along y"},
      {"atom_style bond\nboundary m p p\nread_data d", "shrink-wrapped along x"},
      {"box tilt huge", "`huge`"},
      {kLeaning + "change_box all boundary p p s", "shrink-wrapped along z"},
      {kLeaning + "change_box all ortho", "take its tilts to 0"},
      {kLeaning + "change_box all xy final 1e9", "over 1000 times"},
      {kLeaning + "change_box all xy final 0\nread_data d add append", "they must be the same"},
      {kLeaning + "read_dump scaled 0 x y", "a scaled x needs z"},
      {kLeaning + "compute c all chunk/atom bin/1d x lower 1\nrun 0", "need `units reduced`"},
  };
  for (const auto& [script, message] : faults) EXPECT_TRUE(contains(error_of(script), message)) << script;
  EXPECT_EQ(error_of("box tilt large\nboundary p p s\nregion r prism 0 1 0 1 0 1 3 0 0\ncreate_box 1 r"), "");
}

}  // namespace
}  // namespace lockstep::test

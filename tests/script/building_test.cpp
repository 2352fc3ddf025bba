// The commands that build a system, against `lmp`.
#include <algorithm>

#include "with_lmp.hpp"

namespace lockstep::test {
namespace {

const std::string kCrystal = R"(
lattice bcc 0.9
region cell block 0 4 0 4 -1 3
create_box 3 cell
mass * 1
mass 2 3.5
)";
const std::string kFilled = kCrystal + "create_atoms 1 box basis 2 2\ngroup some id 20:90\n";

/// Two bent chains, of which the first crosses a face.
const std::string kMoleculeData = R"(two chains

7 atoms
5 bonds
3 angles
0 dihedrals
2 atom types
2 bond types
2 angle types

-2 2 xlo xhi
0 4 ylo yhi
1 6 zlo zhi

Masses

1 1
2 3

Atoms # full

1 1 1 0.5 0.6 1 2 0 0 0
2 1 2 -0.5 1.5 1.3 2.1 0 0 0
3 1 1 0.25 -1.6 1.1 2.4 1 0 0
4 1 1 0 -1.2 2.0 2.6 1 0 0
5 2 2 1 0 2.5 5 0 0 0
6 2 1 -1 0.2 3.4 5.2 0 0 0
7 2 1 0 0.1 3.6 4.1 0 0 0

Velocities

1 1 0 0
2 0 2 0
3 0 0 3
4 0.1 0.2 0.3
5 0 0 0
6 -1 0 0
7 0 -1 0

Bonds

1 1 1 2
2 2 2 3
3 1 3 4
4 1 5 6
5 2 6 7

Angles

1 1 1 2 3
2 2 2 3 4
3 1 5 6 7
)";

const std::string kMolecules = R"(
atom_style full
read_data chains.data extra/atom/types 2 extra/bond/types 2 extra/angle/types 2 extra/bond/per/atom 2 &
  extra/angle/per/atom 2 extra/special/per/atom 9
mass 3* 1
pair_style lj/cut 1.8
pair_coeff * * 1 0.8
bond_style harmonic
bond_coeff * 10 1
comm_modify cutoff 3
group left id 1:3 6
)";

std::vector<std::string> each_after(const std::string& start, std::vector<std::string> cases) {
  for (std::string& text : cases) text.insert(0, start);
  return cases;
}

class Building : public WithLmp {
 protected:
  Building() { write_file("chains.data", kMoleculeData); }

  /// The box too.
  static void expect_same_state(const std::vector<std::string>& cases, double tolerance, const std::string& more = "") {
    expect_same_files(cases,
                      "print '$(xlo) $(xhi) $(ylo) $(yhi) $(zlo) $(zhi)' file ${out}\n"
                      "write_dump all custom ${out} id type x y z ix iy iz vx vy vz " +
                          more + " modify append yes sort id format float %.17g",
                      tolerance);
  }

  /// The rows of a data file, with bonds and angles in one order and without their numbers.
  static Table contents_of(const std::string& path) {
    const std::string text = read_file(path);
    const std::size_t bonds = std::min(text.size(), text.find("\nBonds"));
    Table rows = numeric_rows(text.substr(text.find("\nAtoms"), bonds - text.find("\nAtoms")));
    for (std::vector<double> row : numeric_rows(text.substr(bonds))) {
      row[0] = -static_cast<double>(row.size());
      rows.push_back(row);
    }
    std::ranges::sort(rows, {}, [](const auto& row) { return std::pair(row.size(), row); });
    return rows;
  }
};

TEST_F(Building, UnitsSetTheLatticeTheTimeStepAndTheVelocities) {
  std::vector<std::string> cases;
  for (const char* units : {"lj", "real", "metal", "si", "cgs", "micro", "nano"}) {
    cases.push_back("atom_modify map yes\nunits " + std::string(units) + replaced(kFilled, "0.9", "3.1") +
                    "velocity all create 300 7");
  }
  expect_same_state(cases, 1e-13);
  expect_same_files(cases, "print '$(dt*1e8) $(xlat) $(vx[1]/abs(vx[1])*ln(abs(vx[1])))' file ${out}", 1e-13);
}

TEST_F(Building, OpenFacesHoldTheSameAtomsAndBounds) {
  const std::string open = "boundary s fm f\n" + kFilled;
  expect_same_state(
      each_after(open, {"", "create_atoms 3 single 4 1 1\ncreate_atoms 3 single 1 1 3\ncreate_atoms 3 single 5 1 1",
                        "create_atoms 3 random 20 5 NULL", "displace_atoms some move 1.5 2.25 0", "replicate 2 2 1",
                        "region r block EDGE 1 INF EDGE INF INF\ndelete_atoms region r\ndisplace_atoms all move 0 0 0",
                        "change_box all x final -9 9 y delta -1 3 z scale 1.5", "change_box all boundary p s m",
                        "change_box all boundary p s m\nchange_box all boundary sm m s"}),
      1e-15);
}

TEST_F(Building, RegionsHoldTheSamePoints) {
  const std::string box = replaced(kCrystal, "0.9", "0.9 spacing 1 1.25 0.75") +
                          "region a sphere 1 1 1 1.5\nregion b cylinder z 2 2 1 0 INF\n"
                          "region c plane 2 2 1 1 -1 0.5\nregion d block 0 2 0 2 0 2 side out\nregion r ";
  std::vector<std::string> cases;
  for (const char* region :
       {"sphere 2 2 1 2", "sphere 2 2 1 2 side out units box", "cylinder x 2 1 1.5 1 3", "cylinder y 2 1 1 EDGE 2.5",
        "cylinder z 0 4 3 INF INF side out", "plane 1 1 1 1 2 -1", "plane 2 0 0 1 0 0 side out units box",
        "union 2 a b", "union 3 a b c side out", "intersect 2 a d", "intersect 3 b c d",
        "intersect 2 c d side out\nregion e union 2 a r\nregion f intersect 2 e b\nregion s union 2 f f"}) {
    const std::string name = std::string(region).ends_with("f f") ? "s" : "r";
    cases.push_back(box + region + "\ncreate_atoms 1 region " + name + "\ncreate_atoms 2 random 10 77 " + name);
  }
  cases.emplace_back("lattice sc 1\nregion r sphere 0 1 2 3\ncreate_box 1 r\ncreate_atoms 1 region r\nmass 1 1");
  expect_same_state(cases, 0);
}

TEST_F(Building, GroupsHaveTheSameMembers) {
  std::vector<std::string> cases = each_after(
      kFilled + "group two type 2\ngroup few id 80:100\n",
      {"group g union some few", "group g subtract some two few", "group g intersect some two few", "group g empty",
       "group g id 1\ngroup g subtract few some\ngroup g static", "group g type 1\ngroup g clear\ngroup g id 3",
       "group two delete\ngroup g id 5", "variable v atom x>2&&id%3==0\ngroup g variable v"});
  cases.push_back(kMolecules + "set atom 6*7 mol 0\ngroup g id 2 6\ngroup g include molecule");
  for (std::string& text : cases) text += "\nset group g type 3";
  expect_same_state(cases, 0);
}

TEST_F(Building, CreatingAndSettingDrawTheSameAtoms) {
  const std::string wave = "variable a internal 0\nvariable b internal 0\nvariable v equal v_b<2+sin(v_a)\n";
  expect_same_state(
      each_after(kCrystal, {"create_atoms 1 box ratio 0.3 991", "create_atoms 1 box subset 100 5",
                            "create_atoms 1 single 5 -1 9 remap yes", wave + "create_atoms 1 box var v set x a set y b",
                            wave + "create_atoms 1 random 30 4 NULL var v set x a set y b"}),
      0);
  expect_same_state(
      each_after(kFilled, {"set group some type/ratio 3 0.4 12", "set type 2 type/subset 3 17 8",
                           "set group all type/subset 3 127 3", "set group some image 1 NULL -2",
                           std::string("variable p atom 0.5*x+1\nvariable t atom id%3+1\nvariable e atom 2\n") +
                               "set group some x v_p y v_p type v_t vx v_e image v_t v_e 0"}),
      0);
}

TEST_F(Building, VelocitiesFollowTheTemperatureCompute) {
  const std::string start = kFilled + "velocity all create 1 5\nvelocity all set 0.5 1 0 sum yes\n" +
                            "region r block 0 2 INF INF INF INF\nvariable u atom 0.1*y\ncompute t some ";
  std::vector<std::string> cases;
  for (const char* compute : {"temp", "temp/partial 0 1 1", "temp/com", "temp/region r"}) {
    for (const char* command : {"some create 2 9 temp t", "some scale 2 temp t", "all create 2 9 temp t mom no",
                                "some create 2 9 temp t bias yes", "some scale 2 temp t bias yes"}) {
      if (std::string(compute) == "temp" && std::string(command).ends_with("bias yes")) continue;
      cases.push_back(start + compute + "\nvelocity " + command);
    }
  }
  cases.push_back(start + "temp\nvelocity some set v_u NULL 2 sum yes");
  expect_same_state(cases, 1e-13);
}

TEST_F(Building, DeletingLeavesTheSameAtomsWithTheSameIds) {
  const std::string crowded = "create_atoms 3 random 40 3 NULL\ngroup new type 3\npair_style zero 1\npair_coeff * *\n";
  expect_same_state(
      each_after(kFilled + "velocity all create 1 5\nregion r sphere 3 3 2 2\n",
                 {"delete_atoms group some", "delete_atoms region r", "delete_atoms region r compress no",
                  "delete_atoms region r\ndelete_atoms group some\ncreate_atoms 3 single 1 1 1",
                  "delete_atoms porosity r 0.4 31", crowded + "delete_atoms overlap 0.6 all all",
                  crowded + "delete_atoms overlap 0.5 new some", crowded + "delete_atoms overlap 0.5 some new"}),
      1e-14);
}

TEST_F(Building, DisplacingAndReshapingMoveAtomsAlike) {
  expect_same_state(
      each_after(
          kFilled + "variable u atom 0.1*y\nvariable e equal 0.3\n",
          {"displace_atoms some move 0.3 -7.1 0.1", "displace_atoms some move v_u v_e 1.1",
           "displace_atoms all ramp x 0.1 2.1 y 1 3 units box", "displace_atoms some random 0.1 0.2 2 77",
           "set group some image 1 0 -1\ndisplace_atoms some rotate 1 1 1 1 2 3 40",
           "change_box all x final 0.1 3.2 y delta -1 1", "change_box some z scale 1.3 remap",
           "change_box all x scale 1.1 y volume z volume remap", "change_box all y delta 0 2 x volume remap units box",
           "change_box all x scale 2 set y scale 1.2 remap z scale 1.1 remap ortho",
           "set group some image 1 1 0\nchange_box all boundary f p s"}),
      1e-13);
  expect_same_state(
      {"dimension 2\nlattice hex 0.9\nregion r block 0 5 0 3 -0.2 0.2\ncreate_box 1 r\ncreate_atoms 1 box\n"
       "mass 1 1\ndisplace_atoms all random 0.1 0.1 0 3\ndisplace_atoms all rotate 1 1 0 0 0 1 30\n"
       "change_box all x scale 1.2 y volume remap"},
      1e-13);
}

TEST_F(Building, MoleculesKeepTheSameBondsAndAngles) {
  const std::vector<std::string> cases = each_after(
      kMolecules,
      {"", "replicate 2 1 2", "set group left bond 3 angle 4 charge 0.125", "create_bonds single/angle 3 1 4 7",
       "read_data chains.data add append offset 2 2 2 0 0 shift 0 4 1 group new\nset group new vx 7",
       "read_data chains.data add 100 10 shift 0 0 -5", "group g id 4\ndelete_atoms group g bond yes",
       "group g id 6\ndelete_atoms group g mol yes", "group g id 6\ndelete_atoms group g mol yes\nreset_atom_ids",
       "delete_bonds left multi remove special", "delete_bonds left bond 1 any remove",
       "delete_bonds all atom 2\ndelete_bonds all bond 1 undo remove", "delete_bonds all angle 2 remove",
       "delete_bonds all multi"});
  std::string all;
  for (std::size_t index = 0; index < cases.size(); ++index) {
    all += "clear\n" + cases[index] + "\nwrite_data theirs" + std::to_string(index) + " nocoeff\n";
  }
  screen_of_lmp(all);
  for (std::size_t index = 0; index < cases.size(); ++index) {
    SCOPED_TRACE(cases[index]);
    screen_of(cases[index] + "\nwrite_data ours nocoeff");
    expect_near(contents_of("ours"), contents_of("theirs" + std::to_string(index)), 1e-14);
  }
}

TEST_F(Building, DeletedBondsKeepTheirExclusionsUntilSpecial) {
  expect_same_files(
      each_after(kMolecules + "delete_bonds all angle 1\ndelete_bonds all angle 2 remove\ndelete_bonds all bond 2",
                 {"", " special", " remove", " remove special", "\ndelete_bonds all multi undo"}),
      "thermo_style custom ebond evdwl\nrun 0\nprint '$(ebond) $(evdwl)' file ${out}", 1e-10);
}

}  // namespace
}  // namespace lockstep::test

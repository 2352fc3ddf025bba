// Molecule templates, atoms that come and go during a run, and dynamic groups.
#include <algorithm>
#include <cmath>

#include "analysis_support.hpp"
#include "reactions/continuation.hpp"
#include "same_bits.hpp"

namespace lockstep::test {
namespace {

const std::string kBentMolecule = R"(a bent molecule

3 atoms
2 bonds
1 angles

Coords

1 0 0 0
2 1 0 0
3 1.4 0.9 0

Types

1 1
2 2
3 1

Charges

1 -0.5
2 1
3 -0.5

Bonds

1 1 1 2
2 1 2 3

Angles

1 1 1 2 3
)";

class Particles : public InScratchFolder {
 protected:
  Particles() { write_file("bent", kBentMolecule); }
};

class ParticlesAndLmp : public WithLmp {
 protected:
  ParticlesAndLmp() { write_file("bent", kBentMolecule); }
};

const std::string kMolecularBox = R"(
atom_style full
boundary p p f
lattice fcc 1
region cell block 0 3 0 3 0 8
create_box 3 cell bond/types 2 angle/types 1 extra/bond/per/atom 2 extra/angle/per/atom 1 extra/special/per/atom 4
mass * 1
mass 2 1.5
pair_style lj/cut 2
pair_coeff * * 1 1
bond_style harmonic
bond_coeff * 50 1
angle_style harmonic
angle_coeff 1 5 110
neigh_modify every 1 delay 0 check no
)";

/// 72 atoms under empty space. What follows it in these tests must be given again after a restart.
const std::string kSubstrate = kMolecularBox + R"(
region below block INF INF INF INF 0.9 2.6
create_atoms 1 region below
velocity all create 0.3 31 loop geom
group added empty
)";

const std::string kAboveSubstrate = R"(
lattice fcc 1
region sky block 0 3 0 3 4 7
region ball sphere 1.5 1.5 5.5 1.2
region top block INF INF INF INF 1.9 INF
molecule bent bent
molecule kinds bent bent scale 0.9 toff 1 boff 1
compute_modify thermo_temp dynamic/dof yes
)";

TEST_F(ParticlesAndLmp, TiltedBoxesAreFilledAlike) {
  const std::string prism = "lattice fcc 0.8\nregion b prism 0 3 0 3 0 2 1 -0.5 0.7\ncreate_box 1 b\nmass 1 1\n";
  expect_same_atoms(
      {prism + "create_atoms 1 box", prism + "region s sphere 1 1 1 1.3\ncreate_atoms 1 region s",
       prism + "create_atoms 1 random 20 777 NULL",
       prism + "create_atoms 1 single 0.1 2.9 0.1\ncreate_atoms 1 single 3.2 2.9 0.1",
       ("dimension 2\nlattice sq2 0.8442\nregion b prism 0 5 0 4 -0.5 0.5 1 0 0\ncreate_box 1 b\nmass 1 1\n"
        "create_atoms 1 box")},
      1e-12);
}

TEST_F(ParticlesAndLmp, MoleculesAreMadeAlike) {
  const std::string box = kMolecularBox + "lattice sc 0.08\nregion middle block INF INF INF INF 0.5 3.5\n";
  expect_same_files(
      {box + "molecule m bent\ncreate_atoms 0 single 0.1 1 2 mol m 5 rotate 70 1 2 3",
       box + "molecule m bent scale 1.1 toff 1 boff 1\ncreate_atoms 0 region middle mol m 5 rotate 30 0 0 1",
       box + "molecule m bent\ncreate_atoms 1 single 1 1 4\ncreate_atoms 1 region middle mol m 5",
       box + "molecule m bent offset 1 1 0 0 0\ncreate_atoms 0 random 4 99 middle mol m 5"},
      "run 0 post no\nprint '$(bonds) $(angles) $(ebond) $(eangle)' file ${out}\n"
      "write_dump all custom ${out} id mol type q xu yu zu modify append yes sort id format float %.17g",
      1e-10);
}

TEST_F(ParticlesAndLmp, ParticlesAreDepositedAlike) {
  write_file("wider", replaced(kBentMolecule, "1.4 0.9", "1.2 1.0"));
  std::vector<std::string> cases;
  for (const char* settings :
       {"5 2 7 123 region sky near 1 vz -2 -1", "9 3 4 5 region ball near 1.2 attempt 20 vx -1 1 vy 0 1 units box",
        "4 2 9 77 region sky global 0.8 1 vz -1 -1", "6 2 5 77 region sky local 0.8 1 0.9 id next",
        "4 2 6 31 region sky gaussian 1.5 1.5 5 0.8 near 0.9 vz -2 -2 target 1 1 2",
        "4 2 8 31 region ball rate 3 near 0.8", "4 0 8 12 region sky mol bent near 1.1 vz -1 -1",
        "4 0 8 13 region sky mol kinds molfrac 0.4 0.6 orient 0 1 0 near 1.1"}) {
    cases.push_back(with_columns(kSubstrate + kAboveSubstrate + "fix go all nve\nfix d added deposit " + settings +
                                     "\ncompute c added reduce sum x y z vx vy vz",
                                 "atoms bonds angles temp pe press c_c[*]"));
  }
  cases.push_back(with_columns(kSubstrate + kAboveSubstrate +
                                   "fix go all nve\nfix d added deposit 5 2 7 123 region sky near 1 vz -2 -1\n" +
                                   "compute moved all displace/atom\ncompute c added reduce sum c_moved[4]",
                               "c_c"));
  expect_same_runs(cases);
}

TEST_F(ParticlesAndLmp, ParticlesAreDepositedAlikeUnderABarostat) {
  expect_same_runs({with_columns(
      kSubstrate + kAboveSubstrate +
          "fix go all nve\nfix p all press/berendsen x 1 1 1 y 1 1 1\ncompute_modify p_temp dynamic/dof yes\n" +
          "region spot sphere 1.5 1.5 5.5 1\nfix d added deposit 5 2 7 123 region spot near 1",
      "atoms vol temp pe press")});
}

TEST_F(ParticlesAndLmp, EvaporationOfAllInARegionIsAlike) {
  expect_same_runs({with_columns(replaced(kSubstrate, "create 0.3", "create 3") + kAboveSubstrate +
                                     "region edge block 0.1 0.4 INF INF INF INF\nfix go all nve\n"
                                     "fix e all evaporate 5 100 edge 4",
                                 "atoms temp pe f_e")});
}

TEST_F(ParticlesAndLmp, DynamicGroupsFollowAlike) {
  const auto with_group = [](const std::string& commands) {
    return with_columns(kMixture + commands + "\nvariable n equal count(some)\ncompute t some temp\n" +
                            "compute_modify t dynamic/dof yes",
                        "v_n c_t pe ke");
  };
  expect_same_runs({with_group("group some dynamic all region slab\nfix push some addforce 1 0 0.5"),
                    with_group("group some dynamic heavy region slab every 7\nfix hold some setforce 0 NULL NULL"),
                    with_group("variable fast atom vx>0.5\ngroup some dynamic part var fast every 5"),
                    with_group("group some dynamic all region slab\nrun 10\ngroup some static")});
}

const std::string kComingAndGoing = kAboveSubstrate + R"(
group warm dynamic all region top every 3
fix go all nvt temp 0.5 0.5 0.5
fix bath warm langevin 1 1 0.5 8
fix d added deposit 5 0 7 12 region sky mol kinds near 1.1 vz -1 -1 gaussian 1.5 1.5 5 1 rate 1 id next
fix e all evaporate 6 2 top 4 molecule yes
)";

TEST_P(SameBits, WhenAtomsComeAndGo) {
  write_file("bent", kBentMolecule);
  expect_bits_of_reference(with_columns(kSubstrate + kComingAndGoing, "atoms bonds temp pe f_d f_e") +
                           "thermo 5\nrun 20");
}

TEST_P(SameBits, WithADynamicGroup) {
  expect_bits_of_reference(with_columns(kMixture + "variable fast atom vx>0\n" +
                                            "group some dynamic part region slab var fast\n" +
                                            "fix push some aveforce 1 0 0\ncompute t some temp",
                                        "c_t pe f_push[1]") +
                           "thermo 5\nrun 15");
}

TEST_F(Particles, SplitRunsAndRestartsChangeNothing) {
  expect_same_when_interrupted(kSubstrate, kComingAndGoing, "$(atoms) $(f_d) $(f_e) $(count(warm)) $(pe:%.17g)");
  expect_same_when_interrupted(kSubstrate,
                               replaced(kComingAndGoing, "nvt temp 0.5 0.5 0.5", "npt temp 0.5 0.5 0.5 x 1 1 1"),
                               "$(atoms) $(lx:%.17g)");
}

TEST_F(Particles, EvaporationTakesTheGivenNumberEvenlyFromItsGroupAndRegion) {
  screen_of(
      "lattice sc 1\nregion cell block 0 10 0 10 0 20\ncreate_box 1 cell\ncreate_atoms 1 box\nmass 1 1\n"
      "region low block INF INF INF INF INF 9.5\ngroup odd id 1:2000:2\nfix e odd evaporate 2 50 low 3\nrun 10\n"
      "write_dump all custom left id");
  std::vector<bool> is_left(2001);
  const std::string dump = read_file("left");
  for (const auto& row : numeric_rows(dump.substr(dump.find("ITEM: ATOMS")))) is_left[std::lround(row[0])] = true;
  std::array<int, 2> gone{};
  for (int id = 1; id <= 2000; ++id) {
    if (is_left[id]) continue;
    ASSERT_TRUE(id % 2 == 1 && id <= 1000) << id;
    ++gone[id / 501];
  }
  EXPECT_EQ(gone[0] + gone[1], 250);
  EXPECT_NEAR(gone[0], 125, 4 * 5.6);  // the spread of a hypergeometric draw
}

TEST_F(Particles, WholeMoleculesEvaporate) {
  const Table rows = numeric_rows(screen_of(
      kMolecularBox + "molecule m bent\nregion inner block INF INF INF INF 1 7\n" +
      "create_atoms 0 random 6 9 inner mol m 5 overlap 1 maxtry 100\nfix e all evaporate 1 2 cell 3 molecule yes\n" +
      "thermo_style custom atoms bonds angles f_e\nthermo 1\nrun 2"));
  EXPECT_EQ(rows, (Table{{18, 12, 6, 0}, {15, 10, 5, 3}, {12, 8, 4, 6}}));
}

TEST_F(Particles, AVariableRejectsPlacesForDeposits) {
  const Table rows = numeric_rows(screen_of(kSubstrate + kAboveSubstrate +
                                            "variable x internal 0\nvariable left equal v_x<1\n"
                                            "fix d added deposit 8 2 1 5 region sky var left set x x attempt 99\n"
                                            "run 10\nprint '$(f_d) $(bound(added,xmax))'"));
  EXPECT_EQ(rows.back()[0], 8);
  EXPECT_LT(rows.back()[1], 1);
}

TEST_F(Particles, FaultsInAMoleculeFileNameTheirLine) {
  for (const auto& [from, to, message] : std::vector<std::array<std::string, 3>>{
           {"2 1 0 0", "2 1 0", "bad:10:"},
           {"2 1 0 0", "1 1 0 0", "bad:10: Coords has a second row"},
           {"2 1 2 3", "2 1 2 4", "bad:28:"},
           {"2 1 2 3", "2 1 2 2", "names an atom twice"},
           {"Charges", "Dipoles", "`Dipoles` is not supported"},
           {"3 atoms", "900000000 atoms", "too short"},
           {"1 angles", "1 angles\n1 dihedrals", "no section Dihedrals"},
           {"Angles", "Special Bond Counts\n\n1 0 0 0\n2 0 0 0\n3 0 0 0\n\nSpecial Bonds\n\n1\n2\n3\n\nAngles",
            "not those that the bonds give"},
       }) {
    write_file("bad", replaced(kBentMolecule, from, to));
    EXPECT_TRUE(contains(error_of(kMolecularBox + "molecule m bad"), message)) << to;
  }
}

TEST_F(Particles, FaultsAreNamed) {
  for (const auto& [command, message] : std::vector<std::pair<std::string, std::string>>{
           {"molecule bent bent", "already"},
           {"create_atoms 0 box mol none 5", "no molecule template `none`"},
           {"create_atoms 2 box mol bent 5", "atom type"},
           {"molecule m bent aoff 1\ncreate_atoms 0 box mol m 5", "angle/types 2"},
           {"fix d all deposit 1 1 1 1", "`region ID`"},
           {"fix d all deposit 1 1 1 1 region top", "has no end along"},
           {"fix d all deposit 1 0 1 1 region sky mol bent rigid r", "`rigid`"},
           {"fix d all deposit 1 0 1 1 region sky mol kinds molfrac 0.5 0.6", "add up to 1"},
           {"fix t all spring/self 1\nfix d all deposit 1 1 1 1 region sky\nrun 1", "no first position"},
           {"fix e all evaporate 1 1 none 1", "no region `none`"},
           {"group all dynamic added", "cannot be dynamic"},
           {"group g dynamic all property p", "`property`"},
           {"variable e equal 1\ngroup g dynamic all var e", "style atom"},
       })
    EXPECT_TRUE(contains(error_of(kSubstrate + kAboveSubstrate + command), message)) << command;
}

}  // namespace
}  // namespace lockstep::test

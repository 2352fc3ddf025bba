// atom_style sphere, whose atoms have masses of their own.
#include <array>

#include "same_bits.hpp"
#include "with_lmp.hpp"

namespace lockstep::test {
namespace {

class Spheres : public InScratchFolder {};
class SpheresAndLmp : public WithLmp {};

const std::string kBalls = R"(
atom_style sphere
lattice fcc 0.8
region cell block 0 3 0 3 0 3
create_box 3 cell
create_atoms 1 box
set group all type/fraction 2 0.4 23984
pair_style lj/cut 2
pair_coeff * * 1 1
neighbor 0.3 multi
neigh_modify every 1 delay 0 check yes
comm_modify mode multi
variable size atom 0.5+id/100
)";

const std::string kBallsInMotion = R"(
set type 1 mass 9
set type 2 diameter 1.5 density 0.7
velocity all create 1.44 87287 loop geom
fix move all nve
thermo_style custom step temp pe press density
thermo_modify format float %.17g
)";

TEST_F(SpheresAndLmp, HaveTheSameSizesAndMasses) {
  const std::string writing = kBalls + "set group all diameter v_size density 2\nset atom 5 diameter 0\nwrite_data ";
  screen_of(writing + "a nocoeff");
  expect_same_files(
      {
          writing + "${out}.data nocoeff",
          kBalls,
          kBalls + "set type 1 diameter 2\nset type 2 diameter 3 density 2\nset atom 1*9 mass v_size",
          kBalls + "set atom 3*20 diameter 0 density 4\nreplicate 1 2 1\ncreate_atoms 3 single 0.2 0.2 0.2",
          kBalls + "set group all mass v_size\ngroup gone id 4:30\ndelete_atoms group gone\nvelocity all create 1 3",
          "dimension 2\n" + replaced(replaced(kBalls, "fcc", "sq"), "0 3 0 3 0 3", "0 5 0 5 -0.5 0.5") +
              "set type 1 density 2\nset type 2 diameter 2 density/disc 3",
          "atom_style sphere\nread_data a",
          "atom_style sphere 1\nread_data theirs0.data",
      },
      "write_dump all custom ${out} id type radius diameter mass x vx modify sort id format float %.17g", 1e-13);
}

TEST_F(SpheresAndLmp, MoveAlike) { expect_same_runs({kBalls + kBallsInMotion}); }

TEST_P(SameBits, SpheresAcrossARestart) {
  const std::string start = kBalls + kBallsInMotion;
  const std::string resumed = start + "run 7\nwrite_restart r\nclear\nread_restart r\nfix move all nve\nrun 13";
  expect_bits_of_reference(resumed);
  EXPECT_EQ(hash_after(resumed, GetParam().options), hash_after(start + "run 20", GetParam().options));
}

TEST_F(Spheres, ADataFileGivesBackMassesThatCanRun) {
  const std::string start = kBalls + kBallsInMotion + "set group all diameter v_size\n";
  const std::string report = "run 5\nprint '$(ke) $(mass(all))'";
  const std::vector<double> expected = numeric_rows(screen_of(start + "write_data d pair ij\n" + report)).back();
  const std::string again = "atom_style sphere\npair_style lj/cut 2\nread_data d\nfix move all nve\n";
  expect_near({numeric_rows(screen_of(again + report)).back()}, {expected}, 1e-13);
}

TEST_F(Spheres, FaultsAreNamed) {
  const std::string data =
      "spheres\n\n1 atoms\n1 atom types\n\nAtoms # sphere\n\n1 1 2 3 0 0 0\n\nVelocities\n\n1 0 0 0 0 0 1\n";
  write_file("spinning", data);
  write_file("empty", replaced(data, "2 3", "2 0"));
  write_file("masses", data + "\nMasses\n\n1 1\n");
  const std::string uneven = "spheres of one type must have one mass";
  const std::vector<std::array<std::string, 2>> faults{
      {kBalls + "set atom 1*50 mass 2\nrun 0", uneven},
      {kBalls + kBallsInMotion + "set atom 1*50 type 3\nrun 0", uneven},
      {kBalls + kBallsInMotion + "create_atoms 1 single 0.25 0.25 0.25\nprint $(mass(all))", uneven},
      {kBalls + "mass 1 2", "`set type"},
      {kBalls + "set type 1 mass 0", "above 0"},
      {kBalls + "set type 1 diameter -1", "0 or more"},
      {kBalls + "set type 1 density/disc 1", "two dimensions"},
      {kBalls + "set type 1 omega 0 0 1", "`omega`"},
      {kLiquid + "set type 1 mass 2", "`atom_style sphere`"},
      {kLiquid + "write_dump all custom d radius", "`atom_style sphere`"},
      {"atom_style template a", "`template`"},
      {"atom_style hybrid sphere bond", "`hybrid`"},
      {"read_data spinning", "spinning:6: these atoms are in style `sphere`"},
      {"atom_style sphere\nread_data empty", "empty:8: the density"},
      {"atom_style sphere\nread_data masses", "masses:14: spheres take their masses"},
  };
  for (const auto& [script, message] : faults) EXPECT_TRUE(contains(error_of(script), message)) << script;
  EXPECT_TRUE(contains(screen_of("atom_style sphere\nread_data spinning"), "spinning:12: spheres do not rotate"));
}

}  // namespace
}  // namespace lockstep::test

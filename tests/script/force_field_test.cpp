// Pair, bond and angle styles, special bonds and exclusions, through scripts.

#include <fmt/core.h>

#include <random>

#include "same_bits.hpp"
#include "with_lmp.hpp"

namespace lockstep::test {
namespace {

/// Chains of ten that wind through a lattice, with cross-links that close rings. Two corners in three are angles.
void write_molecules(int side) {
  constexpr double kSpacing = 1.1;
  std::mt19937 random(7);
  const auto jitter = [&] { return static_cast<double>(random() % 2001) * 1e-4 + 0.4; };
  const int count = side * side * side;
  std::string atoms;
  std::string bonds;
  std::string angles;
  int bond_count = 0;
  int angle_count = 0;
  for (int site = 0; site < count; ++site) {
    const int row = site / side;
    const int z = row / side;
    const int y = z % 2 == 0 ? row % side : side - 1 - row % side;
    const int x = row % 2 == 0 ? site % side : side - 1 - site % side;
    const Vec3<double> at{kSpacing * x + jitter(), kSpacing * y + jitter(), kSpacing * z + jitter()};
    atoms += fmt::format("{} {} {} {} {} {}\n", site + 1, 1 + site / 10, 1 + site % 3, at[0], at[1], at[2]);
    if (site % 10 > 0) bonds += fmt::format("{} {} {} {}\n", ++bond_count, 1 + site % 2, site, site + 1);
    if (site % side == 1 && site > side && row % side != 0 && row % 3 == 0)
      bonds += fmt::format("{} 1 {} {}\n", ++bond_count, site - 2, site + 1);
    if (site % 10 > 1 && site % 3 > 0)
      angles += fmt::format("{} {} {} {} {}\n", ++angle_count, site % 3, site - 1, site, site + 1);
  }
  write_file("molecules",
             fmt::format("Chains\n\n{0} atoms\n{1} bonds\n{2} angles\n3 atom types\n2 bond types\n2 angle types\n"
                         "0 {3} xlo xhi\n0 {3} ylo yhi\n0 {3} zlo zhi\n\nAtoms\n\n{4}\nBonds\n\n{5}\nAngles\n\n{6}",
                         count, bond_count, angle_count, kSpacing * side, atoms, bonds, angles));
}

/// `special` comes before the data file, where LAMMPS needs it to size its lists.
std::string molecules(const std::string& changes, const std::string& special = "lj 0 0.3 0.7") {
  return "atom_style angle\nspecial_bonds " + special + R"(
read_data molecules
mass * 1
group few type 1
group low id 1:70
velocity all create 0.8 5 loop all
pair_style lj/cut 2.4
pair_coeff * * 1 0.95
bond_style harmonic
bond_coeff * 60 1.1
angle_style harmonic
angle_coeff 1 5 180
angle_coeff 2 3 100
neigh_modify every 1 delay 0 check yes
fix move all nve
timestep 0.004
thermo_style custom step evdwl ebond eangle etail pe ke press pxx pxy pxz pyz
thermo_modify format float %.17g
)" + changes +
         "\n";
}

std::string mixed_from(const std::string& style, const std::string& first, const std::string& rest,
                       const std::string& modify) {
  return fmt::format("pair_style none\npair_style {}\npair_coeff 1 1 {}\npair_coeff 2*3 2*3 {}\npair_modify {}", style,
                     first, rest, modify);
}

/// lj/sf and gauss get whole weights, since lmp leaves a fraction out of their energy.
std::vector<std::string> style_cases() {
  return {
      molecules(mixed_from("lj/sf 2.3", "1 1", "0.7 0.9 2", "mix sixthpower"), "fene"),
      molecules(mixed_from("lj/expand 2", "1 0.7 0.3", "0.7 1 -0.1 2.2", "tail yes mix sixthpower")),
      molecules(mixed_from("soft 1.5", "20", "0 1.7", "mix arithmetic")),
      molecules(mixed_from("yukawa 2 2.4", "30", "12 2", "shift yes") + "\npair_style yukawa 1.5 2.2"),
      molecules(mixed_from("gauss 2.4", "-8 1.2", "3 0.6", "mix sixthpower shift yes"), "fene"),
      molecules("pair_style morse 2.4\npair_coeff * * 1 3 1.2\npair_coeff 1 2 0.5 4 1.1 2\npair_modify shift yes"),
      molecules("pair_style cosine/squared 2.4\npair_coeff * * 1 1.1 wca\npair_coeff 1 2 1 1.12 1.12 wca\npair_coeff 3 "
                "3 2 1 2"),
      molecules("bond_style fene/expand\nbond_coeff 1 30 1.5 1 0.9 0.2\nbond_coeff 2 20 1.6 1 1.2 -0.1\n"
                "angle_style cosine\nangle_coeff * 1.5",
                "fene"),
      molecules("bond_style morse\nbond_coeff * 20 1.5 1.1\nangle_style cosine/squared\nangle_coeff * 6 130"),
      molecules("pair_style zero 2\npair_coeff * *\nangle_style zero\nangle_coeff 1 120\nangle_coeff 2"),
  };
}

std::vector<std::string> exclusion_cases() {
  return {
      molecules("", "amber"),
      molecules("", "lj 0.2 1 0"),
      molecules("", "lj/coul 0 0.5 0.25 angle yes"),
      molecules("", "lj 0 0 0 coul 0 0 0.5 dihedral yes"),
      molecules("neigh_modify exclude type 2 1 exclude type 3 3\npair_modify tail yes"),
      molecules("neigh_modify exclude group few low"),
      molecules("neigh_modify exclude molecule/intra low exclude molecule/inter few"),
      molecules("neigh_modify exclude group all all exclude type 1 1\nneigh_modify exclude none include all"),
  };
}

/// Soft and bounded potentials have a value where atoms coincide.
const std::string kCoincident = R"(
atom_style bond
region cell block 0 9 0 9 0 9
create_box 1 cell bond/types 1 extra/bond/per/atom 1
create_atoms 1 single 1 1 1
create_atoms 1 single 1 1 1
create_atoms 1 single 2 1.2 1
mass 1 1
special_bonds lj 0.5 1 1
thermo_style custom step evdwl ebond press
thermo_modify format float %.17g
)";

std::vector<std::string> coincident_cases() {
  return {
      kCoincident + "pair_style soft 2\npair_coeff * * 3\n",
      kCoincident + "pair_style gauss 2\npair_coeff * * 3 0.7\n",
      kCoincident + "pair_style cosine/squared 2\npair_coeff * * 3 0.7\n",
      kCoincident +
          "pair_style soft 2\npair_coeff * * 3\nbond_style morse\nbond_coeff 1 2 1.5 1\ncreate_bonds single/bond 1 1 "
          "2\n",
  };
}

using ForceFields = WithLmp;

TEST_F(ForceFields, EveryStyleFollowsLmp) {
  write_molecules(6);
  expect_same_runs(style_cases());
}

TEST_F(ForceFields, SpecialBondsAndExclusionsFollowLmp) {
  write_molecules(6);
  expect_same_runs(exclusion_cases());
}

TEST_F(ForceFields, ExclusionsInABoxUnderTwoCutoffsFollowLmp) {
  write_molecules(5);
  const std::string far = "pair_style lj/cut 5.7\n";
  expect_same_files({molecules(far, "lj 0 0.3 1"), molecules(far + "neigh_modify exclude molecule/intra low", "fene")},
                    "log ${out}\nrun 2 post no\nlog none", 1e-9);
}

TEST_F(ForceFields, AtomsSharesFollowLmp) {
  write_molecules(5);
  const auto shares_of = [](const std::string& kinds) {
    return "compute u all pe/atom " + kinds + "\ncompute s all stress/atom NULL " + kinds + "\n";
  };
  const std::string push = "fix push few addforce 0.3 0 0.1\nfix_modify push virial yes\n";
  expect_same_files(
      {molecules(shares_of("pair")), molecules(shares_of("angle")), molecules(shares_of("bond")),
       molecules("set group all image 0 0 0\n" + push + shares_of("fix")),
       molecules("pair_style lj/cut 5.7\n" + shares_of(""), "fene"), "boundary p s s\n" + molecules(shares_of(""))},
      "dump d all custom 1 ${out} id c_u c_s[*]\ndump_modify d sort id format float %.17g\nrun 0\nundump d", 1e-9);
}

TEST_F(ForceFields, CoincidentAtomsFollowLmp) { expect_same_runs(coincident_cases()); }

TEST_P(SameBits, WithEveryStyle) {
  write_molecules(6);
  for (const std::string& script : style_cases()) expect_bits_of_reference(script + "run 20");
  for (const std::string& script : coincident_cases()) expect_bits_of_reference(script + "run 0");
}

TEST_P(SameBits, WithSpecialBondsAndExclusions) {
  write_molecules(7);
  expect_bits_of_reference("boundary p s s\n" + molecules("run 20"));
  for (const std::string& script : exclusion_cases()) expect_bits_of_reference(script + "neighbor 0.1 bin\nrun 20");
}

TEST_P(SameBits, WhereAnglesOrWeightedPairsNeedTheWidePath) {
  write_molecules(6);
  const std::string still = "unfix move\nset atom 13 x 1 y 1 z 1\n";
  for (const char* close : {"set atom 12 x 1.00001 y 1 z 1\n", "set atom 15 x 1.0001 y 1 z 1\n"})
    expect_bits_of_reference(molecules(still + close + "run 1"));
}

using ForceFieldFaults = InScratchFolder;

TEST_F(ForceFieldFaults, AreNamed) {
  write_molecules(4);
  const std::vector<std::pair<std::string, std::string>> cases{
      {"special_bonds lj 0 0 1.5", "from 0 to 1"},
      {"neigh_modify include few", "only with the group `all`"},
      {"neigh_modify exclude type 1 4", "no atom type 4"},
      {"neigh_modify exclude group few nobody", "nobody"},
      {"pair_style yukawa 2.5", "the cutoff is missing"},
      {"pair_coeff 1 1 1 1 wca", "does not take `wca`"},
      {"pair_style cosine/squared 1\npair_coeff * * 1 1", "only with `wca`"},
      {"pair_style cosine/squared 2\npair_coeff * * 1 1.5\npair_style cosine/squared 1.2\nrun 0", "less than sigma"},
      {"pair_style morse 2\npair_coeff 1 1 1 1 1\npair_coeff 2*3 2*3 1 1 1\nrun 0", "types 1 2 are not set"},
      {"angle_coeff 1 5", "takes `K theta0`"},
      {"angle_style cosine\nangle_coeff 1 5\nrun 0", "angle type 2 are not set"},
      {"pair_style none\nset atom 2*3 x 1 y 1 z 1\nrun 0", "overlaps atom"},
  };
  for (const auto& [commands, cause] : cases) EXPECT_TRUE(contains(error_of(molecules(commands)), cause)) << commands;
  EXPECT_TRUE(contains(error_of("atom_style bond\nangle_style cosine"), "atom_style angle"));
}

}  // namespace
}  // namespace lockstep::test

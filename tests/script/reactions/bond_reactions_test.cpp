// fix bond/create and fix bond/break.
#include <cmath>

#include "analysis_support.hpp"
#include "reactions/continuation.hpp"
#include "same_bits.hpp"

namespace lockstep::test {
namespace {

class BondReactions : public InScratchFolder {};
class BondReactionsAndLmp : public WithLmp {};

/// 144 atoms of types 1 and 2 without bonds, in a box that has room for links of all kinds.
const std::string kMonomers = R"(
atom_style molecular
lattice fcc 0.8442
region cell block 0 4 0 3 0 3
create_box 3 cell bond/types 2 angle/types 1 dihedral/types 1 improper/types 1 extra/bond/per/atom 12 &
  extra/angle/per/atom 60 extra/dihedral/per/atom 400 extra/improper/per/atom 60 extra/special/per/atom 150
create_atoms 1 box
mass * 1
mass 3 1.7
set group all type/fraction 2 0.4 99
velocity all create 1.44 4711 loop geom
displace_atoms all random 0.05 0.05 0.05 17
variable molecule atom floor(id/30)+1
set group all mol v_molecule
group part id 20:120
pair_style lj/cut 2
pair_coeff * * 1 1
pair_coeff 3 3 0.7 0.95
bond_style harmonic
bond_coeff 1 20 1.1
bond_coeff 2 10 1.2
special_bonds lj/coul 0 1 1
neigh_modify every 1 delay 0 check no
)";

const std::string kWithAngles = "angle_style harmonic\nangle_coeff 1 2 120\n";
const std::string kWithDihedrals = "dihedral_style harmonic\ndihedral_coeff 1 0.1 1 3\n";
const std::string kCrossLinked = "create_bonds many all all 1 0 1.1\n";

std::string reacting(const std::string& commands, const std::string& start = kMonomers) {
  return with_columns(start + "fix go all nve\n" + commands, "bonds angles epair ebond eangle ke press f_r[1] f_r[2]");
}

std::string tilted_monomers() { return replaced(kMonomers, "block 0 4 0 3 0 3", "prism 0 4 0 3 0 3 1 -1 1"); }

TEST_F(BondReactionsAndLmp, TheSameBondsFormAndBreak) {
  expect_same_runs({
      reacting("fix r all bond/create 5 1 2 1.05 1"),
      reacting("fix r part bond/create 1 1 1 1.05 2 iparam 2 1 jparam 2 1"),
      reacting("fix r all bond/create 2 1 2 1.1 1 iparam 1 3 jparam 2 2"),
      reacting("special_bonds lj/coul 0 0 0.5\nfix r all bond/create 3 1 1 1.1 1 iparam 2 3 jparam 2 3"),
      reacting(kWithAngles + "fix r all bond/create 4 1 2 1.05 1 iparam 2 1 jparam 3 2 atype 1"),
      reacting("fix r all bond/create 2 1 2 1.1 1", tilted_monomers()),
      reacting(kCrossLinked + "fix r all bond/break 2 1 1.15", tilted_monomers()),
      reacting(kCrossLinked + "fix r all bond/break 2 1 1.15"),
      reacting(kCrossLinked + "fix r part bond/break 5 1 1.1"),
      reacting(kWithAngles + "fix first all bond/create 1 1 2 1.1 1 atype 1 iparam 2 1 jparam 2 2\nrun 10\n" +
               "unfix first\nfix r all bond/break 2 1 1.15"),
  });
}

TEST_F(BondReactionsAndLmp, DihedralsAndImpropersComeAndGoWithTheirBonds) {
  const std::string growing = kMonomers + kWithAngles + kWithDihedrals +
                              "fix go all nve\nfix r all bond/create 3 1 2 1.1 1 iparam 3 1 jparam 3 2 atype 1 dtype 1";
  const std::string counts = "bonds angles dihedrals impropers edihed pe";
  expect_same_runs({with_columns(growing, counts),
                    with_columns(growing + " itype 1\nimproper_style zero\nimproper_coeff 1", counts),
                    with_columns(growing + "\nrun 12\nunfix r\nfix cut all bond/break 2 1 1.15", counts)});
}

TEST_P(SameBits, WhenBondsFormAndBreak) {
  const std::string both = "fix r all bond/create 2 1 2 1.1 1 iparam 2 3 jparam 3 2 prob 0.6 5 atype 1 dtype 1\n" +
                           std::string("fix cut part bond/break 3 1 1.15 prob 0.7 6\n");
  for (const std::string& commands :
       {both, kCrossLinked + kWithAngles + kWithDihedrals + "special_bonds lj/coul 0 0.5 0\n" + both,
        kCrossLinked + "neigh_modify exclude molecule/intra part\nfix r all bond/create 1 1 1 1.2 2 molecule inter"})
    expect_bits_of_reference(reacting(commands) + "thermo 6\nrun 18");
}

const std::string kShearedNetwork =
    "fix go all nve\nfix shear all deform 1 xy erate 1 z erate 0.5\nfix r all bond/break 2 1 1.15\n";

TEST_F(BondReactionsAndLmp, InABoxThatChanges) {
  const std::string columns = "bonds vol pe press f_r[2]";
  expect_same_runs(
      {with_columns(tilted_monomers() + kCrossLinked + replaced(kShearedNetwork, "xy erate 1", "xy erate 0.5"),
                    columns),
       with_columns(kMonomers + "fix go all npt temp 1 1 0.5 iso 1 1 1\nfix r all bond/create 2 1 2 1.1 1", columns)});
}

TEST_P(SameBits, WhenBondsReactInABoxThatChanges) {
  const std::string forming = "fix form all bond/create 3 1 2 1.1 1 prob 0.5 9\nthermo 7\nrun 21";
  for (const std::string& fixes : {kShearedNetwork, std::string("fix go all npt temp 1 1 0.5 tri 1 1 1\n")})
    expect_bits_of_reference(with_columns(tilted_monomers() + kCrossLinked + fixes, "bonds vol pe press") + forming);
}

TEST_F(BondReactions, SplitRunsAndRestartsChangeNothing) {
  expect_same_when_interrupted(kMonomers + kWithAngles,
                               "fix go all nvt temp 1 1 0.5\n"
                               "fix r all bond/create 2 1 2 1.1 1 iparam 2 3 jparam 3 2 prob 0.6 5 atype 1\n"
                               "fix cut all bond/break 3 1 1.15 prob 0.7 6",
                               "$(bonds) $(angles) $(f_r[1]) $(f_r[2]) $(f_cut[2]) $(pe:%.17g)");
}

/// 1,000 pairs of atoms at rest, each pair far from the others.
const std::string kLonePairs = R"(
atom_style bond
lattice custom 4 basis 0 0 0 basis 0.25 0 0
region cell block 0 10 0 10 0 10
create_box 2 cell bond/types 1
create_atoms 1 box basis 2 2
mass * 1
pair_style zero 1.5
pair_coeff * *
bond_style zero
bond_coeff 1
)";

std::string lone_pairs() { return "units real" + kLonePairs; }

TEST_F(BondReactions, EachTryHasTheGivenProbability) {
  const auto expect_decay = [](const std::string& commands) {
    const Table rows =
        numeric_rows(screen_of(lone_pairs() + commands + "\nthermo_style custom f_r[2]\nthermo 1\nrun 4"));
    ASSERT_EQ(rows.size(), 5U);
    for (std::size_t tries = 1; tries < rows.size(); ++tries) {
      const double share = 1 - std::pow(0.7, tries);
      EXPECT_NEAR(rows[tries][0], 1000 * share, 4 * std::sqrt(1000 * share * (1 - share))) << commands;
    }
  };
  expect_decay("fix r all bond/create 1 1 2 1.2 1 prob 0.3 77");
  expect_decay("create_bonds many all all 1 0 1.2\nfix r all bond/break 1 1 0.9 prob 0.3 77");
}

TEST_F(BondReactions, MoleculeNumbersDecideWhoMayJoin) {
  const auto bonds_between = [](const std::string& choice) {
    return numeric_rows(screen_of(lone_pairs() + "group first id 1:599:2\nset group first mol 4\n" +
                                  "fix r all bond/create 1 1 2 1.2 1 molecule " + choice + "\nrun 1\nprint $(bonds)"))
        .back()[0];
  };
  EXPECT_EQ(bonds_between("inter"), 300);
  EXPECT_EQ(bonds_between("intra"), 700);
  EXPECT_EQ(bonds_between("off"), 1000);
}

TEST_F(BondReactions, OfEqualPartnersTheLowestIdWins) {
  screen_of(replaced(lone_pairs(), "create_atoms 1 box basis 2 2",
                     "create_atoms 2 single 6 5 5 units box\ncreate_atoms 2 single 4 5 5 units box\n"
                     "create_atoms 1 single 5 5 5 units box") +
            "fix r all bond/create 1 1 2 1.2 1 iparam 1 1\nrun 3\nwrite_data data nocoeff");
  const std::string data = read_file("data");
  EXPECT_EQ(numeric_rows(data.substr(data.find("Bonds"))), (Table{{1, 1, 1, 3}}));
}

TEST_F(BondReactions, FaultsAreNamed) {
  for (const auto& [command, message] : std::vector<std::pair<std::string, std::string>>{
           {"fix r all bond/create 1 1 4 1 1", "atom type"},
           {"fix r all bond/create 1 1 2 1 3", "bond type"},
           {"fix r all bond/create 1 1 2 1 1 atype 2", "angle type"},
           {"fix r all bond/create 1 1 1 1 1 iparam 2 3", "must be the same"},
           {"fix r all bond/create 1 1 2 1 1 aconstrain 0 90", "`aconstrain`"},
           {"fix r all bond/break 0 1 1", "the interval"},
           {"fix r all bond/break 1 1 1 prob 1.5 7", "1.5"},
           {"bond_style none\nfix r all bond/create 1 1 2 1 1\nrun 1", "needs a `bond_style`"},
       })
    EXPECT_TRUE(contains(error_of(kMonomers + command), message)) << command;
}

}  // namespace
}  // namespace lockstep::test

// Dihedrals, impropers, and hybrid, tabulated and written bonds and angles.

#include <fmt/core.h>

#include "polymers.hpp"
#include "same_bits.hpp"
#include "with_lmp.hpp"

namespace lockstep::test {
namespace {

const std::string kTiltPolymers =
    "change_box all triclinic\nchange_box all xy final 1.1 xz final -0.7 yz final 0.9 remap units box\n";

/// The barostat reads the virial at every step.
const std::string kSqueezePolymers = kTiltPolymers + "unfix move\nfix move all npt temp 0.6 0.6 0.5 aniso 1 1 3\n";

using Links = WithLmp;

TEST_F(Links, EveryStyleFollowsLmp) {
  write_polymers(6);
  std::vector<std::string> scripts;
  for (const LinkCase& row : link_cases()) {
    write_file(fmt::format("ours{}.in", scripts.size()), row.ours + "\n");
    write_file(fmt::format("theirs{}.in", scripts.size()), row.theirs + "\n");
    scripts.push_back(polymers("include ${out}.in"));
  }
  scripts.push_back(polymers(kTiltPolymers));
  scripts.push_back(polymers(kSqueezePolymers));
  for (const char* special : {"lj 0 0.2 0.6 dihedral yes", "lj 0 0.2 0.6 angle yes", "dreiding angle yes dihedral yes"})
    scripts.push_back(polymers("", special));
  expect_same_runs(scripts);
}

TEST_F(Links, AtomsSharesFollowLmp) {
  write_polymers(5);
  const auto shares_of = [](const std::string& kinds) {
    return "compute u all pe/atom " + kinds + "\ncompute s all stress/atom NULL " + kinds + "\n";
  };
  expect_same_files(
      {polymers(shares_of("dihedral")), polymers(shares_of("improper")),
       polymers(shares_of("") + link_cases()[5].ours)},
      "dump d all custom 1 ${out} id c_u c_s[*]\ndump_modify d sort id format float %.17g\nrun 0\nundump d", 1e-9);
}

TEST_P(SameBits, WithEveryStyleOfLink) {
  write_polymers(5);
  for (const LinkCase& row : link_cases()) expect_bits_of_reference(polymers(row.ours) + "neighbor 0.1 bin\nrun 12");
}

TEST_P(SameBits, WithTorsionsOnTwoThreadsOrInATiltedBox) {
  write_polymers(11);
  const std::string shares =
      "compute u all pe/atom\ncompute most all reduce max c_u\nthermo_style custom edihed eimp pe pxy c_most\n"
      "thermo_modify format float %.17g\n";
  expect_bits_of_reference(polymers(link_cases()[5].ours) + kTiltPolymers + shares + "neighbor 0.05 bin\nrun 5");
}

TEST_P(SameBits, WithTorsionsInAChangingBox) {
  write_polymers(5);
  expect_bits_of_reference(polymers(link_cases()[5].ours) + kSqueezePolymers + "run 20");
}

TEST_P(SameBits, WhereTorsionsNeedTheWidePath) {
  write_polymers(5);
  const std::string still = "unfix move\npair_style none\nangle_style none\nset atom 12*14 x 1 y 1 z 1\n";
  // Three atoms in a line, and then so close that their plane is beyond float32.
  expect_bits_of_reference(polymers(still + "set atom 12 x 0.2\nset atom 14 x 1.7\nrun 1"));
  expect_bits_of_reference(polymers(still + "set atom 12 x 1.000000000001\nset atom 14 y 1.000000000001\nrun 1"));
}

using LinkScripts = InScratchFolder;

TEST_F(LinkScripts, KeepTheirBitsAcrossSplitsAndRestarts) {
  for (const LinkCase& row : link_cases()) {
    SCOPED_TRACE(row.ours);
    write_polymers(5);
    const std::uint64_t whole = hash_after(polymers(row.ours) + "run 30");
    EXPECT_EQ(hash_after(polymers(row.ours) + "run 11\nwrite_restart saved\nrun 19"), whole);
    write_file("links.table", "");
    EXPECT_EQ(hash_after("read_restart saved\nfix move all nve\nrun 19"), whole);
  }
}

TEST_F(LinkScripts, KeepTheirBitsOverManyBuildsOfTheLists) {
  write_polymers(11);
  const std::string script = polymers(link_cases()[5].ours);
  EXPECT_EQ(hash_after(script + "neighbor 0.02 bin\nrun 150", on_cpu(Precision::mixed, 2)),
            hash_after(script + "neighbor 0.6 bin\nrun 150"));
}

TEST_F(LinkScripts, WriteTheirCoefficientsToDataFiles) {
  write_polymers(4);
  const std::string styles = "bond_style formula k*(r-r0)^2\ndihedral_style fourier\n";
  const std::string energies =
      "thermo_style custom ebond eangle edihed eimp\nthermo_modify format float %.17g\nrun 0\n";
  const Table written =
      numeric_rows(screen_of(polymers(styles + "bond_coeff * r0=1.2 k=40\ndihedral_coeff * 2 0.7 2 35 1 1 -10") +
                             energies + "write_data again"));
  ASSERT_EQ(written.size(), 1);
  expect_near(numeric_rows(screen_of(
                  "atom_style molecular\npair_style lj/cut 2\nangle_style harmonic\nimproper_style harmonic\n" +
                  styles + "read_data again\n" + energies)),
              written, 0);
}

TEST_F(LinkScripts, FollowFormulasCloselyInMixedPrecision) {
  write_polymers(5);
  const LinkCase row = link_cases()[8];
  const auto rows = [](const std::string& styles) {
    return numeric_rows(screen_of(polymers(styles) + "run 20", on_cpu(Precision::mixed)));
  };
  expect_near(rows(row.ours), rows(row.theirs), 1e-5);
}

TEST_F(LinkScripts, WarnOfAStrainedFeneBondInAHybrid) {
  write_polymers(4);
  EXPECT_TRUE(contains(
      screen_of(
          polymers("bond_style hybrid harmonic fene\nbond_coeff * harmonic 9 1\nbond_coeff 2 fene 1 1.1 0 0\nrun 0")),
      "FENE bond too long"));
}

TEST_F(LinkScripts, NameTheirFaults) {
  write_polymers(4);
  write_file("bad.table", "BACK\nN 2\n\n1 1 0 0\n2 0.5 0 0\n\nSHORT\nN 2\n\n1 0.5 0 0\n2 0.6 0 0\n");
  write_file("metal.table", "# UNITS: metal\nM\nN 2\n\n1 0.5 0 0\n2 2 0 0\n");
  const std::string table = "bond_style table linear 9\nbond_coeff * ";
  const std::string formula = "bond_style formula k*(r-r0)^2\nbond_coeff * ";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"dihedral_style class2", "class2"},
      {"improper_style hybrid harmonic umbrella", "umbrella"},
      {"dihedral_coeff 1 1 2 3", "1 or -1"},
      {"dihedral_coeff 1 1 1 2.5", "whole number"},
      {"dihedral_coeff 4 1 1 2", "no dihedral type 4"},
      {"dihedral_style opls\ndihedral_coeff 1 1 2 3", "takes `K1 K2 K3 K4`"},
      {"dihedral_style opls\ndihedral_coeff 1 1 2 3 4\nrun 0", "dihedral type 2 are not set"},
      {"dihedral_style fourier\ndihedral_coeff 1 2 1 1 0", "here 7 numbers"},
      {"dihedral_style fourier\ndihedral_coeff 1 1 1 -2 0", "from 0 to 64"},
      {"dihedral_style charmm\ndihedral_coeff 1 1 2 0 0.5", "only the weight 0"},
      {"improper_style none\nimproper_coeff 1 1 0", "`improper_style` command first"},
      {"bond_style hybrid harmonic harmonic", "only once"},
      {"bond_style hybrid harmonic fene\nbond_coeff 1 morse 1 1 1", "not `morse`"},
      {"bond_style table bitmap 9", "bitmap"},
      {"bond_style table linear 1", "number of points"},
      {table + "nowhere.table A", "nowhere.table"},
      {table + "links.table NONE", "has no table `NONE`"},
      {table + "bad.table BACK", "must grow"},
      {table + "metal.table M", "in metal units"},
      {table + "bad.table SHORT\nrun 0", "outside the table"},
      {"angle_style table spline 9\nangle_coeff 1 links.table SOFT", "from 0 to 180"},
      {"bond_style formula k*(r-", "k*(r-"},
      {formula + "k=1", "`r0` has no value"},
      {formula + "k=1 r0=1 d=2", "no coefficient `d`"},
      {formula + "1 1", "NAME=VALUE"},
      {"bond_style formula log(0.5-r)\nbond_coeff *\nrun 0", "no finite value"},
      {"angle_style formula sqrt(0.1-theta)\nangle_coeff *\nrun 0", "no finite energy"},
  };
  for (const auto& [commands, cause] : cases) EXPECT_TRUE(contains(error_of(polymers(commands)), cause)) << commands;
  EXPECT_TRUE(contains(error_of("atom_style angle\ndihedral_style opls"), "atom_style molecular"));
}

}  // namespace
}  // namespace lockstep::test

// The interaction of two groups, and the shares and the heat flux under pair styles of several layers.

#include "measure_cases.hpp"
#include "same_bits.hpp"

namespace lockstep::test {
namespace {

using GroupPairs = InScratchFolder;

const std::string kCharged = replaced(kChains, "atom_style bond", "atom_style full") + R"(
set type 1 charge 0.4
set type 2 charge -0.8
pair_style lj/cut/coul/cut 2.2 2.6
pair_coeff * * 1 1
special_bonds lj 0 0.3 1 coul 0.5 0 1
)";

const std::string kCopper = R"(
units metal
lattice fcc 3.615
region cell block 0 4 0 4 0 4
create_box 1 cell
create_atoms 1 box
pair_style eam
pair_coeff 1 1 /usr/share/lammps/potentials/Cu_u3.eam
velocity all create 900 5 loop geom
fix move all nve
)";

const std::string kBetweenGroups = with_columns(R"(
group light type 1
compute apart heavy group/group light
compute mixed part group/group heavy boundary no kspace no
compute same part group/group part
compute none heavy group/group light pair no)",
                                                "c_apart c_apart[*] c_mixed c_mixed[*] c_same c_same[1] c_none");

const std::string kBetweenMolecules = with_columns(R"(
compute every part group/group heavy molecule off
compute inter part group/group heavy molecule inter
compute intra part group/group heavy molecule intra)",
                                                   "c_every c_every[*] c_inter c_inter[2] c_intra c_intra[3]");

TEST_F(WithLmp, InteractionOfTwoGroups) {
  expect_same_runs({kMixture + "pair_modify shift yes" + kBetweenGroups, kLeaningMixture + kBetweenGroups,
                    kMixture + "neigh_modify exclude type 2 2" + kBetweenGroups, kCharged + kBetweenMolecules,
                    with_columns(kCharged + kFlux, "c_j[*]")});
}

TEST_F(GroupPairs, AllWithAllIsThePairEnergyInAThinBox) {
  const Table rows = numeric_rows(screen_of(
      with_columns(replaced(kLiquid, "0 4 0 4 0 4", "0 1 0 2 0 4") + "fix move all nve\ncompute g all group/group all",
                   "c_g epair") +
      "run 20"));
  EXPECT_NEAR(rows.back()[1], rows.back()[2], 1e-12);
}

TEST_F(GroupPairs, ThreadsChangeNoBit) {
  const std::string script = replaced(kMixture, "0 4 0 4 0 4", "0 8 0 8 0 8") + weighted_sums("all hexorder/atom", 2) +
                             with_columns("compute g heavy group/group all", "c_g c_g[*] c_r[*]") + "run 0";
  expect_near(numeric_rows(screen_of(script, on_cpu(Precision::mixed, 2))),
              numeric_rows(screen_of(script, on_cpu(Precision::mixed, 1))), 0);
}

TEST_P(SameBits, FluxUnderLayeredStyles) {
  const std::string dpd = kMixture + "comm_modify vel yes\npair_style dpd 1 1.5 77\npair_coeff * * 25 4.5\n";
  const std::string between = "compute g heavy group/group all";
  expect_bits_of_reference(with_columns(kCharged + kFlux + between, "c_j[*] c_g c_g[*]") + "run 2\n");
  expect_bits_of_reference(with_columns(dpd + kFlux, "c_j[*]") + "run 2\n");
  if (!file_exists("/usr/share/lammps/potentials/Cu_u3.eam")) GTEST_SKIP() << "LAMMPS's potentials are not installed";
  expect_bits_of_reference(with_columns(kCopper + kFlux, "c_j[*]") + "run 2\n");
  EXPECT_TRUE(contains(error_of(kCopper + "compute g all group/group all\nrun 0"), "embedding"));
}

TEST_F(GroupPairs, MistakesAreNamed) {
  const std::pair<std::string, const char*> cases[] = {
      {"compute g all group/group nobody", "nobody"},
      {"compute g all group/group all kspace yes", "kspace"},
      {"compute g all group/group all molecule inter", "atom_style"},
      {"compute g all group/group all\npair_style none\nrun 0", "needs a pair style"}};
  for (const auto& [commands, cause] : cases) EXPECT_TRUE(contains(error_of(kMixture + commands), cause)) << commands;
}

}  // namespace
}  // namespace lockstep::test

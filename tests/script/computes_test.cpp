#include <cmath>
#include <random>

#include "analysis_support.hpp"
#include "same_bits.hpp"

namespace lockstep::test {
namespace {

using ComputesWithLmp = WithLmp;
using Computes = InScratchFolder;

TEST_F(ComputesWithLmp, TemperaturesEnergiesAndPressures) {
  const std::string temperatures = R"(
compute a part temp
compute b heavy temp/com
compute c part temp/partial 1 0 1
compute d part temp/region slab
compute k heavy ke
compute e all pe
compute p all pressure b
compute v all pressure NULL virial
compute q all pressure d ke
)";
  const std::string columns = "c_a c_a[*] c_b c_b[*] c_c c_c[*] c_d c_d[*] c_k c_e c_p c_p[*] c_v c_v[*] c_q c_q[4]";
  expect_same_runs({
      with_columns(kMixture + temperatures, columns),
      with_columns(kMixture + temperatures +
                       "pair_modify tail yes\ncompute_modify a extra/dof 7\ncompute_modify c extra 0 dynamic yes\n"
                       "compute_modify thermo_temp extra/dof 0",
                   columns + " temp press c_thermo_press[*]"),
      with_columns(kMixture + "compute a all temp\nuncompute a\ncompute a heavy temp", "c_a"),
      with_columns(kSheet + "compute a all temp/partial 0 1 0\ncompute p all pressure a", "c_a c_p c_p[*]"),
  });
}

TEST_F(ComputesWithLmp, PartsOfEnergyAndStress) {
  const std::string parts = R"(
compute t part temp/com
compute e1 all pe bond
compute e2 all pe pair angle
compute p1 all pressure NULL bond
compute p2 all pressure thermo_temp ke pair
compute e part pe/atom
compute s all stress/atom t
compute s2 heavy stress/atom NULL bond
compute r part reduce sumsq c_e c_s[*] c_s2[*]
)";
  expect_same_runs({with_columns(kChains + parts, "c_e1 c_e2 c_p1 c_p1[*] c_p2 c_p2[*] c_r[*]")});
}

TEST_F(ComputesWithLmp, RealUnits) {
  const std::string argon = R"(
units real
lattice fcc 5.6
region cell block 0 3 0 3 0 3
create_box 1 cell
create_atoms 1 box
mass 1 39.95
velocity all create 120 5 loop geom
pair_style lj/cut 8
pair_coeff 1 1 0.238 3.405
group part id 1:70
fix move all nve
compute t part temp/com
compute k part ke
compute p all pressure t
compute ka all ke/atom
compute s all stress/atom NULL
compute r part reduce sum c_ka c_s[*]
compute c all chunk/atom type
fix a all ave/chunk 5 2 10 c density/mass temp
)";
  expect_same_runs({with_columns(argon, "c_t c_t[*] c_k c_p c_p[*] c_r[*] f_a[1][2] f_a[1][3]")});
}

TEST_F(ComputesWithLmp, MotionOfGroups) {
  const std::string motion = R"(
compute c part com
compute g heavy gyration
compute m part msd
compute n heavy msd com yes
compute o part msd com yes average yes
compute v part vacf
)";
  expect_same_runs({
      with_columns(kMixture + motion, "c_c[*] c_g c_g[*] c_m[*] c_n[*] c_o[*] c_v[*]"),
      with_columns(kMixture + motion + "run 7\ndelete_atoms region slab compress no", "c_c[*] c_g c_v[*]"),
  });
}

TEST_F(ComputesWithLmp, Reductions) {
  std::vector<std::string> cases;
  for (const std::string mode : {"sum", "ave", "sumsq", "avesq", "min", "max"}) {
    cases.push_back(with_columns(
        kMixture + "compute k heavy ke/atom\ncompute d all displace/atom\ncompute n all coord/atom cutoff 1.3\n" +
            "variable a atom vx*mass+id\ncompute r part reduce " + mode + " vx fz c_k c_d[*] v_a\n" +
            "compute s heavy reduce/region slab " + mode + " c_n vy\ncompute one all reduce " + mode + " vz",
        "c_r[*] c_s[*] c_one"));
  }
  cases.push_back(with_columns(kMixture + "compute p all property/atom id type\n" +
                                   "compute r part reduce max c_p[*] vx replace 1 3 replace 2 3",
                               "c_r[*]"));
  expect_same_runs(cases);
}

TEST_F(ComputesWithLmp, ValuesOfAtoms) {
  const std::string values = R"(
compute k part ke/atom
compute p heavy property/atom id mass xu zu vz fx
compute d part displace/atom
compute n part coord/atom cutoff 1.5 group heavy
compute t all coord/atom cutoff 2.2 1 2 *
compute c part cluster/atom 1.08
fix a part ave/atom 2 3 10 vx c_k c_d[2*3]
fix s heavy store/state 0 xu yu vz c_k com yes
fix u part store/state 7 vx ysu
dump d all custom 20 ${out} id c_k c_p[*] c_d[*] c_n c_t[*] c_c f_a[*] f_s[*]
dump_modify d sort id format float %.17g
)";
  expect_same_files({kMixture + values, kChains + values, kChains + "special_bonds lj/coul 1 0 1\n" + values,
                     kMixture + replaced(replaced(values, "f_s[*]", "f_u[*]"), "custom 20", "custom 14") +
                         "unfix a\nfix a part ave/atom 1 1 14 vx vy vz fx"},
                    "run 20 post no\nundump d", 1e-9);
}

TEST_F(ComputesWithLmp, NeighboursLeaveOutThePairsThatAreSwitchedOff) {
  expect_same_files({kChains + "special_bonds lj/coul 0.5 0 0.5", kChains + "special_bonds coul 0.5 0 1",
                     kChains + "neigh_modify exclude type 1 2",
                     kChains + "neigh_modify exclude molecule/intra part exclude group heavy part",
                     kChains + "neigh_modify exclude molecule/inter part"},
                    R"(
compute n all coord/atom cutoff 2.2 1 2
compute c all cluster/atom 1.15
dump d all custom 1 ${out} id c_n[*] c_c
dump_modify d sort id
run 0 post no
undump d)",
                    0);
}

TEST_F(ComputesWithLmp, RadialDistributions) {
  const auto rdf = [](const std::string& arguments) {
    return "compute r " + arguments + "\nfix a all ave/time 5 2 10 c_r[*] mode vector file ${out} format \" %.15g\"\n";
  };
  const std::string tiny = replaced(kLiquid, "0 4 0 4 0 4", "0 1 0 2 0 3") + "fix move all nve\n";
  expect_same_files({kMixture + rdf("all rdf 20"), kMixture + rdf("part rdf 13 1 2 2 2 * 1 2 *"),
                     kMixture + "comm_modify cutoff 5\n" + rdf("all rdf 20 cutoff 4.4"), kChains + rdf("all rdf 20"),
                     kSheet + rdf("all rdf 20"), tiny + rdf("all rdf 20")},
                    "run 20 post no\nunfix a", 1e-11);
}

TEST_F(ComputesWithLmp, ValuesOfChunks) {
  const std::string per_chunk = R"(
compute x all com/chunk c
compute v all vcm/chunk c
compute m all msd/chunk c
compute g all gyration/chunk c
compute t all gyration/chunk c tensor
compute p all property/chunk c count
fix a all ave/time 10 1 10 c_x[*] c_v[*] c_m[*] c_g c_t[*] c_p mode vector start 20 file ${out} format " %.15g"
)";
  expect_same_files({kChains + "compute c all chunk/atom molecule" + per_chunk,
                     kChains + "compute c heavy chunk/atom molecule nchunk once compress yes" + per_chunk,
                     kMixture + "compute c part chunk/atom bin/1d x lower 0.8 ids once" + per_chunk},
                    "run 30 post no\nunfix a", 1e-9);
}

TEST_P(SameBits, Computes) {
  expect_bits_of_reference(
      with_columns(kMixture + R"(
compute t part temp/com
compute u all temp/region slab
compute p all pressure t
compute m heavy msd com yes
compute v all vacf
compute g part gyration
compute k all ke/atom
compute s all stress/atom NULL
compute r part reduce sum c_k fx c_s[4]
compute d all rdf 5
compute c all chunk/atom bin/1d y lower 1
fix a all ave/chunk 2 2 10 c vx temp
fix h all ave/histo 2 2 10 -1 1 4 vx mode vector
thermo 5)",
                   "c_t c_u c_p c_m[4] c_v[4] c_g c_r[*] c_d[3][2] f_a[2][3] f_a[2][4] f_h[2][2]") +
      "run 10");
}

TEST_F(Computes, ATemperatureHasTheSameBitsWithAndWithoutForces) {
  const std::string print = "print \"$(c_t:%.17g) $(c_t[4]:%.17g)\"\n";
  const Table rows = numeric_rows(screen_of(kMixture + "compute t all temp\n" + print + "run 0\n" + print));
  EXPECT_EQ(rows.front().size(), 2);
  EXPECT_EQ(rows.front(), rows.back());
}

TEST_F(Computes, SeeAtomsThatMoveWhileTheStepStays) {
  const Table rows = numeric_rows(screen_of(with_columns(kLiquid + "compute m all msd", "c_m[1]") +
                                            "run 0\ndisplace_atoms all move 0.5 0 0 units box\nrun 0"));
  expect_near(rows, {{0, 0}, {0, 0.25}}, 1e-12);
}

TEST_F(Computes, GoOnFromARestartFile) {
  const std::string analysis = with_columns(R"(
compute m all msd com yes
compute v all vacf
compute d all displace/atom
compute c all chunk/atom bin/1d x lower 1 ids once
compute k all msd/chunk c
fix s all store/state 0 vx c_d[4]
compute r all reduce sumsq c_d[4] f_s[*] c_c)",
                                            "c_m[4] c_v[4] c_k[2][4] c_r[*]");
  const Table unbroken = numeric_rows(screen_of(kMixture + analysis + "run 10\nwrite_restart half\nrun 10"));
  const Table resumed = numeric_rows(screen_of("read_restart half\nfix move all nve\n" + analysis + "run 10"));
  ASSERT_FALSE(resumed.empty());
  expect_near({resumed.back()}, {unbroken.back()}, 1e-12);
}

TEST_F(Computes, ThreadsDoNotChangeADistribution) {
  const std::string script = with_columns(replaced(kLiquid, "0 4 0 4 0 4", "0 10 0 10 0 11") +
                                              "displace_atoms all random 0.1 0.1 0.1 3\ncompute r all rdf 4",
                                          "c_r[2][2] c_r[4][3]") +
                             "run 0";
  expect_near(numeric_rows(screen_of(script, on_cpu(Precision::mixed, 2))),
              numeric_rows(screen_of(script, on_cpu(Precision::mixed, 1))), 0);
}

/// Each atom's neighbours, over all images.
double count_within(const Table& atoms, const std::vector<double>& centre, const std::array<int, 3>& lengths,
                    double cutoff) {
  constexpr int kImages = 7;
  double count = -1;
  for (const std::vector<double>& other : atoms) {
    for (int image = 0, side = 1; image < kImages * kImages * kImages; ++image, side = 1) {
      double distance_squared = 0;
      for (int axis = 0; axis < 3; side *= kImages, ++axis) {
        const int periods = image / side % kImages - kImages / 2;
        const double offset = centre[axis] - other[axis] + periods * lengths[axis];
        distance_squared += offset * offset;
      }
      count += distance_squared < cutoff * cutoff ? 1 : 0;
    }
  }
  return count;
}

TEST_F(Computes, NeighboursAreThoseOfAllImagesInRandomBoxes) {
  std::mt19937 random(5);
  for (int trial = 0; trial < 12; ++trial) {
    std::array<int, 3> lengths{};
    std::string region = "region cell block";
    for (int& length : lengths) {
      length = 1 + static_cast<int>(random() % 8);
      region += " -1 " + std::to_string(length - 1);
    }
    const double cutoff = 0.25 * static_cast<double>(1 + random() % 11) + 0.125;
    const std::string script = region + "\ncreate_box 1 cell\ncreate_atoms 1 random 25 " + std::to_string(trial + 1) +
                               " NULL\nmass 1 1\ncompute n all coord/atom cutoff " + std::to_string(cutoff) +
                               "\nwrite_dump all custom atoms x y z c_n modify header no format float %.17g";
    SCOPED_TRACE(script);
    screen_of(script);
    const Table atoms = numeric_rows(read_file("atoms"));
    ASSERT_EQ(atoms.size(), 25);
    for (const std::vector<double>& atom : atoms) EXPECT_EQ(atom[3], count_within(atoms, atom, lengths, cutoff));
  }
}

TEST_F(Computes, BadInputGetsItsCause) {
  const std::pair<std::string, std::string> cases[] = {
      {"compute thermo_temp all temp", "exists already"},
      {"compute p heavy pe", "needs the group `all`"},
      {"compute p all pressure NULL", "needs a temperature"},
      {"compute p all pressure thermo_pe", "does not measure a temperature"},
      {"compute p all pressure NULL pair/hybrid lj/cut", "`pair/hybrid`"},
      {"compute t all temp/region nowhere", "no region `nowhere`"},
      {"compute_modify thermo_temp extra/dof 1e9\nrun 0", "degrees of freedom"},
      {"compute d all displace/atom refresh v_a", "`refresh`"},
      {"compute r all reduce sum c_thermo_temp", "not a value for each atom"},
      {"compute r all reduce max x y replace 1 3", "from 1 to 2"},
      {"compute r all reduce sum x y replace 1 2", "min or max"},
      {"compute r all rdf 10 1 3", "no atom type 3"},
      {"compute r all rdf 10 cutoff 1e9\nprint $(c_r[1][1])", "spans the box"},
      {"compute c all chunk/atom bin/1d x lower 1e-12\nrun 0", "thicker"},
      {"compute c all chunk/atom bin/2d x lower 1 x lower 1", "axis of its own"},
      {"compute c all chunk/atom bin/1d x lower 1 bound x 3 1\nrun 0", "lower bound"},
      {"compute c all chunk/atom bin/sphere 0 0 0 0 3 2 pbc yes\nrun 0", "half the box"},
      {"compute c all chunk/atom type discard mixed", "only for bins"},
      {"variable a atom id*1e9\ncompute c all chunk/atom v_a\nprint $(c_c)", "compress yes"},
      {"compute a all ke/atom\ncompute b all chunk/atom c_a\nuncompute a\ncompute a all chunk/atom c_b\nprint $(c_a)",
       "depend on themselves"},
      {"compute c all com/chunk thermo_pe", "not a chunk/atom"},
      {"compute c all chunk/atom type\ncompute p all property/chunk c coord1", "no `coord1`"},
  };
  for (const auto& [commands, cause] : cases) EXPECT_TRUE(contains(error_of(kMixture + commands), cause)) << commands;
}

}  // namespace
}  // namespace lockstep::test

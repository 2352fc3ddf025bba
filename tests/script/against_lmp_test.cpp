// The same script is given to lockstep and to LAMMPS's `lmp`.
#include <algorithm>
#include <set>
#include <tuple>

#include "with_lmp.hpp"

namespace lockstep::test {
namespace {

const std::string kFullThermo = R"(
thermo_style custom step temp pe ke etotal press evdwl ebond etail enthalpy pxx pyy pzz pxy pxz pyz fmax fnorm
thermo_modify format float %.15g
)";

const std::string kPlainMixture = R"(
lattice fcc 1.0
region cell block 0 4 0 4 0 5
create_box 3 cell
create_atoms 1 box basis 2 2 basis 3 3
mass 1 1.0
mass 2* 2.5
velocity all create 1.0 99
pair_style lj/cut 2.5
pair_coeff 1 1 1.0 1.0
pair_coeff 2 2 0.5 0.88 2.2
pair_coeff 3 3 1.5 0.8 2.0
neigh_modify every 1 delay 0 check yes
fix move all nve
)";

/// Two chains, of which one crosses a face.
const std::string kChainData = R"(two chains

7 atoms
5 bonds
2 atom types
2 bond types

-2 2 xlo xhi
0 4 ylo yhi
1 6 zlo zhi

Masses

1 1
2 3

Atoms # bond

1 1 1 0.6 1 2 0 0 0
2 1 2 1.5 1.3 2.1 0 0 0
3 1 1 -1.6 1.1 2.4 1 0 0
4 1 1 -1.2 2.0 2.6 1 0 0
5 2 2 0 3.5 5 0 -1 0
6 2 1 0.2 0.4 5.2 0 0 0
7 2 1 0.1 0.8 1.1 0 0 1

Bonds

1 1 1 2
2 2 2 3
3 1 3 4
4 1 5 6
5 2 6 7
)";

const std::string kChainStyles = "atom_style bond\npair_style lj/cut 1.8\nbond_style harmonic\ncomm_modify cutoff 3\n";
const std::string kTwoChains = kChainStyles + R"(
read_data chains.data
pair_coeff 1 1 1.0 0.9
pair_coeff 2 2 0.7 1.0
bond_coeff 1 50 1.0
bond_coeff 2 80 0.9
neigh_modify every 1 delay 0 check yes
velocity all create 0.5 7
)";

class AgainstLmp : public WithLmp {
 protected:
  AgainstLmp() { write_file("chains.data", kChainData); }
};

TEST_F(AgainstLmp, TheMeltFollowsFromStepZero) {
  const std::string melt = replaced(kLiquid, "0 4 0 4 0 4", "0 10 0 10 0 10") +
                           "thermo_modify format float %.15g\nfix move all nve\nthermo 10\nrun 100\n";
  const Table theirs = numeric_rows(screen_of_lmp(melt));
  ASSERT_EQ(theirs.size(), 11);
  for (const auto& [precision, tolerance] : {std::pair{Precision::mixed, 2e-4}, {Precision::float64, 1e-8}}) {
    const Table ours = numeric_rows(screen_of(melt, on_cpu(precision)));
    ASSERT_EQ(ours.size(), theirs.size());
    for (std::size_t row = 0; row < ours.size(); ++row) {
      for (std::size_t column = 0; column < 6; ++column)
        EXPECT_NEAR(ours[row].at(column), theirs[row].at(column), tolerance);
    }
  }
}

TEST_F(AgainstLmp, MixingShiftAndTail) {
  std::vector<std::string> cases;
  for (const char* setting : {"", "pair_modify mix arithmetic", "pair_modify mix sixthpower", "pair_modify shift yes",
                              "pair_modify tail yes mix arithmetic", "pair_coeff 1 3 2.0 0.85 1.9",
                              "pair_coeff 1*2 * 0.9 0.9", "pair_style lj/cut 1.7",
                              "pair_style lj/cut/opt 2\npair_coeff * * 1 0.9", "pair_style zero 2\npair_coeff * *"}) {
    cases.emplace_back(kPlainMixture).append(kFullThermo).append(setting);
  }
  expect_same_runs(cases);
}

TEST_F(AgainstLmp, FixesAndTheirOutputs) {
  const std::string mixture = kPlainMixture + "group some type 2 3\nvelocity some set 0.3 0 0.1 sum yes\n";
  const std::string columns = "\nthermo_style custom step time elapsed temp pe density vol lx ";
  const std::string digits = "\nthermo_modify format float %.15g";
  expect_same_runs({
      mixture + "fix f some momentum 7 linear 1 0 1" + columns + digits,
      mixture + "fix f some temp/rescale 5 1.0 2.0 0.01 0.5" + columns + "f_f" + digits,
      mixture + "fix f some aveforce 0.5 NULL 0.0" + columns + "f_f[1] f_f[2]" + digits,
      mixture + "fix f some aveforce 0.5 0 0" + columns + "f_f[3] c_thermo_pe c_thermo_press[4]" + digits + " norm no",
      mixture + "unfix move\nfix f some nve\ntimestep 0.002\nrun 5\nreset_timestep 103\ntimestep 0.004" + columns +
          digits,
      "timestep 0.001\nunits lj" + mixture + columns + digits,
      "dimension 2\n" + replaced(replaced(kLiquid, "fcc", "hex"), "0 4 0 4 0 4", "0 9 0 6 -0.1 0.1") +
          "fix move all nve\nfix flat all enforce2d" + columns + "press" + digits,
  });
}

TEST_F(AgainstLmp, BondsAndTheirExclusions) {
  std::vector<std::string> cases;
  for (const char* setting :
       {"", "special_bonds fene", "special_bonds lj 0 0 1", "special_bonds lj/coul 1 1 1",
        "bond_style fene\nbond_coeff * 30 1.5 1 1", "bond_style zero\nbond_coeff *", "replicate 2 1 3"}) {
    cases.emplace_back(kTwoChains).append(kFullThermo).append("fix move all nve\n").append(setting);
  }
  expect_same_runs(cases);
}

TEST_F(AgainstLmp, LatticePointsHaveTheSameBits) {
  std::vector<std::string> cases;
  for (const char* lattice :
       {"sc 0.7", "bcc 1.1", "fcc 0.8442", "hcp 0.9", "diamond 0.6", "fcc 0.9 origin 0.25 0.5 0.1",
        "bcc 0.8 spacing 1 1.5 2", "fcc 1.0 orient x 1 1 0 orient y -1 1 0 orient z 0 0 1",
        "sc 1.2 orient x 1 1 -2 orient y -1 1 0 orient z 1 1 1",
        "custom 0.9 a1 1 0 0 a2 0.5 1.2 0 a3 0 0.1 0.8 basis 0 0 0 basis 0.3 0.4 0.5"}) {
    cases.emplace_back("lattice ").append(lattice).append("\nregion cell block -2 3 0 3.5 1 4");
  }
  for (const char* lattice :
       {"sq 0.7", "sq2 0.8", "hex 0.9", "hex 0.7 orient x 0 1 0 orient y -1 0 0 origin 0.1 0.2 0"}) {
    cases.emplace_back("dimension 2\nlattice ").append(lattice).append("\nregion cell block -2 5 0 4 -0.25 0.25");
  }
  for (std::string& text : cases) text += "\ncreate_box 1 cell\ncreate_atoms 1 box";
  expect_same_atoms(cases, 0);
}

TEST_F(AgainstLmp, CreatingGroupingAndSettingAtoms) {
  const std::string box = "lattice bcc 0.9\nregion cell block 0 4 0 4 -1 3\ncreate_box 3 cell\nmass * 1\n";
  const std::string filled = box + "create_atoms 1 box\n";
  expect_same_atoms(
      {
          box + "region r block 1 2.5 INF INF EDGE 1\ncreate_atoms 2 region r basis 2 3",
          box + "region r block 1 3 1 3 0 2 side out units box\ncreate_atoms 2 region r",
          box + "create_atoms 1 single 1 2 0.5\ncreate_atoms 3 single 1 2 0.5 units box\ncreate_atoms 2 single 9 0 0",
          box + "create_atoms 1 single 5 -1 0.5 remap yes",
          box + "create_atoms 1 random 50 123 NULL",
          box + "region r block 1 9 INF 2 0 1\ncreate_atoms 1 random 50 123 r",
          box + "region r block 1 3 INF INF 0 2 side out\ncreate_atoms 1 random 50 123 r",
          filled + "set type 1 type/fraction 2 0.3 8812\nset atom 5*9 type 3 vx 2 y 0.25",
          filled + "group g id 1:40:3 77 90:95\nset group g type 2\ngroup h type != 2\nset group h vz 1",
          filled + "group g id <> 10 20\ngroup g id > 120\ngroup g id <= 3\nset group g type 3",
          filled + "region r block 0 2 1 INF INF INF\ngroup g region r\nset group g type 2\nset region r vy -1",
      },
      0);
}

TEST_F(AgainstLmp, VelocityStyles) {
  std::vector<std::string> cases;
  for (const char* command : {"all create 2.0 11", "all create 2.0 11 dist gaussian", "some create 0.5 12 loop local",
                              "some create 0.5 12 loop all mom no", "all create 3 13 loop geom dist gaussian",
                              "some create 1 14 rot yes sum yes", "some set 1 NULL -2",
                              "some set v_speed 0.5 NULL sum yes units box", "some scale 4.0", "all ramp vy -1 2 x 1 3",
                              "some ramp vx 0 1 z 1 5 sum yes units box", "some zero linear", "some zero angular"}) {
    cases.emplace_back(kPlainMixture)
        .append("variable speed equal 3/4\ngroup some id 30:200\nvelocity ")
        .append(command);
  }
  expect_same_atoms(cases, 1e-13);
}

TEST_F(AgainstLmp, ReplicateNumbersAndPlacesAtomsAlike) {
  expect_same_files({kTwoChains + "replicate 2 3 2"},
                    "write_dump all custom ${out} id mol type x y z ix iy iz vx modify sort id format float %.17g",
                    1e-14);
}

TEST_F(AgainstLmp, CreateBondsJoinsTheSamePairs) {
  const auto bonds_in = [](const std::string& path) {
    const std::string text = read_file(path);
    std::multiset<std::tuple<double, double, double>> bonds;
    for (const auto& row : numeric_rows(text.substr(text.find("\nBonds")))) {
      bonds.emplace(row[1], std::min(row[2], row[3]), std::max(row[2], row[3]));
    }
    return bonds;
  };
  for (const char* weights : {"0 1 1", "0 0 0", "0 0 0 coul 0 1 1"}) {
    const std::string script = std::string("atom_style bond\nspecial_bonds lj ") + weights + R"(
      region cell block 0 7 0 8 0 9
      create_box 1 cell bond/types 2 extra/bond/per/atom 40 extra/special/per/atom 500
      create_atoms 1 random 300 5 NULL
      mass 1 1
      pair_style zero 2
      pair_coeff * *
      bond_style zero
      bond_coeff *
      group odd id 1:300:2
      create_bonds many all all 1 0.3 0.9
      create_bonds many odd all 2 0.5 1.3
      create_bonds single/bond 2 7 299
      write_data )";
    screen_of_lmp(script + "theirs");
    screen_of(script + "ours");
    EXPECT_GT(bonds_in("theirs").size(), 300);
    EXPECT_EQ(bonds_in("ours"), bonds_in("theirs"));
  }
}

TEST_F(AgainstLmp, DumpsMatchByteForByte) {
  const std::string script = kTwoChains + R"(
    fix move all nve
    group first molecule 1
    dump a all atom 4 ${side}.a
    dump_modify a sort id
    dump b first atom 5 ${side}.b
    dump_modify b sort id image yes scale no time yes units yes format line "%d %3d %8.3f %.4e %g %d %d %d"
    dump c all custom 6 ${side}.*.c id mol type mass x yu zs xsu ix vy fz
    dump_modify c sort -5 pad 4 format float %10.5f format 1 %03d
    reset_timestep 2
    run 10
    run 3
    undump a
    run 5
  )";
  screen_of_lmp("variable side index theirs\n" + script);
  screen_of("variable side index ours\n" + script);
  for (const std::string ending : {".a", ".b", ".0006.c", ".0018.c"}) {
    EXPECT_EQ(read_file("ours" + ending), read_file("theirs" + ending));
  }
}

TEST_F(AgainstLmp, EachReadsTheOthersDataFilesAndKeepsTheBits) {
  const std::string run = kTwoChains + "fix move all nve\nrun 300\n";
  const std::string observe = kFullThermo + "run 0\n";
  const Table expected = numeric_rows(screen_of(run + "write_data ours pair ij\n" + observe));
  const Table theirs =
      numeric_rows(screen_of_lmp(kChainStyles + "read_data ours\nwrite_data theirs\nreset_timestep 300\n" + observe));
  expect_near(theirs, {expected.back()}, 1e-10);
  EXPECT_EQ(hash_after(kChainStyles + "read_data theirs", on_cpu()), hash_after(run, on_cpu()));
  expect_near(numeric_rows(screen_of(kChainStyles + "read_data theirs\nreset_timestep 300\n" + observe)), theirs,
              1e-10);
}

TEST_F(AgainstLmp, TheLanguagePrintsTheSameText) {
  const std::string script = R"script(
    variable a equal 2/3
    variable s string "two words ${a}"
    variable i loop 8 11 pad
    variable w index x "y z" w
    label again
    print "$i $(v_i) ${w} ${a} $(2/3) $(v_a) $(v_a:%8.3f) '${a}' # kept" append ${out}  # dropped
    if "$i == 9" then "print nine append ${out}" &
      elif "($i > 9) && !(abc == abd)" "print more append ${out}" 'print "than $(3*3)" append ${out}' &
      else "print less append ${out}"
    next i
    jump SELF again
    print """${s}
      $(-2^2) $(2^3^2) $(2^-1) $(-5%3) $(!0+1) $(1<2==1) $(1||0&&0) $(1|^1||1) $(2--3) $(2*-3) $(1e2) $(.5) $(PI)
      $(round(-2.5)) $(round(2.5)) $(floor(-1.5)) $(ceil(1.2)) $(abs(-3)) $(sqrt(2)) $(log(1000)) $(yes)
      $(exp(1.5):%.14g) $(ln(7):%.14g) $(sin(2):%.14g) $(cos(2):%.14g) $(tan(1):%.14g) $(2^0.3:%.14g)""" append ${out}
  )script";
  screen_of_lmp("variable out index theirs\n" + script);
  screen_of("variable out index ours\n" + script);
  EXPECT_EQ(read_file("ours"), read_file("theirs"));
}

}  // namespace
}  // namespace lockstep::test

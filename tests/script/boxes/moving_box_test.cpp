#include <cmath>

#include "fix_cases.hpp"
#include "same_bits.hpp"
#include "with_lmp.hpp"

namespace lockstep::test {
namespace {

const std::string kVariables = R"(
variable rising equal ramp(0.5,1.5)
variable swing equal 0.4*sin(0.05*step)
variable swing_rate equal 0.4*0.05/dt*cos(0.05*step)
)";

/// 192 atoms of two masses. The force goes smoothly to zero, so that no crossing of the cutoff hides a difference.
std::string crystal(const std::string& tilts = "") {
  return "lattice fcc 0.9\nregion cell " + std::string(tilts.empty() ? "block" : "prism") + " -1 3 0 4 1 4 " + tilts +
         R"(
create_box 2 cell
create_atoms 1 box basis 2 2
mass 1 1.0
mass 2 2.5
velocity all create 1.3 4711
displace_atoms all random 0.03 0.03 0.03 91
pair_style lj/smooth/linear 2.1
pair_coeff * * 1.0 1.0
neigh_modify every 1 delay 0 check no
group heavy type 2
group light subtract all heavy
)" + kVariables;
}

const std::string kSheet = R"(
dimension 2
lattice hex 0.8
region cell prism 0 10 0 6 -0.2 0.2 2 0 0
create_box 1 cell
create_atoms 1 box
mass 1 1.0
velocity all create 1.0 12
pair_style lj/cut 2.5
pair_coeff * * 1.0 1.0
neigh_modify every 1 delay 0 check no
fix plane all enforce2d
)";

struct BoxCase {
  std::string start;
  FixCase fix;

  std::string commands() const {
    return ending({fix.commands, "xlo xhi ylo yhi zlo zhi xy xz yz pxy pyy " + fix.columns});
  }
  std::string script() const { return start + commands(); }
};

const std::string kUpright = crystal();
const std::string kLeaning = crystal("1 -0.5 0.5");
// It flips before any atom crosses a face: lmp forgets the velocity of one that does so in the step of a flip.
const std::string kSteep = crystal("1.985 -1.99 1.99") + "displace_atoms all move 0 0.25 0.25\n";
const std::string kNpt = "fix f all npt temp 1 1.5 0.2 ";
const std::string kOwn = "f_f f_f[*]";
// With `iso`, the energy that lmp reports is not the one that it conserves.
const std::string kOwnVector = "f_f[*]";
const std::string kInFlow = "\ncompute t all temp/deform";
const std::string kSllod = "fix g all nvt/sllod temp 1 1 0.1\nfix f all deform 1 ";

const std::vector<BoxCase> kPistonCases{
    {kUpright, {kNpt + "iso 1 3 0.8", kOwnVector + " c_f_temp c_f_press"}},
    {kUpright, {kNpt + "aniso 2 2 0.8 drag 0.5 tchain 2 pchain 2 tloop 2 ploop 3", kOwn}},
    {kUpright, {kNpt + "x 1 1 0.8 z 4 2 0.5 mtk no pchain 0", kOwn}},
    {kUpright, {kNpt + "x 1 1 0.8 y 1 1 0.8 z 5 5 1 couple xy nreset 7 fixedpoint 0 1 2", kOwn}},
    {kUpright, {"pair_style lj/cut 2.1\npair_coeff * * 1 1\npair_modify tail yes\n" + kNpt + "iso 1 1 0.8"}},
    {kUpright, {"fix f all nph aniso 1 1 0.8", kOwn}},
    {kUpright, {"fix f all nph iso 1 1 0.8 ptemp 2\nfix g all temp/rescale 3 2 2 0 0.5", kOwnVector}},
    {kUpright, {"fix f heavy npt temp 1 1 0.2 y 1 1 0.8\nfix move light nve", "f_f"}},
    {kUpright, {"fix f light npt temp 1 1 0.2 aniso 1 1 0.8\nfix g heavy move linear 0.5 NULL 0", "f_f"}},
    {kUpright, {kNpt + "y 1 1 0.8 dilate heavy", "f_f"}},
    {kUpright, {"compute t all temp/partial 1 0 1\n" + kNpt + "aniso 1 1 0.8\nfix_modify f temp t", "f_f"}},
    {kLeaning, {kNpt + "aniso 1 1 0.8 scalexz no", kOwn}},
    {kLeaning, {kNpt + "x 2 2 1.5 xy 0.5 1 2", "f_f[10] f_f[13] f_f[18]"}},
    {kLeaning, {kNpt + "y 2 2 1.5 yz -1 -1 2", "f_f[11] f_f[14] f_f[16]"}},
    {kSheet, {kNpt + "iso 1 1 0.8", kOwnVector}},
    {replaced(kSheet, "0.2 2 0 0", "0.2 0 0 0"), {kNpt + "y 1 1 0.8", kOwn}},
};

// Where a tilt changes with the length along which it grows, lmp is off by a quarter of the product of their strains in
// each step. These cases therefore take short steps, and the tolerance of the examples.
const std::vector<BoxCase> kTiltingPistonCases{
    {kLeaning, {kNpt + "tri 1 1 1.5", kOwn}},
    {kLeaning, {kNpt + "x 2 2 1.5 y 1 1 1.5 xy 0.5 1 2 yz -1 -1 2", "f_f[10] f_f[13] f_f[16] f_f[18] f_f[19]"}},
    {kSheet, {kNpt + "tri 1 1 1.5", kOwn}},
};

const std::vector<BoxCase> kClosingCases{
    {kUpright, {kMoving + "all press/berendsen iso 1 3 0.5", "c_f_press"}},
    {kUpright, {kMoving + "heavy press/berendsen x 1 1 0.5 z 4 4 0.3 modulus 30 dilate partial"}},
    {kUpright, {kMoving + "all deform 1 x final -0.9 3.1 y delta 0.1 0.05 z scale 1.04" + kInFlow, "c_t c_t[*]"}},
    {kUpright, {kMoving + "all deform 3 x vel 0.8 y erate -0.2 z wiggle 0.1 0.5 units box" + kInFlow, "c_t"}},
    {kUpright, {kMoving + "heavy deform 1 x wiggle 0.05 0.3 y volume z volume" + kInFlow, "c_t"}},
    {kUpright, {kMoving + "all deform 2 x variable v_swing v_swing_rate y erate 0.1 z volume" + kInFlow, "c_t"}},
    {kUpright, {"fix g all npt temp 1 1 0.2 y 0 0 1 z 0 0 1\nfix f all deform 1 x erate 0.2", "f_g"}},
    {kLeaning, {kMoving + "all deform 1 xy final 0.7 xz delta 0.2 yz vel 1" + kInFlow, "c_t c_t[*]"}},
    {kLeaning,
     {kMoving + "all deform 1 xy vel 0.5 yz wiggle 0.1 0.4 xz variable v_swing v_swing_rate" + kInFlow, "c_t"}},
    {kLeaning, {kMoving + "all deform 1 xy erate 0.3 remap none"}},
    {kLeaning, {kMoving + "all deform 2 z trate 0.3 xy trate 0.5"}},
    {kSteep, {kSllod + "xy erate 0.4 remap v", "c_g_temp f_g f_g[1] f_g[2]"}},
    {kSteep, {kSllod + "xz erate -0.4 remap v", "c_g_temp f_g"}},
    {kSteep, {kSllod + "yz erate 0.4 remap v", "c_g_temp f_g"}},
    {kSteep, {kSllod + "xy erate 0.4 remap v flip no", "c_g_temp f_g"}},
    {kSteep, {kSllod + "xy erate 0.4 remap v\ncompute t all temp/partial 0 1 1\nfix_modify g temp t", "c_t f_g"}},
    {kSteep,
     {kMoving + "all deform 1 xy erate 0.4 remap v" + kInFlow + "\nfix g all langevin 0 0 1 5\nfix_modify g temp t"}},
    {kSteep,
     {kMoving + "all deform 1 xy erate 0.4 remap v" + kInFlow +
      "\nfix g all temp/berendsen 1 1 0.1\nfix_modify g temp t"}},
    {kSheet, {kSllod + "xy erate 2 remap v", "c_g_temp"}},
};

const std::vector<BoxCase> kOwnCases{
    {kSteep, {kSllod + "xy erate 0.9 yz erate 0.9 x trate 0.1 y volume remap v", "c_g_temp"}},
    {kSteep,
     {"fix f all deform 1 xy erate 0.9\nfix g heavy spring/self 2\nfix h heavy move linear 1 NULL 0\nfix move light "
      "nve",
      "f_g"}},
    {kSteep, {kNpt + "xy -40 -40 0.1 x 1 1 1\nfix g all langevin 1 1 1 3", "f_f"}},
    {kUpright, {"compute t all temp/com\n" + kNpt + "iso 1 1 0.8\nfix_modify f temp t", "f_f"}},
    {"boundary p p s\n" + kUpright, {kNpt + "x 0 0 0.5 y 0 0 0.5", "f_f"}},
    {kUpright, {"variable s equal 0.01*step/lx\n" + kMoving + "all deform 1 x variable v_s v_s"}},
};

std::vector<BoxCase> box_cases() {
  std::vector<BoxCase> all;
  for (const auto* some : {&kPistonCases, &kTiltingPistonCases, &kClosingCases, &kOwnCases})
    all.insert(all.end(), some->begin(), some->end());
  return all;
}

std::vector<std::string> scripts_of(const std::vector<BoxCase>& cases) {
  std::vector<std::string> scripts;
  scripts.reserve(cases.size());
  for (const BoxCase& one : cases) scripts.push_back(one.script());
  return scripts;
}

using MovingBoxWithLmp = WithLmp;

TEST_F(MovingBoxWithLmp, Pistons) { expect_same_runs(scripts_of(kPistonCases)); }

TEST_F(MovingBoxWithLmp, PistonsThatTilt) {
  expect_same_files(scripts_of(kTiltingPistonCases), "timestep 0.001\nlog ${out}\nrun 40 post no\nlog none", 1e-6);
}

TEST_F(MovingBoxWithLmp, ChangesAtTheEndOfAStep) { expect_same_runs(scripts_of(kClosingCases)); }

TEST_F(MovingBoxWithLmp, RelaxationEndsInTheSameBox) {
  const std::string cold = "velocity all set 0 0 0\n";
  const std::string relax = "fix f all box/relax vmax 0.002 ";
  expect_same_files({kUpright + cold + relax + "iso 2", kUpright + cold + relax + "aniso 0",
                     kUpright + cold + relax + "x 1 y 3 z 3 couple yz"},
                    "thermo_style custom step pe pxx\nmin_modify line quadratic\nminimize 0 1e-9 3000 30000\n"
                    "print \"$(lx) $(ly) $(lz) $(xy) $(xz) $(yz) $(pe) $(pxx) $(pyy) $(pxy)\" file ${out} screen no",
                    1e-6);
}

TEST_P(SameBits, EveryFixThatMovesTheBox) {
  for (const BoxCase& one : box_cases()) expect_bits_of_reference(one.script() + "run 14");
  expect_bits_of_reference(kLeaning + "fix f all box/relax tri 1 vmax 0.01\nminimize 0 0 5 100");
}

/// Long enough for lists to be built many times, and to outgrow their cells.
TEST_P(SameBits, ListsFollowTheBox) {
  expect_bits_of_reference(kSheet + "neighbor 0.6 bin\n" + kSllod + "xy erate 1.5 remap v\nthermo 150\nrun 300");
  expect_bits_of_reference(kSheet + "fix g all nvt temp 1 1 0.1\nfix f all deform 1 x scale 0.45 y scale 2.4\nrun 300");
  expect_bits_of_reference(kSheet + "fix f all npt temp 3 3 0.1 tri 0.1 0.1 0.3\nrun 300");
}

TEST_P(SameBits, WhenBondsComeBackFromABoxUnderTwoCutoffs) {
  expect_bits_of_reference(R"(
atom_style bond
lattice fcc 0.8
region cell block 0 3 0 3 0 8
create_box 1 cell bond/types 1 extra/bond/per/atom 14 extra/special/per/atom 400
create_atoms 1 box
mass 1 1
velocity all create 2 4711
pair_style soft 2.3
pair_coeff * * 1
bond_style harmonic
bond_coeff 1 3 1.2
special_bonds lj 0 1 1
group tied id 1:288:3
create_bonds many tied tied 1 0 1.3
fix move all nve
fix squeeze all deform 1 x wiggle -1 0.3 units box
run 70)");
}

using BoxThatMoves = InScratchFolder;

TEST_F(BoxThatMoves, SplitsRestartsAndOutputChangeNoBit) {
  for (const BoxCase& one : box_cases()) {
    SCOPED_TRACE(one.fix.commands);
    const auto result_of = [](const std::string& script) {
      const std::string screen = screen_of(script, on_cpu(Precision::mixed));
      return std::pair(numeric_rows(screen).back(), screen.substr(screen.rfind("State hash")));
    };
    const auto whole = result_of(one.script() + "thermo 0\nrun 20");
    const std::string rest = "run 10 start 0 stop 20\n";
    EXPECT_EQ(result_of(one.script() + "thermo 1\n" + rest + "write_restart r\ngroup late id 3\n" + rest), whole);
    const std::string lattice =
        one.start.starts_with("\ndimension 2") ? "lattice hex 0.8\nfix plane all enforce2d\n" : "lattice fcc 0.9\n";
    EXPECT_EQ(result_of("read_restart r\n" + lattice + kVariables + one.commands() + rest), whole);
  }
}

/// Atoms that only follow the box move in straight lines, whichever image they are in.
TEST_F(BoxThatMoves, UnwrappedPositionsGoOnAcrossFlips) {
  const Table rows = numeric_rows(screen_of(crystal("0 0 0") + R"(
pair_style zero 0.5
pair_coeff * *
set group all image 3 -2 5
fix first all store/state 0 xu yu zu
fix f all deform 1 xy erate 1.1 yz erate -0.7 xz erate 0.4
compute now all property/atom xu yu
variable height atom f_first[3]-zlo
variable slip atom abs(c_now[1]-f_first[1]-time*(1.1*f_first[2]+0.4*v_height))+abs(c_now[2]-f_first[2]+0.7*time*v_height)
compute most all reduce max v_slip
thermo_style custom step xy xz yz lx ly c_most
thermo 100
run 1000
)"));
  ASSERT_EQ(rows.size(), 11U);
  for (const std::vector<double>& row : rows) {
    EXPECT_LT(std::max(std::abs(row[1]), std::abs(row[2])), 0.55 * row[4]);
    EXPECT_LT(std::abs(row[3]), 0.52 * row[5]);
    EXPECT_LT(row[6], 1e-9);
  }
}

TEST_F(BoxThatMoves, RelaxationReachesAnyStress) {
  const auto relaxed = [](const std::string& keywords) {
    return numeric_rows(screen_of(kUpright +
                                  "change_box all triclinic\nchange_box all xy final 0.1 yz final -0.05 remap\n" +
                                  "velocity all set 0 0 0\nfix f all box/relax vmax 0.002 " + keywords +
                                  "\nthermo_style custom pxx pyy pzz pxy pxz pyz\nminimize 0 1e-9 3000 30000\nrun 0"))
        .back();
  };
  expect_near({relaxed("tri 1\npair_style lj/cut 2.07\npair_coeff * * 1 1\npair_modify tail yes")},
              {{1, 1, 1, 0, 0, 0}}, 1e-8);
  expect_near({relaxed("tri 1")}, {{1, 1, 1, 0, 0, 0}}, 1e-8);
  expect_near({relaxed("x 1 y 2 z 1.5 xy 0.5 xz 0 yz -0.2 nreset 10")}, {{1, 2, 1.5, 0.5, 0, -0.2}}, 1e-6);
}

TEST_F(BoxThatMoves, APistonConservesItsEnergy) {
  const auto drift = [](const std::string& keywords, double timestep) {
    const Table rows = numeric_rows(
        screen_of(kLeaning + "fix f all npt temp 1 1 0.2 " + keywords +
                  "\nthermo_style custom econserve\nthermo_modify format float %.15g\nthermo 10\ntimestep " +
                  std::to_string(timestep) + "\nrun " + std::to_string(std::lround(0.4 / timestep))));
    double most = 0;
    for (const std::vector<double>& row : rows) most = std::max(most, std::abs(row[0] - rows[0][0]));
    return most;
  };
  for (const char* keywords :
       {"iso 2 2 0.5", "tri 2 2 0.5", "x 1 1 0.5 y 3 3 0.5 z 2 2 0.5 xy 0.5 0.5 0.5 xz 0 0 0.5 yz 0 0 0.5"}) {
    SCOPED_TRACE(keywords);
    EXPECT_NEAR(drift(keywords, 0.002) / drift(keywords, 0.001), 4, 0.4);
  }
}

TEST_F(BoxThatMoves, WhatCannotWorkIsRefused) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {kUpright + kNpt, "needs a pressure"},
      {kUpright + "fix f all nph temp 1 1 1 iso 1 1 1", "takes no `temp`"},
      {kUpright + kNpt + "x 1 1 1 y 2 2 1 couple xy", "same target"},
      {kUpright + kNpt + "tri 1 1 1", "not triclinic"},
      {slab() + kNpt + "iso 1 1 1", "z is not periodic"},
      {kSheet + kNpt + "z 1 1 1", "two dimensions"},
      {kUpright + kNpt + "iso 1 1 1\nfix g all deform 1 y erate 1", "both change y"},
      {kUpright + kNpt + "iso 1 1 1\nfix g all addforce 1 0 0\nfix_modify g virial yes", "cannot count the virial"},
      {kUpright + kNpt + "iso 1 1 1\ncompute p all pressure NULL pair\nfix_modify f press p", "cannot use compute `p`"},
      {kUpright + "velocity all set 0 0 0\nfix f all nph iso 1 1 1", "`ptemp`"},
      {kUpright + "fix f all nvt/sllod temp 1 1 1", "needs a `fix deform`"},
      {kLeaning + kSllod + "xy erate 0.1", "with `remap v`"},
      {kLeaning + kSllod + "xy erate 0.1 remap v\nfix_modify g temp thermo_temp", "leaves out the flow"},
      {kUpright + "fix f all deform 1 x erate -100", "no finite, positive size at step 10"},
      {kUpright + "fix f all deform 1 x volume", "needs another length"},
      {kUpright + "fix f all deform 1 xy scale 2", "not tilts"},
      {"boundary s p p\n" + kUpright + "fix f all deform 1 x erate 1", "follows the atoms"},
      {kUpright + "fix f all box/relax iso 0\nmin_style fire\nminimize 0 0 1 1", "cannot relax the box"},
      {kUpright + kMoving + "all press/berendsen iso 1e9 1e9 1", "blew up"},
      {kUpright + kNpt + "iso 1e9 1e9 0.01", "blew up"},
  };
  for (const auto& [script, cause] : cases) EXPECT_TRUE(contains(error_of(script + "\nrun 10"), cause));
}

TEST(BarostatAfterMinimum, StartsFromTheSamePressureInBothPrecisions) {
  for (const std::string between : {"", "run 0\n"}) {
    const std::string script = kUpright + "minimize 0 0 5 50\n" + kNpt + "aniso 1 2 1\n" + between + "thermo 1\nrun 5";
    expect_near(numeric_rows(screen_of(script, on_cpu(Precision::mixed))), numeric_rows(screen_of(script)), 1e-4);
  }
}

}  // namespace
}  // namespace lockstep::test

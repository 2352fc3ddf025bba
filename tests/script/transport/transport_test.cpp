#include <cmath>

#include "fix_cases.hpp"
#include "same_bits.hpp"
#include "with_lmp.hpp"

namespace lockstep::test {
namespace {

const std::string kMiddle = "region middle block INF INF 1.2 2.9 INF INF\n";
const std::string kSheared = "velocity all ramp vx -1 1 y 0.6 3.3 sum yes\n";
const std::string kRamp = kSheared + "compute t all temp/ramp vx -1 1 y 0.6 3.3\n";
// Debian's lmp counts the degrees of freedom as its successors do only for these settings.
const std::string kBins = kSheared + "compute t all temp/profile 1 1 1 yz 4 2\ncompute_modify t extra/dof 3\n";
const std::string kByT = "\nfix_modify f temp t";
const std::string kTensor = "c_t c_t[1] c_t[2] c_t[3] c_t[4] c_t[5] c_t[6]";

const std::vector<FixCase> kFluxCases{
    {kMoving + "all heat 1 300", "f_f"},
    {kMiddle + "variable q equal -200*v_rising\n" + kMoving + "heavy heat 5 v_q region middle", "f_f"},
    {kMiddle + "variable own atom 100*z*v_rising\n" + kMoving + "all heat 2 v_own region middle", "f_f"},
    {kMiddle + kMoving + "all ehex 1 400 region middle\nfix g heavy ehex 2 -90", "f_f f_g"},
    {kMiddle + "fix f all ehex 5 400 region middle hex\nfix move all nve", "f_f"},
    {kMoving + "all thermal/conductivity 5 y 4", "f_f"},
    {"fix move all nvt temp 1 1 0.1\nfix f all thermal/conductivity 5 y 4", "f_f f_move"},
    {kMoving + "all thermal/conductivity 5 y 4\nfix d all deform 1 y erate 0.3", "f_f"},
    {kMoving + "all thermal/conductivity 2 x 6 swap 3", "f_f"},
    {kMoving + "heavy thermal/conductivity 10 z 4 swap 30", "f_f"},
};

const std::vector<FixCase> kProfileCases{
    {kRamp + "compute p all pressure t\n" + kMoving + "all temp/berendsen 1 2 0.1" + kByT, kTensor + " f_f c_p c_p[4]"},
    {"compute t light temp/ramp vz 0.5 -2 x 4 1 units box\nfix move heavy nve\nfix f light nvt temp 1 1 0.1" + kByT,
     "c_t f_f"},
    {kRamp + kMoving + "all langevin 0 0 0.3 7" + kByT},
    {kBins + "compute p all pressure t\nfix f all nvt temp 1 1 0.1" + kByT, kTensor + " f_f c_p c_p[4]"},
    {kBins + kMoving + "all temp/rescale 5 2 2 0 0.7" + kByT, "f_f"},
    {kBins + kMoving + "all langevin 0 0 0.3 7" + kByT},
    {kBins + kMoving + "all temp/berendsen 1 2 0.1" + kByT + "\nfix d all deform 1 y erate 0.3", "c_t f_f"},
    {"compute t heavy temp/profile 1 0 1 xyz 2 3 2\nfix move all nve", "c_t[1] c_t[2] c_t[3] c_t[4] c_t[5] c_t[6]"},
    {kBins + "compute s all stress/atom t ke\ncompute r heavy reduce sum c_s[1] c_s[4]\nfix move all nve", "c_r[*]"},
    {kRamp + "compute c all chunk/atom bin/1d y lower 0.5 units reduced\n" + kMoving +
         "all ave/chunk 10 1 10 c temp bias t",
     "f_f[1][3] f_f[2][3]"},
    {"change_box all triclinic xy final 1.3 xz final 0.7 yz final -0.9 remap units box\n" + kBins +
         "fix f all nvt temp 1 1 0.1" + kByT,
     "c_t f_f"},
};

const std::vector<FixCase> kVelocityCases{
    {kRamp + "velocity all scale 0.4 temp t bias yes\nfix move all nve", "c_t"},
    {kBins + "velocity all scale 0.4 temp t bias yes\nfix move all nve", "c_t"},
    {kBins + "velocity all create 0.4 5 temp t\nfix move all nve", "c_t"},
    {kBins + "velocity all create 0.4 5 temp t bias yes\nfix move all nve", "c_t"},
};

/// The thermo rows of step 40 are those of LAMMPS 22 Jul 2025. Debian's build lacks these, or differs from the manual.
const std::vector<std::pair<FixCase, std::vector<double>>> kRecordedCases{
    {{kMoving + "all viscosity 5 x y 4", "f_f"},
     {40, 0.87265844206, -4.65594253692, 0.0489513287291, 0.151666461794, 400, -25.6211585797}},
    {{kMoving + "all viscosity 2 z x 6 swap 3 vtarget 0.8", "f_f"},
     {40, 0.905358263231, -4.70562450298, -0.00572536666342, 0.226025586623, 400, -42.4195321818}},
    {{"compute t all temp/profile 1 0 0 xy 2 3\ncompute u heavy temp/profile 0 1 1 y 2 out bin\n"
      "fix f all nvt temp 1 1 0.1" +
          kByT,
      "c_t c_u c_u[1][1] c_u[1][2] c_u[2][2]"},
     {40, 0.90812255167, -4.7013030106, -0.011096392157, 0.117365698087, 400, 0.896495961397, 0.892025220744, 24,
      1.10050856161, 0.683541879882}},
    {{"fix f all gjf 0 0 0.3 7"}, {40, 0.332777240719, -5.03521147716, -1.19705511496, 0.0620427579984, 400}},
    {{"fix f all gjf 0 0 0.3 7 vel vfull method 1"},
     {40, 0.328402133993, -5.03521147716, -1.19914422842, 0.062611770639, 400}},
};

const std::vector<FixCase> kBathCases{
    {kMoving + "all temp/csvr 1 2 0.05 7", "f_f"},
    {kMiddle + "compute t all temp/region middle\n" + kMoving + "all temp/csvr v_rising 1 0.05 7" + kByT, "f_f"},
    {kBins + kMoving + "all temp/csvr 1 1 0.05 7" + kByT, "f_f"},
    {"fix f all langevin 1 2 0.1 7 gjf vhalf zero yes tally yes scale 2 3\nfix move all nve", "f_f"},
    {"variable t atom 1+0.1*x\ncompute t light temp/com\n" + kMoving + "light langevin v_t 1 0.1 7 gjf vfull" + kByT},
    {kBins + "fix f all gjf 1 1 0.1 7" + kByT},
};

std::vector<FixCase> transport_cases() {
  std::vector<FixCase> all = kBathCases;
  all.insert(all.end(), kFluxCases.begin(), kFluxCases.end());
  all.insert(all.end(), kProfileCases.begin(), kProfileCases.end());
  for (const auto& [one, row] : kRecordedCases) all.push_back(one);
  return all;
}

/// Atoms that do not interact.
std::string ideal_gas(int atoms) {
  return "region cell block 0 99 0 99 0 99\ncreate_box 1 cell\ncreate_atoms 1 random " + std::to_string(atoms) +
         " 5 NULL\nmass 1 2\nvelocity all create 2 3\n";
}

using TransportAgainstLmp = WithLmp;

TEST_F(TransportAgainstLmp, FluxesAndProfiles) {
  std::vector<std::string> scripts;
  for (const auto* cases : {&kFluxCases, &kProfileCases, &kVelocityCases}) {
    for (const FixCase& one : *cases) scripts.push_back(slab() + ending(one));
  }
  scripts.emplace_back(R"(units real
lattice fcc 5.7
region cell block 0 3 0 3 0 4
create_box 1 cell
region end block INF INF INF INF -1 1.3
create_atoms 1 box
mass 1 39.95
velocity all create 150 77
pair_style lj/cut 7.5
pair_coeff 1 1 0.238 3.4
neigh_modify every 1 delay 0 check no
timestep 10
fix move all nve
fix f all ehex 1 0.1 region end
fix g all heat 2 -0.05
fix h all thermal/conductivity 5 z 4
thermo_style custom step temp pe press f_f f_g f_h
thermo_modify format float %.17g
)");
  expect_same_runs(scripts);
}

// Debian's lmp changes the velocities of step 0 for itself, so only the end is compared.
TEST_F(TransportAgainstLmp, GjfWithoutNoise) {
  const std::string bath = slab() + "fix f light langevin 0 0 0.1 7 gjf ";
  expect_same_files({bath + "vhalf", bath + "vfull"},
                    "fix move all nve\nrun 20\n"
                    "write_dump all custom ${out} id xu yu zu vx vy vz modify sort id format float %.17g",
                    1e-9);
}

TEST_P(SameBits, EveryTransportFix) {
  for (const FixCase& one : transport_cases()) expect_bits_of_reference(slab() + ending(one) + "run 11");
}

using Transport = InScratchFolder;

TEST_F(Transport, StylesOfLaterLammpsGiveItsNumbers) {
  for (const auto& [one, row] : kRecordedCases) {
    SCOPED_TRACE(one.commands);
    expect_near({numeric_rows(screen_of(slab() + ending(one) + "run 40")).back()}, {row}, 1e-9);
  }
}

TEST_F(Transport, SplitsAndRestartsChangeNoBit) {
  const std::string start = slab();
  const std::string variables = start.substr(start.find("variable"));
  for (const FixCase& one : transport_cases()) {
    SCOPED_TRACE(one.commands);
    const auto result_of = [](const std::string& script) {
      const std::string screen = screen_of(script, on_cpu(Precision::mixed));
      return std::pair(numeric_rows(screen).back(), screen.substr(screen.rfind("State hash")));
    };
    const auto whole = result_of(start + ending(one) + "run 20");
    const std::string rest = "run 10 start 0 stop 20\n";
    EXPECT_EQ(result_of(start + ending(one) +
                        "run 7 start 0 stop 20\nrun 3 start 0 stop 20\nwrite_restart r\ngroup late id 3\n" + rest),
              whole);
    const std::size_t sheared = one.commands.find(kSheared);
    const FixCase again{one.commands.substr(sheared == std::string::npos ? 0 : sheared + kSheared.size()), one.columns};
    EXPECT_EQ(result_of("read_restart r\nlattice fcc 0.8\n" + variables + ending(again) + rest), whole);
  }
}

TEST_F(Transport, OfEqualAtomsThoseWithTheLowerIdsSwap) {
  script::Interpreter interpreter(on_cpu());
  interpreter.run_text(ideal_gas(8) +
                       "set atom 1*4 z 1 vx 2\nset atom 5*8 z 50 vx -1\nfix f all viscosity 1 x z 4 swap 2\nrun 1");
  const double expected[] = {-1, -1, 2, 2, 2, 2, -1, -1};
  for (int id = 1; id <= 8; ++id) EXPECT_EQ(interpreter.evaluate("vx[" + std::to_string(id) + "]"), expected[id - 1]);
  EXPECT_EQ(interpreter.evaluate("f_f"), -12);
}

TEST_F(Transport, EhexDriftsFarLessThanHex) {
  const auto drift_with = [](const std::string& keyword) {
    script::Interpreter interpreter(on_cpu());
    interpreter.run_text(kLiquid + "pair_style lj/sf 2.5\npair_coeff 1 1 1 1\nfix move all nve\ntimestep 0.007\n" +
                         "region a block INF INF INF INF 0.1 1.1\nregion b block INF INF INF INF 2.1 3.1\nrun 100\n" +
                         "fix a all ehex 1 150 region a " + keyword + "\nfix b all ehex 1 -150 region b " + keyword +
                         "\nvariable e equal etotal\nfix e all ave/time 5 40 200 v_e\nrun 300");
    const double before = interpreter.evaluate("f_e");
    interpreter.run_text("run 2000");
    return std::abs(interpreter.evaluate("f_e") - before);
  };
  EXPECT_LT(drift_with(""), 0.2 * drift_with("hex"));
}

TEST_F(Transport, CsvrGivesTheKineticEnergyAGammaDistribution) {
  for (const auto& [degrees, below_mean] : {std::pair{1, 0.6827}, {2, 0.6321}, {3, 0.6084}, {30, 0.5343}}) {
    SCOPED_TRACE(degrees);
    const std::string extra = " extra/dof " + std::to_string(33 - degrees);
    const Table rows = numeric_rows(screen_of(ideal_gas(11) + "fix f all temp/csvr 1.5 1.5 0.005 7\n" +
                                              "compute_modify f_temp" + extra + "\ncompute_modify thermo_temp" + extra +
                                              "\nthermo_style custom step temp\nthermo 4\nrun 10000"));
    ASSERT_EQ(rows.size(), 2501U);
    constexpr double kSamples = 2500;
    double mean = 0;
    double mean_square = 0;
    double part_below = 0;
    for (std::size_t row = 1; row < rows.size(); ++row) {
      const double ratio = rows[row][1] / 1.5;
      mean += ratio / kSamples;
      mean_square += ratio * ratio / kSamples;
      part_below += ratio < 1 ? 1 / kSamples : 0;
    }
    // Each is allowed four standard errors.
    const double variance = 2.0 / degrees;
    const double square = 1 + variance;
    const double fourth = square * (1 + 2 * variance) * (1 + 3 * variance);
    EXPECT_NEAR(mean, 1, 4 * std::sqrt(variance / kSamples));
    EXPECT_NEAR(mean_square, square, 4 * std::sqrt((fourth - square * square) / kSamples));
    EXPECT_NEAR(part_below, below_mean, 2 / std::sqrt(kSamples));
  }
}

TEST_F(Transport, BathsRelaxAtTheirRateAndTallyTheirEnergy) {
  for (const auto& [bath, rate] :
       {std::pair{"temp/csvr 1 1 0.1 7", 1}, {"langevin 1 1 0.1 7 gjf vfull tally yes zero yes", 2}}) {
    script::Interpreter interpreter(on_cpu());
    interpreter.run_text(ideal_gas(4000) + "fix move all nve\nfix f all " + bath + "\nrun 0");
    const double conserved = interpreter.evaluate("econserve");
    interpreter.run_text("run 20");
    EXPECT_NEAR(interpreter.evaluate("temp"), 1 + std::exp(-rate), 0.06) << bath;
    EXPECT_NEAR(interpreter.evaluate("econserve"), conserved, 1e-12) << bath;
    EXPECT_NEAR(interpreter.evaluate("vcm(all,x)"), 0, 1e-13) << bath;
  }
}

TEST_F(Transport, GjfSamplesAnOscillatorExactlyAtALongStep) {
  // The frequency times the step is 1.5, at which plain `langevin` has 2.3 times the potential energy.
  for (const auto& [velocity, temperature] : {std::pair{"vhalf", 1.0}, {"vfull", 1 - 1.5 * 1.5 / 4}}) {
    script::Interpreter interpreter(on_cpu());
    interpreter.run_text(ideal_gas(1000) + "timestep 1.5\nfix well all spring/self 2\nfix f all langevin 1 1 2 7 gjf " +
                         velocity + "\nfix move all nve\nfix mean all ave/time 5 80 500 f_well c_thermo_temp\nrun 500");
    // The standard errors are 0.3%.
    EXPECT_NEAR(interpreter.evaluate("f_mean[1]") / 1500, 1, 0.012) << velocity;
    EXPECT_NEAR(interpreter.evaluate("f_mean[2]") / temperature, 1, 0.012) << velocity;
  }
}

TEST_F(Transport, GjfWithoutFrictionKeepsTheVelocitiesOfADynamicGroup) {
  const Table rows = numeric_rows(screen_of(ideal_gas(100) + R"(
region low block 0 50 0 99 0 99
group bathed dynamic all region low
timestep 2
fix f bathed langevin 0 0 1e20 7 gjf vhalf
fix move all nve
thermo_style custom step temp
thermo 1
run 20)"));
  ASSERT_EQ(rows.size(), 21U);
  for (const std::vector<double>& row : rows) EXPECT_EQ(row[1], 2) << row[0];
}

TEST_F(Transport, FaultsAreRefusedWithTheirCause) {
  const std::string run = "\nfix move all nve\nrun 9";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"fix f all heat 3 -1e6" + run, "too little thermal motion in its atoms for this flux, at step 3"},
      {"variable q atom -1e6*(id==5)\nfix f all heat 2 v_q" + run, "for this flux, at step 2"},
      {"group one id 1\nfix f one ehex 1 1" + run, "for this flux, at step 1"},
      {"region r sphere 2 2 3.9 0.1\nfix f all heat 1 1 region r" + run, "has no atoms to heat or cool, at step 1"},
      {"fix f all heat 1 1 region nowhere", "nowhere"},
      {"fix f all ehex 1 1 constrain com", "`constrain` is not supported"},
      {"fix f all viscosity 1 x z 5", "must be even"},
      {"fix f all thermal/conductivity 1 z 4 vtarget 1", "`vtarget`"},
      {"velocity all set 0 0 0\nfix f all temp/csvr 1 1 1 1\nrun 2", "temperature of zero, at step 1"},
      {"fix f all langevin 1 1 1 1 gjf yes", "`yes`"},
      {"fix f all langevin 1 1 1 1 gjf vhalf\nfix move light nve\nrun 1", "needs `fix nve`"},
      {"fix f all langevin 1 1 1 1 gjf vhalf\nfix g heavy setforce 0 0 0" + run, "cannot hold atom"},
      {"fix f all gjf 1 1 1 1 method 2", "`method 1`"},
      {"compute t all temp/ramp vx 0 1 y 2 2", "must differ"},
      {"compute t all temp/profile 1 1 1 xyz 999 999 999", "at most"},
      {"compute t all temp/profile 1 1 1 xyz 6 6 6\nfix f all temp/berendsen 1 1 1" + kByT + run, "at most 150"},
      {"change_box all boundary p p s\n" + kBins + "fix f all temp/berendsen 1 1 1" + kByT + run, "follows the atoms"},
  };
  for (const auto& [commands, cause] : cases) EXPECT_TRUE(contains(error_of(slab() + commands), cause)) << commands;
}

}  // namespace
}  // namespace lockstep::test

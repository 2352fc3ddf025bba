// Ensembles and transport coefficients, from runs that want a GPU. Each prints what it has found.
#include <cmath>
#include <iostream>

#include "long_tests.hpp"
#include "support.hpp"

namespace lockstep::test {
namespace {

struct Estimate {
  double mean = 0;
  double error = 0;

  explicit Estimate(const std::vector<double>& independent) {
    const auto count = static_cast<double>(independent.size());
    for (const double value : independent) mean += value / count;
    for (const double value : independent) error += (value - mean) * (value - mean);
    error = std::sqrt(error / (count * (count - 1)));
  }
};

std::ostream& operator<<(std::ostream& out, const Estimate& estimate) {
  return out << estimate.mean << " +- " << estimate.error;
}

class LongPhysics : public InScratchFolder {
 protected:
  void SetUp() override {
    if (!wants_long_tests()) GTEST_SKIP() << "it is long; set LOCKSTEP_LONG_TESTS=1";
  }

  /// The last column of thermo output in the last run, without its first row.
  static std::vector<double> samples_of(const std::string& script) {
    const std::string screen = screen_of(script, Options{});
    const std::size_t table = screen.rfind("\nStep ");
    std::vector<double> samples;
    for (const auto& row : numeric_rows(screen.substr(table, screen.find("Loop time", table) - table)))
      samples.push_back(row.back());
    samples.erase(samples.begin());
    return samples;
  }

  static std::string liquid_of(int cells, double density, double temperature) {
    const std::string span = " 0 " + std::to_string(cells);
    return "lattice fcc " + std::to_string(density) + "\nregion cell prism" + span + span + span + " 0 0 0\n" +
           "create_box 1 cell\ncreate_atoms 1 box\nmass 1 1\nvariable T equal " + std::to_string(temperature) + R"(
velocity all create 4 8231
pair_style lj/cut 2.5
pair_coeff * * 1 1
fix melt all nvt temp 3 $T 0.5
run 5000
unfix melt
)";
  }
};

/// The slope of the logarithm of the ratio of two distributions, by maximum likelihood (Shirts, 2013).
double slope_of_ratio(std::span<const double> below, std::span<const double> above) {
  double offset = 0;
  double slope = 0;
  for (int turn = 0; turn < 30; ++turn) {
    double gradient[2] = {};
    double curvature[3] = {};
    for (const bool is_above : {false, true}) {
      for (const double sample : is_above ? above : below) {
        const double x = sample - below.front();
        const double chance = 1 / (1 + std::exp(-offset - slope * x));
        const double miss = (is_above ? 1 : 0) - chance;
        const double weight = chance * (1 - chance);
        gradient[0] += miss;
        gradient[1] += miss * x;
        curvature[0] += weight;
        curvature[1] += weight * x;
        curvature[2] += weight * x * x;
      }
    }
    const double determinant = curvature[0] * curvature[2] - curvature[1] * curvature[1];
    offset += (curvature[2] * gradient[0] - curvature[1] * gradient[1]) / determinant;
    slope += (curvature[0] * gradient[1] - curvature[1] * gradient[0]) / determinant;
  }
  return slope;
}

/// The volumes at two pressures must differ by the factor exp(-V dP / kT).
TEST_F(LongPhysics, VolumesAtTwoPressuresHaveTheRightRatio) {
  const auto gap_under = [](const std::string& fixes, int steps) {
    const auto volumes_at = [&](const std::string& pressure) {
      return samples_of(liquid_of(6, 0.7, 1.5) +
                        "pair_style lj/smooth/linear 2.5\npair_coeff * * 1 1\nchange_box all ortho\nvariable P equal " +
                        pressure + "\n" + fixes + "\nrun 10000\nthermo_style custom step vol\nthermo 50\nrun " +
                        std::to_string(steps));
    };
    const std::vector<double> low = volumes_at("2.5");
    const std::vector<double> high = volumes_at("2.7");
    constexpr std::size_t kBlocks = 10;
    const std::size_t size = low.size() / kBlocks;
    std::vector<double> gaps;
    for (std::size_t first = 0; first < kBlocks * size; first += size)
      gaps.push_back(-1.5 * slope_of_ratio(std::span(low).subspan(first, size), std::span(high).subspan(first, size)));
    return Estimate(gaps);
  };
  const Estimate exact = gap_under("fix f all npt temp $T $T 0.3 iso $P $P 1.5", 400000);
  const Estimate weak =
      gap_under("fix f all nvt temp $T $T 0.3\nfix g all press/berendsen iso $P $P 1.5 modulus 15", 50000);
  std::cout << "pressures 0.2 apart seem " << exact << " apart under npt, and " << weak << " under press/berendsen\n";
  EXPECT_NEAR(exact.mean, 0.2, 3 * exact.error);
  EXPECT_LT(exact.error, 0.01);
  // Which shows that the check can fail: that barostat's volumes are too narrow.
  EXPECT_GT(weak.mean, 0.2 + 3 * weak.error);
}

/// Groot and Warren (1997) give 23.7.
TEST_F(LongPhysics, PressureOfDpdWater) {
  const Estimate pressure(samples_of(R"(
region cell block 0 20 0 20 0 20
create_box 1 cell
create_atoms 1 random 24000 77 NULL
mass 1 1
comm_modify vel yes
pair_style dpd 1.0 1.0 3451
pair_coeff * * 25 4.5
timestep 0.01
fix move all nve
run 5000
variable p equal press
fix mean all ave/time 20 200 4000 v_p
reset_timestep 0
thermo_style custom step f_mean
thermo 4000
run 40000
)"));
  std::cout << "the pressure of DPD water is " << pressure << '\n';
  EXPECT_NEAR(pressure.mean, 23.7, 0.05 + 3 * pressure.error);
  EXPECT_LT(pressure.error, 0.01);
}

TEST_F(LongPhysics, ViscosityFromFluctuationsAndFromShear) {
  const Estimate at_rest(samples_of(liquid_of(6, 0.8442, 0.722) + R"(
fix move all nvt temp $T $T 2
run 20000
reset_timestep 0
fix stress all ave/correlate 8 100 40000 c_thermo_press[4] c_thermo_press[5] c_thermo_press[6]
variable eta equal (trap(f_stress[3])+trap(f_stress[4])+trap(f_stress[5]))/3*8*dt*vol/v_T
thermo_style custom step v_eta
thermo 40000
run 1200000
)"));
  const Estimate sheared(samples_of(liquid_of(14, 0.8442, 0.722) + R"(
velocity all ramp vx 0 $(0.02*ly) y 0 $(ly) sum yes units box
fix move all nvt/sllod temp $T $T 0.5
fix shear all deform 1 xy erate 0.02 remap v
thermo_modify temp move_temp
run 10000
reset_timestep 0
variable eta equal -pxy/0.02
fix mean all ave/time 20 500 10000 v_eta
thermo_style custom step f_mean
thermo_modify temp move_temp
thermo 10000
run 200000
)"));
  std::cout << "the viscosity is " << at_rest << " by Green-Kubo, and " << sheared << " by SLLOD\n";
  EXPECT_NEAR(at_rest.mean, sheared.mean, 3 * std::hypot(at_rest.error, sheared.error));
  EXPECT_LT(std::hypot(at_rest.error, sheared.error), 0.04 * sheared.mean);
}

}  // namespace
}  // namespace lockstep::test

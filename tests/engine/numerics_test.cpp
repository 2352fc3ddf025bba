// The numerics layer against MPFR, Random123 and plain scalar arithmetic.

#include <Random123/philox.h>
#include <gtest/gtest.h>
#include <mpfr.h>

#include <bit>
#include <cmath>
#include <limits>
#include <numbers>

#include "lockstep/backend/problem.hpp"
#include "lockstep/numerics/elementary.hpp"
#include "lockstep/numerics/philox.hpp"
#include "lockstep/numerics/quanta.hpp"
#include "models.hpp"
#include "ulps.hpp"

namespace lockstep::testing {
namespace {

constexpr int kSamples = 10000;

struct Function {
  const char* name;
  double (*ours)(double);
  int (*exact)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
};

constexpr Function kLog{"log", math::log, mpfr_log};
constexpr Function kExp{"exp", math::exp, mpfr_exp};
constexpr Function kCbrt{"cbrt", math::cbrt, mpfr_cbrt};
constexpr Function kSin{"sin", math::sin, mpfr_sin};
constexpr Function kCos{"cos", math::cos, mpfr_cos};
constexpr Function kTan{"tan", math::tan, mpfr_tan};
constexpr Function kAsin{"asin", math::asin, mpfr_asin};
constexpr Function kAcos{"acos", math::acos, mpfr_acos};
constexpr Function kAtan{"atan", math::atan, mpfr_atan};

template <class Real>
double ulps_off(Real value, const Function& function, double x) {
  MPFR_DECL_INIT(exact, kExactBits);
  mpfr_set_d(exact, x, MPFR_RNDN);
  function.exact(exact, exact, MPFR_RNDN);
  return testing::ulps_off(value, exact);
}

void set_power(mpfr_ptr result, double base, double exponent) {
  MPFR_DECL_INIT(power, 53);
  mpfr_set_d(power, exponent, MPFR_RNDN);
  mpfr_set_d(result, base, MPFR_RNDN);
  mpfr_pow(result, result, power, MPFR_RNDN);
}

/// A relative error of 2^-65 before the last rounding is up to 2^-12 of the last place.
template <class Error>
void expect_nearly_correct_rounding(const char* name, Error error_of_a_sample) {
  int misrounded = 0;
  for (int sample = 0; sample < kSamples; ++sample) {
    const double error = error_of_a_sample();
    ASSERT_LE(error, 0.5 + 0x1p-12) << name << ", sample " << sample;
    misrounded += error > 0.5 ? 1 : 0;
  }
  EXPECT_LE(misrounded, kSamples / 2000) << name;
}

TEST(Elementary, FunctionsAreAlmostAlwaysCorrectlyRounded) {
  Random random(11);
  const auto check = [](const Function& function, auto argument) {
    expect_nearly_correct_rounding(function.name, [&] {
      const double x = argument();
      return ulps_off(function.ours(x), function, x);
    });
  };
  check(kLog, [&] { return any_size(random, -1074, 1023); });
  check(kLog, [&] { return 1 + either_sign(random, any_size(random, -52, -2)); });
  check(kLog, [&] { return random.between(0.5, 2); });
  check(kExp, [&] { return random.between(-708, 709.7); });
  check(kExp, [&] { return either_sign(random, any_size(random, -60, 3)); });
  check(kCbrt, [&] { return either_sign(random, any_size(random, -1074, 1023)); });
  check(kAtan, [&] { return either_sign(random, any_size(random, -300, 300)); });
  check(kAtan, [&] { return random.between(-3, 3); });
  for (const Function& function : {kAsin, kAcos}) {
    check(function, [&] { return either_sign(random, any_size(random, -60, -1)); });
    check(function, [&] { return either_sign(random, 1 - any_size(random, -53, -1)); });
  }
  for (const Function& function : {kSin, kCos, kTan}) {
    check(function, [&] { return either_sign(random, any_size(random, -30, 49)); });
    check(function, [&] { return std::rint(any_size(random, 0, 48)) * (std::numbers::pi / 2); });
  }
}

TEST(Elementary, PowersAreAlmostAlwaysCorrectlyRounded) {
  Random random(12);
  for (const int range : {1, 1000}) {
    expect_nearly_correct_rounding("pow", [&] {
      const double base = any_size(random, -range, range);
      const double exponent = random.between(-30, 30) / std::max(1.0, std::abs(math::log(base)));
      MPFR_DECL_INIT(exact, kExactBits);
      set_power(exact, base, exponent);
      return testing::ulps_off(math::pow(base, exponent), exact);
    });
  }
}

bool is_same(double a, double b) {
  return std::isnan(a) ? std::isnan(b) : std::bit_cast<std::uint64_t>(a) == std::bit_cast<std::uint64_t>(b);
}

TEST(Elementary, SpecialValuesAreThoseOfMpfr) {
  std::vector<double> values{kNan};
  for (const double x : {0.0, 0x1p-1074, 0x1p-1022, 0.5, 1.0, 2.0, 3.0, 27.0, 710.0, 746.0, 0x1p50, 0x1p40 + 1, 0x1p70,
                         0x1p1023, kInfinity}) {
    values.insert(values.end(), {x, -x});
  }
  MPFR_DECL_INIT(exact, kExactBits);
  for (const double x : values) {
    for (const Function& function : {kLog, kExp, kCbrt, kSin, kCos, kTan, kAsin, kAcos, kAtan}) {
      mpfr_set_d(exact, x, MPFR_RNDN);
      function.exact(exact, exact, MPFR_RNDN);
      const bool is_periodic = function.ours == math::sin || function.ours == math::cos || function.ours == math::tan;
      const bool is_refused = is_periodic && std::abs(x) > 0x1p50;
      EXPECT_PRED2(is_same, function.ours(x), is_refused ? kNan : mpfr_get_d(exact, MPFR_RNDN))
          << function.name << " of " << x;
    }
    for (const double exponent : values) {
      set_power(exact, x, exponent);
      EXPECT_PRED2(is_same, math::pow(x, exponent), mpfr_get_d(exact, MPFR_RNDN)) << x << " ^ " << exponent;
    }
  }
}

TEST(Elementary, AnglesOfPointsAreThoseOfMpfr) {
  const auto exact_angle = [](mpfr_ptr result, double y, double x) {
    MPFR_DECL_INIT(width, 53);
    mpfr_set_d(width, x, MPFR_RNDN);
    mpfr_set_d(result, y, MPFR_RNDN);
    mpfr_atan2(result, result, width, MPFR_RNDN);
  };
  MPFR_DECL_INIT(exact, kExactBits);
  Random random(15);
  expect_nearly_correct_rounding("atan2", [&] {
    const double scale = any_size(random, -1040, 1010);
    const double y = either_sign(random, scale * any_size(random, -10, 10));
    const double x = either_sign(random, scale * any_size(random, -10, 10));
    exact_angle(exact, y, x);
    return testing::ulps_off(math::atan2(y, x), exact);
  });
  const std::vector<double> special{0.0, -0.0, 1, -1, 0x1p-1074, 0x1p1023, kInfinity, -kInfinity, kNan};
  for (const double y : special) {
    for (const double x : special) {
      exact_angle(exact, y, x);
      EXPECT_TRUE(is_same(math::atan2(y, x), mpfr_get_d(exact, MPFR_RNDN))) << y << ", " << x;
    }
  }
}

TEST(Philox, GivesTheWordsOfRandom123InScalarsAndVectors) {
  std::mt19937 bits(13);
  const auto word = [&] { return static_cast<std::uint32_t>(bits()); };
  for (int sample = 0; sample < kSamples; ++sample) {
    const PhiloxKey key{word(), word()};
    std::uint32_t scalar[4] = {word(), word(), word(), word()};
    const auto expected = r123::Philox4x32()({{scalar[0], scalar[1], scalar[2], scalar[3]}}, {{key.seed, key.stream}});
    Vector<std::uint64_t, 2> vector[4];
    for (int k = 0; k < 4; ++k)
      vector[k] = Vector<std::uint64_t, 2>{scalar[k], std::uint64_t{word()} << 32 | scalar[k]};
    philox(scalar, key);
    philox(vector, key);
    for (int k = 0; k < 4; ++k) {
      ASSERT_EQ(scalar[k], expected[k]);
      for (int lane = 0; lane < 2; ++lane) ASSERT_EQ(static_cast<std::uint32_t>(vector[k][lane]), expected[k]);
    }
  }
}

// The middles of 2^32 equal bins: complementary words give opposite numbers.
TEST(Philox, UniformNoiseIsSymmetricAboutZero) {
  std::mt19937 bits(14);
  const auto word = [&] { return static_cast<std::uint32_t>(bits()); };
  for (int sample = 0; sample < kSamples; ++sample) {
    const PhiloxKey key{word(), word()};
    const std::uint32_t id = word();
    const std::uint32_t low = word();
    const std::uint32_t high = word();
    const std::uint64_t step = std::uint64_t{high} << 32 | low;
    const auto words = r123::Philox4x32()({{id, 0, low, high}}, {{key.seed, key.stream}});
    double scalar[4];
    Vector<double, 2> vector[4];
    uniform_noise(key, id, step, scalar);
    uniform_noise(key, Vector<std::uint64_t, 2>{0, id}, step, vector);
    for (int axis = 0; axis < 4; ++axis) {
      ASSERT_EQ(scalar[axis], (static_cast<double>(words[axis]) - static_cast<double>(~words[axis])) * 0x1p-33);
      ASSERT_EQ(vector[axis][1], scalar[axis]);
    }
  }
}

template <class Real>
class Numerics : public ::testing::Test {};

using Reals = ::testing::Types<float, double>;
TYPED_TEST_SUITE(Numerics, Reals);

template <class Real>
using Portable = Vector<Real, 16 / sizeof(Real)>;

TYPED_TEST(Numerics, KernelLogIsWithinThreeUnitsInTheLastPlace) {
  using Real = TypeParam;
  using Limits = std::numeric_limits<Real>;
  Random random(15);
  for (int sample = 0; sample < kSamples; ++sample) {
    for (const double wide : {any_size(random, Limits::min_exponent - 1, Limits::max_exponent - 2),
                              random.between(0.1, 2), 1 + either_sign(random, any_size(random, -Limits::digits, -2))}) {
      const auto x = static_cast<Real>(wide);
      ASSERT_LE(ulps_off(math::kernel_log(x), kLog, x), 3) << std::hexfloat << x;
      ASSERT_EQ(math::kernel_log(math::splat<Portable<Real>>(x))[1], math::kernel_log(x));
    }
  }
  for (const Real x : {Limits::min(), Real{1}, Limits::max()}) EXPECT_LE(ulps_off(math::kernel_log(x), kLog, x), 3);
}

/// Whether an EnergySum of the terms, in every lane of T, is exactly the sum of their round_energy.
template <class T>
bool sums_exactly(const std::vector<ElementOf<T>>& terms) {
  MPFR_DECL_INIT(difference, kExactBits);
  mpfr_set_zero(difference, 1);
  EnergySum<T> sum;
  for (const auto term : terms) {
    sum.add(math::splat<T>(term));
    mpfr_add_d(difference, difference, kLanes<T> * round_energy(term), MPFR_RNDN);
  }
  sum.for_each_part([&](double part) { mpfr_sub_d(difference, difference, part, MPFR_RNDN); });
  return mpfr_zero_p(difference);
}

TYPED_TEST(Numerics, EnergySumIsTheExactSumOfRoundedTerms) {
  using Real = TypeParam;
  using Sum = EnergySum<Real>;
  Random random(16);
  const int top = std::ilogb(Sum::kTermLimit) - 1;
  for (int sample = 0; sample < 200; ++sample) {
    std::vector<Real> terms;
    for (int term = 0; term < 100; ++term) {
      const double size = either_sign(random, any_size(random, -9, top));
      terms.push_back(
          static_cast<Real>(random.one_in(3) ? (std::rint(size / kEnergyQuantum) + 0.5) * kEnergyQuantum : size));
    }
    ASSERT_TRUE(sums_exactly<Real>(terms) && sums_exactly<Portable<Real>>(terms)) << "sample " << sample;
  }
  // As many equal terms as the limits allow: at some power of two each leaves the most in the fine integer.
  for (int exponent = -6; exponent <= top + 1; ++exponent) {
    const Real term = exponent > top ? std::nextafter(Sum::kTermLimit, Real{0}) : std::ldexp(Real{1}, exponent);
    const auto count = static_cast<std::size_t>(std::min<double>(kMostFastTerms, Sum::kTotalLimit / term - 1));
    EXPECT_TRUE(sums_exactly<Real>(std::vector<Real>(count, exponent % 3 == 0 ? -term : term))) << term;
  }
}

TYPED_TEST(Numerics, PortableVectorsConvertAsScalarsDo) {
  using Real = TypeParam;
  using V = Portable<Real>;
  constexpr int kBits = 8 * sizeof(Real);
  Random random(17);
  std::mt19937_64 bits(18);
  for (int sample = 0; sample < 10 * kSamples; ++sample) {
    const double size = either_sign(random, any_size(random, -3, kBits - 2) * (kFastForceLimit<float> * 0x1p-31));
    const auto x = static_cast<Real>(random.one_in(2) ? std::floor(size) + 0.5 : size);
    ASSERT_EQ(static_cast<SignedOf<Real>>(math::to_integer(math::splat<V>(x))[1]), std::llrint(x)) << x;

    // Clearing low bits makes ties.
    const auto mask = ~BitsOf<Real>{0} << random.below(12);
    const auto n = static_cast<SignedOf<Real>>((static_cast<SignedOf<Real>>(bits()) >> random.below(kBits)) & mask);
    ASSERT_EQ(math::to_real(math::splat<SignedOf<V>>(n))[1], static_cast<Real>(n)) << n;
    ASSERT_EQ(math::to_double(math::splat<SignedOf<V>>(n))[1], static_cast<double>(n)) << n;
  }
}

/// With a length unit of 1.
template <class Real>
Space<Real> space_between(double lo, double hi) {
  System system = melt(2).system;
  system.box.lo = {lo, lo, lo};
  system.box.hi = {hi, hi, hi};
  return Problem(system, sizeof(Real) == 4 ? Precision::mixed : Precision::float64).space<Real>();
}

TYPED_TEST(Numerics, SeparationsAreTheNearestImageAndExactlyAntisymmetric) {
  using Real = TypeParam;
  Random random(19);
  for (const auto& [lo, hi] : {std::pair{0.0, 7.3}, {-11.1, 20.0}, {300.5, 340.0}, {-4e4, 9e4}}) {
    const Space<Real> space = space_between<Real>(lo, hi);
    const double length = hi - lo;
    for (int sample = 0; sample < kSamples; ++sample) {
      const double a = sample % 4 == 0 ? lo + random.between(0, 1) : random.between(lo, hi);
      const double apart = random.between(-1, 1) * (sample % 2 == 0 ? 3 : 0.49 * length);
      Vec3<double> other{a - apart, space.lo[1], space.lo[2]};
      space.wrap(other);
      const double b = other[0];
      const std::uint64_t at_a = space.fraction(0, a);
      const std::uint64_t at_b = space.fraction(0, b);
      const Real far = space.far_pair_separation(0, at_a, at_b);
      const Real bond = space.bond_separation(Vec3<double>{a}, Vec3<double>{b})[0];
      // One step of the grid, three roundings in Real, and those of the positions.
      const double tolerance = space.spacing[0] + 1.5 * std::numeric_limits<Real>::epsilon() * std::abs(apart) +
                               0x1p-51 * std::max(length, hi);
      ASSERT_NEAR(far, apart, tolerance);
      ASSERT_NEAR(bond, apart, tolerance);
      ASSERT_EQ(space.far_pair_separation(0, at_b, at_a), -far);
      ASSERT_EQ(space.bond_separation(Vec3<double>{b}, Vec3<double>{a})[0], -bond);
      if (std::abs(apart) > 3) continue;
      ASSERT_EQ(space.pair_separation(0, space.coordinate(0, at_a) - space.coordinate(0, at_b)), far);
      ASSERT_EQ(space.pair_separation(0, space.coordinate(0, at_b) - space.coordinate(0, at_a)), -far);
    }
  }
}

TYPED_TEST(Numerics, AtHalfABoxPairsAndBondsTakeTheImageInsideIt) {
  for (const double lo : {0.0, 3.0, -2.0, -20.0}) {
    const Space<TypeParam> space = space_between<TypeParam>(lo, lo + 4);
    for (const double a : {lo, lo + 1, lo + 1.75}) {
      for (const auto& [from, to] : {std::pair{a, a + 2}, {a + 2, a}}) {
        EXPECT_EQ(space.far_pair_separation(0, space.fraction(0, from), space.fraction(0, to)), from - to);
        EXPECT_EQ(space.bond_separation(Vec3<double>{from}, Vec3<double>{to})[0], from - to);
      }
    }
  }
}

}  // namespace
}  // namespace lockstep::testing

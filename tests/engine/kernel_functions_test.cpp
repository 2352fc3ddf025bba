// The functions that physics may call, against MPFR, in one lane and in vectors.

#include "lockstep/numerics/kernel_functions.hpp"

#include <gtest/gtest.h>

#include <numbers>

#include "ulps.hpp"

namespace lockstep::testing {
namespace {

template <class Real>
class KernelFunctions : public ::testing::Test {
 protected:
  static constexpr bool kIsFloat = sizeof(Real) == 4;

  template <class Ours, class Exact, class Sample>
  static void expect_close(Ours ours, Exact exact, Sample sample) {
    using Lanes = Vector<Real, 16 / sizeof(Real)>;
    MPFR_DECL_INIT(truth, kExactBits);
    for (int batch = 0; batch < 4000; ++batch) {
      Lanes x{};
      for (int lane = 0; lane < kLanes<Lanes>; ++lane) x[lane] = static_cast<Real>(sample());
      const Lanes together = ours(x);
      for (int lane = 0; lane < kLanes<Lanes>; ++lane) {
        const Real alone = ours(Real{x[lane]});
        mpfr_set_d(truth, x[lane], MPFR_RNDN);
        exact(truth, truth, MPFR_RNDN);
        ASSERT_LE(ulps_off(alone, truth), 2) << x[lane];
        ASSERT_EQ(math::bit_cast<BitsOf<Real>>(alone), math::bit_cast<BitsOf<Real>>(Real{together[lane]})) << x[lane];
      }
    }
  }
};

using Reals = ::testing::Types<float, double>;
TYPED_TEST_SUITE(KernelFunctions, Reals);

TYPED_TEST(KernelFunctions, ExpHoldsOverTheWholeRange) {
  Random random(21);
  const auto exp = [](auto x) { return math::kernel_exp(x); };
  const bool is_float = this->kIsFloat;
  this->expect_close(exp, mpfr_exp, [&] { return random.between(is_float ? -110 : -750, is_float ? 88.72 : 709.78); });
  this->expect_close(exp, mpfr_exp, [&] { return either_sign(random, any_size(random, -60, 3)); });
  for (const double large : {is_float ? 88.73 : 709.79, 1e4, 1e30, kInfinity}) {
    EXPECT_EQ(exp(static_cast<TypeParam>(large)), kInfinity);
    EXPECT_EQ(exp(static_cast<TypeParam>(-2 * large)), 0);
  }
  EXPECT_EQ(exp(TypeParam{0}), 1);
  EXPECT_TRUE(std::isnan(exp(static_cast<TypeParam>(kNan))));
}

TYPED_TEST(KernelFunctions, SineAndCosineHoldForLargeArgumentsAndNearTheirZeros) {
  Random random(22);
  const int most = this->kIsFloat ? 16 : 44;
  const auto check = [&](auto ours, auto exact) {
    this->expect_close(ours, exact, [&] { return either_sign(random, any_size(random, -30, most)); });
    this->expect_close(ours, exact, [&] { return std::rint(any_size(random, 0, most - 1)) * (std::numbers::pi / 2); });
    for (const double x : {0x1p46, kInfinity, kNan}) EXPECT_TRUE(std::isnan(ours(static_cast<TypeParam>(x))));
  };
  check([](auto x) { return math::kernel_sin(x); }, mpfr_sin);
  check([](auto x) { return math::kernel_cos(x); }, mpfr_cos);
}

TYPED_TEST(KernelFunctions, ArccosineHoldsUpToItsEnds) {
  Random random(23);
  const auto acos = [](auto x) { return math::kernel_acos(x); };
  this->expect_close(acos, mpfr_acos, [&] { return random.between(-1, 1); });
  this->expect_close(acos, mpfr_acos, [&] { return either_sign(random, 1 - any_size(random, -55, -2)); });
  EXPECT_EQ(acos(TypeParam{1}), 0);
  EXPECT_EQ(acos(TypeParam{-1}), std::numbers::pi_v<TypeParam>);
  for (const double x : {1.001, -1.001, kNan}) EXPECT_TRUE(std::isnan(acos(static_cast<TypeParam>(x))));
}

}  // namespace
}  // namespace lockstep::testing

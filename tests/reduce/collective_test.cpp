// Accumulators inside a user's kernel, against the same sums on the host.
#include "lockstep/reduce/serialise.hpp"
#include "support/oracle.hpp"
#include "support/samples.hpp"
#include "support/site.hpp"
#include "support/user_kernels.hpp"

namespace lockstep::reduce::test {
namespace {

void check(Scope scope, const std::vector<double>& x, const std::vector<double>& y) {
  Totals expected{};
  accumulate(expected.values, x);
  accumulate_products(expected.products, x, y);

  const Buffer xs(true, x);
  const Buffer ys(true, y);
  const Buffer totals(true, std::vector<Totals>(1));
  const Buffer results(true, std::vector(std::size_t{2} * kRoundingThreads, 77.0));
  add_in_kernel(scope, xs.data(), ys.data(), x.size(), totals.data());
  round_in_kernel(scope, totals.data(), results.data());

  const Totals actual = totals.read()[0];
  EXPECT_TRUE(serialise(actual.values) == serialise(expected.values));
  EXPECT_TRUE(serialise(actual.products) == serialise(expected.products));
  const std::vector<double> rounded = results.read();
  for (std::size_t i = 0; i < rounded.size(); i += 2) {
    ASSERT_TRUE(same_bits({rounded[i], rounded[i + 1]}, {expected.values.round(), expected.products.round()}));
  }
}

TEST(GpuCollectives, GiveTheHostsBitsAtEveryScope) {
  if (!device::is_available()) GTEST_SKIP() << "no CUDA device";
  for (const Scope scope : {Scope::thread, Scope::warp, Scope::block}) {
    for (const Sample kind : kSamples) {
      for (const std::size_t length : {1, 33, 5001}) {
        SCOPED_TRACE(::testing::Message()
                     << "scope " << static_cast<int>(scope) << ", sample " << static_cast<int>(kind));
        check(scope, draw<double>(kind, length, length), draw<double>(kind, length, length + 1));
      }
    }
    for (const double nudge : {-0x1p-900, 0.0, 0x1p-900}) check(scope, {1, 0x1p-53, nudge}, {-1, -1, 1});
    check(scope, {-0.0}, {1});
  }
}

}  // namespace
}  // namespace lockstep::reduce::test

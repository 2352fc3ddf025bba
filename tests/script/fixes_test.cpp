#include "same_bits.hpp"

namespace lockstep::test {
namespace {

TEST_P(SameBits, ALiquidWithNoise) {
  expect_bits_of_reference(kLiquid +
                           "fix 1 all nve\nfix 2 all langevin 1 1 1 7\nthermo_modify format float %.17g\nrun 20");
}

}  // namespace
}  // namespace lockstep::test

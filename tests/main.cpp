// Under mpirun the first rank runs the tests, and their simulations span all ranks.

#include <gtest/gtest.h>

#include "lockstep/parallel/leader.hpp"

int main(int argc, char** argv) {
  if (!lockstep::parallel::join_ranks()) return 0;
  testing::InitGoogleTest(&argc, argv);
  const int status = RUN_ALL_TESTS();
  lockstep::parallel::dismiss_ranks();
  return status;
}

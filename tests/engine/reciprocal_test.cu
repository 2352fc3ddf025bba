#include <gtest/gtest.h>

#include <cstdint>

#include "lockstep/numerics/scalar.hpp"

namespace lockstep::testing {
namespace {

constexpr std::uint32_t kLeastBits = 0x00800000;  // 2^-126
constexpr std::uint32_t kMostBits = 0x7e800000;   // 2^126

__device__ std::uint32_t equal_count;

__global__ void count_equal_reciprocals() {
  std::uint32_t equal = 0;
  for (std::uint32_t bits = kLeastBits + blockIdx.x * blockDim.x + threadIdx.x; bits <= kMostBits;
       bits += gridDim.x * blockDim.x) {
    const float x = __uint_as_float(bits);
    equal += math::reciprocal(x) == __fdiv_rn(1.0F, x) ? 1 : 0;
    equal += math::reciprocal(-x) == __fdiv_rn(1.0F, -x) ? 1 : 0;
  }
  atomicAdd(&equal_count, equal);
}

TEST(GpuReciprocal, IsIeeeDivisionForEveryFloatInItsRange) {
  int cards = 0;
  if (cudaGetDeviceCount(&cards) != cudaSuccess || cards == 0) GTEST_SKIP() << "there is no GPU";
  std::uint32_t equal = 0;
  ASSERT_EQ(cudaMemcpyToSymbol(equal_count, &equal, sizeof equal), cudaSuccess);
  count_equal_reciprocals<<<1024, 256>>>();
  ASSERT_EQ(cudaGetLastError(), cudaSuccess);
  ASSERT_EQ(cudaMemcpyFromSymbol(&equal, equal_count, sizeof equal), cudaSuccess);
  EXPECT_EQ(equal, 2 * (kMostBits - kLeastBits + 1));
}

}  // namespace
}  // namespace lockstep::testing

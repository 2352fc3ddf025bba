#include <gtest/gtest.h>

#include <cstdint>

#include "lockstep/numerics/scalar.hpp"

namespace lockstep::testing {
namespace {

constexpr std::uint32_t kLeastBits = 0x00800000;  // 2^-126
constexpr std::uint32_t kMostBits = 0x7e800000;   // 2^126

__device__ std::uint32_t counted;

std::uint32_t count_of(void (*kernel)()) {
  std::uint32_t count = 0;
  EXPECT_EQ(cudaMemcpyToSymbol(counted, &count, sizeof count), cudaSuccess);
  kernel<<<1024, 256>>>();
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
  EXPECT_EQ(cudaMemcpyFromSymbol(&count, counted, sizeof count), cudaSuccess);
  return count;
}

__global__ void count_equal_reciprocals() {
  std::uint32_t equal = 0;
  for (std::uint32_t bits = kLeastBits + blockIdx.x * blockDim.x + threadIdx.x; bits <= kMostBits;
       bits += gridDim.x * blockDim.x) {
    const float x = __uint_as_float(bits);
    equal += math::reciprocal(x) == __fdiv_rn(1.0F, x) ? 1 : 0;
    equal += math::reciprocal(-x) == __fdiv_rn(1.0F, -x) ? 1 : 0;
  }
  atomicAdd(&counted, equal);
}

__global__ void count_unequal_roots() {
  for (std::uint64_t bits = blockIdx.x * blockDim.x + threadIdx.x; bits >> 32 == 0; bits += gridDim.x * blockDim.x) {
    const float x = __uint_as_float(static_cast<std::uint32_t>(bits));
    const float ours = math::sqrt(x);
    const float exact = __fsqrt_rn(x);
    if (isnan(exact) ? !isnan(ours) : __float_as_uint(ours) != __float_as_uint(exact)) atomicMax(&counted, 1);
  }
}

TEST(GpuSquareRoot, IsIeeeForEveryFloat) {
  int cards = 0;
  if (cudaGetDeviceCount(&cards) != cudaSuccess || cards == 0) GTEST_SKIP() << "there is no GPU";
  EXPECT_EQ(count_of(count_unequal_roots), 0U);
}

TEST(GpuReciprocal, IsIeeeDivisionForEveryFloatInItsRange) {
  int cards = 0;
  if (cudaGetDeviceCount(&cards) != cudaSuccess || cards == 0) GTEST_SKIP() << "there is no GPU";
  EXPECT_EQ(count_of(count_equal_reciprocals), 2 * (kMostBits - kLeastBits + 1));
}

}  // namespace
}  // namespace lockstep::testing

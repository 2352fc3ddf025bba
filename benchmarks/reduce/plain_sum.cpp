#include "plain_sum.hpp"

namespace lockstep::reduce::benchmark {

#ifdef __x86_64__
[[gnu::target_clones("avx512f", "avx2", "default")]]
#endif
double
plain_sum(const double* x, std::size_t length) {
  // Enough independent sums to fill several vector registers.
  constexpr std::size_t kSums = 32;
  double sums[kSums] = {};
  std::size_t i = 0;
  for (; i + kSums <= length; i += kSums) {
#pragma GCC unroll 32
    for (std::size_t k = 0; k < kSums; ++k) sums[k] += x[i + k];
  }
  double total = 0;
  for (; i < length; ++i) total += x[i];
  for (const double sum : sums) total += sum;
  return total;
}

}  // namespace lockstep::reduce::benchmark

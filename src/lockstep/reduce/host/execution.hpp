// Where host code runs: on which instruction set, on how many threads, and in which floating-point mode.
#pragma once

#include <cstddef>
#include <functional>
#include <type_traits>

#include "lockstep/reduce/host_options.hpp"

#ifdef __x86_64__
#include <xmmintrin.h>
#else
#include <cfenv>
#endif

namespace lockstep::reduce::detail {

void check(const HostOptions& options);

/// Calls `call` with `set` as a compile-time constant.
template <class Call>
auto with_instruction_set([[maybe_unused]] InstructionSet set, Call call) {
#ifdef __x86_64__
  if (set == InstructionSet::avx512) return call(std::integral_constant<InstructionSet, InstructionSet::avx512>{});
  if (set == InstructionSet::avx2) return call(std::integral_constant<InstructionSet, InstructionSet::avx2>{});
#endif
  return call(std::integral_constant<InstructionSet, InstructionSet::portable>{});
}

/// Rounds to nearest, keeps subnormals and masks traps while it lives, whatever the caller has set.
/// It then puts the caller's mode and exception flags back.
class DefaultArithmetic {
 public:
  DefaultArithmetic(const DefaultArithmetic&) = delete;
  DefaultArithmetic& operator=(const DefaultArithmetic&) = delete;

#ifdef __x86_64__
  DefaultArithmetic() : saved_(_mm_getcsr()) {
    if ((saved_ & ~_MM_EXCEPT_MASK) != _MM_MASK_MASK) _mm_setcsr(_MM_MASK_MASK);
  }
  ~DefaultArithmetic() {
    if (_mm_getcsr() != saved_) _mm_setcsr(saved_);
  }

 private:
  unsigned saved_;
#else
  DefaultArithmetic() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultArithmetic() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_;
#endif
};

/// How many of the allowed threads repay their start, for `items` pieces of work of `terms_each` terms.
int useful_threads(const HostOptions& options, std::size_t items, std::size_t terms_each);

/// Splits [0, items) evenly and calls `work(begin, end)` on each thread, under `DefaultArithmetic`.
void share_out(int threads, std::size_t items, const std::function<void(std::size_t, std::size_t)>& work);

}  // namespace lockstep::reduce::detail

#pragma once

#include <cstddef>

#include "lockstep/reduce/detail/encoding.hpp"
#include "lockstep/reduce/detail/request.hpp"

namespace lockstep::reduce::detail {

/// One thread's share of a masked set: every `step`th entry of [begin, end).
template <class Real>
LOCKSTEP_REDUCE_INLINE void set_selected(const MaskedSet& job, std::size_t begin, std::size_t end, std::size_t step) {
  for (std::size_t i = begin; i < end; i += step) {
    if ((job.mask.words[i] & job.mask.bits) == 0) continue;
    for (int k = 0; k < kMaxComponents; ++k) {
      if ((job.chosen >> k & 1) == 0) continue;
      auto* target = static_cast<Real*>(const_cast<void*>(job.target.data[k]));
      target[static_cast<std::ptrdiff_t>(i) * job.target.stride] = static_cast<const Real*>(job.values)[k];
    }
  }
}

}  // namespace lockstep::reduce::detail

#pragma once

#include <cstdint>

#include "lockstep/reduce/detail/request.hpp"
#include "lockstep/reduce/detail/rounding.hpp"

namespace lockstep::reduce::detail {

/// The result that a request asks for, from the exact sum over `count` elements.
template <class Real>
LOCKSTEP_REDUCE_INLINE Real finished(Finish finish, const Leading& exact, std::uint64_t count) {
  if (finish == Finish::mean) return round_quotient<Real>(exact, count);
  if (finish == Finish::root) return round_root<Real>(exact);
  return round_sum<Real>(exact);
}

}  // namespace lockstep::reduce::detail

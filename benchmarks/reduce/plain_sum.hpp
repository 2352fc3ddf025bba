#pragma once

#include <cstddef>

namespace lockstep::reduce::benchmark {

/// An ordinary sum, as fast as the compiler can make it for this processor.
double plain_sum(const double* x, std::size_t length);

}  // namespace lockstep::reduce::benchmark

// Correctly rounded reductions of host memory.
#pragma once

#include <span>

#include "lockstep/reduce/accumulator.hpp"
#include "lockstep/reduce/instruction_set.hpp"

namespace lockstep::reduce {

void accumulate(Accumulator& sum, std::span<const double> values);

}  // namespace lockstep::reduce

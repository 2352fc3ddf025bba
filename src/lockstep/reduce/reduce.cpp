#include "lockstep/reduce/reduce.hpp"

namespace lockstep::reduce {

void accumulate(Accumulator& sum, std::span<const double> values) {
  for (const double value : values) sum.add(value);
}

}  // namespace lockstep::reduce

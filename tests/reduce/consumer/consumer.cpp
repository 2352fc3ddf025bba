#include <cstdio>
#include <lockstep/reduce/device.hpp>
#include <lockstep/reduce/reduce.hpp>
#include <lockstep/reduce/serialise.hpp>
#include <vector>

int main() {
  namespace reduce = lockstep::reduce;
  const std::vector x{1e300, 0.25, -1e300};
  reduce::Accumulator sent{};
  reduce::Accumulator received{};
  reduce::accumulate(sent, x);
  reduce::deserialise(reduce::serialise(sent), received);
  std::printf("sum %g, device %s\n", reduce::sum(x), reduce::device::is_available() ? "found" : "absent");
  return reduce::sum(x) == 0.25 && received.round() == 0.25 ? 0 : 1;
}

// One core, beside OpenBLAS and a plain vectorised loop.
#include <cblas.h>

#include <chrono>
#include <span>
#include <vector>

#include "data.hpp"
#include "lockstep/reduce/reduce.hpp"
#include "plain_sum.hpp"
#include "report.hpp"

namespace lockstep::reduce::benchmark {
namespace {

constexpr int kLength = 1'000'000;
constexpr int kRounds = 101;

std::vector<double> make(Data data, std::uint64_t first_index) {
  std::vector<double> values(kLength);
  for (int i = 0; i < kLength; ++i) values[i] = sample<double>(data, first_index + i);
  const double shift = data == Data::mean_removed ? mean(values) : 0;
  for (double& value : values) value -= shift;
  return values;
}

template <class Call>
Timed timed(Call call, int repeats = 3) {
  return [=] {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < repeats; ++i) {
      [[maybe_unused]] const volatile double result = call();
    }
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / repeats;
  };
}

void compare_on(Data data) {
  const std::vector<double> x = make(data, 0);
  const std::vector<double> y = make(data, kLength);
  const std::string suffix = std::string(", ") + name_of(data);
  const double bytes = sizeof(double) * kLength;
  const Timed plain = timed([&] { return plain_sum(x.data(), kLength); });
  const auto accumulated = [&](std::size_t length) {
    Accumulator total{};
    accumulate(total, std::span(x).first(length));
    return total.round();
  };
  compare("sum" + suffix, bytes, timed([&] { return sum(x); }), "plain loop", plain, kRounds);
  compare("nrm2" + suffix, bytes, timed([&] { return nrm2(x); }), "OpenBLAS",
          timed([&] { return cblas_dnrm2(kLength, x.data(), 1); }), kRounds);
  compare("dot" + suffix, 2 * bytes, timed([&] { return dot(x, y); }), "OpenBLAS",
          timed([&] { return cblas_ddot(kLength, x.data(), 1, y.data(), 1); }), kRounds);
  compare("accumulate" + suffix, bytes, timed([&] { return accumulated(kLength); }), "plain loop", plain, kRounds);
  compare("accumulate and round 256 values" + suffix, 0, timed([&] { return accumulated(256); }, 1000), "plain loop",
          timed([&] { return plain_sum(x.data(), 256); }, 1000), kRounds);
}

}  // namespace
}  // namespace lockstep::reduce::benchmark

int main() {
  using namespace lockstep::reduce;
  openblas_set_num_threads(1);
  benchmark::print_heading("One core, 1e6 float64 values, " + std::string(name_of(best_instruction_set())) + ", " +
                           openblas_get_config());
  for (const benchmark::Data data : benchmark::kAllData) benchmark::compare_on(data);
}

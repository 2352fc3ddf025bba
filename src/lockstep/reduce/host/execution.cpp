#include "lockstep/reduce/host/execution.hpp"

#include <algorithm>
#include <system_error>
#include <thread>
#include <vector>

#include "lockstep/reduce/detail/request.hpp"

namespace lockstep::reduce::detail {

void check(const HostOptions& options) {
  require(options.threads >= 1, "the number of threads must be at least 1");
  require(is_supported(options.instruction_set), "this processor lacks the instruction set");
}

int useful_threads(const HostOptions& options, std::size_t items, std::size_t terms_each) {
  constexpr double kTermsPerThread = 1 << 17;
  const auto count = static_cast<double>(items);
  const double worthwhile = std::min(count, count * static_cast<double>(terms_each) / kTermsPerThread);
  return static_cast<int>(std::clamp(worthwhile, 1.0, static_cast<double>(options.threads)));
}

void share_out(int threads, std::size_t items, const std::function<void(std::size_t, std::size_t)>& work) {
  const auto shares = static_cast<std::size_t>(threads);
  const auto start_of = [&](std::size_t share) { return items / shares * share + std::min(share, items % shares); };
  const auto run_share = [&](std::size_t share) {
    const DefaultArithmetic arithmetic;
    work(start_of(share), start_of(share + 1));
  };
  std::vector<std::jthread> helpers;
  helpers.reserve(shares - 1);
  for (std::size_t share = 1; share < shares; ++share) {
    try {
      helpers.emplace_back(run_share, share);
    } catch (const std::system_error&) {
      run_share(share);  // the system has no thread to spare
    }
  }
  run_share(0);
}

}  // namespace lockstep::reduce::detail

#include "lockstep/reduce/detail/set_selected.hpp"
#include "lockstep/reduce/host/execution.hpp"
#include "lockstep/reduce/reduce.hpp"

namespace lockstep::reduce::detail {

void run(const MaskedSet& job, const HostOptions& options) {
  check(job);
  check(options);
  const std::size_t length = job.target.length;
  share_out(useful_threads(options, length, job.target.components), length, [&](std::size_t begin, std::size_t end) {
    if (job.precision == Precision::float32) {
      set_selected<float>(job, begin, end, 1);
    } else {
      set_selected<double>(job, begin, end, 1);
    }
  });
}

}  // namespace lockstep::reduce::detail

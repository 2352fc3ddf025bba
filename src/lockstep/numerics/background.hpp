#pragma once

#include <future>
#include <memory>
#include <system_error>
#include <utility>

namespace lockstep {

/// Starts `work()` on a thread of its own. Where none can start, as under `ulimit -v`, it does the work at once.
template <class Work>
auto in_background(Work work) {
  // A thread that fails to start takes its copy of the work with it.
  const auto call = [shared = std::make_shared<Work>(std::move(work))] { return (*shared)(); };
  try {
    return std::async(std::launch::async, call);
  } catch (const std::system_error&) {
    auto result = std::async(std::launch::deferred, call);
    result.wait();
    return result;
  }
}

}  // namespace lockstep

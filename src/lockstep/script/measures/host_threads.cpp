#include "lockstep/script/measures/host_threads.hpp"

#include <algorithm>
#include <future>
#include <vector>

#include "lockstep/engine/devices.hpp"
#include "lockstep/numerics/background.hpp"

namespace lockstep::script {

std::size_t thread_count(const Simulation& simulation, std::size_t worthwhile) {
  const int allowed = simulation.options().threads > 0 ? simulation.options().threads : available_cores();
  return std::clamp<std::size_t>(worthwhile, 1, allowed);
}

void on_threads(std::size_t parts, const std::function<void(std::size_t)>& work) {
  std::vector<std::future<void>> others;
  for (std::size_t part = 1; part < parts; ++part) others.push_back(in_background([&, part] { work(part); }));
  work(0);
  for (std::future<void>& other : others) other.get();
}

}  // namespace lockstep::script

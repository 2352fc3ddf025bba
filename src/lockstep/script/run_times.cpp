#include "lockstep/script/run_times.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>

namespace lockstep::script {

std::string RunTimes::table(double loop, const BackendTimes& backend) const {
  std::string text = "\nTime breakdown:\nSection  |    seconds | %total\n";
  double rest = loop - analysis - output - earlier;
  const auto add = [&](std::string_view name, double seconds) {
    text += fmt::format("{:<8} | {:>10.4f} | {:>6.1f}\n", name, seconds, 100 * seconds / loop);
  };
  const double forces = backend.forces - backend_before.forces;
  const double lists = backend.lists - backend_before.lists;
  if (forces > 0) {
    add("Forces", forces);
    add("Lists", lists);
    rest -= forces + lists;
  }
  add(forces > 0 ? "Motion" : "Steps", std::max(rest, 0.0));
  add("Analysis", analysis);
  add("Output", output);
  if (earlier > 0) add("Earlier", earlier);
  return text + '\n';
}

}  // namespace lockstep::script

#pragma once

#include <filesystem>
#include <vector>

#include "lockstep/script/interpreter.hpp"
#include "lockstep/script/source.hpp"
#include "lockstep/sweep/combinations.hpp"

namespace lockstep::sweep {

/// All that decides what the runs compute, and where they write.
struct Plan {
  script::Source source;  ///< read once, so that editing the file does not change the runs that wait
  script::Settings settings;
  std::vector<Axis> axes;
  std::vector<Combination> combinations;
  std::filesystem::path folder;
  int most_jobs = 0;

  /// A run's checkpoint has the name of the sweep's, in the run's own folder.
  script::Settings settings_of(const Combination& combination) const {
    script::Settings own = settings;
    own.screen_to_standard_output = false;
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
      own.variables.push_back({axes[axis].name, {combination.values[axis]}});
    }
    if (script::CheckpointSettings& checkpoints = own.checkpoints; !checkpoints.path.empty()) {
      checkpoints.path = folder / combination.folder / std::filesystem::path(checkpoints.path).filename();
      checkpoints.resumes = true;
    }
    return own;
  }
};

}  // namespace lockstep::sweep
